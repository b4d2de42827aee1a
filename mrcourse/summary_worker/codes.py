"""Give each key a code: a small whole number, by which arrays can be indexed."""

import math
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from mrcourse.summary_worker.arrays import as_arrow, as_numpy, is_plain_integers

FEW_KEYS = 2**12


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
    codes, distinct = _hashed(keys)
    distinct = distinct if distinct.type == pa.int64() else _integers_if_all(key_text(distinct))
    if not is_plain_integers(distinct):
        return codes.astype(np.intp), distinct
    in_order, ranks = np.unique(as_numpy(distinct), return_inverse=True)
    return ranks.take(codes), as_arrow(in_order)


def encode_together(runs: Sequence[pa.Array]) -> tuple[np.ndarray, pa.Array]:
    """Encode the keys of several partials, one after the other."""
    if all(map(is_plain_integers, runs)):
        # Asked for indices, NumPy sorts by merging, which is quick since each run is in order.
        numbers = np.concatenate([as_numpy(run) for run in runs])
        distinct, _, codes = np.unique(numbers, return_index=True, return_inverse=True)
        return codes, as_arrow(distinct)
    if len({run.type for run in runs}) > 1:  # files disagree about types
        runs = [key_text(run) for run in runs]
    codes, distinct = _hashed(pa.concat_arrays(runs))
    return codes.astype(np.intp), distinct


def key_text(keys: pa.Array) -> pa.Array:
    """Convert keys to text, in which 7 and 7.0 are spelt alike and NaN is no key."""
    if not pa.types.is_floating(keys.type):
        return keys.cast(pa.large_string())
    keys = keys.cast(pa.float32()) if keys.type == pa.float16() else keys
    texts = [
        None if key is None or math.isnan(key) else str(int(key)) if key.is_integer() else text
        for key, text in zip(keys.to_pylist(), keys.cast(pa.string()).to_pylist(), strict=True)
    ]
    return pa.array(texts, pa.large_string())


def _hashed(keys: pa.Array) -> tuple[np.ndarray, pa.Array]:
    if pa.types.is_dictionary(keys.type) and keys.null_count:
        keys = keys.dictionary_decode()
    if not pa.types.is_dictionary(keys.type):
        keys = keys.cast(pa.string()) if pa.types.is_null(keys.type) else keys
        keys = keys.dictionary_encode(null_encoding="encode")
    return as_numpy(keys.indices), keys.dictionary


def _integers_if_all(texts: pa.Array) -> pa.Array:
    """Integers merge faster than text. They will do if each is spelt as it would be printed."""
    try:
        texts[:1].cast(pa.int64())  # Arrow would word an error for every key before it gave up
        integers = texts.cast(pa.int64())
    except pa.ArrowInvalid:
        return texts
    return integers if integers.cast(texts.type).equals(texts) else texts
