"""Checks for personalised PageRank, by the equation that the ranks must satisfy."""

import math
import random
from functools import partial
from typing import Any, NamedTuple

from mrcourse.checks import (
    Answer,
    CheckFailed,
    Mistake,
    Section,
    check,
    contrast,
    is_number,
    same,
    show,
)
from mrcourse.engine import Trace

from .audit import LONG_NUMBERS, Rounds, Trial, states_of, verify_each

DAMPING = 0.85
SETTLED = 1e-3
Ranks = dict[int, float]

_UNWEIGHTED = Mistake("A zone's rank is divided equally among its routes, and not by their trips.")
_LEAK = Mistake(
    "The stranded rank is never given back, so it leaks away.", section=Section.PAGERANK
)
_TWICE = Mistake("All the stranded rank is added to the 0.15, which already holds 15% of it.")
_SIGNED = Mistake("Rises and falls cancel out. Count how far each rank moves, in either direction.")
_OLD_RANK = Mistake("These are the old ranks of the dangling zones. The next round needs the new.")


class Town(NamedTuple):
    routes: dict[int, dict[int, int]]
    homes: Ranks
    ranks: Ranks

    @property
    def stranded(self) -> float:
        return math.fsum(rank for zone, rank in self.ranks.items() if not self.routes[zone])

    def __str__(self) -> str:
        return f"The routes are {self.routes}, and the homes {self.homes}."


@check
def ranks_follow_the_trips(map_ranks: Answer, reduce_ranks: Answer, seed: int) -> str:
    judge = partial(_verify_round, map_ranks, reduce_ranks.elsewhere())
    verify_each(judge, _towns(seed, dangling=0), seed)
    return "rank is divided by trips, and the empty cabs go home."


@check
def no_rank_leaks(map_ranks: Answer, reduce_ranks: Answer, seed: int) -> str:
    judge = partial(_verify_round, map_ranks, reduce_ranks.elsewhere())
    verify_each(judge, _towns(seed, dangling=1) + _towns(seed, dangling=2), seed)
    return "the rank of dangling zones goes home too."


@check
def ranks_settle(map_ranks: Answer, reduce_ranks: Answer, seed: int) -> str:
    answers, towns = (map_ranks, reduce_ranks.elsewhere()), _towns(seed, dangling=2)
    verify_each(partial(_verify_counters, *answers), _towns(seed, dangling=1) + towns, seed)
    verify_each(partial(_verify_settles, *answers), towns[1:2], seed)
    return "steered by its own counters, the job settles on the right ranks."


def _towns(seed: int, dangling: int) -> list[Town]:
    rng, sizes = random.Random(seed), (2, 3, 4, 6, 9)
    numbers = [*(list(range(size)) for size in sizes), rng.sample(LONG_NUMBERS, 4)]
    return [_town(zones, dangling, rng) for zones in numbers if len(zones) > dangling]


