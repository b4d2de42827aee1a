"""Checks for the exact quantile."""

import math
import random
import tracemalloc
from collections import Counter
from collections.abc import Callable
from typing import Any

from mrcourse.checks.answer import Answer, Function
from mrcourse.checks.direct import verify_records
from mrcourse.checks.reading import Cause, Section
from mrcourse.checks.splits import varied_splits
from mrcourse.checks.values import plain, same, show
from mrcourse.checks.verdict import Wrong, check

VALUES = (700, -300, 0, 1250, 900, 4000, 500)
MOST_BYTES = 1_000_000


def true_quantile(values: list[Any], percent: int) -> Any:
    ranked = enumerate(sorted(values), start=1)
    return next(value for rank, value in ranked if 100 * rank >= percent * len(values))


@check
def quantile_of_few(quantile: Function, seed: int = 0) -> str:
    for percent in (50, 100, 25, 90, 1):
        _verify_percent(Answer(quantile), percent, seed)
    return "the quantile is right for values in any order, with repeats."


def _verify_percent(answer: Answer, percent: int, seed: int) -> None:
    def at(place: Callable[[float], int], order: Function = sorted) -> Function:
        return lambda values: order(values)[place(percent * len(values) / 100)]

    def by_rank(share: float) -> int:
        return math.ceil(share) - 1

    verify_records(
        varied_splits(VALUES, 40, seed, most=1),
        lambda values: answer(Counter(values), percent),
        lambda values: true_quantile(values, percent),
        f"With percent = {percent}, return the smallest value that at least {percent}% of all "
        "the values do not exceed.",
        Section.VALUE_COUNTS,
        {
            "The walk stops one late. Reaching the share exactly is enough.": at(int),
            "The rank is rounded down. It must be rounded up.": at(
                lambda share: max(int(share), 1) - 1
            ),
            "The values are walked in order of arrival. Sort them.": at(
                by_rank, lambda values: list(Counter(values).elements())
            ),
            "Each different value was taken once, whatever its count.": lambda values: (
                true_quantile(list(set(values)), percent)
            ),
            "This is the median, whatever `percent` is.": lambda values: true_quantile(values, 50),
        },
        "the values that were counted",
    )


@check
def quantile_on_the_boundary(quantile: Function, seed: int = 0) -> str:
    answer, lowest = Answer(quantile), seed % 1000
    for percent in range(1, 101):
        actual = plain(answer(Counter(range(lowest + 1, lowest + 101)), percent))
        if not same(lowest + percent, actual):
            rounds = percent / 100 * 100 != percent or percent * 0.01 * 100 != percent
            raise Wrong(
                f"For the numbers {lowest + 1} to {lowest + 100}, percent = {percent} goes wrong.",
                str(lowest + percent),
                show(actual),
                causes=[_ROUNDED] if rounds else [],
                reread=Section.VALUE_COUNTS,
            )
    return "all hundred percentiles of a hundred values are exact."


_ROUNDED = Cause(
    "Floats round, so a share such as 7 / 100 or 29 / 100 may be off by a hair. "
    "Multiply both sides by 100, and compare "
    "whole numbers.",
    Section.CENTS,
)


@check
def quantile_of_many(quantile: Function, seed: int = 0) -> str:
    answer, values = Answer(quantile), random.Random(seed).sample(range(10_000), 20)
    answer(Counter(values), 50)  # so that its imports are not measured
    tracemalloc.start()
    try:
        actual = plain(answer(Counter(dict.fromkeys(values, 50_000)), 90))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    if not same(expected := true_quantile(values, 90), actual):
        raise Wrong(
            "Twenty values, 50,000 times each, go wrong at 90%.", str(expected), show(actual)
        )
    if peak > MOST_BYTES:
        raise Wrong(
            "The result is right, but it took megabytes of memory for twenty counts.",
            causes=[Cause("The counts are turned back into a list. Keep a running count instead.")],
            reread=Section.VALUE_COUNTS,
        )
    return "a million values need no more memory than their twenty counts."
