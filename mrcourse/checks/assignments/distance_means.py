"""Checks for distance_means. Those of its last task are in `speeds`."""

import random
from collections.abc import Callable, Iterable
from itertools import product
from typing import Any

import pandas as pd

from mrcourse.checks.answer import Answer
from mrcourse.checks.assignments.speeds import (
    speed_leaves_out_dirt,
    speed_of_clean_trips,
    speed_on_any_split,
    speed_partial_is_small,
)
from mrcourse.checks.direct import verify_step
from mrcourse.checks.frames import Table, read_zone_frame, zone_frame
from mrcourse.checks.reading import Section
from mrcourse.checks.splits import Split, varied_splits
from mrcourse.checks.suspects import LOST_KEYS, ONE_SIDE_ONLY, Suspect
from mrcourse.checks.trip_files import FARE, trip_writer, zone_and_miles
from mrcourse.checks.values import contrast, plain, same, show
from mrcourse.checks.verdict import Cause, NoCaseNeeded, Wrong, check
from mrcourse.engine import TaskFailed, map_tasks
from mrcourse.engine.pickling import NotImportable
from mrcourse.engine.probe import Visit, where_am_i

__all__ = [
    "map_in_a_new_process",
    "map_sums_and_counts",
    "map_with_gaps",
    "pool_is_spawned",
    "ranking_by_mean",
    "ranking_needs_min_trips",
    "reduce_absent_zones",
    "reduce_shared_zones",
    "speed_leaves_out_dirt",
    "speed_of_clean_trips",
    "speed_on_any_split",
    "speed_partial_is_small",
]

Function = Callable[..., Any]
TOTALS = {"sum": "float64", "count": "int64"}
TRIP = ("zone", "miles")
TRIPS = list(product((4, 7, 132), (1.0, 2.5, 0.0, 10.25, 312.0)))
UNMEASURED_TRIPS = [(4, None), (7, None), (132, None)]
THRESHOLD_TOO_EARLY = Cause(
    "Zones with few trips were dropped already. A zone can be short of trips in every partition "
    "and still have enough in all, so apply `min_trips` after the last merge.",
    Section.DIVIDE_LAST,
)


def _totals(trips: Iterable[tuple[int, float | None]]) -> Table:
    """The serial definition."""
    table: Table = {}
    for zone, miles in trips:
        if miles is not None:
            entry = table.setdefault(zone, {"sum": 0.0, "count": 0})
            entry["sum"] += miles
            entry["count"] += 1
    return table


def _read_totals(frame: Any, name: str) -> Table:
    """A zone with no measured trip may be listed with a count of 0, or left out."""
    table = read_zone_frame(frame, list(TOTALS), name)
    return {zone: entry for zone, entry in table.items() if entry["count"] != 0}


@check
def map_sums_and_counts(map_partition: Function, seed: int = 0) -> str:
    cases = [Split([TRIPS]), *varied_splits(TRIPS, 16, seed, most=2)]
    _verify_map(map_partition, [case for case in cases if not case.has_empty_partition])
    return "each partial holds the sum and count of its own partition."


@check
def map_with_gaps(map_partition: Function, seed: int = 0) -> str:
    fixed = [Split([[(4, 1.0), (4, None), (7, None)]]), Split([[], [(4, 1.0)]])]
    _verify_map(map_partition, [*fixed, *varied_splits(TRIPS + UNMEASURED_TRIPS, 10, seed, most=2)])
    return "missing distances are not counted, and an empty partition does no harm."


@check
def map_in_a_new_process(map_partition: Function, seed: int = 0) -> str:
    case = Split([random.Random(seed).choices(TRIPS, k=8)])
    _verify_map(map_partition, [case])
    with trip_writer(zone_and_miles) as write:
        try:
            (partial,) = map_tasks(map_partition, write(case.partitions))
        except (NotImportable, TaskFailed) as error:
            raise Wrong(str(error), reread=Section.WORKER_CELLS) from None
    expected, actual = _totals(case.rows), _read_totals(partial, "map_partition")
    if not same(expected, actual):
        raise Wrong("In a new process the result is different.", *contrast(expected, actual))
    return "a spawned process can import your worker, and gets the same partial."


