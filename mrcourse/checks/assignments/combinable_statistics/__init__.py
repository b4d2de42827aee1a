"""Checks for combinable_statistics."""

from mrcourse.checks import evidence
from mrcourse.checks.aggregate import Aggregate
from mrcourse.checks.answer import Answer, Function
from mrcourse.checks.assignments.combinable_statistics.wish_list import STATISTICS
from mrcourse.checks.evidence import Claim, Statistic
from mrcourse.checks.splits import Split, varied_splits
from mrcourse.checks.verdict import Wrong, check


@check
def equals_serial(
    name: str, partial: Function, merge: Function, finish: Function, seed: int = 0
) -> str:
    _verified_job(STATISTICS[name], partial, merge, finish, seed)
    return "equal to serial on every split tried, and repeated values take no room."


@check
def claim_holds(
    name: str, partial: Function, merge: Function, finish: Function, claim: Function, seed: int = 0
) -> str:
    statistic, claimed = STATISTICS[name], Answer(claim, own_work=False)()
    kind = str(claimed.kind).strip().upper() if isinstance(claimed, Claim) else None
    if kind not in ("A", "B", "C"):
        raise Wrong(
            "This is not a claim.",
            expected='Claim("A"), Claim("B", witness) or Claim("C", witness)',
            got=repr(claimed),
        )
    try:
        aggregate = _verified_job(statistic, partial, merge, finish, seed)
    except Wrong:
        raise Wrong(
            "A claim rests on a working partial, merge and finish. Pass the test above first."
        ) from None
    if kind == "A":
        evidence.verify_results_suffice(aggregate, statistic)
        return "class A. Your partial holds just the finished result, and it merges."
    evidence.verify_witness(claimed.witness, statistic)
    if kind == "B":
        evidence.verify_bounded(aggregate, statistic)
        return "class B. Your witness rules out A, and your partial stops growing."
    evidence.verify_unbounded(aggregate, statistic)
    return (
        "class C. Your witness rules out A, and the checker found no value that can be forgotten."
    )


def _cases(statistic: Statistic, seed: int) -> list[Split]:
    alone = [Split([[value]]) for value in statistic.values]
    extreme = varied_splits([statistic.values[1], *statistic.extremes], 60, seed)
    return [*alone, *varied_splits(statistic.values, 240, seed), *extreme]


def _verified_job(
    statistic: Statistic, partial: Function, merge: Function, finish: Function, seed: int
) -> Aggregate:
    aggregate = Aggregate.on_lists(Answer(partial), Answer(merge), Answer(finish), statistic.serial)
    aggregate.suspects = statistic.suspects
    aggregate.verify(_cases(statistic, seed))
    evidence.verify_repeats_are_free(aggregate, statistic)
    return aggregate
