"""Checks for the quantile sketch. They judge its error and its size, and not how it works."""

import random
from dataclasses import replace
from typing import Any

from mrcourse.checks.aggregate import Aggregate
from mrcourse.checks.answer import Answer, Function
from mrcourse.checks.assignments.sketches.exact import true_quantile
from mrcourse.checks.assignments.sketches.size import verify_small
from mrcourse.checks.reading import Cause
from mrcourse.checks.splits import Split, varied_splits
from mrcourse.checks.values import Verbatim, contrast, is_number, plain, same
from mrcourse.checks.verdict import Wrong, check
from mrcourse.engine import split_into

MILES = (0, 0.0004, 0.01, 0.37, 0.5, 1, 1.01, 1.7, 2.5, 9.9, 64.0, 312_722.3)
PERCENTS = (50, 1, 25, 90, 100)
ERROR = 0.01 + 1e-9
RULE = "Each estimate must be within 1% of the true quantile."


@check
def buckets_are_accurate(
    partial: Function, merge: Function, finish: Function, seed: int = 0
) -> str:
    dice = random.Random(seed)
    singles = [Split([[round(10 ** dice.uniform(-1, 3), 3)]]) for _ in range(60)]
    try:
        _aggregate(partial, merge, finish).verify([*varied_splits(MILES, 60, seed, 1), *singles])
    except Wrong as wrong:
        wrong.causes = wrong.causes or _likely_causes(wrong)
        raise
    return "on one partition, every estimate is within 1%, and zero stays zero."


@check
def buckets_merge(partial: Function, merge: Function, finish: Function, seed: int = 0) -> str:
    _aggregate(partial, merge, finish).verify(varied_splits(MILES, 120, seed))
    return "merging adds no error, on any split and in any order."


@check
def buckets_are_small(partial: Function, merge: Function, finish: Function, seed: int = 0) -> str:
    aggregate, dice = _aggregate(partial, merge, finish), random.Random(seed)
    miles = [10 ** dice.uniform(-2, 4) for _ in range(30_000)]
    split = Split(split_into(miles, 6))
    for sketch in (*aggregate.map_all(split.partitions[:1]), whole := aggregate.whole(split)):
        cause = "It must keep one count for each bucket, and forget the values themselves."
        verify_small(sketch, "thousands of distances from 0.01 to 10,000", cause)
    expected = aggregate.serial(miles)
    if not same(expected, actual := _forgiven(expected, plain(aggregate.finish(whole)))):
        headline = "The sketch is small, but on 30,000 distances it is too far off."
        raise Wrong(headline, *contrast(expected, actual), rule=RULE)
    return "30,000 different distances fit in a small sketch, still within 1%."


def _aggregate(partial: Function, merge: Function, finish: Function) -> Aggregate:
    estimate = Answer(finish)
    aggregate = Aggregate.on_lists(
        Answer(partial),
        Answer(merge),
        lambda sketch: {Verbatim(f"{percent}%"): estimate(sketch, percent) for percent in PERCENTS},
        lambda values: {
            Verbatim(f"{percent}%"): true_quantile(values, percent) for percent in PERCENTS
        },
    )
    return replace(
        aggregate,
        forgive=_forgiven,
        one_partition_rule=RULE,
        effort=100,
        headline="An estimate is more than 1% off.",
    )


def _forgiven(truths: dict[str, float], estimates: dict[str, Any]) -> dict[str, Any]:
    def is_near(percent: str) -> bool:
        truth, estimate = truths[percent], estimates[percent]
        return is_number(estimate) and abs(estimate - truth) <= ERROR * truth

    return {percent: (truths if is_near(percent) else estimates)[percent] for percent in truths}


def _likely_causes(wrong: Wrong) -> list[Cause]:
    if wrong.case[-1:] and wrong.case[-1].endswith("[0]"):
        return [Cause("Zero has no logarithm and fits no bucket. Give it a count of its own.")]
    if wrong.expected and "," not in wrong.case[-1]:
        return [
            Cause(
                "One value comes back too far off. Report the middle of its bucket, not an edge or "
                "its number. And `int` rounds towards zero, which is wrong for values below 1."
            )
        ]
    return []
