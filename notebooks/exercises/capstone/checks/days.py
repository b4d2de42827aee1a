"""Checks for the first stage, which follows each plane through its day."""

import random
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

from mrcourse.checks import (
    Answer,
    CheckFailed,
    Function,
    Mistake,
    Section,
    Split,
    check,
    check_case,
    plain,
    show,
)
from mrcourse.checks.budget import verify_budget, verify_large
from mrcourse.checks.jobs import JobTrial, Partitions, trace_of
from mrcourse.engine import Job, Schedule, Trace, split_into
from workers.flights import Flight

from .question import LATE, Entry, Question, real_entries, real_month

REDUCERS = 8
MOST_OVER_FAIR = 1.5
# Some are dates that a careless key would take for one.
DATES = [*[[(1, 1)]] * 3, [(1, 1), (1, 2)], [(1, 1), (2, 1)], [(1, 11), (11, 1)], [(1, 31), (2, 1)]]
IDS = (0, 2, 9, 10, 11, 100, 336_775)
_DROP_EARLY = "Drop unusable flights in the mapper, before they cross, and send the others once."
RULE = (
    "There is one (carrier, knocked on) entry for each usable flight whose previous usable "
    f"flight, by the same plane on the same date, arrived over {LATE} minutes late."
)


def _misread(**change: Any) -> Function:
    return Question(**change).entries


MISTAKES = [
    Mistake(
        "Flights on different dates were linked. A date is a month and a day.",
        _misread(day_of=lambda f: f.tailnum),
    ),
    Mistake(
        "The same day of two months was linked. A date is a month and a day.",
        _misread(day_of=lambda f: (f.tailnum, f.day)),
    ),
    Mistake(
        "Two dates are taken for one, as when their digits are joined: 1 and 11, or 11 and 1.",
        _misread(day_of=lambda f: (f.tailnum, f"{f.month}{f.day}")),
    ),
    Mistake(
        "Flights of different planes were linked.", _misread(day_of=lambda f: (f.month, f.day))
    ),
    Mistake(
        "Flights are linked only within a carrier, and a plane may fly for two carriers in a day.",
        _misread(day_of=lambda f: (f.tailnum, f.month, f.day, f.carrier)),
    ),
    Mistake(
        f"Exactly {LATE} minutes is not late.",
        _misread(
            exposes=lambda f: (f.arr_delay or 0) >= LATE,
            left_late=lambda f: (f.dep_delay or 0) >= LATE,
        ),
    ),
    Mistake(
        f"Arriving exactly {LATE} minutes behind is not late.",
        _misread(exposes=lambda f: (f.arr_delay or 0) >= LATE),
    ),
    Mistake(
        "It is the previous flight's arrival that counts, not its departure.",
        _misread(exposes=lambda f: (f.dep_delay or 0) > LATE),
    ),
    Mistake(
        "Flights at the same time are put in order of carrier. They go in order of `id`.",
        _misread(time_of=lambda f: (f.scheduled, f.carrier, f.id)),
    ),
    Mistake(
        "The flights are taken in order of `id`. Sort by `scheduled` first.",
        _misread(time_of=lambda f: (f.id,)),
    ),
    Mistake(
        "Flights with no tailnum were taken for one plane.",
        _misread(is_usable=lambda f: None not in (f.dep_delay, f.arr_delay)),
    ),
    Mistake(
        "A missing delay was taken for 0. Leave such a flight out altogether.",
        _misread(is_usable=lambda f: f.tailnum is not None),
    ),
    Mistake(
        "A delay of 0 was taken for a missing one. Test with `is None`.",
        _misread(is_usable=lambda f: bool(f.tailnum and f.dep_delay and f.arr_delay)),
    ),
]


@check
def days_of_clean_flights(day_map: Answer, day_reduce: Answer, seed: int) -> str:
    cases = _cases(seed, 250, dirty=False, ties=False)
    _trial(day_map, day_reduce, None).verify([*cases, *_look_alikes()])
    return "each flight is linked to the previous one of its plane and date."


@check
def days_with_gaps(day_map: Answer, day_reduce: Answer, seed: int) -> str:
    _trial(day_map, day_reduce, None).verify(_cases(seed, 250, dirty=True, ties=False))
    return "flights with no plane or a missing delay are left out."


@check
def days_on_any_schedule(day_map: Answer, day_reduce: Answer, seed: int) -> str:
    _trial(day_map, day_reduce, seed).verify(_cases(seed, 40, dirty=False, ties=True))
    return "the order of arrival does not matter, even for flights at the same time."


