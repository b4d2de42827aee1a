"""Checks for the distinct count. They judge its error and its size, and not how it works."""

import functools
import random
from typing import Any

from mrcourse.checks import (
    Aggregate,
    Answer,
    CheckFailed,
    Mistake,
    Section,
    Split,
    check,
    check_case,
    is_number,
    plain,
    show,
    varied_splits,
)
from mrcourse.checks.repeatable import verify_same_everywhere
from workers.hashing import stable_hash

from .size import verify_small

KEPT = 400
ERROR = 0.25  # five times the typical error, so that no right answer fails by bad luck
MANY = 70_000
PLANES = ("N1", "N2", "N3", "N4", "n1", "N1 ", "")
CLOSE_HASHES = ["N6626", "N9445"]  # which agree in their first seven digits


@check
def smallest_is_exact_for_few(partial: Answer, merge: Answer, finish: Answer, seed: int) -> str:
    aggregate = _aggregate(partial, merge, finish)
    aggregate.verify(varied_splits(PLANES, 100, seed))
    aggregate.verify([Split([[], []]), Split([CLOSE_HASHES])])
    _verify_estimate(aggregate, KEPT - 1, seed, error=0)
    for other in range(1, 12):  # the formula often hits on this count by luck
        _verify_estimate(aggregate, KEPT - 1, seed + other, error=0, layouts=1)
    verify_same_everywhere(partial, [(list(PLANES),)], Section.PARTITIONER)
    return f"below {KEPT} different items the count is exact, on any split and in any process."


@check
def smallest_estimates_many(partial: Answer, merge: Answer, finish: Answer, seed: int) -> str:
    for distinct in (KEPT, 590, 750, 1500, 9000):
        _verify_estimate(_aggregate(partial, merge, finish), distinct, seed, ERROR)
    _verify_estimate(_aggregate(partial, merge, finish), MANY, seed, ERROR, layouts=1)
    return "thousands of items, repeated across partitions, are estimated well."


@check
def smallest_is_small(partial: Answer, merge: Answer, finish: Answer, seed: int) -> str:
    aggregate = _aggregate(partial, merge, finish)
    rule = f"Both the partial and the merge must cut the hashes down to {KEPT}."
    [sketch] = aggregate.partials([_items(MANY, seed)])
    verify_small(sketch, f"one partition of {MANY:,} items", rule)
    verify_small(_verify_estimate(aggregate, 9000, seed, ERROR), "9,000 items", rule)
    return "neither a partial nor a merged sketch grows with the data."


def _aggregate(partial: Answer, merge: Answer, finish: Answer) -> Aggregate:
    repeats = Mistake(
        "A repeated item is counted again. Keep each hash once.", len, section=Section.DISTINCT
    )
    return Aggregate(
        partial,
        merge,
        finish,
        lambda items: len(set(items)),
        mistakes=[repeats],
        one_partition_rule=f"With fewer than {KEPT} different items, the count must be exact.",
    )


def _items(distinct: int, seed: int) -> list[str]:
    return [f"N{seed % 1000}-{number}" for number in range(distinct)]


def _verify_estimate(
    aggregate: Aggregate, distinct: int, seed: int, error: float, layouts: int = 4
) -> Any:
    """Try some layouts of the items, and return the last sketch, which is a merged one."""
    items = random.Random(seed).sample(_items(distinct, seed), distinct)
    # The layouts get harder one step at a time, so the first to fail points to the fault.
    for layout, partitions, cause in (
        ("in one partition", [items], None),
        ("each three times in one partition", [items * 3], _repeats_spoil("partial")),
        ("in six partitions", [items[n::6] for n in range(6)], _MERGE),
        ("each in two partitions", [items[n % 6 :: 6] for n in range(12)], _repeats_spoil("merge")),
    )[:layouts]:
        judge = functools.partial(_judge, aggregate, Split(partitions), layout, error, cause)
        check_case(judge)
    return aggregate.wholes(Split(partitions))[0]


def _judge(
    aggregate: Aggregate, split: Split, layout: str, error: float, cause: Mistake | None
) -> None:
    [whole], distinct = aggregate.wholes(split), len(set(split))
    estimate = aggregate.result_elsewhere(whole, split.partitions[0][0])
    if not (is_number(estimate) and abs(estimate - distinct) <= error * distinct):
        raise CheckFailed(
            f"The count of {distinct:,} different items, {layout}, is too far off.",
            f"{distinct:,}" + (f", give or take {error:.0%}" if error else " exactly"),
            show(estimate),
            cause=cause or _cause(estimate, distinct) or _step_at_fault(whole, split),
            rule=RULE,
            section=Section.SKETCHES,
        )


def _repeats_spoil(step: str) -> Mistake:
    return Mistake(
        f"The count is right without the repeats. The {step} must remove them first, and then "
        f"keep the {KEPT} smallest."
    )


def _cause(estimate: Any, distinct: int) -> Mistake | None:
    if is_number(estimate) and abs(estimate * 2**64 - distinct) <= ERROR * distinct:
        return Mistake("A hash is a whole number. Divide it by 2**64 to get a share of the range.")
    if estimate == KEPT:
        return Mistake(f"This is the size of the sketch. With {KEPT} hashes, it needs the formula.")
    return None


def _step_at_fault(sketch: Any, items: Split) -> Mistake | None:
    """Blame the partial or the finish, if the sketch keeps its hashes as they are, as most do."""
    hashes = sorted({stable_hash(item) for item in items})
    held = plain(list(sketch)) if isinstance(sketch, list | tuple | set | frozenset) else []
    if not held or not all(type(number) is int for number in held) or not set(held) <= set(hashes):
        return None
    if sorted(held) == hashes[:KEPT]:
        return Mistake(
            "The partial keeps the right hashes, so the fault is in how they are counted."
        )
    if abs(len(held) - KEPT) == 1:  # which would do as well
        return None
    return Mistake(f"The partial keeps {len(held)} hashes, and not just the {KEPT} smallest.")


_MERGE = Mistake("The count is right in one partition, so it is the merge that spoils the sketch.")
RULE = (
    f"The sketch is the {KEPT} smallest different hashes. If it is full, the count is "
    f"{KEPT - 1} / u, where u is the largest of them divided by 2**64."
)
