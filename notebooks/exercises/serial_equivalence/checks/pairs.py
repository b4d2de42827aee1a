"""Pairs of a serial and a parallel result, which differ in one known way."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mrcourse.checks import CheckFailed, Mistake, Section, Split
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
    cause: Mistake | None = None
    serial: Callable[[Rows], Rows] = list
    parallel_width: str = "int64"  # of its zones and counts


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
    for change in changes:
        search(tables, partial(_examine, change, judge), partial(_explain, change))


def _both(change: Change, split: Split) -> tuple[Rows, Rows]:
    return change.serial(split.rows), change.parallel(split.rows)


def _examine(change: Change, judge: Callable[[Change, Rows, Rows], None], split: Split) -> None:
    serial, parallel = _both(change, split)
    if parallel and (change.harmless or parallel != serial):
        judge(change, serial, parallel)


def _explain(change: Change, split: Split, failure: CheckFailed, _: object) -> CheckFailed:
    lines = [case_heading("each row as (zone, count, mean)")]
    for label, rows in zip(("serial:  ", "parallel:"), _both(change, split), strict=True):
        lines.append(f"  {label}     {[tuple(row) for row in rows]}".replace("None", "nan"))
    rule = f"It must also work when {change.what}."
    return failure.completed(input=lines, rule=rule, section=Section.COMPARING)


def _first(**edits: Callable[[Any], Any]) -> Callable[[Rows], Rows]:
    """Edit the first row's fields."""

    def edited(rows: Rows) -> Rows:
        fields = {name: edit(getattr(rows[0], name)) for name, edit in edits.items()}
        return [rows[0]._replace(**fields), *rows[1:]]

    return edited


def _plus(row: Row) -> Callable[[Rows], Rows]:
    return lambda rows: [*rows, row]


def _one_more(what: str, serial: Row, parallel: Row | None, cause: Mistake) -> Change:
    """Put the same rows on both sides, and then one that may differ."""
    return Change(
        what, _plus(parallel) if parallel else list, serial is parallel, cause, _plus(serial)
    )


def _swapped(field: str) -> Callable[[Rows], Rows]:
    return lambda rows: [
        row._replace(**{field: getattr(other, field)})
        for row, other in zip(rows, reversed(rows), strict=True)
    ]


_BY_POSITION = Mistake("Rows are compared by position. Line them up by zone first.")
_SHARED_ONLY = Mistake(
    "Only zones in both results are looked at. Compare the zones themselves too."
)
_TOO_LOOSE = Mistake(
    "The tolerance is too loose, or one-sided. The default of `np.isclose` is 1 part in 100,000, "
    "and a fixed gap that suits a large mean hides an error in a small one.",
    section=Section.TOLERANCE,
)
_TOO_TIGHT = Mistake(
    "The means are compared exactly, or within a fixed gap. Rounding grows with the size of a "
    "number, so the tolerance must too.",
    section=Section.TOLERANCE,
)
_NAN_SLIPS = Mistake(
    "`max` skips NaN, and `NaN > tolerance` is False, so a NaN looks like no gap at all.",
    section=Section.MISSING,
)
_NAN_UNEQUAL = Mistake(
    "NaN is not equal to itself. Test for it on purpose.", section=Section.MISSING
)
_NAN_DROPPED = Mistake("Rows with NaN are dropped or passed over, so nothing misses them.")
_NAN_FILLED = Mistake("NaN is replaced by 0, and 0 is a mean that a zone can really have.")
_ZERO_MEAN = Mistake(
    "For a mean of 0 a relative tolerance is 0 too. Use `<=`, and do not divide by the mean."
)
_ATOL = Mistake(
    "A fixed gap is allowed, which swamps a tiny mean. In `np.isclose`, set `atol=0`.",
    section=Section.TOLERANCE,
)
_STILL = Row(1, 3, 0.0)

