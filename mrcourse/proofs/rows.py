"""Choose rows to try a merge on: short lists first, of small numbers and those in the code."""

import itertools
import random
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from mrcourse.proofs.program import RowType

Rows = list[Any]
Case = tuple[Rows, Rows]  # a left and a right partition
MOST_VALUES = 14
MOST_LISTS, SAMPLES = 200, 50  # of one length: all of them up to the first, or else the second
LONGEST = 300


def values_to_try(kind: RowType, numbers: list[Any]) -> Rows:
    if not isinstance(kind, type):
        rows = itertools.product(*(values_to_try(part, numbers)[:7] for part in kind))
        return sorted(itertools.islice(rows, 2500), key=lambda row: sum(map(abs, row)))
    if kind is bool:
        return [False, True]
    values = [0, 1, -1, 2, *numbers, 3, Fraction(1, 2), -2]
    return [kind(value) for value in dict.fromkeys(values) if kind(value) == value][:MOST_VALUES]


def short_cases(values: Rows, length: int, rng: random.Random) -> Iterator[Case]:
    if len(values) ** length <= MOST_LISTS:
        for rows in itertools.product(values, repeat=length):
            yield from cuts(list(rows))
    else:
        yield from (random_case(values, length, rng) for _ in range(SAMPLES))


def random_case(values: Rows, length: int, rng: random.Random) -> Case:
    rows, at = rng.choices(values, k=length), rng.randint(0, length)
    return rows[:at], rows[at:]


def long_cases(values: Rows, numbers: list[Any], rng: random.Random) -> Iterator[Case]:
    """Yield long cases, since a mistake may wait until a count reaches a number in the code."""
    yield from (random_case(values, 24, rng) for _ in range(10))
    for length in sorted(n for n in numbers if 4 < n <= LONGEST and n == int(n))[:9]:
        for value, other in itertools.permutations(values[:2]):
            run = [value] * int(length)
            for side in (run, [*run, other], [other, *run]):
                yield from ((side, []), ([], side), (side, [value]), ([value], side), (side, side))


def spot_checks(kind: RowType, rng: random.Random) -> Iterator[tuple[Case, bool]]:
    """Yield cases, and whether each may hold whole numbers that are too large for a float."""
    small, large = values_to_try(kind, []), values_to_try(kind, [2**53 + 1, -(10**20) - 7])
    for length in [*range(9)] * 4:
        yield random_case(small, length, rng), False
    for length in [1, 2, 3] * 8:
        yield random_case(large, length, rng), True


def cuts(rows: Rows) -> list[Case]:
    return [(rows[:at], rows[at:]) for at in range(len(rows) + 1)]


def simpler_cases(case: Case, values: Rows) -> Iterator[Case]:
    """Yield the case with a row less, and then with a row that comes earlier among `values`."""
    for side, rows in enumerate(case):
        for at in range(len(rows)):
            if not at or rows[at] != rows[at - 1]:
                yield _with(case, side, rows[:at] + rows[at + 1 :])
    for side, rows in enumerate(case if sum(map(len, case)) < 12 else ()):
        for at, row in enumerate(rows):
            for value in itertools.takewhile(row.__ne__, values[:MOST_VALUES]):
                yield _with(case, side, [*rows[:at], value, *rows[at + 1 :]])


def _with(case: Case, side: int, rows: Rows) -> Case:
    return (case[0], rows) if side else (rows, case[1])
