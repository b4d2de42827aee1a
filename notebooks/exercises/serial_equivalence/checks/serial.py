"""Checks for the serial result."""

from collections import defaultdict
from collections.abc import Callable
from itertools import product
from statistics import fmean
from typing import Any

from mrcourse.checks import Answer, Mistake, Section, Split, check, compare, varied_splits
from mrcourse.checks.frames import Table, read_zone_frame
from mrcourse.checks.mistakes import FIRST_ONLY, MEAN_OF_MEANS
from mrcourse.checks.trip_files import FARE, trip_writer, zone_and_miles

TRIPS = list(product((4, 7), (1.0, 2.5, 0.0, 10.25)))
TRIPS_WITH_GAPS = [*TRIPS, (None, 3.0), (None, 1.0), (4, None), (132, None)]


def _means(trips: list[Any]) -> Table:
    """Compute the result serially."""
    distances: dict[Any, list[float]] = defaultdict(list)
    for zone, miles in trips:
        distances[zone] += [] if miles is None else [miles]
    return {
        zone: {"count": len(miles), "mean": fmean(miles) if miles else None}
        for zone, miles in distances.items()
    }


@check
def serial_means_are_right(serial_means: Answer, seed: int) -> str:
    uneven = Split([[(4, 1.0)], [(4, 2.5), (4, 2.5), (7, 1.0)]])
    _verify_serial(serial_means, [uneven, *varied_splits(TRIPS, 14, seed, most=3)])
    return "the count and the mean of every zone, over all partitions."


@check
def serial_means_keep_gaps(serial_means: Answer, seed: int) -> str:
    varied = varied_splits(TRIPS_WITH_GAPS, 10, seed, most=3)
    _verify_serial(serial_means, [Split([TRIPS_WITH_GAPS]), *varied])
    return "trips with no zone form a group, and missing distances are not counted."


def _verify_serial(answer: Answer, cases: list[Split]) -> None:
    def mean_of_means(split: Split) -> Table:
        tables = [_means(rows) for rows in split.partitions]
        return {
            zone: entry | {"mean": fmean(t[zone]["mean"] for t in tables if zone in t)}
            for zone, entry in _means(split.rows).items()
        }

    def rows_counted(split: Split) -> Table:
        zones = [zone for zone, _ in split.rows]
        return {z: entry | {"count": zones.count(z)} for z, entry in _means(split.rows).items()}

    def without(column: int) -> Callable[[Split], Table]:
        return lambda split: _means([row for row in split.rows if row[column] is not None])

    mistakes = [
        MEAN_OF_MEANS.giving(mean_of_means),
        _DROPPED_KEYS.giving(without(0)),
        Mistake("Dropping rows with no distance also drops a zone that has none.", without(1)),
        Mistake("Rows were counted, not values. Use `count`, not `size`.", rows_counted),
        _FARES.giving(lambda split: _means([(zone, FARE) for zone, _ in split.rows])),
        _WHOLE_FILES.giving(lambda split: _means(split.rows * len(split.partitions))),
        FIRST_ONLY.giving(lambda split: _means(split.partitions[0])),
    ]
    with trip_writer(zone_and_miles) as write:
        compare(
            cases,
            lambda split: read_zone_frame(
                answer(write(split.partitions)), ["count", "mean"], answer.name
            ),
            lambda split: _means(split.rows),
            rule="Give every zone, and the trips with no zone, the count and the mean of the "
            "distances that are present.",
            section=Section.MISSING,
            legend="each trip as (zone, miles)",
            mistakes=mistakes,
        )


_DROPPED_KEYS = Mistake("`groupby` drops rows with no key, unless you pass `dropna=False`.")
_FARES = Mistake(
    f"These are fares (every test trip costs {FARE}). The task is about `trip_distance`."
)
_WHOLE_FILES = Mistake(
    "Each task's whole file was read, not its row group.", section=Section.ROW_GROUPS
)
