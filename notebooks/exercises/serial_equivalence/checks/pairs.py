"""Pairs of a serial and a parallel result, which differ in one known way."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import permutations
from operator import add, mul
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mrcourse.checks import CheckFailed, Section, Split
from mrcourse.checks.frames import ZONE
from mrcourse.checks.search import search
from mrcourse.checks.splits import case_heading


class Row(NamedTuple):
    zone: int | None
    trips: int
    mean: float


Rows = list[Row]
NO_ZONE, NO_DISTANCES = Row(None, 40, 2.5), Row(99, 0, math.nan)


@dataclass(frozen=True)
class Change:
    what: str
    parallel: Callable[[Rows], Rows]
    harmless: bool = False
    advice: str = ""  # true of the task, whatever the answer's mistake is
    serial: Callable[[Rows], Rows] = list
    parallel_width: str = "int64"  # of its zones and counts

    @property
    def section(self) -> str:
        if self.advice in (_TOO_LOOSE, _TOO_TIGHT, _ATOL, _ZERO_MEAN):
            return Section.TOLERANCE
        return Section.MISSING if "NaN" in self.advice else Section.COMPARING


def frame(rows: Rows, width: str = "int64") -> pd.DataFrame:
    zones = [row.zone for row in rows]
    index = pd.Index(zones, name=ZONE, dtype="float64" if None in zones else width)
    counts = np.array([row.trips for row in rows], width)
    return pd.DataFrame({"count": counts, "mean": np.array([row.mean for row in rows])}, index)


def verify_pairs(
    changes: list[Change], judge: Callable[[Change, Rows, Rows], None], seed: int
) -> None:
    """Have `judge` look at each change, made to each of a few tables."""
    rng = random.Random(seed)
    # A short hop, a busy airport and a zone with one absurd trip: no fixed gap suits all three.
    rows = [Row(4, 12, 0.5), Row(132, 3_000_000, 15.25), Row(200, 1, 312_722.5)]
    rows.append(Row(rng.randint(210, 260), rng.randint(2, 900), rng.randint(100, 900) / 100))
    tables = [Split([rows[start:] + rows[:start]]) for start in range(len(rows))]
    # Then every zone, so that no answer can look at the first few rows alone.
    others = [Row(n, 40 + n, 1 + n / 7) for n in range(6, 200) if n not in (99, 132, 133)]
    tables.append(Split([[Row(265, 900, 3.37), *others, *rows[:3]]]))
    for change in changes:
        search(tables, partial(_examine, change, judge), partial(_explain, change))


def _both(change: Change, split: Split) -> tuple[Rows, Rows]:
    return change.serial(split.rows), change.parallel(split.rows)


def _examine(change: Change, judge: Callable[[Change, Rows, Rows], None], split: Split) -> None:
    serial, parallel = _both(change, split)
    if change.harmless or parallel != serial:
        judge(change, serial, parallel)


def _explain(change: Change, split: Split, failure: CheckFailed, _: object) -> CheckFailed:
    lines = [case_heading("each row as (zone, count, mean)")]
    for label, rows in zip(("serial:  ", "parallel:"), _both(change, split), strict=True):
        listed = f"{[tuple(row) for row in rows[:6]]}" + (" and more" if rows[6:] else "")
        lines.append(f"  {label}     {listed}".replace("None", "nan"))
    rule = f"It must also work when {change.what}."
    return failure.completed(input=lines, rule=rule, section=Section.COMPARING)


def _first(**edits: Callable[[Any], Any]) -> Callable[[Rows], Rows]:
    """Edit the first row's fields."""

    def edited(rows: Rows) -> Rows:
        fields = {name: edit(getattr(rows[0], name)) for name, edit in edits.items()}
        return [rows[0]._replace(**fields), *rows[1:]]

    return edited


def _at_both_ends(first: Callable[[Rows], Rows], last: Callable[[Rows], Rows], rows: Rows) -> Rows:
    return [*first(rows[:-1]), *last(rows[-1:])] if rows[1:] else rows


def _twins(gaps: tuple[float, float]) -> Callable[[Rows], Rows]:
    """Add two zones that differ in nothing but their numbers, and in rounding."""
    return lambda rows: [*rows, Row(1, 3, 0.2 * (1 + gaps[0])), Row(2, 3, 0.2 * (1 + gaps[1]))]


