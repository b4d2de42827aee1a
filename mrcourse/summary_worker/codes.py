"""Give each key a code: a small whole number, by which arrays can be indexed."""

import math
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from mrcourse.summary_worker.arrays import as_arrow, as_numpy, is_plain_integers

FEW_KEYS = 2**12
_HASHED_AS = {pa.null(): pa.string(), pa.float16(): pa.float32()}  # not every Arrow can hash these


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
            if seldom_repeats(keys):
                return _ranked(numbers.astype(np.int64, copy=False))
        keys = keys.cast(pa.int64())
    codes, distinct = _hashed(keys)
    distinct = distinct if distinct.type == pa.int64() else _integers_if_all(key_text(distinct))
    if not is_plain_integers(distinct) or not len(distinct):
        return codes.astype(np.intp), distinct
    ranks, in_order = _ranked(as_numpy(distinct))
    return ranks.take(codes), in_order


def encode_together(runs: Sequence[pa.Array]) -> tuple[np.ndarray, pa.Array]:
    """Encode the keys of several partials, one after the other."""
    if all(map(is_plain_integers, runs)):
        numbers = np.concatenate([as_numpy(run) for run in runs])
        return _ranked(numbers, numbers.argsort(kind="stable"))  # which merges the sorted runs
    if len({run.type for run in runs}) > 1:  # files disagree about types
        runs = [key_text(run) for run in runs]
    codes, distinct = _hashed(pa.concat_arrays(runs))
    return codes.astype(np.intp), distinct


def _ranked(numbers: np.ndarray, order: np.ndarray | None = None) -> tuple[np.ndarray, pa.Array]:
    """Encode integers by their places among the distinct ones."""
    order = _argsort(numbers) if order is None else order
    in_order, is_new = numbers.take(order), np.ones(len(numbers), bool)
    np.not_equal(in_order[1:], in_order[:-1], out=is_new[1:])
    codes = np.empty_like(order)
    codes[order] = np.cumsum(is_new, dtype=np.intp) - 1
    return codes, as_arrow(in_order.compress(is_new))


def _argsort(numbers: np.ndarray) -> np.ndarray:
    """`sort` is three times as fast as `argsort`, so each number carries its place in low bits."""
    offsets = (numbers - numbers.min()).view(np.uint64)
    place_bits = len(numbers).bit_length()
    lost_bits = max(0, int(offsets.max()).bit_length() + place_bits - 64)
    packed = offsets >> lost_bits << place_bits | np.arange(len(numbers), dtype=np.uint64)
    packed.sort()
    order = (packed & 2**place_bits - 1).astype(np.intp)
    # Numbers that differ only in lost bits may be out of order. A stable sort is quick on those.
    return order.take(numbers.take(order).argsort(kind="stable")) if lost_bits else order


def seldom_repeats(column: pa.Array) -> bool:
    """Guess from its first entries whether a column has too many different ones to hash quickly."""
    return len(column[:FEW_KEYS].unique()) > FEW_KEYS * 0.98


def key_text(keys: pa.Array) -> pa.Array:
    """Convert keys to text, in which 7 and 7.0 are spelt alike and NaN is no key."""
    if not pa.types.is_floating(keys.type):
        return keys.cast(pa.large_string())
    texts = [
        None if key is None or math.isnan(key) else str(int(key)) if key.is_integer() else text
        for key, text in zip(keys.to_pylist(), keys.cast(pa.string()).to_pylist(), strict=True)
    ]
    return pa.array(texts, pa.large_string())


def _hashed(keys: pa.Array) -> tuple[np.ndarray, pa.Array]:
    if pa.types.is_dictionary(keys.type) and keys.null_count:
        keys = keys.dictionary_decode()
    if not pa.types.is_dictionary(keys.type):
        keys = keys.cast(_HASHED_AS[keys.type]) if keys.type in _HASHED_AS else keys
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
