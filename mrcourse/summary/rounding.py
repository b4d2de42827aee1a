"""Turn the digits of exact sums into numbers, with one rounding each."""

import numpy as np

from mrcourse.summary_worker.partials import DIGIT_BITS, Columns

_SPARE_DIGITS = 2  # at the top for carries, and at the bottom so that every sum has three digits


def rounded_sums(columns: Columns) -> np.ndarray:
    """Return the float nearest to each sum, as `math.fsum` would, or an infinity."""
    powers = [name for name in columns if isinstance(name, int)] or [0]
    lowest, size = min(powers) - _SPARE_DIGITS * DIGIT_BITS, len(columns["rows"])
    digits = np.zeros(((max(powers) - lowest) // DIGIT_BITS + 1 + _SPARE_DIGITS, size), np.int64)
    for power in powers:
        digits[(power - lowest) // DIGIT_BITS] = columns.get(power, 0)
    _carry(digits)
    signs = np.where(digits[-1] < 0, -1, 1)
    digits *= signs
    _carry(digits)
    top, bottom = np.full(size, 2), np.full(size, len(digits))  # the outermost digits but zeros
    for place, digit in enumerate(digits):
        top[digit != 0] = place
        bottom[digits[-1 - place] != 0] = len(digits) - 1 - place
    first, second, third = (digits[top - n, np.arange(size)] for n in range(3))
    # Those hold 61 to 90 bits, and two floats hold them exactly. Lower digits can only break a
    # tie, so a half stands for all of them. The one addition of the two floats is what rounds.
    half = DIGIT_BITS // 2
    high = (first << half | second >> half) * 2.0 ** (half + DIGIT_BITS)
    low = ((second & 2**half - 1) << DIGIT_BITS | third) + 0.5 * (bottom < top - 2)
    with np.errstate(over="ignore"):
        return np.ldexp((high + low) * signs, lowest + (top - 2) * DIGIT_BITS)


def whole_sums(columns: Columns, places: np.ndarray) -> list[int]:
    """Return the sums at `places` as Python's integers. They must be sums of integers."""
    powers = [name for name in columns if isinstance(name, int)]
    lowest = min([0, *powers])
    units = np.zeros(len(places), object)  # whole numbers of 2**lowest
    for power in powers:
        units += columns[power][places].astype(object) << (power - lowest)
    return list(units >> -lowest)


def _carry(digits: np.ndarray) -> None:
    """Bring every digit but the top one between 0 and the base."""
    for place in range(len(digits) - 1):
        digits[place + 1] += digits[place] >> DIGIT_BITS
        digits[place] &= 2**DIGIT_BITS - 1
