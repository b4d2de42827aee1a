"""Checks for the exact quantile."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from mrcourse.checks import (
    Answer,
    CheckFailed,
    Function,
    Mistake,
    Section,
    check,
    compare,
    plain,
    same,
    show,
    varied_splits,
)
from mrcourse.checks.probes import peak_memory

VALUES = (700, -300, 0, 1250, 900, 4000, 500)
MOST_BYTES = 1_000_000


def true_quantiles(values: Iterable[Any]) -> Callable[[int], Any]:
    """Line up all the values, which an answer cannot afford. The result takes a percent."""
    ordered = sorted(values)
    return lambda percent: ordered[math.ceil(Fraction(percent * len(ordered), 100)) - 1]


@check
def quantile_of_few(quantile: Answer, seed: int) -> str:
    for percent in (50, 100, 25, 90, 1):
        _verify_percent(quantile, percent, seed)
    return "the quantile is right for values in any order, with repeats."


def _verify_percent(answer: Answer, percent: int, seed: int) -> None:
    def at(place: Callable[[float], int], order: Function = sorted) -> Function:
        return lambda values: order(values)[place(percent * len(values) / 100)]

    def by_rank(share: float) -> int:
        return math.ceil(share) - 1

    compare(
        varied_splits(VALUES, 40, seed, most=1),
        lambda values: answer(Counter(values), percent),
        lambda values: true_quantiles(values)(percent),
        rule=f"With percent = {percent}, return the smallest value that at least {percent}% of all "
        "the values do not exceed.",
        section=Section.VALUE_COUNTS,
        mistakes=[
            Mistake("The walk stops one late. Reaching the share exactly is enough.", at(int)),
            Mistake(
                "The rank is rounded down. It must be rounded up.",
                at(lambda share: max(int(share), 1) - 1),
            ),
            Mistake(
                "The values are walked in order of arrival. Sort them.",
                at(by_rank, lambda values: list(Counter(values).elements())),
            ),
            Mistake(
                "Each different value was taken once, whatever its count.",
                lambda values: true_quantiles(list(set(values)))(percent),
            ),
            Mistake(
                "This is the median, whatever `percent` is.",
                lambda values: true_quantiles(values)(50),
            ),
        ],
        legend="the values that were counted",
    )


@check
def quantile_on_the_boundary(quantile: Answer, seed: int) -> str:
    lowest = seed % 1000
    for percent in range(1, 101):
        actual = plain(quantile(Counter(range(lowest + 1, lowest + 101)), percent))
        if not same(lowest + percent, actual):
            rounds = percent / 100 * 100 != percent or percent * 0.01 * 100 != percent
            raise CheckFailed(
                f"For the numbers {lowest + 1} to {lowest + 100}, percent = {percent} goes wrong.",
                str(lowest + percent),
                show(actual),
                cause=_ROUNDED if rounds else None,
                section=Section.VALUE_COUNTS,
            )
    return "all hundred percentiles of a hundred values are exact."


_ROUNDED = Mistake(
    "Floats round, so a share such as 7 / 100 or 29 / 100 may be off by a hair. "
    "Multiply both sides by 100, and compare whole numbers.",
    section=Section.CENTS,
)


@check
def quantile_of_many(quantile: Answer, seed: int) -> str:
    values = random.Random(seed).sample(range(10_000), 20)
    quantile(Counter(values), 50)  # so that its imports are not measured
    peak = quantile.through(peak_memory, Counter(dict.fromkeys(values, 50_000)), 90)
    if peak > MOST_BYTES:
        raise CheckFailed(
            "It took megabytes of memory for twenty counts.",
            cause=Mistake("The counts are turned back into a list. Keep a running count instead."),
            section=Section.VALUE_COUNTS,
        )
    # That figure is the answer's own word. No list could hold the second of these.
    for copies, percent in ((50_000, 90), (10**11, 92)):
        actual = plain(quantile(Counter(dict.fromkeys(values, copies)), percent))
        if not same(expected := true_quantiles(values)(percent), actual):
            headline = f"Twenty values, {copies:,} times each, go wrong at {percent}%."
            raise CheckFailed(headline, str(expected), show(actual))
    return "a million values need no more memory than their twenty counts."
