"""Checks for the quantile sketch. They judge its error and its size, and not how it works."""

import random
from typing import Any

from mrcourse.checks import (
    Aggregate,
    Answer,
    CheckFailed,
    Mistake,
    Split,
    Verbatim,
    check,
    contrast,
    is_number,
    same,
    varied_splits,
)
from mrcourse.engine import split_into

from .exact import true_quantiles
from .size import verify_small

MILES = (0, 0.0004, 0.01, 0.37, 0.5, 1, 1.01, 1.7, 2.5, 9.9, 64.0, 312_722.3)
PERCENTS = (50, 1, 25, 90, 100)
LABELS = [Verbatim(f"{percent}%") for percent in PERCENTS]
ERROR = 0.01 + 1e-9
RULE = "Each estimate must be within 1% of the true quantile."


@check
def buckets_are_accurate(partial: Answer, merge: Answer, finish: Answer, seed: int) -> str:
    rng = random.Random(seed)
    singles = [Split([[round(10 ** rng.uniform(-1, 3), 3)]]) for _ in range(60)]
    _job(partial, merge, finish).verify([*varied_splits(MILES, 60, seed, 1), *singles])
    return "on one partition, every estimate is within 1%, and zero stays zero."


@check
def buckets_merge(partial: Answer, merge: Answer, finish: Answer, seed: int) -> str:
    _job(partial, merge, finish).verify(varied_splits(MILES, 120, seed))
    return "merging adds no error, on any split and in any order."


@check
def buckets_are_small(partial: Answer, merge: Answer, finish: Answer, seed: int) -> str:
    job, rng = _job(partial, merge, finish), random.Random(seed)
    miles = [10 ** rng.uniform(-2, 4) for _ in range(30_000)]
    split = Split(split_into(miles, 6))
    one, whole = job.wholes(Split(split.partitions[:1]), split)
    for sketch in (one, whole):
        cause = "It must keep one count for each bucket, and forget the values themselves."
        verify_small(sketch, "thousands of distances from 0.01 to 10,000", cause)
    expected = _serial(miles)
    actual = job.apply_tolerance(expected, job.result_elsewhere(whole, miles[0]))
    if not same(expected, actual):
        headline = "The sketch is small, but on 30,000 distances it is too far off."
        raise CheckFailed(headline, *contrast(expected, actual), rule=RULE)
    return "30,000 different distances fit in a small sketch, still within 1%."


class _SketchJob(Aggregate):
    def results(self, wholes: list[Any]) -> list[Any]:
        estimates = iter(self.finish.each((sketch, p) for sketch in wholes for p in PERCENTS))
        return [{label: next(estimates) for label in LABELS} for _ in wholes]

    def apply_tolerance(self, expected: Any, actual: Any) -> Any:
        def is_near(truth: float, estimate: Any) -> bool:
            return is_number(estimate) and abs(estimate - truth) <= ERROR * truth

        return {p: true if is_near(true, actual[p]) else actual[p] for p, true in expected.items()}

    def likely_cause(self, split: Split, failure: CheckFailed) -> Mistake | None:
        if split.partitions == [[0]]:
            return _ZERO
        is_one_value = len(split.partitions) == len(split) == 1
        return _ONE_VALUE if is_one_value and failure.finding.expected else None


def _serial(values: list[float]) -> dict[str, float]:
    return dict(zip(LABELS, map(true_quantiles(values), PERCENTS), strict=True))


def _job(partial: Answer, merge: Answer, finish: Answer) -> Aggregate:
    headline = "An estimate is more than 1% off."
    return _SketchJob(
        partial,
        merge,
        finish,
        _serial,
        one_partition_rule=RULE,
        headline=headline,
        is_estimate=True,
    )


_ZERO = Mistake("Zero has no logarithm and fits no bucket. Give it a count of its own.")
_ONE_VALUE = Mistake(
    "One value comes back too far off. Report the middle of its bucket, not an edge or its "
    "number. And `int` rounds towards zero, which is wrong for values below 1."
)
