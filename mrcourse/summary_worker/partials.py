"""Make and merge the partials of `summarize`: rows, count, sum, min and max, with no rounding.

Unlike the lessons' workers, this one is built for speed and for strangers' files. Adding floats
rounds, so the order of additions would show in the result. So a partial holds each sum as
whole-number digits in base 2**30, which any order adds equally well.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from mrcourse.summary_worker import kernels
from mrcourse.summary_worker.arrays import as_arrow, taken
from mrcourse.summary_worker.codes import FEW_KEYS, encode, encode_together
from mrcourse.summary_worker.values import Numbers, numbers_in

DIGIT_BITS = 30  # leaves room in 64 bits for 2**32 rows of one key
Columns = dict[str | int, np.ndarray]


class Partial(NamedTuple):
    """A partial has an entry for each key. A text may have several, until they are merged.

    The columns are "rows", "count", "floats" (how many of those counted were floats), "min" and
    "max". For each digit of the sum, column N counts units of 2**N.
    """

    keys: pa.Array  # int64 or text. Integers with no null among them are in order.
    columns: Columns


def partial(keys: pa.Array, values: pa.Array) -> Partial:
    codes, distinct = encode(keys)
    rows = np.bincount(codes, minlength=len(distinct))
    columns = blank(len(distinct)) | {"rows": rows}
    for numbers in numbers_in(values, codes):
        if len(numbers.codes):
            is_whole_column = len(numbers.codes) == len(codes)
            count = rows if is_whole_column else np.bincount(numbers.codes, minlength=len(rows))
            _add_numbers(columns, numbers, count)
    return _without_unused(distinct, columns)


def merge(*partials: Partial) -> Partial:
    codes, distinct = encode_together([some.keys for some in partials])
    columns, start = blank(len(distinct)), 0
    for keys, entries in partials:
        gather(columns, codes[start : start + len(keys)], entries)
        start += len(keys)
    return Partial(distinct, columns)


def merge_all(partials: Iterable[Partial]) -> Partial:
    """Merge small partials many at a time, since each merge goes through all the keys so far."""
    held: list[Partial] = []
    waiting = 0
    for latest in partials:
        waiting += len(latest.keys) + 1 if held else 0
        held.append(latest)
        if waiting > max(len(held[0].keys) // 2, FEW_KEYS):
            held, waiting = [merge(*held)], 0
    return held[0] if len(held) == 1 else merge(*held or [EMPTY])


def gather(columns: Columns, codes: np.ndarray | None, entries: Columns) -> None:
    """Merge each entry into the place in `columns` that its code names, or else its own."""
    for name, values in entries.items():
        if name not in columns:
            columns[name] = np.zeros_like(columns["rows"])
        if values.dtype == object:  # integers that a float cannot hold
            columns[name] = columns[name].astype(object)
        else:  # unpickling makes a copy of the type, on which `at` is many times slower
            values = values.view(values.dtype.type)
        how: Any = {"min": np.minimum, "max": np.maximum}.get(str(name), np.add)
        if codes is None:
            how(columns[name], values, out=columns[name])
        else:
            how.at(columns[name], codes, values)


def blank(size: int) -> Columns:
    counts: Columns = {name: np.zeros(size, np.int64) for name in ("rows", "count", "floats")}
    return counts | {"min": np.full(size, np.inf), "max": np.full(size, -np.inf)}


def _without_unused(keys: pa.Array, columns: Columns) -> Partial:
    if columns["rows"].all():
        return Partial(keys, columns)
    (used,) = columns["rows"].nonzero()
    return Partial(taken(keys, used), {name: c[used] for name, c in columns.items()})


def _add_numbers(columns: Columns, numbers: Numbers, count: np.ndarray) -> None:
    codes, values = numbers
    is_float = values.dtype == np.float64
    gather(columns, None, {"count": count, "floats": count} if is_float else {"count": count})
    if not is_float and max(-int(values.min()), int(values.max())) > 2**kernels.FLOAT_BITS:
        exact = values.astype(object)
        gather(columns, codes, {"min": exact, "max": exact, **dict(_integer_digits(values))})
        return
    floats = values.astype(np.float64, copy=False)
    lowest, highest = kernels.extremes(codes, floats, len(count))
    # Adding 0.0 turns -0.0 into 0.0; otherwise min and max would depend on which came first.
    gather(columns, None, {"min": lowest + 0.0, "max": highest + 0.0})
    largest = max(-lowest.min(), highest.max())
    if largest >= kernels.SAFE_MAGNITUDE:
        gather(columns, codes, dict(_float_digits(floats)))
        return
    for sums in kernels.exact_sums(codes, floats, len(count), largest, int(count.max())):
        gather(columns, None, dict(_float_digits(sums)))


def _integer_digits(rest: np.ndarray) -> Iterator[tuple[str | int, np.ndarray]]:
    power, base = 0, 2**DIGIT_BITS
    while max(-int(rest.min()), int(rest.max())) >= base:
        yield power, (rest % base).astype(np.int64)
        rest, power = rest // base, power + DIGIT_BITS
    yield power, rest.astype(np.int64)


def _float_digits(rest: np.ndarray) -> Iterator[tuple[str | int, np.ndarray]]:
    """Take off the leading digit until nothing is left. Scaling by 2**N never rounds one."""
    while largest := np.abs(rest).max():
        power = (math.frexp(largest)[1] - 1) // DIGIT_BITS * DIGIT_BITS
        digits = np.ldexp(rest, -power).astype(np.int64)
        rest = rest - np.ldexp(digits.astype(np.float64), power)
        yield power, digits


EMPTY = Partial(as_arrow(np.arange(0)), blank(0))
