"""Turn a column of values into NumPy arrays, without those that are missing."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from mrcourse.summary_worker.arrays import as_numpy
from mrcourse.summary_worker.errors import BadValue


class Numbers(NamedTuple):
    """This holds values of one kind, and the codes of their keys."""

    codes: np.ndarray
    values: np.ndarray  # finite floats, or integers


def numbers_in(values: pa.Array, codes: np.ndarray) -> Iterator[Numbers]:
    """Yield the values that are present. A column of text may hold both integers and floats."""
    for column in _numeric(values):
        kept = codes
        if column.null_count:
            kept, column = codes[as_numpy(column.is_valid())], column.drop_null()
        if pa.types.is_floating(column.type):
            yield _finite(kept, as_numpy(column).astype(np.float64, copy=False))
        elif pa.types.is_integer(column.type):
            yield Numbers(kept, as_numpy(column))
        else:
            yield Numbers(kept, np.array([int(wide) for wide in column.to_pylist()], object))


def _numeric(values: pa.Array) -> list[pa.Array]:
    if pa.types.is_dictionary(values.type):  # each distinct text is parsed only once
        return [column.take(values.indices) for column in _numeric(values.dictionary)]
    if pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
        return [values]
    from mrcourse.summary_worker.text import parse_numbers  # slow to import

    columns = parse_numbers(values.cast(pa.large_string()))
    return [column for column in columns if column.null_count < len(column)]


def _finite(codes: np.ndarray, floats: np.ndarray) -> Numbers:
    is_finite = np.isfinite(floats)
    if is_finite.all():
        return Numbers(codes, floats)
    if len(infinite := floats[np.isinf(floats)]):
        raise BadValue(str(infinite[0]), "is infinite")
    return Numbers(codes[is_finite], floats[is_finite])
