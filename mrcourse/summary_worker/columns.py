"""Turn Arrow columns into NumPy arrays for `summarize`: keys into codes, values into numbers.

For numeric columns this goes through Arrow's raw buffers, because `to_numpy` and `pa.array`
import pandas, which takes a new process longer than twenty million rows do.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from mrcourse.summary_worker.values import BadValue

FEW_KEYS = 2**12


class Numbers(NamedTuple):
    """This holds values of one kind, and the codes of their keys."""

    codes: np.ndarray
    values: np.ndarray  # finite floats, or integers


def encode(keys: pa.Array) -> tuple[np.ndarray, pa.Array]:
    """Return a code for each row, and the key that each code stands for. Some may go unused."""
    if pa.types.is_integer(keys.type) and keys.type != pa.uint64():
        if len(keys) and not keys.null_count:
            numbers = as_numpy(keys)
            low, high = int(numbers.min()), int(numbers.max())
            if high - low < max(FEW_KEYS, 2 * len(keys)):  # close together, so no need to hash
                low = 0 if 0 <= low <= high < FEW_KEYS else low  # then a key is its own code
                codes = np.subtract(numbers, low, dtype=np.intp) if low else numbers.astype(np.intp)
                return codes, as_arrow(low + np.arange(high - low + 1))
        keys = keys.cast(pa.int64())
    if pa.types.is_dictionary(keys.type) and keys.null_count:
        keys = keys.dictionary_decode()
    if not pa.types.is_dictionary(keys.type):
        keys = keys.cast(pa.string()) if pa.types.is_null(keys.type) else keys
        keys = keys.dictionary_encode(null_encoding="encode")
    distinct = keys.dictionary
    codes = as_numpy(keys.indices).astype(np.intp)
    return codes, distinct if distinct.type == pa.int64() else key_text(distinct)


def key_text(keys: Any) -> Any:
    """Convert keys to text, in which 7 and 7.0 are spelt alike and NaN is no key."""
    if not pa.types.is_floating(keys.type):
        return keys.cast(pa.large_string())
    texts = [
        None if key is None or math.isnan(key) else str(int(key)) if key.is_integer() else text
        for key, text in zip(keys.to_pylist(), keys.cast(pa.string()).to_pylist(), strict=True)
    ]
    return pa.array(texts, pa.large_string())


def numbers_in(values: pa.Array, codes: np.ndarray) -> Iterator[Numbers]:
    """Yield the values that are present. A column of text may hold both integers and floats."""
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    for column in _numeric(values):
        kept = codes
        if column.null_count:
            kept, column = (
                codes[as_numpy(column.is_valid().cast(pa.uint8())) > 0],
                column.drop_null(),
            )
        if pa.types.is_floating(column.type):
            yield _finite(kept, as_numpy(column).astype(np.float64, copy=False))
        elif pa.types.is_integer(column.type):
            yield Numbers(kept, as_numpy(column))
        else:
            yield Numbers(kept, np.array([int(wide) for wide in column.to_pylist()], object))


def _numeric(values: pa.Array) -> tuple[pa.Array, ...]:
    if pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
        return (values,)
    from mrcourse.summary_worker.text import parse_numbers  # slow to import, and seldom needed

    return parse_numbers(values.cast(pa.string()))


def taken(keys: pa.Array, places: np.ndarray) -> pa.Array:
    if keys.type == pa.int64() and not keys.null_count:  # spares importing Arrow's own functions
        return as_arrow(as_numpy(keys)[places])
    return keys.take(as_arrow(places))


def as_numpy(column: pa.Array) -> np.ndarray:
    """Return a view of a numeric column that has no nulls."""
    kinds = {"f": pa.types.is_floating, "u": pa.types.is_unsigned_integer}
    kind = next((kind for kind, is_kind in kinds.items() if is_kind(column.type)), "i")
    width = column.type.byte_width
    data = column.buffers()[1] or b""
    return np.frombuffer(data, f"{kind}{width}", len(column), column.offset * width)


def as_arrow(integers: np.ndarray) -> pa.Array:
    data = pa.py_buffer(np.ascontiguousarray(integers, np.int64))
    return pa.Array.from_buffers(pa.int64(), len(integers), [None, data])


def _finite(codes: np.ndarray, floats: np.ndarray) -> Numbers:
    is_finite = np.isfinite(floats)
    if is_finite.all():
        return Numbers(codes, floats)
    if len(infinite := floats[np.isinf(floats)]):
        raise BadValue(str(infinite[0]), "is infinite")
    return Numbers(codes[is_finite], floats[is_finite])