@check
def days_within_budget(day_map: Answer, day_reduce: Answer, seed: int) -> str:
    for flight in _single_flights():
        check_case(partial(_verify_pairs_for, Job(day_map, day_reduce), flight))
    flights, job = real_month(seed), Job(day_map, day_reduce.elsewhere(), reducers=REDUCERS)
    trace = trace_of(job, split_into(flights, 6), Schedule(seed % 1000))
    verify_large(Counter(real_entries(seed)), Counter(_entries(trace, day_reduce)))
    usable = sum(map(Question().is_usable, flights))
    verify_budget(
        "pairs shuffled, one for each usable flight of the month",
        trace.shuffled,
        usable,
        _DROP_EARLY,
    )
    verify_budget(
        f"pairs for the busiest of {REDUCERS} reducers",
        max(trace.loads),
        MOST_OVER_FAIR * usable / REDUCERS,
        "A hash evens out only many keys. Which flights really have to meet?",
        Section.TWO_STAGES,
    )
    return "on a month of real flights, the stage is right and within its budget."


def _single_flights() -> Iterator[Flight]:
    """Yield a flight with each kind of gap, and then usable ones that are late or on time."""
    flight = Flight(0, 1, 1, 900, "UA", "N1", "BOS", 20, 30)
    yield flight._replace(tailnum=None)
    yield flight._replace(dep_delay=None)
    yield flight._replace(arr_delay=None)
    for dep_delay, arr_delay in product((0, 40), repeat=2):
        yield flight._replace(dep_delay=dep_delay, arr_delay=arr_delay)


def _verify_pairs_for(job: Job, flight: Flight) -> None:
    is_usable = Question().is_usable(flight)
    what = "pair for one flight" if is_usable else "pairs for an unusable flight"
    verify_budget(what, trace_of(job, [[flight]]).shuffled, int(is_usable), _DROP_EARLY)


def _cases(seed: int, count: int, *, dirty: bool, ties: bool) -> Iterator[Split]:
    rng = random.Random(seed)
    delays = [-30, 0, LATE, LATE + 1, 40, 40, 40, *([None, None] if dirty else [])]
    fleets: list[Any] = [["N1"], ["C1"], ["N1", "N11"], ["ZK1"]]
    fleets += [[None], ["N1", None]] if dirty else []
    for _ in range(count):
        dates, planes = rng.choice(DATES), rng.choice(fleets)
        times = rng.choices([900, 1400], k=5) if ties else rng.sample(range(600, 2300, 100), 5)
        flights = [
            Flight._make(
                (
                    *(number, *rng.choice(dates), time, rng.choice(["AA", "UA"])),
                    *(rng.choice(planes), rng.choice(["BOS", "LAX"]), *rng.choices(delays, k=2)),
                )
            )
            for number, time in zip(rng.sample(IDS, 5), times, strict=True)
        ]
        yield Split(split_into(flights, rng.randint(1, 3)))


def _look_alikes() -> Iterator[Split]:
    """Two planes' days, which are one if a key's parts are joined with nothing between them."""
    late = Flight(0, 1, 1, 900, "UA", "N11", "BOS", 20, 30)
    for month, day in ((11, 1), (1, 11)):
        yield Split([[late, Flight(1, month, day, 1400, "UA", "N1", "LAX", 20, 30)]])


def _entries(trace: Trace, reducer: Answer) -> list[Entry]:
    results = plain(list(trace.result.values()))
    for result in results:
        if not isinstance(result, list) or not all(map(_is_entry, result)):
            raise CheckFailed(
                f"`{reducer.name}` did not return a list of (carrier, True or False).",
                'a list such as [("UA", True)], or [] if no flight is exposed',
                show(result),
            )
    return sorted((carrier, bool(late)) for result in results for carrier, late in result)


def _is_entry(item: Any) -> bool:
    is_pair = isinstance(item, tuple | list) and len(item) == 2
    return is_pair and isinstance(item[0], str) and item[1] in (True, False)


def _trial(day_map: Answer, day_reduce: Answer, seed: int | None) -> JobTrial:
    job = Job(day_map, day_reduce, reducers=2)

    def run(partitions: Partitions, schedule: Schedule) -> list[Entry]:
        return _entries(trace_of(job, partitions, schedule), day_reduce)

    return JobTrial(run, Question().entries, RULE, Section.TWO_STAGES, mistakes=MISTAKES, seed=seed)
