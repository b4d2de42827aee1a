"""Turn the last partial into the table that is shown, a column at a time."""

from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa

from mrcourse.errors import BadInput
from mrcourse.summary.rounding import rounded_sums, whole_sums
from mrcourse.summary_worker.arrays import is_plain_integers
from mrcourse.summary_worker.kernels import FLOAT_BITS
from mrcourse.summary_worker.partials import Columns, Partial, blank, gather

Number = int | float
KeyKind = Literal["text", "number"] | None
CACHED_KEYS = 2**14  # the digits of so many sums fit in the processor's cache


class Group(NamedTuple):
    key: str | None
    rows: int
    count: int  # type: ignore[assignment]  # hides tuple.count, which nobody needs here
    sum: Number | None = None
    min: Number | None = None
    max: Number | None = None
    mean: float | None = None


class Table(NamedTuple):
    keys: pa.Array  # integers or text, in the order of output
    has_numeric_keys: bool
    two_spellings: tuple[str, ...]  # of one key, if any were merged
    rows: np.ndarray
    counts: np.ndarray
    statistics: list[np.ndarray]  # sum, min, max and mean; they mean nothing where the count is 0

    def groups(self) -> list[Group]:
        keys = (key if key is None else str(key) for key in self.keys.to_pylist())
        filled = np.array(self.statistics, object)
        filled[:, self.counts == 0] = None
        columns = (column.tolist() for column in (self.rows, self.counts, *filled))
        return list(map(Group._make, zip(keys, *columns, strict=True)))


def finish(whole: Partial, kind: KeyKind = None) -> Table:
    keys, columns = whole
    are_numbers, two_spellings = True, tuple[str, ...]()
    if kind == "text" or not is_plain_integers(keys):
        from mrcourse.summary.keys import standard_keys  # slow to import

        keys, places, are_numbers, two_spellings = standard_keys(keys, kind)
        columns = blank(len(keys))
        gather(columns, places, whole.columns)
    sums, counts = _sums(columns), columns["count"]
    if len(too_large := np.flatnonzero(abs(sums) == np.inf)):
        key = str(keys[too_large[0]].as_py())
        raise BadInput(f"The sum for key {key!r} is too large for a float. Rescale it.")
    means = (sums / np.maximum(counts, 1).astype(sums.dtype)).astype(np.float64)
    extremes = (np.where(counts, columns[name], 0) for name in ("min", "max"))
    has_floats = bool(columns["floats"].any())
    statistics = [*(_of_one_type(numbers, has_floats) for numbers in (sums, *extremes)), means]
    return Table(keys, are_numbers, two_spellings, columns["rows"], counts, statistics)


def _sums(columns: Columns) -> np.ndarray:
    """Round each sum to a float, except a sum of integers that a float might not hold."""
    sums = np.zeros(len(columns["rows"]))
    for start in range(0, len(sums), CACHED_KEYS):
        some = slice(start, start + CACHED_KEYS)
        sums[some] = rounded_sums({name: column[some] for name, column in columns.items()})
    if len(wide := np.flatnonzero((abs(sums) >= 2**FLOAT_BITS) & (columns["floats"] == 0))):
        sums = sums.astype(object)
        sums[wide] = whole_sums(columns, wide)
    return sums


def _of_one_type(numbers: np.ndarray, has_floats: bool) -> np.ndarray:
    """Convert to floats if any value was one, except an integer that a float could not hold."""
    if numbers.dtype != object:
        return numbers if has_floats else numbers.astype(np.int64)
    if not has_floats:
        return np.array([*map(int, numbers)], object)
    floats = numbers.astype(np.float64).astype(object)
    return np.where(floats == numbers, floats, numbers)
