"""The two checks of each statistic: its aggregate, and the claim about its class."""

import random
from itertools import product

from mrcourse.checks import (
    Aggregate,
    Answer,
    CheckFailed,
    InputIndependentFailure,
    Split,
    check,
    evidence,
    varied_splits,
    verdict_alone,
)
from mrcourse.checks.evidence import Statistic

from .wish_list import STATISTICS


@check
def equals_serial(name: str, partial: Answer, merge: Answer, finish: Answer, seed: int) -> str:
    _verified_job(STATISTICS[name], partial, merge, finish, seed)
    return "equal to serial on every split tried, and repeated values take no room."


@check
def claim_holds(
    name: str, partial: Answer, merge: Answer, finish: Answer, claim: Answer, seed: int
) -> str:
    statistic, claimed = STATISTICS[name], claim()
    kind = evidence.kind_of(claimed)
    try:
        with verdict_alone():
            aggregate = _verified_job(statistic, partial, merge, finish, seed)
    except CheckFailed:
        raise InputIndependentFailure(
            "A claim rests on a working partial, merge and finish. Pass the test above first."
        ) from None
    return evidence.verify_claim(kind, claimed.witness, aggregate, statistic)


def _cases(statistic: Statistic, seed: int) -> list[Split]:
    alone = [Split([[value]]) for value in statistic.values]
    extreme = varied_splits([statistic.values[1], *statistic.extremes], 60, seed)
    rng = random.Random(seed)
    longer = [Split([rng.choices(statistic.values, k=size)]) for size in [*range(2, 12)] * 6]
    # Evenly spaced, so that one row lies exactly on the mean.
    ladders = [
        Split([[statistic.nth_value(start + step * n) for n in range(size)]])
        for start, step, size in product((0, 5), (1, 3), (3, 5, 7, 11))
    ]
    return [*alone, *varied_splits(statistic.values, 240, seed), *longer, *ladders, *extreme]


def _verified_job(
    statistic: Statistic, partial: Answer, merge: Answer, finish: Answer, seed: int
) -> Aggregate:
    aggregate = Aggregate(partial, merge, finish, statistic.serial, statistic.mistakes)
    aggregate.verify(_cases(statistic, seed))
    if statistic.crowd:
        aggregate.verify([Split([list(statistic.crowd)])])
    evidence.verify_repeats_are_free(aggregate, statistic)
    return aggregate
