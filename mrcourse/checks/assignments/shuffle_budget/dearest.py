"""Checks for the job that finds each zone's three dearest fares."""

import random
from collections.abc import Callable
from itertools import product
from typing import Any

from mrcourse.checks.answer import Answer, Function
from mrcourse.checks.budget import verify_budget, verify_bytes_do_not_grow, verify_large
from mrcourse.checks.jobs import Trial, record_splits, trace_of
from mrcourse.checks.reading import Cause, Section
from mrcourse.checks.splits import Split
from mrcourse.checks.suspects import Suspect
from mrcourse.checks.verdict import check
from mrcourse.engine import Job, shuffle, split_into

Trip = tuple[str, int, int]
TRIPS = list(product(("park", "pier"), (8, 17), (-500, 0, 700, 900, 1200, 4000)))
ZONES, PARTITIONS = 10, 4
FLAT_FARE = 7000  # as from an airport
SPARE_BYTES = 600


@check
def dearest_when_calm(
    mapper: Function, combiner: Function, reducer: Function, seed: int = 0
) -> str:
    _trial(_job(mapper, combiner, reducer), None).verify(_cases(seed))
    return "with one pass of the combiner, each zone gets its three dearest fares."


@check
def dearest_on_any_schedule(
    mapper: Function, combiner: Function, reducer: Function, seed: int = 0
) -> str:
    _trial(_job(mapper, combiner, reducer), seed).verify(_cases(seed))
    return "the result is the same however often the combiner runs, and in any order."


@check
def dearest_within_budget(
    mapper: Function, combiner: Function, reducer: Function, seed: int = 0
) -> str:
    job, dice = _job(mapper, combiner, reducer), random.Random(seed)
    fares = (dice.randrange(300, 9000) if n % ZONES else FLAT_FARE for n in range(4000))
    trips = [(f"zone {n % ZONES}", n % 24, fare) for n, fare in enumerate(fares)]
    small, large = (trace_of(job, split_into(trips[:n], PARTITIONS)) for n in (400, 4000))
    verify_large(_serial(trips), large.result)
    verify_budget(
        f"pairs shuffled, for {ZONES} zones in {PARTITIONS} partitions",
        large.shuffled,
        3 * ZONES * PARTITIONS,
        Cause("The combiner passes on fares that can no longer win.", Section.SHUFFLE_COST),
    )
    verify_bytes_do_not_grow(small, large, SPARE_BYTES, "fare", "trips")
    return f"{len(trips):,} trips are shuffled within the budget."


def _job(mapper: Function, combiner: Function, reducer: Function) -> Job:
    return Job(Answer(mapper), Answer(reducer), Answer(combiner), reducers=2)


def _cases(seed: int) -> list[Split]:
    one_zone = [trip for trip in TRIPS if trip[0] == "park"]
    whole = [
        Split([one_zone[:2]]),
        Split([one_zone[:5]]),
        Split([one_zone]),
        Split([one_zone[:4], one_zone[4:]]),
    ]
    return [*record_splits(TRIPS, 24, seed), *whole]


def _serial(trips: list[Trip], choose: Callable[[list[int]], Any] | None = None) -> dict[str, Any]:
    by_zone = shuffle((zone, cents) for zone, _, cents in trips)
    choose = choose or (lambda fares: sorted(fares)[::-1][:3])
    return {zone: choose(fares) for zone, fares in by_zone.items()}


def _trial(job: Job, seed: int | None) -> Trial:
    def suspect(cause: str, choose: Callable[[list[int]], Any]) -> Suspect:
        return Suspect(Cause(cause), lambda split: _serial(split.rows, choose))

    return Trial(
        lambda *how: trace_of(job, *how).result,
        _serial,
        rule="Each zone's result is a list of its three highest fares, the highest first.",
        reread=Section.COMBINER_RUNS,
        legend="each trip as (zone, hour, cents)",
        seed=seed,
        suspects=[
            suspect("The order is lowest first. Sort in reverse.", lambda f: sorted(f)[:3]),
            suspect("The right fares, but the highest must come first.", lambda f: sorted(f)[-3:]),
            suspect("A set has dropped a repeated fare.", lambda f: sorted(set(f))[::-1][:3]),
            Suspect(
                Cause("The reducer returns the list alone. The job puts it under its key."),
                lambda split: {zone: [(zone, top)] for zone, top in _serial(split.rows).items()},
            ),
            suspect("Nothing cuts the list down to three.", lambda f: sorted(f)[::-1]),
            Suspect(
                Cause("The combiner keeps one fare, but all three may be in one partition."),
                lambda split: _serial(
                    [(z, 0, c) for rows in split.partitions for z, c in _serial(rows, max).items()]
                ),
            ),
        ],
    )
