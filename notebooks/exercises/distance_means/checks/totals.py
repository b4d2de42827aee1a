"""Checks for the worker and the reduce: the sum and count of distances by zone."""

import random
from collections.abc import Callable, Iterable
from functools import partial
from itertools import product
from typing import Any

from mrcourse.checks import (
    Answer,
    CheckFailed,
    Mistake,
    Section,
    Split,
    check,
    check_case,
    compare,
    contrast,
    plain,
    same,
    varied_splits,
)
from mrcourse.checks.frames import Table, read_zone_frame, zone_frame
from mrcourse.checks.mistakes import FIRST_ONLY, LAST_ONLY, LOST_KEYS
from mrcourse.checks.repeatable import in_a_new_process
from mrcourse.checks.trip_files import (
    ALL_ZONES,
    BUSY_ZONE,
    FARE,
    GAPS,
    ODD_TRIPS,
    READS_FARES,
    trip_writer,
    with_gaps,
    zone_and_miles,
)

TOTALS = {"sum": "float64", "count": "int64"}
TRIP = "each trip as (zone, miles)"
TRIPS = list(product((4, 7, 132), (1.0, 2.5, 0.0, 10.25, 312.0)))
MANY = 1_000_003
UNMEASURED_TRIPS = [(4, None), (7, None), (132, None)]
THRESHOLD_TOO_EARLY = Mistake(
    "Zones with few trips were dropped already. A zone can be short of trips in every partition "
    "and still have enough in all, so apply any limit after the last merge.",
    section=Section.DIVIDE_LAST,
)


def _totals(trips: Iterable[tuple[int, float | None]]) -> Table:
    """Compute the result serially."""
    table: Table = {}
    for zone, miles in trips:
        if miles is not None:
            entry = table.setdefault(zone, {"sum": 0.0, "count": 0})
            entry["sum"] += miles
            entry["count"] += 1
    return table


def _read_totals(frame: Any, name: str) -> Table:
    """Read a partial. A zone with no measured trip may have a count of 0, or be left out."""
    table = read_zone_frame(frame, list(TOTALS), name)
    return {zone: entry for zone, entry in table.items() if entry["count"] != 0}


@check
def map_sums_and_counts(map_partition: Answer, seed: int) -> str:
    wide = [Split([rows]) for rows in (ODD_TRIPS, ALL_ZONES, BUSY_ZONE)]
    cases = [Split([TRIPS]), *varied_splits(TRIPS, 16, seed, most=2), *wide]
    _verify_map(map_partition, [case for case in cases if not case.has_empty_partition])
    return "each partial holds the sum and count of its own partition."


@check
def map_with_gaps(map_partition: Answer, seed: int) -> str:
    fixed = [Split([[(4, 1.0), (4, None), (7, None)]]), Split([[], [(4, 1.0)]])]
    _verify_map(map_partition, [*fixed, *varied_splits(TRIPS + UNMEASURED_TRIPS, 10, seed, most=2)])
    _verify_map(map_partition, [Split([TRIPS])], has_gaps=True)
    return "missing distances are not counted, and an empty partition does no harm."


@check
def map_in_a_new_process(map_partition: Answer, seed: int) -> str:
    case = Split([random.Random(seed).choices(TRIPS, k=8)])
    _verify_map(map_partition, [case])
    with trip_writer(zone_and_miles) as write:
        [frame] = in_a_new_process(map_partition, [(task,) for task in write(case.partitions)])
    expected, actual = _totals(case.rows), _read_totals(frame, "map_partition")
    if not same(expected, actual):
        raise CheckFailed("In a new process the result is different.", *contrast(expected, actual))
    return "a spawned process can import your worker, and gets the same partial."


def _verify_map(answer: Answer, cases: list[Split], has_gaps: bool = False) -> None:
    def each(of_rows: Callable[[list[Any]], Table]) -> Callable[[Split], Any]:
        return lambda split: _by_partition([of_rows(rows) for rows in split.partitions])

    mistakes = [
        READS_FARES.giving(each(lambda rows: _totals((zone, FARE) for zone, _ in rows))),
        _ROWS_COUNTED.giving(each(lambda rows: _totals((z, miles or 0.0) for z, miles in rows))),
        _WHOLE_FILE.giving(lambda split: each(lambda _: _totals(split.rows))(split)),
        _FIRST_GROUP.giving(lambda split: each(lambda _: _totals(split.partitions[0]))(split)),
        _FILTERED.giving(each(lambda rows: _totals(r for r in rows if 0 < (r[1] or 0) <= 100))),
        _FILTERED.giving(each(lambda rows: _totals(r for r in rows if r[1]))),
        *(THRESHOLD_TOO_EARLY.giving(each(partial(_busy, least))) for least in _THRESHOLDS),
    ]
    if has_gaps:
        mistakes = [_ANY_GAP.giving(lambda split: {})]
    with trip_writer(with_gaps(zone_and_miles) if has_gaps else zone_and_miles) as write:
        compare(
            cases,
            lambda split: _by_partition(
                [_read_totals(frame, answer.name) for frame in answer.map(write(split.partitions))]
            ),
            each(_totals),
            rule="A partial holds, for each zone in its partition, the sum and the count of the "
            "distances that are present.",
            section=Section.PARTIALS,
            legend=f"{TRIP}, {GAPS}" if has_gaps else TRIP,
            mistakes=mistakes,
        )