def _verify_map(map_partition: Function, cases: list[Split]) -> None:
    answer = Answer(map_partition)

    def each(partial: Callable[[list[Any]], Table]) -> Callable[[Split], Any]:
        return lambda split: _by_partition([partial(rows) for rows in split.partitions])

    suspects = [
        Suspect(_FARES, each(lambda rows: _totals((zone, FARE) for zone, _ in rows))),
        Suspect(_ROWS_COUNTED, each(lambda rows: _totals((z, miles or 0.0) for z, miles in rows))),
        Suspect(_WHOLE_FILE, lambda split: each(lambda _: _totals(split.rows))(split)),
        Suspect(_FIRST_GROUP, lambda split: each(lambda _: _totals(split.partitions[0]))(split)),
        Suspect(_FILTERED, each(lambda rows: _totals(r for r in rows if 0 < (r[1] or 0) <= 100))),
        Suspect(_FILTERED, each(lambda rows: _totals(r for r in rows if r[1]))),
        Suspect(THRESHOLD_TOO_EARLY, each(lambda rows: {})),
    ]
    with trip_writer(zone_and_miles) as write:
        verify_step(
            cases,
            lambda split: _by_partition(
                [_read_totals(answer(task), answer.name) for task in write(split.partitions)]
            ),
            each(_totals),
            rule="A partial holds, for each zone in its partition, the sum and the count of the "
            "distances that are present.",
            reread=Section.PARTIALS,
            columns=TRIP,
            suspects=suspects,
        )


def _by_partition(partials: list[Table]) -> dict[str, Any]:
    return {
        f"partition {index}, zone {zone}": entry
        for index, partial in enumerate(partials)
        for zone, entry in partial.items()
    }


_FARES = Cause(
    f"These are fares (every test trip costs {FARE}). The task is about `trip_distance`."
)
_ROWS_COUNTED = Cause(
    "Rows were counted, not values. `size` and `len` include a missing distance; `count` does not."
)
_WHOLE_FILE = Cause("The worker reads the whole file, not its row group.", Section.ROW_GROUPS)
_FIRST_GROUP = Cause("The worker reads row group 0, whatever its task says.", Section.ROW_GROUPS)
_FILTERED = Cause("Some trips were filtered out. This task keeps every distance, even a zero.")


@check
def reduce_shared_zones(reduce_partials: Function, seed: int = 0) -> str:
    dice = random.Random(seed)
    cases = [
        Split([[(4, 1.0), (7, 2.5), (132, 0.0), *dice.choices(TRIPS, k=4)] for _ in range(size)])
        for size in (1, 2, 2, 3, 5)
    ]
    _verify_reduce(reduce_partials, cases)
    return "sums and counts add up zone by zone."


@check
def reduce_absent_zones(reduce_partials: Function, seed: int = 0) -> str:
    fixed = [Split([[(4, 1.0)], [(7, 2.5)]]), Split([[], [(4, 1.0)], []])]
    _verify_reduce(reduce_partials, [*fixed, *varied_splits(TRIPS, 24, seed)])
    return "a zone may be absent from a partial, and a partial may be empty."


def _verify_reduce(reduce_partials: Function, cases: list[Split]) -> None:
    answer = Answer(reduce_partials)

    def reduced(split: Split) -> Table:
        partials = [zone_frame(_totals(rows), TOTALS) for rows in split.partitions]
        before = plain(partials)
        result = answer(list(partials))
        if plain(partials) != before:
            raise Wrong(
                f"`{answer.name}` changed a partial that it was given.",
                rule="Leave the inputs alone: run twice, this job would give two answers.",
                causes=[
                    Cause("`+=` changes a frame in place. Build a new frame.", Section.MERGING)
                ],
            )
        return _read_totals(result, answer.name)

    def nan_unless_shared(split: Split) -> Table:
        lost = dict.fromkeys(TOTALS)
        return {
            zone: entry if all(zone in _totals(rows) for rows in split.partitions) else lost
            for zone, entry in _totals(split.rows).items()
        }

    def averaged(split: Split) -> Table:
        partials = [_totals(rows) for rows in split.partitions]
        return {
            zone: {name: entry[name] / sum(zone in p for p in partials) for name in entry}
            for zone, entry in _totals(split.rows).items()
        }

    verify_step(
        cases,
        reduced,
        lambda split: _totals(split.rows),
        rule="Reducing the partitions' partials must give the totals of all their trips.",
        reread=Section.MERGING,
        columns=TRIP,
        suspects=[
            Suspect(LOST_KEYS, nan_unless_shared),
            Suspect(Cause("The partials were averaged. Sums and counts are added."), averaged),
            Suspect(THRESHOLD_TOO_EARLY, lambda split: {}),
            Suspect(ONE_SIDE_ONLY, lambda split: _totals(split.partitions[0])),
            Suspect(ONE_SIDE_ONLY, lambda split: _totals(split.partitions[-1])),
        ],
    )