def _town(zones: list[int], dangling: int, rng: random.Random) -> Town:
    """Make a random town.

    In all but the smallest, no route leads to the last zone, and one zone has no rank.
    """
    targets = zones[:-1] if len(zones) > 3 else zones
    stuck = rng.sample(targets, dangling)
    routes = {}
    for zone in zones:
        ends = [] if zone in stuck else rng.sample(targets, min(len(targets), rng.randint(1, 3)))
        routes[zone] = dict(zip(ends, rng.sample([1, 2, 3, 5, 8, 40_000], len(ends)), strict=True))
    homes = [[1.0], [0.25, 0.75], [0.5, 0.375, 0.125]][min(len(zones) // 3, 2)]
    weights = [rng.randint(1, 9) for _ in zones]
    if len(zones) > 4:
        weights[rng.randrange(len(zones))] = 0
    ranks = {zone: weight / sum(weights) for zone, weight in zip(zones, weights, strict=True)}
    return Town(routes, dict(zip(rng.sample(zones, len(homes)), homes, strict=True)), ranks)


def _right_hand_side(town: Town, going_home: float) -> Ranks:
    def arriving(zone: int) -> float:
        return sum(
            town.ranks[start] * trips[zone] / sum(trips.values())
            for start, trips in town.routes.items()
            if zone in trips
        )

    return {z: DAMPING * arriving(z) + going_home * town.homes.get(z, 0) for z in town.routes}


def _balanced(town: Town) -> Ranks:
    return _right_hand_side(town, 1 - DAMPING * (1 - town.stranded))


def _round(
    mapper: Answer, reducer: Answer, town: Town, stranded: float, trial: Trial
) -> tuple[Town, Trace]:
    states = {zone: (town.ranks[zone], trips) for zone, trips in town.routes.items()}
    trace = Rounds(town.routes, trial).run(mapper, reducer.given(town.homes, stranded), states)
    ranks = {
        zone: _checked_rank(zone, state, town.routes[zone])
        for zone, state in states_of(trace, town.routes).items()
    }
    return town._replace(ranks=ranks), trace


def _checked_rank(zone: int, state: Any, routes: dict[int, int]) -> float:
    match state:
        case (rank, kept) if is_number(rank) and same(routes, kept):
            return float(rank)
    raise CheckFailed(
        f"Zone {zone} does not come out as a rank and its routes.",
        f"(its rank, {routes})",
        show(state),
        rule="The reducer's result is all that the next round knows of a zone.",
        section=Section.STRUCTURE,
    )


def _verify_round(mapper: Answer, reducer: Answer, town: Town, trial: Trial) -> None:
    after, _ = _round(mapper, reducer, town, town.stranded, trial)
    if not same(_balanced(town), after.ranks):
        unweighted = {zone: dict.fromkeys(trips, 1) for zone, trips in town.routes.items()}
        mistaken = {
            _UNWEIGHTED: _balanced(town._replace(routes=unweighted)),
            _LEAK: _right_hand_side(town, 1 - DAMPING),
            _TWICE: _right_hand_side(town, 1 - DAMPING + town.stranded),
        }
        raise CheckFailed(
            "After one round, a rank is wrong.",
            *contrast(_balanced(town), after.ranks),
            rule="A zone gets 85% of what its routes bring, and its share of the cabs that go "
            f"home. The ranks must add up to 1, and these make {sum(after.ranks.values()):g}.",
            cause=next((m for m, ranks in mistaken.items() if same(ranks, after.ranks)), None),
            section=Section.PAGERANK,
        )


def _verify_counters(mapper: Answer, reducer: Answer, town: Town, trial: Trial) -> None:
    after, trace = _round(mapper, reducer, town, town.stranded, trial)
    moves = [after.ranks[zone] - rank for zone, rank in town.ranks.items()]
    for name, expected, mistaken, mistake in (
        ("stranded", after.stranded, town.stranded, _OLD_RANK),
        ("change", math.fsum(map(abs, moves)), math.fsum(moves), _SIGNED),
    ):
        if not same(expected, counted := trace.own_counters[name]):
            is_confirmed = name in trace.own_counters and same(mistaken, counted)
            raise CheckFailed(
                f'The counter "{name}" does not agree with the new ranks.',
                *contrast(expected, counted),
                cause=mistake if is_confirmed else None,
                advice="" if is_confirmed else f'Add to it with `increment("{name}", amount)`.',
                section=Section.STOPPING,
            )


def _verify_settles(mapper: Answer, reducer: Answer, town: Town, trial: Trial) -> None:
    """Run rounds until the job's own counter says to stop, and judge the ranks.

    The change starts at 2 or less, and shrinks by the damping factor, so 50 rounds will do.
    """
    stranded = town.stranded
    for _ in range(50):
        town, trace = _round(mapper, reducer, town, stranded, trial)
        stranded = trace.own_counters["stranded"]
        if trace.own_counters["change"] < SETTLED:
            break
    balanced = _balanced(town)
    if not sum(abs(balanced[zone] - rank) for zone, rank in town.ranks.items()) < SETTLED:
        raise CheckFailed(
            "The job ends on the wrong ranks: a right round would still move them.",
            *contrast(balanced, town.ranks),
            rule="Mend the two tests above first.",
            cause=Mistake("A single round is wrong, so the job settles in the wrong place."),
            section=Section.PAGERANK,
        )
