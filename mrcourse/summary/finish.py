"""Turn exact digits into the numbers that are shown, with one rounding each."""

import math
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from mrcourse.errors import BadInput
from mrcourse.summary_worker.columns import as_numpy
from mrcourse.summary_worker.partials import Columns, Partial, blank, gather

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
    """Turn the last partial into groups, a column at a time: there may be millions of keys."""
    keys, columns = _in_order_of_output(whole)
    (filled,), has_floats = columns["count"].nonzero(), bool(columns["floats"].any())
    counted = {name: column[filled] for name, column in columns.items()}
    sums = _rounded_sums(counted)
    if len(too_large := filled[sums == math.inf]):
        key = keys[too_large[0]]
        raise BadInput(f"The sum for key {key!r} is too large for a float. Rescale it.")
    statistics = np.full((4, len(keys)), None)
    for place, numbers in enumerate((sums, counted["min"], counted["max"])):
        statistics[place, filled] = _of_one_type(numbers, has_floats)
    statistics[3, filled] = sums / counted["count"].astype(object)
    counts = columns["rows"].tolist(), columns["count"].tolist()
    return list(map(Group._make, zip(keys, *counts, *statistics.tolist(), strict=True)))


def _rounded_sums(columns: Columns) -> np.ndarray:
    """Round each sum once: to an integer if the key has no float, and to infinity on overflow."""
    powers = [name for name in columns if isinstance(name, int)]
    lowest = min([0, *powers])
    units = np.zeros(len(columns["rows"]), object)  # whole numbers of 2**lowest
    for power in powers:
        units += columns[power].astype(object) << (power - lowest)
    is_float = columns["floats"] > 0
    units[is_float] = [_quotient(exact, 1 << -lowest) for exact in units[is_float]]
    units[~is_float] >>= -lowest
    return units


def _quotient(top: int, bottom: int) -> float:
    try:
        return top / bottom  # which Python rounds correctly, however long the two are
    except OverflowError:
        return math.inf


def _of_one_type(numbers: np.ndarray, has_floats: bool) -> np.ndarray:
    """Convert to floats if any value was one, except an integer that a float could not hold."""
    if not has_floats:
        return np.array([*map(int, numbers)], object)
    floats = numbers.astype(np.float64).astype(object)
    return np.where(floats == numbers, floats, numbers) if numbers.dtype == object else floats


def _in_order_of_output(whole: Partial) -> tuple[list[str | None], Columns]:
    """Sort the entries by key, and merge those that are different spellings of one key."""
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