def _plus(row: Row) -> Callable[[Rows], Rows]:
    return lambda rows: [*rows, row]


def _one_more(what: str, serial: Row, parallel: Row | None, advice: str = "") -> Change:
    """Put the same rows on both sides, and then one that may differ."""
    return Change(
        what, _plus(parallel) if parallel else list, serial is parallel, advice, _plus(serial)
    )


def _swapped(field: str) -> Callable[[Rows], Rows]:
    return lambda rows: [
        row._replace(**{field: getattr(other, field)})
        for row, other in zip(rows, reversed(rows), strict=True)
    ]


def _rounded_across(digits: int) -> Change:
    """Two means a hair apart, on either side of the point where `round` changes its mind."""
    mean = 1.25 + 0.5 * 10.0**-digits
    serial, parallel = (Row(1, 9, mean * (1 + gap)) for gap in (-4e-13, 4e-13))
    advice = "Two numbers can round apart however close they are. Measure the gap between them."
    return Change("the means differ by rounding", _plus(parallel), True, advice, _plus(serial))


_BY_POSITION = "Line the rows up by zone before you compare them."
_ZONES_TOO = "The zones themselves must be compared, and not only the figures of those in both."
_TOO_LOOSE = (
    "The tolerance must be below 1 part in 10**7 of each mean, in both directions. The default of "
    "`np.isclose` is 1 part in 100,000."
)
_TOO_TIGHT = "Rounding grows with the size of a number, so the tolerance must too."
_NAN_SLIPS = "`max` skips NaN, and `NaN > tolerance` is False, so a NaN can look like no gap."
_NAN_UNEQUAL = "NaN is not equal to itself. Test for it on purpose."
_NAN_COUNTS = "A row with NaN in it must be compared like any other."
_NAN_IS_NOT_0 = "NaN is not 0, which is a mean that a zone can really have."
_ZERO_MEAN = "For a mean of 0, a relative tolerance is 0 too, and there is nothing to divide by."
_ATOL = "Any fixed gap swamps a tiny mean. `np.isclose` allows one, unless you set `atol=0`."
_STILL = Row(1, 3, 0.0)
_ROUNDING, _ERROR = 9.99e-13, 1.00000002e-7  # just inside the limits that the task states

IDENTICAL = Change("the results are identical", list, harmless=True)
FAR_OFF = Change("a mean is twice what it should be", _first(mean=lambda mean: mean * 2))
_REORDERED = Change("the zones come in another order", lambda rows: rows[::-1], True, _BY_POSITION)
_LOST = Change("a zone is lost", lambda rows: rows[1:], advice=_ZONES_TOO)
_EXTRA = Change("an extra zone appears", _plus(Row(1, 5, 2.0)), advice=_ZONES_TOO)
_RENAMED = Change("a zone has the wrong number", _first(zone=lambda zone: zone + 1))
_TOO_LOW, _TOO_HIGH = (
    Change(f"a mean is a little {way}", _first(mean=partial(mul, factor)), advice=_TOO_LOOSE)
    for way, factor in (("low", 1 - _ERROR), ("high", 1 + _ERROR))
)
_ALL_OFF = Change("every mean is off", lambda rows: [r._replace(mean=r.mean + 0.3) for r in rows])
_REORDERED_AND_OFF = Change(
    "the order differs, a zone is lost and a mean is off",
    lambda rows: _TOO_HIGH.parallel(rows[:0:-1] or rows),
)
_TWO_FAULTS = [
    Change(f"{what}, and a later zone's {other}", partial(_at_both_ends, first, last))
    for (what, _, first), (_, other, last) in permutations(
        (
            ("a zone is lost", "row is lost", _LOST.parallel),
            ("a count is wrong", "count is wrong", _first(trips=partial(add, 1))),
            ("a mean is off", "mean is off", FAR_OFF.parallel),
        ),
        2,
    )
]
_SWAPPED_MEANS = Change("two zones have each other's means", _swapped("mean"))

_NARROW = Change(
    "one result has int32 where the other has int64",
    list,
    True,
    "Compare the values, and not their types. Files differ in their types.",
    parallel_width="int32",
)

