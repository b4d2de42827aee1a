"""Find extremes and exact sums by key. `summarize` spends its time in these loops.

A key is a small whole number here, called its code. Rows are taken a block at a time, so that
every step but the first finds them in the processor's cache.
"""

import math
from collections.abc import Iterator

import numpy as np

BLOCK = 2**16
ROWS_TO_SETTLE = 32
FLOAT_BITS = 53
LOWEST_POWER = -1074  # every float is a whole multiple of 2**-1074
SAFE_MAGNITUDE = 2.0**960  # beyond it, the sums below could overflow


def extremes(codes: np.ndarray, values: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Find each key's lowest and highest value, or infinities if it has none."""
    lowest, highest = np.full(size, np.inf), np.full(size, -np.inf)
    # Looking is cheaper than updating, once a key has had some rows and few are a new extreme.
    first = slice(ROWS_TO_SETTLE * size)
    np.minimum.at(lowest, codes[first], values[first])
    np.maximum.at(highest, codes[first], values[first])
    for keys, numbers in _blocks(codes[first.stop :], values[first.stop :]):
        is_new = numbers < lowest.take(keys, mode="wrap")
        is_new |= numbers > highest.take(keys, mode="wrap")
        new = is_new.nonzero()
        np.minimum.at(lowest, keys[new], numbers[new])
        np.maximum.at(highest, keys[new], numbers[new])
    return lowest, highest


def exact_sums(
    codes: np.ndarray, values: np.ndarray, size: int, largest: float, most_rows: int
) -> list[np.ndarray]:
    """Return arrays of floats which, if added without rounding, give each key's exact sum.

    Each value is cut into pieces of so few bits that adding `most_rows` of them never rounds.
    """
    bits = min(FLOAT_BITS - most_rows.bit_length(), FLOAT_BITS - 3)
    cuts = range(math.frexp(largest)[1] - bits, _finest_power(values), -bits)
    # A complex number is two floats, so one pass over the keys adds two pieces.
    pieces = np.zeros((len(cuts) // 2 + 1, BLOCK), complex)
    sums = np.zeros((len(pieces), size), complex)
    for keys, rest in _blocks(codes, values):
        used = pieces[:, : len(keys)]
        slots = _floats_of(used)
        for place, power in enumerate(cuts):
            # Adding a number whose last bit is worth 2**power rounds off all that is below it.
            rounder = math.ldexp(1.5, power + FLOAT_BITS - 1)
            piece = rest + rounder
            piece -= rounder
            slots[place][:] = piece
            rest = np.subtract(rest, piece, out=slots[len(cuts)])
        if not cuts:
            slots[0][:] = rest
        for total, pair in zip(sums, used, strict=True):
            np.add.at(total, keys, pair)
    return _floats_of(sums)


def _finest_power(values: np.ndarray) -> int:
    """Find the power of 2 of the smallest value's last bit. Every value is a multiple of that."""
    # With its sign shifted out, a float sorts as an integer. Taking 1 off sends zeros to the end.
    smallest = 2**64 - 1
    for (bits,) in _blocks(values.view(np.uint64)):
        shifted = bits + bits
        shifted -= 1
        smallest = min(smallest, int(shifted.min()))
    exponent = (smallest + 1) >> FLOAT_BITS
    return LOWEST_POWER + max(exponent - 1, 0)


def _floats_of(pairs: np.ndarray) -> list[np.ndarray]:
    return [part for pair in pairs for part in (pair.real, pair.imag)]


def _blocks(*columns: np.ndarray) -> Iterator[list[np.ndarray]]:
    for start in range(0, len(columns[0]), BLOCK):
        yield [column[start : start + BLOCK] for column in columns]
