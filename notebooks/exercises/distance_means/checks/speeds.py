"""Checks for the speeds: miles per hour by zone and hour."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from itertools import product
from statistics import fmean
from typing import Any, NamedTuple

import pandas as pd

from mrcourse.checks import (
    Aggregate,
    Answer,
    CheckFailed,
    Function,
    Mistake,
    Section,
    Split,
    check,
    plain,
    same,
    varied_splits,
)
from mrcourse.checks.budget import pickled_size, verify_large
from mrcourse.checks.frames import ZONE
from mrcourse.checks.mistakes import AVERAGED_RESULTS
from mrcourse.checks.repeatable import verify_importable
from mrcourse.checks.trip_files import GAPS, trip_writer, with_gaps

RULES = (
    "Keep a trip only if its distance is present, above 0 and at most 100 miles, and it lasts "
    "from 1 to 180 minutes, both included. A key with no such trip gets no entry."
)
UNIT_FACTORS = [60.0**a * 10.0**b for a in (0, -1, -2, 1, 2) for b in (0, 1, -1, 2, -2, -3, -6, -9)]
TRIP = "each trip as (zone, pickup time, minutes, miles)"


class Trip(NamedTuple):
    zone: int
    time: str
    minutes: float
    miles: Any

    @property
    def pickup(self) -> datetime:
        """Read the time, which may say its own day, as in "02-29 08:10"."""
        day, _, time = self.time.rpartition(" ")
        return datetime.fromisoformat(f"2024-{day or '01-15'} {time}")

    @property
    def dropoff(self) -> datetime:
        return self.pickup + timedelta(minutes=self.minutes)


PLACES = [(4, "08:10"), (4, "08:50"), (4, "23:55"), (7, "08:10")]
SOUND = [(30, 6.0), (15, 1.0), (60, 30.0), (7.5, 2.5)]
# Each rule's edge from both sides, then a clock that ran backwards and one that ran for a day.
EDGES: list[Any] = [(30, 0.0), (30, 0.01), (90, 100.0), (90, 100.01), (30, None), (30, -2.0)]
EDGES += [
    (1, 0.5),
    (59 / 60, 0.5),
    (0, 1.0),
    (180, 9.0),
    (10_801 / 60, 9.0),
    (-20, 2.0),
    (1450, 2.0),
]
CLEAN_TRIPS = [(*place, *ride) for place, ride in product(PLACES, SOUND)]
# The first and last zones, every hour, other days, and numbers that floats round.
WIDE_TRIPS = [
    (zone, f"02-{1 + hour:02} {hour:02}:59:30", 7 + hour / 6, round(1.01 + 0.37 * hour, 2))
    for zone, hour in product((1, 4, 264, 265), range(24))
]
# A filter in the wrong unit still keeps one of these: under 180 seconds, or over an hour.
SHORT, LONG = [(2, 0.5), (1.5, 0.2), (3, 1.0), (2.5, 0.7)], [(60, 30.0), (90, 9.0), (75, 8.5)]
RIDES_TO_TRY: list[list[Any]] = [SOUND, SHORT, LONG]
EDGE_TRIPS = [(*place, *ride) for place, ride in product(PLACES[:2], EDGES)]


def _usable(trip: Trip) -> bool:
    return trip.miles is not None and 0 < trip.miles <= 100 and 1 <= trip.minutes <= 180


def _overall_speed(trips: list[Trip]) -> float:
    return sum(trip.miles for trip in trips) / (sum(trip.minutes for trip in trips) / 60)


def _speeds(
    rows: list[Any],
    keep: Callable[[Trip], bool] = _usable,
    hour: Callable[[Trip], int] = lambda trip: trip.pickup.hour,
    speed: Callable[[list[Trip]], float] = _overall_speed,
) -> dict[tuple[int, int], float]:
    """Compute it serially. Other arguments than the defaults make the usual mistakes."""
    groups = defaultdict(list)
    for trip in filter(keep, map(Trip._make, rows)):
        groups[trip.zone, hour(trip)].append(trip)
    return {key: speed(trips) for key, trips in groups.items()}


def _in_unit(factor: float, rows: list[Any]) -> dict[tuple[int, int], float]:
    return {key: factor * speed for key, speed in _speeds(rows).items()}


@check
def speed_of_clean_trips(mapper: Answer, merge: Answer, finish: Answer, seed: int) -> str:
    with _job(mapper, merge, finish) as aggregate:
        aggregate.verify([Split([CLEAN_TRIPS]), *varied_splits(CLEAN_TRIPS, 8, seed, most=1)])
        aggregate.verify([Split([WIDE_TRIPS + CLEAN_TRIPS])])
    with _job(mapper, merge, finish, has_gaps=True) as aggregate:
        aggregate.verify([Split([CLEAN_TRIPS])])
    return "total miles over total hours, for each zone and pickup hour."


@check
def speed_leaves_out_dirt(mapper: Answer, merge: Answer, finish: Answer, seed: int) -> str:
    alone = [Split([[trip]]) for trip in EDGE_TRIPS[: len(EDGES)]]
    mixed = varied_splits(CLEAN_TRIPS + EDGE_TRIPS, 6, seed, most=1)
    with _job(mapper, merge, finish) as aggregate:
        aggregate.adopt_its_unit([SOUND])
        aggregate.verify([Split([CLEAN_TRIPS[:1]])])
        aggregate.one_partition_rule = RULES
        aggregate.verify([*alone, Split([CLEAN_TRIPS[:2] + EDGE_TRIPS]), *mixed])
    return "exactly the trips that break a rule are left out."


@check
def speed_on_any_split(mapper: Answer, merge: Answer, finish: Answer, seed: int) -> str:
    with _job(mapper, merge, finish) as aggregate:
        trips = aggregate.adopt_its_unit(RIDES_TO_TRY)
        one, other, elsewhere = trips[0], trips[1], trips[-1]
        fixed = [[[one], [other, other]], [[one], [elsewhere]], [[], [], [one]], [[one], []]]
        fixed += [[[one], [one], [other]]]
        aggregate.verify([*map(Split, fixed), *varied_splits(trips, 12, seed, most=3)])
    return "the same speeds however the trips are split, ordered and merged."


@check
def speed_partial_is_small(mapper: Answer, merge: Answer, finish: Answer, seed: int) -> str:
    rng = random.Random(seed)
    with _job(mapper, merge, finish) as aggregate:
        [(_, _, minutes, _), *_] = aggregate.adopt_its_unit(RIDES_TO_TRY)
        trips = [(*rng.choice(PLACES), minutes + n % 60 / 60, 1 + n / 100) for n in range(500)]
        aggregate.verify([Split([trips[:6]])])
        small, large = aggregate.wholes(Split([trips[:100]] * 2), Split([trips] * 8))
        verify_large(aggregate.serial(trips), aggregate.result_elsewhere(large, trips[0]))
    verify_importable(mapper)
    if _room(large) > 2 * _room(small):
        raise CheckFailed(
            "The partial grows with the number of trips.",
            rule="With the same zones and hours, 4,000 trips should need no more room than 200.",
            advice="The worker must add up its rows by key, and so must the merge.",
            section=Section.PARTIALS,
        )
    return "the partial stays small, and can travel between processes."


def _room(whole: Any) -> int:
    """Measure it as text too, since a small frame's pickle is mostly the same few labels."""
    return max(len(repr(plain(whole))), pickled_size(whole, "partial") // 10)


@dataclass(kw_only=True)
class _SpeedJob(Aggregate):
    write: Function

    def adopt_its_unit(self, families: list[list[Any]]) -> list[Any]:
        """Return trips that the answer keeps. From now on, expect speeds in the answer's own unit.

        A wrong unit is one mistake, and the first test has charged for it.
        """
        for rides in families:
            trips = [(*place, *ride) for place, ride in product(PLACES, rides)]
            with suppress(CheckFailed):
                theirs, true = plain(self.results(self.wholes(Split([trips])))[0]), _speeds(trips)
                for factor in UNIT_FACTORS:
                    if same({key: factor * speed for key, speed in true.items()}, theirs):
                        self.serial = partial(_in_unit, factor)
                        return trips
        return CLEAN_TRIPS

    def partials(self, partitions: list[list[Any]]) -> list[Any]:
        return self.partial.map(self.write(partitions))

    def results(self, wholes: list[Any]) -> list[Any]:
        return [_read_speeds(result, self.finish.name) for result in self.finish.map(wholes)]


@contextmanager
def _job(
    mapper: Answer, merge: Answer, finish: Answer, has_gaps: bool = False
) -> Iterator[_SpeedJob]:
    with trip_writer(with_gaps(_fields) if has_gaps else _fields) as write:
        yield _SpeedJob(
            mapper,
            merge,
            finish,
            _speeds,
            write=write,
            mistakes=list(_mistakes()),
            legend=f"{TRIP}, {GAPS}" if has_gaps else TRIP,
            one_partition_rule="A key's speed is its total miles over its total hours, unrounded.",
            laws_taught=False,
        )


def _fields(row: Any) -> dict[str, Any]:
    trip = Trip._make(row)
    times = {"tpep_pickup_datetime": trip.pickup, "tpep_dropoff_datetime": trip.dropoff}
    return {ZONE: trip.zone, "trip_distance": trip.miles, **times}


def _read_speeds(result: Any, name: str) -> Any:
    if isinstance(result, pd.Series) and (result.empty or result.index.nlevels == 2):
        return result
    got = f"a {type(result).__name__}"
    if isinstance(result, pd.Series):
        got += f" whose index has {result.index.nlevels} level"
    raise CheckFailed(
        f"`{name}` returned the wrong kind of thing.",
        "a Series indexed by (zone, hour)",
        got,
        rule="The key has two parts, and every step must group by both.",
        section=Section.RATIOS,
    )


def _from_each_partitions_means(split: Split) -> dict[Any, float]:
    """Act as if `.mean()` stood in the map: every partition counts as one average trip."""
    average_trips = []
    for rows in split.partitions:
        groups = defaultdict(list)
        for trip in map(Trip._make, rows):
            groups[trip.zone, f"{trip.pickup:%H}:00"].append((trip.minutes, trip.miles))
        average_trips += [(*key, *map(fmean, zip(*g, strict=True))) for key, g in groups.items()]
    return _speeds(average_trips)


def _mistakes() -> Iterator[Mistake]:
    def but(**change: Any) -> Function:
        return lambda split: _speeds(split.rows, **change)

    yield Mistake(
        "This is the mean of the trips' own speeds, in which a short trip weighs as much as a "
        "long one. Add up miles and hours, and divide last.",
        but(speed=lambda trips: fmean(_overall_speed([trip]) for trip in trips)),
        section=Section.DIVIDE_LAST,
    )
    yield Mistake(
        "The key's parts are in the other order. The zone comes first.",
        lambda split: {key[::-1]: speed for key, speed in _speeds(split.rows).items()},
    )
    yield Mistake(
        "The duration is held against 1 and 180 in seconds. The limits are in minutes.",
        but(keep=lambda trip: _usable(trip._replace(minutes=trip.minutes * 60))),
    )
    yield Mistake(
        "A trip with no distance is kept. Every comparison with NaN is False, so test for the "
        "trips to keep, and not for those to drop.",
        lambda split: _speeds([(*t[:3], 1e-12 if t[3] is None else t[3]) for t in split.rows]),
    )
    yield Mistake(
        "The speeds were rounded.", but(speed=lambda trips: round(_overall_speed(trips), 2))
    )
    yield Mistake(
        "Durations are cut to whole minutes, as by `//`.",
        lambda split: _speeds([(z, t, minutes // 1, m) for z, t, minutes, m in split.rows]),
    )
    yield AVERAGED_RESULTS.giving(_from_each_partitions_means)
    yield Mistake(
        "These are miles per minute.", but(speed=lambda trips: _overall_speed(trips) / 60)
    )
    yield Mistake(
        "These are miles per second.", but(speed=lambda trips: _overall_speed(trips) / 3600)
    )
    yield Mistake(
        "The hour is the drop-off's, not the pickup's.", but(hour=lambda t: t.dropoff.hour)
    )
    yield Mistake(
        "A duration loses its whole days, as in `.dt.seconds`. Use `.dt.total_seconds()`.",
        lambda split: _speeds([(z, t, minutes % 1440, m) for z, t, minutes, m in split.rows]),
    )
