"""Checks for the serial result."""

from collections import defaultdict
from collections.abc import Callable
from itertools import product
from math import isnan, nan
from statistics import fmean
from typing import Any

from mrcourse.checks import Answer, Mistake, Section, Split, Verbatim, check, compare, varied_splits
from mrcourse.checks.frames import Table, read_zone_frame
from mrcourse.checks.mistakes import FIRST_ONLY, LAST_ONLY, MEAN_OF_MEANS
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

NO_ZONE = Verbatim("nan")  # as a key, a real NaN would not even equal itself
TRIPS = list(product((4, 7), (1.0, 2.5, 0.0, 10.25)))
TRIPS_WITH_GAPS = [*TRIPS, (nan, 3.0), (nan, 1.0), (4, nan), (132, nan), (nan, nan)]


def _means(trips: list[Any]) -> Table:
    """Compute the result serially."""
    distances: dict[Any, list[float]] = defaultdict(list)
    for zone, miles in trips:
        distances[NO_ZONE if isnan(zone) else zone] += [] if isnan(miles) else [miles]
    return {
        zone: {"count": len(miles), "mean": fmean(miles) if miles else nan}
        for zone, miles in distances.items()
    }


@check
def serial_means_are_right(serial_means: Answer, seed: int) -> str:
    uneven = Split([[(4, 1.0)], [(4, 2.5), (4, 2.5), (7, 1.0)]])
    wide = [
        Split([ODD_TRIPS]),
        Split([ALL_ZONES, BUSY_ZONE]),
        Split([[trip] for trip in TRIPS * 2]),
    ]
    _verify_serial(serial_means, [uneven, *varied_splits(TRIPS, 14, seed, most=3), *wide])
    return "the count and the mean of every zone, over all partitions."


@check
def serial_means_keep_gaps(serial_means: Answer, seed: int) -> str:
    varied = varied_splits(TRIPS_WITH_GAPS, 10, seed, most=3)
    _verify_serial(serial_means, [Split([TRIPS_WITH_GAPS]), *varied])
    _verify_serial(serial_means, [Split([TRIPS])], has_gaps=True)
    return "trips with no zone form a group, and missing distances are not counted."


def _verify_serial(answer: Answer, cases: list[Split], has_gaps: bool = False) -> None:
    def mean_of_means(split: Split) -> Table:
        tables = [_means(rows) for rows in split.partitions]
        return {
            zone: entry | {"mean": fmean(t[zone]["mean"] for t in tables if zone in t)}
            for zone, entry in _means(split.rows).items()
        }

    def rows_counted(split: Split) -> Table:
        zones = [NO_ZONE if isnan(zone) else zone for zone, _ in split.rows]
        return {z: entry | {"count": zones.count(z)} for z, entry in _means(split.rows).items()}

    def without(column: int) -> Callable[[Split], Table]:
        return lambda split: _means([row for row in split.rows if not isnan(row[column])])

    mistakes = [
        MEAN_OF_MEANS.giving(mean_of_means),
        _DROPPED_KEYS.giving(without(0)),
        Mistake("Dropping rows with no distance also drops a zone that has none.", without(1)),
        Mistake("A missing distance is counted, as it is by `size` and `len`.", rows_counted),
        READS_FARES.giving(lambda split: _means([(zone, FARE) for zone, _ in split.rows])),
        _WHOLE_FILES.giving(lambda split: _means(split.rows * len(split.partitions))),
        FIRST_ONLY.giving(lambda split: _means(split.partitions[0])),
        LAST_ONLY.giving(lambda split: _means(split.partitions[-1])),
    ]
    with trip_writer(with_gaps(_fields) if has_gaps else _fields) as write:
        compare(
            cases,
            lambda split: _read(answer(write(split.partitions)), answer.name),
            lambda split: _means(split.rows),
            rule="Give every zone, and the trips with no zone, the count and the mean of the "
            "distances that are present.",
            section=Section.MISSING,
            legend="each trip as (zone, miles)" + (f", {GAPS}" if has_gaps else ""),
            mistakes=mistakes,
        )


def _fields(trip: Any) -> dict[str, Any]:
    zone, miles = (None if isnan(field) else field for field in trip)
    return zone_and_miles((zone, miles))


def _read(frame: Any, name: str) -> Table:
    table = read_zone_frame(frame, ["count", "mean"], name)
    return {NO_ZONE if zone is None else zone: entry for zone, entry in table.items()}


_DROPPED_KEYS = Mistake(
    "Trips with no zone are dropped, as `groupby` does unless you pass `dropna=False`.",
    section=Section.MISSING,
)
_WHOLE_FILES = Mistake(
    "Each task's whole file was read, not its row group.", section=Section.ROW_GROUPS
)