@check
def pool_is_spawned(parallel_partials: Function, seed: int = 0) -> str:
    answer = Answer(parallel_partials)
    tasks = [(f"no_such_file_{seed}.parquet", group) for group in range(3 + seed % 3)]
    rule = "Call the `mapper` that you are given on the `tasks` that you are given, once each."
    try:
        visits = answer(where_am_i, list(tasks))
    except NoCaseNeeded:
        raise
    except Wrong as wrong:
        wrong.rule, wrong.reread = f"{rule} The checker brings its own of both.", Section.POOL
        raise
    is_list = isinstance(visits, list | tuple) and all(isinstance(v, Visit) for v in visits)
    if not is_list or sorted(visit.task for visit in visits) != tasks:
        raise Wrong(
            f"`{answer.name}` did not return the mapper's results.",
            expected=f"a list of {len(tasks)} results, one for each task",
            got=f"{len(visits)} results"
            if is_list
            else f"a {type(visits).__name__} of other things",
            rule=rule,
            reread=Section.POOL,
        )
    kinds = {visit.process_kind for visit in visits} - {"SpawnProcess"}
    if kinds:
        cause = _NOT_SPAWNED if any("Fork" in kind for kind in kinds) else _SERIAL
        raise Wrong("The tasks did not run in spawned processes.", causes=[cause])
    return "every task ran once, in a spawned process."


_SERIAL = Cause(
    "They ran in the notebook's own process. A loop or a thread pool gives the right numbers, "
    "but the task asks for a pool of processes.",
    Section.POOL,
)
_NOT_SPAWNED = Cause(
    'The pool forks, which Windows cannot. Make it from `get_context("spawn")`.', Section.POOL
)


@check
def ranking_by_mean(five_longest: Function, seed: int = 0) -> str:
    _verify_ranking(five_longest, seed, counts=(1001, 1500, 4000, 90_000), min_trips=None)
    return "the five longest means, longest first."


@check
def ranking_needs_min_trips(five_longest: Function, seed: int = 0) -> str:
    _verify_ranking(five_longest, seed, counts=(1000, 999, 1, 2000), min_trips=None)
    _verify_ranking(five_longest, seed, counts=(50, 49, 1, 2000), min_trips=50)
    return "only zones with at least `min_trips` trips are ranked."


def _verify_ranking(
    five_longest: Function, seed: int, counts: tuple[int, ...], min_trips: int | None
) -> None:
    answer, dice = Answer(five_longest), random.Random(seed)
    options, least = ({"min_trips": min_trips}, min_trips) if min_trips else ({}, 1000)

    def zones(size: int) -> Split:
        means = dice.sample(range(1, 40), size)  # all different, so the order is never in doubt
        trips = (counts[zone % len(counts)] for zone in range(size))
        rows = [(z + 1, m * n / 2, n) for z, (m, n) in enumerate(zip(means, trips, strict=True))]
        return Split([rows])

    def ranked(split: Split) -> list[Any]:
        totals = {zone: {"sum": miles, "count": trips} for zone, miles, trips in split.rows}
        result = answer(zone_frame(totals, TOTALS), **options)
        if not isinstance(result, pd.Series):
            wanted = "a Series of mean distances, indexed by zone"
            raise Wrong(f"`{answer.name}` returned the wrong kind of thing.", wanted, _kind(result))
        return list(result.items())

    def top(split: Split, least: int = least, size: int = 5, sign: int = -1) -> list[Any]:
        means = {zone: miles / trips for zone, miles, trips in split.rows if trips >= least}
        return sorted(means.items(), key=lambda pair: sign * pair[1])[:size]

    def cut_before_filter(split: Split) -> list[Any]:
        return [pair for pair in top(split, 0) if pair in top(split, size=99)]

    mistakes: dict[str, Callable[[Split], Any]] = {
        "`min_trips` is not applied.": lambda split: top(split, 0),
        "A zone with exactly `min_trips` trips was left out. Use `>=`.": lambda s: top(
            s, least + 1
        ),
        "1000 is written into the code. Use the `min_trips` argument.": lambda s: top(s, 1000),
        "The shortest come first. Sort the other way.": lambda split: top(split, sign=1),
        "More than five zones are returned.": lambda split: top(split, size=99),
        "The top five were taken before small zones were dropped. Filter first.": cut_before_filter,
    }
    verify_step(
        [zones(size) for size in (1, 2, 4, 7, 9, 14, 14, 20)],
        ranked,
        top,
        rule=f"List (zone, sum / count), longest first, for at most five zones with at least "
        f"min_trips={least} trips.",
        reread=Section.DIVIDE_LAST,
        columns=("zone", "sum", "count"),
        suspects=[Suspect(Cause(text), result) for text, result in mistakes.items()],
        partitioned=False,
    )


def _kind(value: Any) -> str:
    return show(value) if value is None else f"a {type(value).__name__}"
