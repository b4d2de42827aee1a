"""Pass arrays between Arrow and NumPy.

This goes through raw buffers, because `to_numpy`, `pa.array` and `pa.scalar` import pandas, which
takes a new process longer than twenty million rows do.
"""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa


def as_numpy(column: pa.Array) -> np.ndarray:
    """Return a view of a column of numbers, or a copy of one of booleans. It must have no nulls."""
    if pa.types.is_boolean(column.type):
        return as_numpy(column.cast(pa.uint8())).view(bool)
    kinds = {"f": pa.types.is_floating, "u": pa.types.is_unsigned_integer}
    kind = next((kind for kind, is_kind in kinds.items() if is_kind(column.type)), "i")
    width = column.type.byte_width
    data = column.buffers()[1] or b""
    return np.frombuffer(data, f"{kind}{width}", len(column), column.offset * width)


def as_arrow(numbers: np.ndarray) -> pa.Array:
    data = np.packbits(numbers, bitorder="little") if numbers.dtype == bool else numbers
    buffers = [None, pa.py_buffer(np.ascontiguousarray(data))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)


def as_texts(texts: Iterable[str]) -> pa.Array:
    encoded = [text.encode() for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(encoded), buffers)


def repeated(text: str, rows: int) -> pa.Array:
    return pa.DictionaryArray.from_arrays(as_arrow(np.zeros(rows, np.int32)), as_texts([text]))


def taken(column: pa.Array, places: np.ndarray) -> pa.Array:
    if is_plain_integers(column):  # spares importing Arrow's own functions
        return as_arrow(as_numpy(column)[places])
    return column.take(as_arrow(places))


def is_plain_integers(column: pa.Array) -> bool:
    return column.type == pa.int64() and not column.null_count