def _busy(least: int, trips: Iterable[Any]) -> Table:
    return {zone: entry for zone, entry in _totals(trips).items() if entry["count"] >= least}


def _by_partition(partials: list[Table]) -> dict[str, Any]:
    return {
        f"partition {index}, zone {zone}": entry
        for index, table in enumerate(partials)
        for zone, entry in table.items()
    }


_THRESHOLDS = (2, 10, 100, 1000)
_ANY_GAP = Mistake("Trips are dropped for a gap in another column, as by a bare `dropna()`.")
_ROWS_COUNTED = Mistake(
    "A missing distance is counted, as it is by `size`, by `len`, and by `count` after `fillna`."
)
_WHOLE_FILE = Mistake(
    "The worker reads the whole file, not its row group.", section=Section.ROW_GROUPS
)
_FIRST_GROUP = Mistake(
    "The worker reads row group 0, whatever its task says.", section=Section.ROW_GROUPS
)
_FILTERED = Mistake("Some distances are left out. This task keeps every distance, even a zero.")


@check
def reduce_shared_zones(reduce_partials: Answer, seed: int) -> str:
    rng = random.Random(seed)
    cases = [
        Split([[(4, 1.0), (7, 2.5), (132, 0.0), *rng.choices(TRIPS, k=4)] for _ in range(size)])
        for size in (1, 2, 2, 3, 5, 12)
    ]
    _verify_reduce(reduce_partials, [*cases, Split([ODD_TRIPS] * 2), Split([ALL_ZONES] * 3)])
    _verify_large_counts(reduce_partials)
    return "sums and counts add up zone by zone."


@check
def reduce_absent_zones(reduce_partials: Answer, seed: int) -> str:
    fixed = [Split([[(4, 1.0)], [(7, 2.5)]]), Split([[], [(4, 1.0)], []]), Split([[], []])]
    wide = Split([ALL_ZONES[:200], ALL_ZONES[100:]])
    _verify_reduce(reduce_partials, [*fixed, *varied_splits(TRIPS, 24, seed), wide])
    return "a zone may be absent from a partial, and a partial may be empty."


def _verify_large_counts(answer: Answer) -> None:
    def judge() -> None:
        table = {132: {"sum": 15.27 * MANY, "count": 17 * MANY}}
        expected = {132: {name: 3 * total for name, total in table[132].items()}}
        actual = _read_totals(answer([zone_frame(table, TOTALS) for _ in range(3)]), answer.name)
        if not same(expected, actual):
            raise CheckFailed("Totals of millions of trips go wrong.", *contrast(expected, actual))

    check_case(judge)


def _has_limit(answer: Answer) -> bool:
    """Does a zone come through once it has many trips?"""
    return len(answer([zone_frame({4: {"sum": 1.0, "count": MANY}}, TOTALS)])) == 1


def _verify_reduce(answer: Answer, cases: list[Split]) -> None:
    def reduced(split: Split) -> Table:
        partials = [zone_frame(_totals(rows), TOTALS) for rows in split.partitions]
        before = plain(partials)
        [(result, (after,))] = answer.each_with_inputs([(partials,)])
        if plain(after) != before:
            raise CheckFailed(
                f"`{answer.name}` changed a partial, or the list, that it was given.",
                rule="Leave the inputs alone: run twice, this job would give two answers.",
                cause=Mistake(
                    "It works in place, as `+=` and `pop` do. Build a new frame.",
                    section=Section.MERGING,
                ),
            )
        return _read_totals(result, answer.name)

    def nan_unless_shared(split: Split) -> Table:
        lost = dict.fromkeys(TOTALS)
        return {
            zone: entry if all(zone in _totals(rows) for rows in split.partitions) else lost
            for zone, entry in _totals(split.rows).items()
        }

    def shared_only(split: Split) -> Table:
        return {z: entry for z, entry in nan_unless_shared(split).items() if entry["count"]}

    def averaged(split: Split) -> Table:
        partials = [_totals(rows) for rows in split.partitions]
        return {
            zone: {name: entry[name] / sum(zone in p for p in partials) for name in entry}
            for zone, entry in _totals(split.rows).items()
        }

    compare(
        cases,
        reduced,
        lambda split: _totals(split.rows),
        rule="Reducing the partitions' partials must give the totals of all their trips.",
        section=Section.MERGING,
        legend=TRIP,
        mistakes=[
            LOST_KEYS.giving(nan_unless_shared),
            LOST_KEYS.giving(shared_only),
            Mistake("The partials were averaged. Sums and counts are added.", averaged),
            THRESHOLD_TOO_EARLY.giving(lambda split: {} if _has_limit(answer) else NotImplemented),
            FIRST_ONLY.giving(lambda split: _totals(split.partitions[0])),
            LAST_ONLY.giving(lambda split: _totals(split.partitions[-1])),
        ],
    )
