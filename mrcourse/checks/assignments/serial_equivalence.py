"""Checks for serial_equivalence. The pairs of results that they use are in `pairs`."""

from collections import defaultdict
from collections.abc import Callable
from itertools import product
from statistics import fmean
from typing import Any

import numpy as np

from mrcourse.checks.answer import Answer
from mrcourse.checks.assignments import pairs
from mrcourse.checks.assignments.pairs import Change, Rows
from mrcourse.checks.direct import verify_step
from mrcourse.checks.frames import Table, read_zone_frame
from mrcourse.checks.reading import Section
from mrcourse.checks.splits import Split, varied_splits
from mrcourse.checks.suspects import MEAN_OF_MEANS, ONE_SIDE_ONLY, Suspect
from mrcourse.checks.trip_files import FARE, trip_writer, zone_and_miles
from mrcourse.checks.values import contrast, is_number, plain, show
from mrcourse.checks.verdict import Cause, Wrong, check

Function = Callable[..., Any]
TRIPS = list(product((4, 7), (1.0, 2.5, 0.0, 10.25)))
TRIPS_WITH_GAPS = [*TRIPS, (None, 3.0), (None, 1.0), (4, None), (132, None)]


def _means(trips: list[Any]) -> Table:
    """The serial definition."""
    distances: dict[Any, list[float]] = defaultdict(list)
    for zone, miles in trips:
        distances[zone] += [] if miles is None else [miles]
    return {
        zone: {"count": len(miles), "mean": fmean(miles) if miles else None}
        for zone, miles in distances.items()
    }


@check
def serial_means_are_right(serial_means: Function, seed: int = 0) -> str:
    uneven = Split([[(4, 1.0)], [(4, 2.5), (4, 2.5), (7, 1.0)]])
    _verify_serial(serial_means, [uneven, *varied_splits(TRIPS, 14, seed, most=3)])
    return "the count and the mean of every zone, over all partitions."


@check
def serial_means_keep_gaps(serial_means: Function, seed: int = 0) -> str:
    varied = varied_splits(TRIPS_WITH_GAPS, 10, seed, most=3)
    _verify_serial(serial_means, [Split([TRIPS_WITH_GAPS]), *varied])
    return "trips with no zone form a group, and missing distances are not counted."


def _verify_serial(serial_means: Function, cases: list[Split]) -> None:
    answer = Answer(serial_means)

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

    suspects = [
        Suspect(MEAN_OF_MEANS, mean_of_means),
        Suspect(_DROPPED_KEYS, without(0)),
        Suspect(
            Cause("Dropping rows with no distance also drops a zone that has none."), without(1)
        ),
        Suspect(Cause("Rows were counted, not values. Use `count`, not `size`."), rows_counted),
        Suspect(_FARES, lambda split: _means([(zone, FARE) for zone, _ in split.rows])),
        Suspect(_WHOLE_FILES, lambda split: _means(split.rows * len(split.partitions))),
        Suspect(ONE_SIDE_ONLY, lambda split: _means(split.partitions[0])),
    ]
    with trip_writer(zone_and_miles) as write:
        verify_step(
            cases,
            lambda split: read_zone_frame(
                answer(write(split.partitions)), ["count", "mean"], answer.name
            ),
            lambda split: _means(split.rows),
            rule="Give every zone, and the trips with no zone, the count and the mean of the "
            "distances that are present.",
            reread=Section.MISSING,
            columns=("zone", "miles"),
            suspects=suspects,
        )


_DROPPED_KEYS = Cause("`groupby` drops rows with no key, unless you pass `dropna=False`.")
_FARES = Cause(
    f"These are fares (every test trip costs {FARE}). The task is about `trip_distance`."
)
_WHOLE_FILES = Cause("Each task's whole file was read, not its row group.", Section.ROW_GROUPS)


@check
def report_same_zones(compare: Function, seed: int = 0) -> str:
    def definition(serial: Rows, parallel: Rows) -> bool:
        return {row.zone for row in serial} == {row.zone for row in parallel}

    rule = "`same_zones` is True when both results list the same zones, in whatever order."
    _verify_report(compare, "same_zones", definition, rule, seed)
    return "`same_zones` notices a lost or an extra zone, and ignores order."


