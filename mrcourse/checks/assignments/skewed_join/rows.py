"""What a join is, on records of the form (side, key, item)."""

from itertools import product
from typing import Any

from mrcourse.checks.reading import Cause, Section
from mrcourse.checks.values import Verbatim, plain, show
from mrcourse.checks.verdict import Wrong

Record = tuple[str, Any, Any]
Row = tuple[Any, Any]
LEGEND = "each record as (side, key, item)"


def matches(records: list[Record]) -> list[Row]:
    lefts, rights = ([r for r in records if r[0] == side] for side in ("left", "right"))
    return [(a[2], b[2]) for a, b in product(lefts, rights) if a[1] == b[1] is not None]


def unmatched(records: list[Record], side: str) -> list[Row]:
    others = {key for other, key, _ in records if other != side} - {None}
    items = [item for own, key, item in records if own == side and key not in others]
    return [(item, None) if side == "left" else (None, item) for item in items]


def in_any_order(rows: list[Any]) -> list[str]:
    return sorted(Verbatim(show(tuple(plain(row)))) for row in rows)


def checked_rows(name: str, rows: Any) -> list[Row]:
    if isinstance(rows, list) and all(isinstance(r, tuple | list) and len(r) == 2 for r in rows):
        return rows
    raise Wrong(
        f"`{name}` did not return a list of (left item, right item) rows.",
        got=show(rows),
        causes=[Cause("Even with one row or none, the result is a list.")],
        reread=Section.REDUCE_SIDE_JOIN,
    )
