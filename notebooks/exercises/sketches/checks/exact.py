"""Checks for the exact quantile."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from mrcourse.checks import (
    Answer,
    CheckFailed,
    Function,
    Mistake,
    Section,
    Split,
    check,
    check_case,
    compare,
    plain,
    same,
    show,
    varied_splits,
)
from mrcourse.checks.probes import peak_memory

VALUES = (700, -300, 0, 1250, 900, 4000, 500, 2.5)
MOST_BYTES = 1_000_000


def true_quantiles(values: Iterable[Any]) -> Callable[[int], Any]:
    """Line up all the values, which an answer cannot afford. The result takes a percent."""
    ordered = sorted(values)
    return lambda percent: ordered[math.ceil(Fraction(percent * len(ordered), 100)) - 1]


@check
def quantile_of_few(quantile: Answer, seed: int) -> str:
    rng = random.Random(seed)
    longer = [Split([rng.choices(VALUES, k=size)]) for size in range(6, 20)]
    cases, ruled_out = [*varied_splits(VALUES, 40, seed, most=1), *longer], set[Mistake]()
    for percent in (50, 100, 25, 90, 1):
        mistakes = [mistake for mistake in _mistakes(percent) if mistake not in ruled_out]
        _verify_percent(quantile, percent, cases, mistakes)
        ruled_out |= {mistake for mistake in mistakes if _would_show(mistake, percent, cases)}
    return "the quantile is right for values in any order, with repeats."


def _verify_percent(
    answer: Answer, percent: int, cases: list[Split], mistakes: list[Mistake]
) -> None:
    compare(
        cases,
        lambda values: answer(Counter(values), percent),
        lambda values: true_quantiles(values)(percent),
        rule=f"With percent = {percent}, return the smallest value that at least {percent}% of all "
        "the values do not exceed.",
        section=Section.VALUE_COUNTS,
        mistakes=mistakes,
        legend="the values that were counted",
    )


def _would_show(mistake: Mistake, percent: int, cases: list[Split]) -> bool:
    gives: Any = mistake.gives
    return any(gives(case.rows) != true_quantiles(case.rows)(percent) for case in cases)


def _mistakes(percent: int) -> list[Mistake]:
    def at(place: Callable[[float], int], order: Function = sorted) -> Function:
        return lambda values: order(values)[
            min(place(percent * len(values) / 100), len(values) - 1)
        ]

    return [
        Mistake("The walk stops one late. Reaching the share exactly is enough.", at(int)),
        Mistake(
            "The rank is rounded down. It must be rounded up.",
            at(lambda share: max(int(share), 1) - 1),
        ),
        Mistake(
            "The rank is rounded to the nearest whole number. It must be rounded up.",
            at(lambda share: max(int(share + 0.5), 1) - 1),
        ),
        Mistake(
            "The values are walked in order of arrival. Sort them.",
            at(lambda share: math.ceil(share) - 1, lambda values: list(Counter(values).elements())),
        ),
        Mistake(
            "Each different value was taken once, whatever its count.",
            lambda values: true_quantiles(list(set(values)))(percent),
        ),
        Mistake(
            "This is the median, whatever `percent` is.", lambda values: true_quantiles(values)(50)
        ),
    ]


@check
def quantile_on_the_boundary(quantile: Answer, seed: int) -> str:
    for percent in range(1, 101):
        lowest = seed % 1000 + 1
        counts = Counter(range(lowest, lowest + 100))
        check_case(partial(_verify_exactly, quantile, counts, percent, lowest + percent - 1))
    for percent, total in product((1, 29, 50, 99), (200, 10_000)):
        _verify_both_sides(quantile, percent, total)
    return "all hundred percentiles of a hundred values are exact."


def _verify_both_sides(answer: Answer, percent: int, total: int) -> None:
    """Let the value 1 have exactly the share that it needs, and then one fewer."""
    for missing in (0, 1):
        ones = total * percent // 100 - missing
        counts = Counter({2: total - ones, 1: ones})
        check_case(partial(_verify_exactly, answer, counts, percent, 1 + missing))


def _verify_exactly(answer: Answer, counts: Counter[int], percent: int, expected: int) -> None:
    if not same(expected, actual := plain(answer(Counter(counts), percent))):
        raise CheckFailed(
            f"Of {counts.total():,} values, percent = {percent} goes wrong.",
            str(expected),
            show(actual),
            rule="Reaching the share exactly is enough, and one value fewer is not. Floats round, "
            "and NumPy's integers overflow. Python's own whole numbers do neither.",
            section=Section.VALUE_COUNTS,
        )


@check
def quantile_of_many(quantile: Answer, seed: int) -> str:
    values = random.Random(seed).sample(range(10_000), 20)
    quantile(Counter(values), 50)  # so that its imports are not measured
    peak = quantile.through(peak_memory, Counter(dict.fromkeys(values, 50_000)), 90)
    if peak > MOST_BYTES:
        raise CheckFailed(
            "It took megabytes of memory for twenty counts.",
            rule="Do not turn the counts back into a list. Keep a running count instead.",
            section=Section.VALUE_COUNTS,
        )
    # That figure is the answer's own word. No list could hold the second of these.
    for copies, percent in ((50_000, 90), (10**11, 92)):
        actual = plain(quantile(Counter(dict.fromkeys(values, copies)), percent))
        if not same(expected := true_quantiles(values)(percent), actual):
            headline = f"Twenty values, {copies:,} times each, go wrong at {percent}%."
            raise CheckFailed(headline, str(expected), show(actual))
    for percent, total in product((50, 7, 99), (10**18, 12 * 10**18, 10**22, 10**40, 100 * 7**50)):
        _verify_both_sides(quantile, percent, total)
    return "a million values need no more memory than their twenty counts."