@check
def report_same_counts(compare: Function, seed: int = 0) -> str:
    def definition(serial: Rows, parallel: Rows) -> bool:
        return all(one.trips == other.trips for one, other in _shared(serial, parallel))

    rule = "`same_counts` is True when every zone that is in both has equal counts."
    _verify_report(compare, "same_counts", definition, rule, seed)
    return "`same_counts` compares exactly, zone by zone."


@check
def report_largest_gap(compare: Function, seed: int = 0) -> str:
    def definition(serial: Rows, parallel: Rows) -> float:
        return max(abs(one.mean - other.mean) for one, other in _shared(serial, parallel))

    rule = "`largest_gap` is the largest absolute difference of means, over the zones in both."
    _verify_report(compare, "largest_gap", definition, rule, seed)
    return "`largest_gap` finds the worst zone, in either direction."


def _shared(serial: Rows, parallel: Rows) -> list[Any]:
    return [(one, other) for one, other in product(serial, parallel) if one.zone == other.zone]


def _verify_report(
    compare: Function, entry: str, definition: Function, rule: str, seed: int
) -> None:
    answer = Answer(compare)

    def judge(change: Change, serial: Rows, parallel: Rows) -> None:
        if not _shared(serial, parallel):
            return  # the task promises at least one zone in common
        report = answer(pairs.frame(serial), pairs.frame(parallel))
        if not isinstance(report, dict) or entry not in report:
            wanted = f"a dictionary with the key {entry!r}"
            raise Wrong(
                f"`{answer.name}` returned the wrong kind of thing.", wanted, show(plain(report))
            )
        expected, actual = definition(serial, parallel), plain(report[entry])
        if not (is_number(actual) and abs(actual - expected) <= 1e-6 * expected):
            raise Wrong(
                f"`{entry}` is wrong when {change.what}.", *contrast(expected, actual), rule=rule
            )

    pairs.verify_pairs(pairs.FOR_THE_REPORT, judge, seed)


@check
def accepts_rounding_and_order(equivalent: Function, seed: int = 0) -> str:
    _verify_verdicts(equivalent, pairs.HARMLESS, seed)
    return "another order and last-digit differences are accepted."


@check
def rejects_wrong_zones(equivalent: Function, seed: int = 0) -> str:
    _verify_verdicts(equivalent, pairs.WRONG_ZONES, seed)
    return "a lost, extra, renamed or repeated zone is rejected."


@check
def rejects_wrong_counts(equivalent: Function, seed: int = 0) -> str:
    _verify_verdicts(equivalent, pairs.WRONG_COUNTS, seed)
    return "a doubled partition is rejected, and so is one lost trip in millions."


@check
def handles_nan(equivalent: Function, seed: int = 0) -> str:
    _verify_verdicts(equivalent, pairs.WITH_NAN, seed)
    return "NaN is accepted on both sides together, and rejected on one alone."


@check
def rejects_wrong_means(equivalent: Function, seed: int = 0) -> str:
    _verify_verdicts(equivalent, pairs.WRONG_MEANS, seed)
    return "a mean of means is rejected, even when it is very nearly right."


def _verify_verdicts(equivalent: Function, changes: list[Change], seed: int) -> None:
    answer = Answer(equivalent)

    def judge(change: Change, serial: Rows, parallel: Rows) -> None:
        verdict = answer(pairs.frame(serial), pairs.frame(parallel))
        if not isinstance(verdict, bool | np.bool_):
            got = f"a {type(verdict).__name__}"
            raise Wrong(f"`{answer.name}` returned the wrong kind of thing.", "True or False", got)
        if verdict != change.harmless:
            raise Wrong(
                f"`{answer.name}` gave the wrong verdict when {change.what}.",
                *contrast(change.harmless, bool(verdict)),
                causes=[change.cause] if change.cause else [],
            )

    # With one of each in every test, always answering True, or False, earns nothing.
    pairs.verify_pairs([pairs.IDENTICAL, pairs.FAR_OFF, *changes], judge, seed)
