"""Checks for the distinct count. They judge its error and its size, and not how it works."""

import random
from dataclasses import replace
from typing import Any

from mrcourse.checks.aggregate import Aggregate
from mrcourse.checks.answer import Answer, Function
from mrcourse.checks.assignments.sketches.size import verify_small
from mrcourse.checks.reading import Cause, Section
from mrcourse.checks.repeatable import verify_same_everywhere
from mrcourse.checks.splits import Split, varied_splits
from mrcourse.checks.suspects import Suspect
from mrcourse.checks.values import is_number, plain, show
from mrcourse.checks.verdict import Wrong, check

KEPT = 400
ERROR = 0.25  # five times the typical error, so that no right answer fails by bad luck
PLANES = ("N1", "N2", "N3", "N4", "N5", "N6")


@check
def smallest_is_exact_for_few(
    partial: Function, merge: Function, finish: Function, seed: int = 0
) -> str:
    aggregate = _aggregate(partial, merge, finish)
    aggregate.verify(varied_splits(PLANES, 100, seed))
    _verify_estimate(aggregate, KEPT - 1, seed, error=0)
    verify_same_everywhere(partial, [(list(PLANES),)], Section.PARTITIONER)
    return f"below {KEPT} different items the count is exact, on any split and in any process."


@check
def smallest_estimates_many(
    partial: Function, merge: Function, finish: Function, seed: int = 0
) -> str:
    for distinct in (1500, 9000):
        _verify_estimate(_aggregate(partial, merge, finish), distinct, seed, ERROR)
    return "thousands of items, repeated across partitions, are estimated well."


@check
def smallest_is_small(partial: Function, merge: Function, finish: Function, seed: int = 0) -> str:
    aggregate = _aggregate(partial, merge, finish)
    cause = f"Both the partial and the merge must cut the hashes down to {KEPT}."
    [sketch] = aggregate.map_all([_items(6000, seed)])
    verify_small(sketch, "one partition of 6,000 items", cause)
    verify_small(_verify_estimate(aggregate, 9000, seed, ERROR), "9,000 items", cause)
    return "neither a partial nor a merged sketch grows with the data."


def _aggregate(partial: Function, merge: Function, finish: Function) -> Aggregate:
    repeats = Suspect(
        Cause("A repeated item is counted again. Keep each hash once.", Section.DISTINCT),
        lambda split: len(split.rows),
    )
    return replace(
        Aggregate.on_lists(
            Answer(partial), Answer(merge), Answer(finish), lambda items: len(set(items))
        ),
        suspects=[repeats],
        one_partition_rule=f"With fewer than {KEPT} different items, the count must be exact.",
        effort=100,
    )


def _items(distinct: int, seed: int) -> list[str]:
    return [f"N{seed % 1000}-{number}" for number in range(distinct)]


def _verify_estimate(aggregate: Aggregate, distinct: int, seed: int, error: float) -> Any:
    """Returns the last sketch, which is a merged one."""
    items = random.Random(seed).sample(_items(distinct, seed), distinct)
    layouts = {
        "in one partition": [items],
        "each three times in one partition": [items * 3],
        "each in two partitions": [items[start % 6 :: 6] for start in range(12)],
    }
    for layout, partitions in layouts.items():
        whole = aggregate.whole(Split(partitions))
        _verify_count(plain(aggregate.finish(whole)), distinct, error, layout)
    return whole


def _verify_count(estimate: Any, distinct: int, error: float, layout: str) -> None:
    if not (is_number(estimate) and abs(estimate - distinct) <= error * distinct):
        raise Wrong(
            f"The count of {distinct:,} different items, {layout}, is too far off.",
            f"{distinct:,}" + (f", give or take {error:.0%}" if error else " exactly"),
            show(estimate),
            causes=_estimate_causes(estimate, layout),
            reread=Section.SKETCHES,
        )


def _estimate_causes(estimate: Any, layout: str) -> list[Cause]:
    """The layouts get harder one step at a time, so the first to fail points to the fault."""
    if "two partitions" in layout:
        return [Cause(f"The merge must remove repeats first, and then keep the {KEPT} smallest.")]
    if "three times" in layout:
        return [Cause(f"The partial must remove repeats first, and then keep the {KEPT} smallest.")]
    if is_number(estimate) and estimate < 1:
        return [Cause("A hash is a whole number. Divide it by 2**64 to get a share of the range.")]
    return [
        Cause(f"A full sketch needs the formula, with the largest of the {KEPT} smallest hashes.")
    ]
