"""Checks for the two plans that are made from counts: how many salts, and which reducer."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, pairwise
from string import ascii_letters, digits
from typing import Any

from mrcourse.checks import (
    Answer,
    CheckFailed,
    Function,
    Mistake,
    Section,
    Split,
    check,
    check_case,
    compare,
    plain,
    show,
    varied_splits,
)

COUNTS = [("AA", 3), ("B6", 101), ("DL", 100), ("EV", 300), ("MQ", 180), ("UA", 1250), ("US", 0)]
MILLION = 10**6
LARGE_COUNTS = [("9E", MILLION + 1), (0, 300 * MILLION + 1), (("UA", 1), 300 * MILLION)]
BEST_LOAD = 60


@check
def salts_are_just_enough(plan_salts: Answer, seed: int) -> str:
    wide = [Split([[]]), Split([[(f"C{n}", n * 37 % 1009) for n in range(300)]])]
    for limit in (100, 7, 1):
        _verify_salts(plan_salts, limit, [*varied_splits(COUNTS, 40, seed, most=1), *wide])
    _verify_salts(plan_salts, MILLION, [Split([LARGE_COUNTS])])
    return "each hot key gets the fewest salts that will do, and no other key gets any."


def _verify_salts(answer: Answer, limit: int, cases: list[Split]) -> None:
    def fewest(records: int) -> int:
        return next(salts for salts in count(1) if records <= salts * limit)

    def plan(salts: Callable[[int], Any], hot_from: int = limit + 1) -> Function:
        return lambda rows: {key: salts(n) for key, n in rows if n >= hot_from}

    compare(
        cases,
        lambda rows: _whole(answer.leaving_inputs_alone(Counter(dict(rows)), limit)),
        plan(fewest),
        rule=f"With limit = {limit}, each key with more records than that gets the fewest salts "
        "that bring records / salts down to the limit or below.",
        section=Section.SALTING,
        mistakes=[
            Mistake(
                "The quotient is rounded down, which leaves too many records for a salt.",
                plan(lambda n: n // limit),
            ),
            Mistake(
                "The quotient is rounded to the nearest whole number. It must be rounded up.",
                plan(lambda n: round(n / limit)),
            ),
            Mistake(
                "Adding 1 is too many when the limit divides the count exactly.",
                plan(lambda n: n // limit + 1),
            ),
            Mistake(
                "Keys that are within the limit get a salt, and must be left out.",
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
    for counts, reducers, best in _cases(random.Random(seed)):
        check_case(partial(_verify_balance, assign_reducers, counts, reducers, best))
    return "the busiest reducer was within a third of the best possible in every case tried."


def _verify_balance(answer: Answer, counts: dict[Any, int], reducers: int, best: int) -> None:
    if 3 * max(loads := _loads(answer, counts, reducers)) > 4 * best:
        raise CheckFailed(
            "The busiest reducer has too much.",
            f"at most {4 * best // 3}, since the best plan's busiest has {best}",
            f"loads of {loads}",
            advice="Two choices matter: which to place first, since small keys can fill gaps and "
            "large ones cannot; and which reducer each goes to, given the loads so far.",
        )


def _loads(answer: Answer, counts: dict[Any, int], reducers: int) -> list[int]:
    plan = plain(answer.leaving_inputs_alone(Counter(counts), reducers))
    is_plan = isinstance(plan, dict) and set(plan) == set(counts)
    if not is_plan or not all(number in range(reducers) for number in plan.values()):
        wanted = f"a dictionary from every key to a number from 0 to {reducers - 1}"
        raise CheckFailed("That is not a plan.", wanted, show(plan))
    return [sum(counts[key] for key in plan if plan[key] == number) for number in range(reducers)]


def _cases(rng: random.Random) -> Iterator[tuple[dict[Any, int], int, int]]:
    """Yield counts, a number of reducers, and the busiest one's load in the best plan."""
    for counts, reducers in _packable(rng):
        yield counts, reducers, BEST_LOAD
    yield {"a": 5, "b": 9}, 4, 9
    yield {"a": 1, "b": 1, "c": 0}, 2, 1
    yield {}, 3, 0
    yield {0: 7, **dict.fromkeys(range(1, 60), 1), 60: 900}, 3, 900
    for counts, reducers in list(_packable(rng))[::3]:
        yield {key: MILLION * size for key, size in counts.items()}, reducers, MILLION * BEST_LOAD


def _packable(rng: random.Random) -> Iterator[tuple[dict[str, int], int]]:
    """Counts that are made by cutting up equal loads, so that the best plan is known."""
    yield {"a": 30, "b": 30, "c": 60}, 2
    yield {"a": 60, **dict.fromkeys("bcdefg", 10)}, 2
    yield {"a": 60, **dict.fromkeys("bcdefghijklm", 10)}, 3
    for reducers in (1, 2, 3, 3, 4, 4, 5, 12) * 6:
        sizes = []
        for _ in range(reducers):
            cuts = sorted(rng.sample(range(1, BEST_LOAD), rng.choice([0, 1, 2, 4])))
            sizes += [high - low for low, high in pairwise([0, *cuts, BEST_LOAD])]
        rng.shuffle(sizes)
        yield dict(zip(ascii_letters + digits, sizes, strict=False)), reducers
