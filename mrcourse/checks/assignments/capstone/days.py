"""Checks for the first stage, which follows each plane through its day."""

import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

from mrcourse.checks.answer import Answer, Function
from mrcourse.checks.assignments.capstone.question import LATE, Entry, Reading, real_month
from mrcourse.checks.budget import verify_budget, verify_large
from mrcourse.checks.jobs import Partitions, Trial, trace_of
from mrcourse.checks.reading import Cause, Section
from mrcourse.checks.splits import Split
from mrcourse.checks.suspects import Suspect
from mrcourse.checks.values import plain, show
from mrcourse.checks.verdict import Wrong, check
from mrcourse.engine import Job, Schedule, Trace, split_into
from workers.flights import Flight

REDUCERS = 8
MOST_OVER_FAIR = 1.5
# Some are dates that a careless key would take for one.
DATES = [*[[(1, 1)]] * 3, [(1, 1), (1, 2)], [(1, 1), (2, 1)], [(1, 11), (11, 1)], [(1, 31), (2, 1)]]
RULE = (
    "There is one (carrier, knocked on) entry for each usable flight whose previous usable "
    f"flight, by the same plane on the same date, arrived over {LATE} minutes late."
)
MISREADINGS = {
    "Flights on different dates were linked. A date is a month and a day.": Reading(
        day_of=lambda f: f.tailnum
    ),
    "A date is a month and a day.": Reading(day_of=lambda f: (f.tailnum, f.day)),
    "Flights of different planes were linked.": Reading(day_of=lambda f: (f.month, f.day)),
    "A plane may fly for two carriers in a day.": Reading(
        day_of=lambda f: (f.tailnum, f.month, f.day, f.carrier)
    ),
    f"Exactly {LATE} minutes is not late.": Reading(
        exposes=lambda f: (f.arr_delay or 0) >= LATE, left_late=lambda f: (f.dep_delay or 0) >= LATE
    ),
    f"Arriving exactly {LATE} minutes behind is not late.": Reading(
        exposes=lambda f: (f.arr_delay or 0) >= LATE
    ),
    "It is the previous flight's arrival that counts, not its departure.": Reading(
        exposes=lambda f: (f.dep_delay or 0) > LATE
    ),
    "Flights at the same time go in order of `id`.": Reading(
        time_of=lambda f: (f.scheduled, f.carrier, f.dep_delay, f.arr_delay)
    ),
    "The ids are not in order of time. Sort by `scheduled` first.": Reading(
        time_of=lambda f: (f.id,)
    ),
    "Flights with no tailnum were taken for one plane.": Reading(
        is_usable=lambda f: None not in (f.dep_delay, f.arr_delay)
    ),
    "A missing delay was taken for 0. Leave such a flight out altogether.": Reading(
        is_usable=lambda f: f.tailnum is not None
    ),
    "A delay of 0 was taken for a missing one. Test with `is None`.": Reading(
        is_usable=lambda f: bool(f.tailnum and f.dep_delay and f.arr_delay)
    ),
}


@check
def days_of_clean_flights(day_map: Function, day_reduce: Function, seed: int = 0) -> str:
    _trial(day_map, day_reduce, None).verify(_cases(seed, 250, dirty=False, ties=False))
    return "each flight is linked to the previous one of its plane and date."


@check
def days_with_gaps(day_map: Function, day_reduce: Function, seed: int = 0) -> str:
    _trial(day_map, day_reduce, None).verify(_cases(seed, 250, dirty=True, ties=False))
    return "flights with no plane or a missing delay are left out."


@check
def days_on_any_schedule(day_map: Function, day_reduce: Function, seed: int = 0) -> str:
    _trial(day_map, day_reduce, seed).verify(_cases(seed, 40, dirty=False, ties=True))
    return "the order of arrival does not matter, even for flights at the same time."


@check
def days_within_budget(day_map: Function, day_reduce: Function, seed: int = 0) -> str:
    flights, job = real_month(seed), Job(Answer(day_map), Answer(day_reduce), reducers=REDUCERS)
    trace = trace_of(job, split_into(flights, 6), Schedule(seed % 1000))
    verify_large(Counter(Reading().entries(flights)), Counter(_entries(trace, day_reduce)))
    usable = sum(map(Reading().is_usable, flights))
    verify_budget(
        "pairs shuffled, one for each usable flight of the month",
        trace.shuffled,
        usable,
        Cause("Drop unusable flights in the mapper, before they cross.", Section.SHUFFLE_COST),
    )
    verify_budget(
        f"pairs for the busiest of {REDUCERS} reducers",
        max(trace.loads),
        MOST_OVER_FAIR * usable / REDUCERS,
        Cause("There are too few keys. Which flights really have to meet?", Section.TWO_STAGES),
    )
    return "on a month of real flights, the stage is right and within its budget."


def _cases(seed: int, count: int, *, dirty: bool, ties: bool) -> Iterator[Split]:
    dice = random.Random(seed)
    delays = [-30, 0, LATE, LATE + 1, 40, 40, 40, *[None] * (2 * dirty)]
    fleets: list[Any] = [["N1"], ["N1"], ["N1", "N2"], *[[None], ["N1", None]] * dirty]
    for _ in range(count):
        dates, planes = dice.choice(DATES), dice.choice(fleets)
        times = dice.choices([900, 1400], k=5) if ties else dice.sample(range(600, 2300, 100), 5)
        flights = [
            Flight._make(
                (
                    *(number, *dice.choice(dates), time, dice.choice(["AA", "UA"])),
                    *(dice.choice(planes), "BOS", *dice.choices(delays, k=2)),
                )
            )
            for number, time in enumerate(times)
        ]
        yield Split(split_into(flights, dice.randint(1, 3)))


def _entries(trace: Trace, reducer: Function) -> list[Entry]:
    results = plain(list(trace.result.values()))
    for result in results:
        if not isinstance(result, list) or not all(map(_is_entry, result)):
            raise Wrong(
                f"`{reducer.__name__}` did not return a list of (carrier, True or False).",
                'a list such as [("UA", True)], or [] if no flight is exposed',
                show(result),
            )
    return sorted((carrier, bool(late)) for result in results for carrier, late in result)


def _is_entry(item: Any) -> bool:
    is_pair = isinstance(item, tuple | list) and len(item) == 2
    return is_pair and isinstance(item[0], str) and item[1] in (True, False)


def _trial(day_map: Function, day_reduce: Function, seed: int | None) -> Trial:
    job = Job(Answer(day_map), Answer(day_reduce), reducers=2)

    def run(partitions: Partitions, schedule: Schedule) -> list[Entry]:
        return _entries(trace_of(job, partitions, schedule), day_reduce)

    def suspect(cause: str, reading: Reading) -> Suspect:
        return Suspect(Cause(cause), lambda split: reading.entries(split.rows))

    suspects = [suspect(*misreading) for misreading in MISREADINGS.items()]
    return Trial(
        run, Reading().entries, RULE, Section.TWO_STAGES, "", suspects, seed, repeats=False
    )
