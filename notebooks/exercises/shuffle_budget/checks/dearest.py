"""Checks for the job that finds each zone's three dearest fares."""

import random
from collections.abc import Iterable
from functools import partial
from itertools import product
from typing import Any

from mrcourse.checks import Answer, Function, Mistake, Section, Split, check, check_case
from mrcourse.checks.budget import verify_budget, verify_bytes_do_not_grow, verify_large
from mrcourse.checks.jobs import JobTrial, record_splits, runner_of, trace_of
from mrcourse.engine import Job, shuffle, split_into

Trip = tuple[str, int, int]
TRIPS = list(product(("park", "pier"), (8, 17), (-500, 0, 700, 900, 1200, 4000)))
NAMES = ("Astoria", "Astoria Park", "JFK Airport", "Yorkville")
ZONES, PARTITIONS = 10, 4
FLAT_FARE = 7000  # as from an airport
SPARE_BYTES = 600
_DROP_LOSERS = "The combiner must drop the fares that can no longer win."
_HIGHEST_FIRST: Function = partial(sorted, reverse=True)


@check
def dearest_when_calm(mapper: Answer, combiner: Answer, reducer: Answer, seed: int) -> str:
    _trial(_job(mapper, combiner, reducer), None).verify(_cases(seed))
    return "with one pass of the combiner, each zone gets its three dearest fares."


@check
def dearest_on_any_schedule(mapper: Answer, combiner: Answer, reducer: Answer, seed: int) -> str:
    _trial(_job(mapper, combiner, reducer), seed).verify(_cases(seed))
    return "the result is the same however often the combiner runs, and in any order."


@check
def dearest_within_budget(mapper: Answer, combiner: Answer, reducer: Answer, seed: int) -> str:
    for fares_of_one_zone in ((100, 400, 200, 300), (900, 700, 700, 700, 700)):
        check_case(partial(_verify_three_pairs, _job(mapper, combiner, reducer), fares_of_one_zone))
    job, rng = _job(mapper, combiner, reducer.elsewhere()), random.Random(seed)
    fares = (rng.randrange(300, 9000) if n % ZONES else FLAT_FARE for n in range(4000))
    trips = [(f"zone {n % ZONES}", n % 24, fare) for n, fare in enumerate(fares)]
    small, large = (trace_of(job, split_into(trips[:n], PARTITIONS)) for n in (400, 4000))
    verify_large(_serial(trips), large.result)
    verify_budget(
        f"pairs shuffled, for {ZONES} zones in {PARTITIONS} partitions",
        large.shuffled,
        3 * ZONES * PARTITIONS,
        _DROP_LOSERS,
    )
    verify_bytes_do_not_grow(small, large, SPARE_BYTES, "fare", "trips")
    return f"{len(trips):,} trips are shuffled within the budget."


def _verify_three_pairs(job: Job, fares: tuple[int, ...]) -> None:
    trips = [("park", 8, fare) for fare in fares]
    trace = trace_of(job, [trips])
    verify_large(_serial(trips), trace.result)
    verify_budget("pairs from one map task for one zone", trace.shuffled, 3, _DROP_LOSERS)


def _job(mapper: Answer, combiner: Answer, reducer: Answer) -> Job:
    return Job(mapper, reducer, combiner, reducers=2)


def _cases(seed: int) -> list[Split]:
    one_zone = [trip for trip in TRIPS if trip[0] == "park"]
    whole = [
        Split([one_zone[:2]]),
        Split([one_zone[:5]]),
        Split([one_zone]),
        Split([one_zone[:4], one_zone[4:]]),
    ]
    # Names from all over the alphabet, every hour, and fares of every length and sign.
    fares = (-9, 5, 1001, 999, 70_000, -40_000, 1000, 2**31)
    wide = [
        (zone, (5 * n + len(zone)) % 24, fare) for zone in NAMES for n, fare in enumerate(fares)
    ]
    refunds = [("park", hour, -100 - hour % 7) for hour in range(24)]
    rng = random.Random(seed)
    whole += [Split([rng.choices(one_zone, k=size) for _ in range(2)]) for size in (4, 5, 6, 9)]
    return [*record_splits(TRIPS, 24, seed), *whole, *(Split([rows]) for rows in (wide, refunds))]


def _serial(
    trips: Iterable[Trip], order: Function = _HIGHEST_FIRST, keep: slice = slice(3)
) -> dict[str, Any]:
    """Other arguments than the defaults make the usual mistakes."""
    by_zone = shuffle((zone, cents) for zone, _, cents in trips)
    return {zone: order(fares)[keep] for zone, fares in by_zone.items()}


def _one_from_each_partition(split: Split) -> dict[str, Any]:
    tops = (_serial(rows).items() for rows in split.partitions)
    return _serial((zone, 0, fares[0]) for top in tops for zone, fares in top)


def _trial(job: Job, seed: int | None) -> JobTrial:
    return JobTrial(
        runner_of(job),
        _serial,
        rule="Each zone's result is a list of its three highest fares, the highest first.",
        section=Section.COMBINER_RUNS,
        legend="each trip as (zone, hour, cents)",
        seed=seed,
        mistakes=[
            Mistake("These are the lowest fares, lowest first.", partial(_serial, order=sorted)),
            Mistake(
                "The right fares, but the highest must come first.",
                partial(_serial, order=sorted, keep=slice(-3, None)),
            ),
            Mistake(
                "A repeated fare is kept only once. Equal fares count separately.",
                partial(_serial, order=lambda fares: _HIGHEST_FIRST(set(fares))),
            ),
            Mistake(
                "The reducer returns the list alone. The job puts it under its key.",
                lambda trips: {zone: [(zone, top)] for zone, top in _serial(trips).items()},
            ),
            Mistake("Nothing cuts the list down to three.", partial(_serial, keep=slice(None))),
            Mistake(
                "The combiner keeps one fare, but all three may be in one partition.",
                _one_from_each_partition,
            ),
        ],
    )