IDENTICAL = Change("the results are identical", list, harmless=True)
FAR_OFF = Change("a mean is twice what it should be", _first(mean=lambda mean: mean * 2))
_REORDERED = Change("the zones come in another order", lambda rows: rows[::-1], True, _BY_POSITION)
_LOST = Change("a zone is lost", lambda rows: rows[1:], cause=_SHARED_ONLY)
_EXTRA = Change("an extra zone appears", _plus(Row(1, 5, 2.0)), cause=_SHARED_ONLY)
_RENAMED = Change("a zone has the wrong number", _first(zone=lambda zone: zone + 1))
_TOO_LOW = Change(
    "a mean of means is a little low", _first(mean=lambda m: m * (1 - 2e-7)), cause=_TOO_LOOSE
)
_TOO_HIGH = Change(
    "a mean of means is a little high", _first(mean=lambda m: m * (1 + 2e-7)), cause=_TOO_LOOSE
)

HARMLESS = [
    _REORDERED,
    Change(
        "one result has int32 where the other has int64",
        list,
        True,
        Mistake("The types are compared as well as the values. Files differ in their types."),
        parallel_width="int32",
    ),
    Change(
        "the means differ by rounding", _first(mean=lambda m: m * (1 + 9e-13)), True, _TOO_TIGHT
    ),
    Change(
        "the means differ by rounding", _first(mean=lambda m: m * (1 - 9e-13)), True, _TOO_TIGHT
    ),
    _one_more("a mean is 0 on both sides", _STILL, _STILL, _ZERO_MEAN),
]
WRONG_ZONES = [
    _LOST,
    _EXTRA,
    _RENAMED,
    Change(
        "a zone is listed twice",
        lambda rows: [*rows, rows[0]],
        cause=Mistake("A set of zones hides a repeat. Compare the lengths, or the sorted indexes."),
    ),
]
WRONG_COUNTS = [
    Change(
        "a partition was counted twice",
        _first(trips=lambda trips: trips * 2),
        cause=Mistake(
            "The counts are not compared, and doubling every trip leaves a mean as it was."
        ),
    ),
    Change(
        "one trip is lost",
        _first(trips=lambda trips: trips - 1),
        cause=Mistake(
            "Counts are compared with a tolerance. They are integers, and must be equal."
        ),
    ),
    Change(
        "two zones have each other's counts",
        _swapped("trips"),
        cause=Mistake("Only the total of the counts is compared. Compare them zone by zone."),
    ),
]
WITH_NAN = [
    Change("a parallel mean is NaN", _first(mean=lambda _: math.nan), cause=_NAN_SLIPS),
    Change("a serial mean is NaN", list, False, _NAN_SLIPS, _first(mean=lambda _: math.nan)),
    _one_more("a zone has no mean on either side", NO_DISTANCES, NO_DISTANCES, _NAN_UNEQUAL),
    _one_more("both have a row for trips with no zone", NO_ZONE, NO_ZONE, _NAN_UNEQUAL),
    _one_more("the trips with no zone are lost", NO_ZONE, None, _NAN_DROPPED),
    _one_more("a zone with no mean is lost", NO_DISTANCES, None, _NAN_DROPPED),
    _one_more("a mean of 0 became NaN", _STILL, _STILL._replace(mean=math.nan), _NAN_FILLED),
    _one_more("a NaN mean became 0", NO_DISTANCES, NO_DISTANCES._replace(mean=0.0), _NAN_FILLED),
    Change(
        "the row with no zone comes first",
        lambda rows: [NO_ZONE, *rows],
        True,
        None,
        _plus(NO_ZONE),
    ),
]
WRONG_MEANS = [
    _TOO_LOW,
    _TOO_HIGH,
    _one_more("a tiny mean is a little off", Row(1, 900, 0.001), Row(1, 900, 0.0010000002), _ATOL),
    Change("two zones have each other's means", _swapped("mean")),
]
FOR_THE_REPORT = [IDENTICAL, _REORDERED, _LOST, _EXTRA, _RENAMED, FAR_OFF, _TOO_LOW, *WRONG_COUNTS]