HARMLESS = [
    _REORDERED,
    _NARROW,
    *(
        Change("the means differ by rounding", _first(mean=partial(mul, 1 + gap)), True, _TOO_TIGHT)
        for gap in (_ROUNDING, -_ROUNDING)
    ),
    *map(_rounded_across, range(6, 12)),
    _one_more("a mean is 0 on both sides", _STILL, _STILL, _ZERO_MEAN),
    Change(
        "two zones have the same figures, but for rounding",
        _twins((1e-13, 0)),
        True,
        _BY_POSITION,
        _twins((0, 1e-13)),
    ),
]
_REPEATS = "A set or a dictionary of zones hides a repeat."
WRONG_ZONES = [
    _LOST,
    _EXTRA,
    _RENAMED,
    Change("a zone is listed twice", lambda rows: [*rows, rows[0]], advice=_REPEATS),
    Change("a zone is listed twice, and another is lost", lambda rows: [rows[-1], *rows[1:]]),
    Change("an extra zone has no trips", _plus(NO_DISTANCES), advice=_ZONES_TOO),
]
WRONG_COUNTS = [
    Change(
        "a partition was counted twice",
        _first(trips=lambda trips: trips * 2),
        advice="Doubling every trip leaves a mean as it was, so the counts must be compared too.",
    ),
    *(
        Change(what, _first(trips=partial(add, step)), advice="Counts must be exactly equal.")
        for what, step in (("one trip is lost", -1), ("there is one trip too many", 1))
    ),
    Change(
        "two zones have each other's counts",
        _swapped("trips"),
        advice="Compare the counts zone by zone, and not their totals.",
    ),
]
WITH_NAN = [
    Change("a parallel mean is NaN", _first(mean=lambda _: math.nan), advice=_NAN_SLIPS),
    Change("a serial mean is NaN", list, False, _NAN_SLIPS, _first(mean=lambda _: math.nan)),
    _one_more("a zone has no mean on either side", NO_DISTANCES, NO_DISTANCES, _NAN_UNEQUAL),
    _one_more("both have a row for trips with no zone", NO_ZONE, NO_ZONE, _NAN_UNEQUAL),
    _one_more("the trips with no zone are lost", NO_ZONE, None, _NAN_COUNTS),
    _one_more("a zone with no mean is lost", NO_DISTANCES, None, _NAN_COUNTS),
    *(
        _one_more(f"a row with NaN has another {what}", row, other, _NAN_COUNTS)
        for what, row, other in (
            ("count", NO_ZONE, NO_ZONE._replace(trips=41)),
            ("mean", NO_ZONE, NO_ZONE._replace(mean=2.6)),
            ("count", NO_DISTANCES, NO_DISTANCES._replace(trips=1)),
        )
    ),
    Change(
        "the row with no zone comes twice",
        lambda rows: [*rows, NO_ZONE, NO_ZONE],
        False,
        _NAN_COUNTS,
        _plus(NO_ZONE),
    ),
    _one_more("a mean of 0 became NaN", _STILL, _STILL._replace(mean=math.nan), _NAN_IS_NOT_0),
    _one_more("a NaN mean became 0", NO_DISTANCES, NO_DISTANCES._replace(mean=0.0), _NAN_IS_NOT_0),
    _one_more("a NaN mean became 1", NO_DISTANCES, NO_DISTANCES._replace(mean=1.0), _NAN_COUNTS),
    _one_more("the trips with no zone went to zone 1", NO_ZONE, NO_ZONE._replace(zone=1), ""),
    Change(
        "the row with no zone comes first", lambda rows: [NO_ZONE, *rows], True, "", _plus(NO_ZONE)
    ),
]
WRONG_MEANS = [
    _TOO_LOW,
    _TOO_HIGH,
    _one_more("a tiny mean is a little off", Row(1, 900, 1e-6), Row(1, 900, 1.0000002e-6), _ATOL),
    _one_more("a mean of 0 became another", _STILL, _STILL._replace(mean=0.4), _ZERO_MEAN),
    _one_more("a mean became 0", _STILL._replace(mean=0.4), _STILL, _ZERO_MEAN),
    _SWAPPED_MEANS,
]
FOR_THE_REPORT = [IDENTICAL, _REORDERED, _LOST, _EXTRA, _RENAMED, FAR_OFF, _TOO_LOW, _ALL_OFF]
FOR_THE_REPORT += [_SWAPPED_MEANS, _NARROW, _REORDERED_AND_OFF, *WRONG_COUNTS, *_TWO_FAULTS]
