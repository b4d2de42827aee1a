"""Checks for the two plans that are made from counts: how many salts, and which reducer."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count, pairwise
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
    show,
    varied_splits,
)

COUNTS = [("AA", 3), ("B6", 101), ("DL", 100), ("EV", 300), ("MQ", 180), ("UA", 1250), ("US", 0)]
BEST_LOAD = 60


@check
def salts_are_just_enough(plan_salts: Answer, seed: int) -> str:
    for limit in (100, 7):
        _verify_salts(plan_salts, limit, seed)
    return "each hot key gets the fewest salts that will do, and no other key gets any."


def _verify_salts(answer: Answer, limit: int, seed: int) -> None:
    def fewest(records: int) -> int:
        return next(salts for salts in count(1) if records <= salts * limit)

    def plan(salts: Callable[[int], Any], hot_from: int = limit + 1) -> Function:
        return lambda rows: {key: salts(n) for key, n in rows if n >= hot_from}

    compare(
        varied_splits(COUNTS, 40, seed, most=1),
        lambda rows: _whole(answer.leaving_inputs_alone(Counter(dict(rows)), limit)),
        plan(fewest),
        rule=f"With limit = {limit}, each key with more records than that gets the fewest salts "
        "that bring records / salts down to the limit or below.",
        section=Section.SALTING,
        mistakes=[
            Mistake(
                "`//` rounds down, which leaves too many records for a salt.",
                plan(lambda n: n // limit),
            ),
            Mistake(
                "`round` may round down, and this must round up.", plan(lambda n: round(n / limit))
            ),
            Mistake(
                "Adding 1 is too many when the limit divides the count exactly.",
                plan(lambda n: n // limit + 1),
            ),
            Mistake(
                "Keys that are within the limit must be left out.",
                plan(lambda n: -(-n // limit), 0),
            ),
            Mistake("A key that is exactly at the limit is not hot.", plan(fewest, limit)),
        ],
        legend="the counts as (key, records)",
    )


def _whole(plan: Any) -> Any:
    if isinstance(plan, dict) and any(isinstance(salts, float) for salts in plain(plan).values()):
        raise CheckFailed(
            "A number of salts must be an `int`, for `range` to take it.", got=show(plain(plan))
        )
    return plan


@check
def reducers_are_balanced(assign_reducers: Answer, seed: int) -> str:
    for counts, reducers in _packable(random.Random(seed)):
        plan, loads = (
            plain(assign_reducers.leaving_inputs_alone(Counter(counts), reducers)),
            Counter[int](),
        )
        call = f"{assign_reducers.name}({show(counts)}, {reducers})"
        is_plan = isinstance(plan, dict) and set(plan) == set(counts)
        if not is_plan or not all(number in range(reducers) for number in plan.values()):
            wanted = f"a dictionary from every key to a number from 0 to {reducers - 1}"
            raise CheckFailed("That is not a plan.", wanted, show(plan), input=[call])
        for key, number in plan.items():
            loads[number] += counts[key]
        if 3 * max(loads.values()) > 4 * BEST_LOAD:
            raise CheckFailed(
                "The busiest reducer has too much.",
                f"at most {4 * BEST_LOAD // 3}, since the best plan gives each {BEST_LOAD}",
                f"loads of {[loads[number] for number in range(reducers)]}",
                input=[call],
                cause=_UNBALANCED,
            )
    return "the busiest reducer was within a third of the best possible in every case tried."


_UNBALANCED = Mistake(
    "Two choices matter: which to place first, since small keys can fill gaps and large ones "
    "cannot; and which reducer each goes to, given the loads so far."
)


def _packable(rng: random.Random) -> Iterator[tuple[dict[str, int], int]]:
    """Counts that are made by cutting up equal loads, so that the best plan is known."""
    yield {"a": 30, "b": 30, "c": 60}, 2
    yield {"a": 60, **dict.fromkeys("bcdefg", 10)}, 2
    yield {"a": 60, **dict.fromkeys("bcdefghijklm", 10)}, 3
    for reducers in (1, 2, 3, 3, 4, 4, 5) * 4:
        sizes = []
        for _ in range(reducers):
            cuts = sorted(rng.sample(range(1, BEST_LOAD), rng.choice([0, 1, 2, 4])))
            sizes += [high - low for low, high in pairwise([0, *cuts, BEST_LOAD])]
        rng.shuffle(sizes)
        yield dict(zip("abcdefghijklmnopqrstuvwxyz", sizes, strict=False)), reducers
