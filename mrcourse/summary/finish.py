"""Finish: from exact digits to the numbers that are shown, with one rounding each."""

from collections import defaultdict
from typing import Any, NamedTuple

import pyarrow as pa

from mrcourse.errors import BadInput
from mrcourse.summary.keys import standard_keys

Number = int | float


class Group(NamedTuple):
    key: str | None
    rows: int
    count: int  # type: ignore[assignment]  # hides tuple.count, which nobody needs here
    sum: Number | None = None
    min: Number | None = None
    max: Number | None = None
    mean: float | None = None


def finish(whole: pa.Table) -> list[Group]:
    powers = {name: int(name.split()[1]) for name in whole.column_names if "digit" in name}
    has_floats = whole["min float"].null_count < len(whole)
    return [_group(key, rows, powers, has_floats) for key, rows in by_standard_key(whole).items()]


def by_standard_key(table: pa.Table) -> dict[str | None, list[dict[str, Any]]]:
    """The table's rows, gathered under their standard keys, in the order of output."""
    by_spelling = defaultdict(list)
    for row in table.to_pylist():
        by_spelling[row["key"]].append(row)
    gathered: dict[str | None, list[dict[str, Any]]] = defaultdict(list)
    for spelling, key in standard_keys(by_spelling).items():
        if spelling in by_spelling:
            gathered[key] += by_spelling[spelling]
    return gathered


def _group(
    key: str | None, parts: list[dict[str, Any]], powers: dict[str, int], has_floats: bool
) -> Group:
    rows, count = (sum(part[name] for part in parts) for name in ("rows", "count"))
    if not count:
        return Group(key, rows, count)
    floats = _present(parts, "min float", "max float")
    extremes = floats + [int(n) for n in _present(parts, "min integer", "max integer")]
    lowest = min(0, *powers.values())
    units = sum((part[n] or 0) << (power - lowest) for part in parts for n, power in powers.items())
    try:
        # Python rounds the quotient of two integers correctly, however long they are.
        total = units / (1 << -lowest) if floats else units >> -lowest
    except OverflowError:
        raise BadInput(f"The sum for key {key!r} is too large for a float. Rescale it.") from None
    numbers = [total, min(extremes), max(extremes)]
    if has_floats:  # one type for the column, unless that would change an integer
        numbers = [float(number) if float(number) == number else number for number in numbers]
    return Group(key, rows, count, numbers[0], numbers[1], numbers[2], total / count)


def _present(parts: list[dict[str, Any]], *names: str) -> list[Any]:
    return [part[name] for part in parts for name in names if part[name] is not None]
