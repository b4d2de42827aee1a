"""Checks for the quantile sketch. They judge its error and its size, and not how it works."""

import functools
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from mrcourse.checks import (
    Aggregate,
    Answer,
    CheckFailed,
    Mistake,
    Split,
    Verbatim,
    check,
    check_case,
    contrast,
    is_number,
    plain,
    same,
    show,
    varied_splits,
    verdict_alone,
)
from mrcourse.engine import split_into

from .exact import true_quantiles
from .size import verify_small

MILES = (0, 3e-13, 2e-7, 0.0004, 0.01, 0.37, 0.5, 1, 1.01, 1.7, 2.5, 9.9, 64.0, 312_722.3)
PERCENTS = (50, 1, 25, 90, 100)
ERROR = 0.01 + 1e-9
RULE = (
    "Each estimate must be within 1% of the true quantile, as the middle of its bucket is. Zero "
    "has no logarithm, and needs a count of its own."
)
_COUNTS = "It must keep one count for each bucket, and forget the values themselves."


@check
def buckets_are_accurate(partial: Answer, merge: Answer, finish: Answer, seed: int) -> str:
    rng = random.Random(seed)
    singles = [Split([[round(10 ** rng.uniform(-1, 3), 3)]]) for _ in range(60)]
    _verify_not_bucket_edges(_job(partial, merge, finish, [50]), singles)
    _job(partial, merge, finish).verify([*varied_splits(MILES, 60, seed, 1), *singles])
    # Each percent falls exactly on one of these, which are too far apart to share a bucket.
    ladder = Split([[1.05**step for step in range(100)]])
    _job(partial, merge, finish, range(1, 101)).verify([ladder])
    for size in (101, 9_999, 40_001):
        halves = [[0.5] * (size // 2) + [8.0] * (size - size // 2), [0] * size + [3.0] * (size + 1)]
        _job(partial, merge, finish).verify(Split([rows]) for rows in halves)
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
        verify_small(sketch, "thousands of distances from 0.01 to 10,000", _COUNTS)
    expected = job.serial(miles)
    actual = job.apply_tolerance(expected, job.result_elsewhere(whole, miles[0]))
    if not same(expected, actual):
        headline = "The sketch is small, but on 30,000 distances it is too far off."
        raise CheckFailed(headline, *contrast(expected, actual), rule=RULE)
    _verify_a_year(job)
    return "30,000 different distances fit in a small sketch, still within 1%."


@dataclass(kw_only=True)
class _SketchJob(Aggregate):
    percents: Sequence[int]

    def results(self, wholes: list[Any]) -> list[Any]:
        estimates = iter(self.finish.each((sketch, p) for sketch in wholes for p in self.percents))
        return [{_label(p): next(estimates) for p in self.percents} for _ in wholes]

    def apply_tolerance(self, expected: Any, actual: Any) -> Any:
        def is_near(truth: float, estimate: Any) -> bool:
            return is_number(estimate) and abs(estimate - truth) <= ERROR * truth

        return {
            p: true if is_near(true, actual[p]) else _off(actual[p]) for p, true in expected.items()
        }

    def verify(self, cases: Iterable[Split]) -> None:
        """Explain a failure at one percent alone, which makes for a short run."""
        cases = list(cases)
        try:
            with verdict_alone():
                super().verify(cases)
        except CheckFailed:
            for percent in self.percents:
                Aggregate.verify(_job(self.partial, self.merge, self.finish, [percent]), cases)
            raise


def _verify_a_year(job: _SketchJob) -> None:
    """Merge up to 33 million trips, of which the longer ones are in the majority by one."""
    half, one_more = job.partials([[0.5, 8.0], [8.0]])
    for _ in range(24):
        verify_small(half := job.merge(half, half), "two distances, many times over", _COUNTS)
    median = plain(job.finish(job.merge(half, one_more), 50))
    if not (is_number(median) and abs(median - 8) <= ERROR * 8):
        headline = f"The median of {2**24:,} trips of 0.5 miles and {2**24 + 1:,} of 8 is off."
        raise CheckFailed(headline, "8.0", show(median), rule=RULE)


def _verify_not_bucket_edges(job: _SketchJob, singles: list[Split]) -> None:
    """Fail if the estimates of single values are all the lower edge of a bucket, or the upper.

    An edge errs to one side alone, and by anything from nothing to the bucket's width.
    """
    try:
        found = zip(_medians(job, singles), singles, strict=True)
        errors = [float(estimate) / case.rows[0] - 1 for estimate, case in found]
    except (CheckFailed, TypeError, ValueError):  # which the cases after this explain better
        return
    for edge, sign in (("lower", -1), ("upper", 1)):
        gaps = [sign * error for error in errors]
        if -1e-9 < min(gaps) < ERROR / 4 and ERROR < max(gaps) < 3 * ERROR:
            worst = singles[gaps.index(max(gaps))]
            check_case(functools.partial(_fail_on_edge, job, worst, edge))


def _fail_on_edge(job: _SketchJob, case: Split, edge: str) -> None:
    cause = Mistake(f"Every estimate is the {edge} edge of its bucket. Return the middle.")
    [got] = _medians(job, [case])
    raise CheckFailed(job.headline, show(case.rows[0]), show(got), rule=RULE, cause=cause)


def _medians(job: _SketchJob, cases: list[Split]) -> list[Any]:
    return [plain(result[_label(50)]) for result in job.results(job.wholes(*cases))]


def _off(estimate: Any) -> Any:
    """Turn a wrong estimate into text, since `same` would take two tiny numbers for equal."""
    return Verbatim(show(estimate))


def _label(percent: int) -> str:
    return Verbatim(f"{percent}%")


def _serial(percents: Sequence[int], values: list[float]) -> dict[str, float]:
    return dict(zip(map(_label, percents), map(true_quantiles(values), percents), strict=True))


def _job(
    partial: Answer, merge: Answer, finish: Answer, percents: Sequence[int] = PERCENTS
) -> _SketchJob:
    return _SketchJob(
        partial,
        merge,
        finish,
        functools.partial(_serial, percents),
        percents=percents,
        one_partition_rule=RULE,
        headline="An estimate is more than 1% off.",
        is_estimate=True,
    )
