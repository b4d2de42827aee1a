"""Finish: from exact digits to the numbers that are shown, with one rounding each."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from mrcourse.errors import BadInput
from workers.summary import Columns, Partial, blank, gather
from workers.summary_columns import as_numpy

Number = int | float


class Group(NamedTuple):
    key: str | None
    rows: int
    count: int  # type: ignore[assignment]  # hides tuple.count, which nobody needs here
    sum: Number | None = None
    min: Number | None = None
    max: Number | None = None
    mean: float | None = None


def finish(whole: Partial) -> list[Group]:
    keys, columns = _in_order_of_output(whole)
    kind = _float_if_exact if columns["floats"].any() else int
    units, scale = _exact_sums(columns)
    names = ("rows", "count", "floats", "min", "max")
    groups = []
    for key, exact, rows, count, floats, low, high in zip(
        keys, units, *(columns[name].tolist() for name in names), strict=True
    ):
        if not count:
            groups.append(Group(key, rows, count))
            continue
        try:  # Python rounds the quotient of two integers correctly, however long they are
            total = exact / scale if floats else exact // scale
        except OverflowError:
            raise BadInput(
                f"The sum for key {key!r} is too large for a float. Rescale it."
            ) from None
        groups.append(Group(key, rows, count, kind(total), kind(low), kind(high), total / count))
    return groups


def _float_if_exact(number: Number) -> Number:
    """One type for the whole column, unless that would change an integer."""
    return as_float if (as_float := float(number)) == number else number


def _exact_sums(columns: Columns) -> tuple[list[int], int]:
    """Each key's sum as a whole number of small units, and the number of units in 1."""
    powers = [name for name in columns if isinstance(name, int)]
    lowest = min([0, *powers])
    units = np.zeros(len(columns["rows"]), object)
    for power in powers:
        units += columns[power].astype(object) << (power - lowest)
    return units.tolist(), 1 << -lowest


def _in_order_of_output(whole: Partial) -> tuple[list[str | None], Columns]:
    """Different spellings of one key become one entry."""
    if whole.keys.type == pa.int64() and not whole.keys.null_count:
        numbers = as_numpy(whole.keys)
        order = numbers.argsort()
        sorted_columns = {name: column[order] for name, column in whole.columns.items()}
        return [*map(str, numbers[order].tolist())], sorted_columns
    from mrcourse.summary.keys import standard_keys  # slow to import

    keys, places = standard_keys(whole.keys)
    columns = blank(len(keys))
    gather(columns, places, whole.columns)
    return keys, columns
