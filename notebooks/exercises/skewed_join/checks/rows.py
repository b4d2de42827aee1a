"""What a join is, on records of the form (side, key, item)."""

from collections.abc import Sequence
from typing import Any

from mrcourse.checks import CheckFailed, Section, Verbatim, plain, show
from mrcourse.engine import shuffle

Record = tuple[str, Any, Any]
Row = tuple[Any, Any]
LEGEND = "each record as (side, key, item)"


def matches(records: Sequence[Record]) -> list[Row]:
    lefts, rights = ([r for r in records if r[0] == side] for side in ("left", "right"))
    partners = shuffle((key, item) for _, key, item in rights if key is not None)
    return [(item, other) for _, key, item in lefts for other in partners.get(key, [])]


def unmatched(records: Sequence[Record], side: str) -> list[Row]:
    others = {key for other, key, _ in records if other != side} - {None}
    items = [item for own, key, item in records if own == side and key not in others]
    return [(item, None) if side == "left" else (None, item) for item in items]


def in_any_order(rows: list[Any]) -> list[str]:
    return sorted(Verbatim(show(tuple(plain(row)))) for row in rows)


def checked_rows(name: str, rows: Any) -> list[Row]:
    if isinstance(rows, list) and all(isinstance(r, tuple | list) and len(r) == 2 for r in rows):
        return rows
    raise CheckFailed(
        f"`{name}` did not return a list of (left item, right item) rows.",
        got=show(rows),
        rule="Even with one row or none, the result is a list, and each row is a pair.",
        section=Section.REDUCE_SIDE_JOIN,
    )
