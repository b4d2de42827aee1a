"""Checks for the shares of sessions that looked up two places."""

import random
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import permutations

from mrcourse.checks import Answer, Mistake, Section, Split, check
from mrcourse.checks.budget import verify_budget, verify_bytes_do_not_grow, verify_large
from mrcourse.checks.jobs import JobTrial, record_splits, runner_of, trace_of
from mrcourse.engine import Job, Trace

Sessions = Iterable[list[str]]
Shares = dict[str, dict[str, float]]
PLACES = [
    "airport",
    "zoo",
    "park",
    "Pier 17",
    "museum",
    "ferry",
    "total",
    "stadium",
    "hotel",
    "bank",
]
SESSIONS = [
    ["airport", "zoo"],
    ["zoo"],
    ["airport", "park"],
    ["airport", "airport"],
    ["zoo", "park", "zoo", "zoo"],
    [],
    ["park", "zoo", "airport"],
    ["total", "Pier 17", "park", "airport"],
]
NO_REPEATS = [session for session in SESSIONS if len(set(session)) == len(session)]
MAP_TASKS = 4
SPARE_BYTES = 1500  # for counts that take more digits
_SHARE = (
    "A share is the sessions with both places, divided by the sessions with the first. A place may "
    "have any name."
)


@check
def shares_are_right(
    share_map: Answer, share_combine: Answer, share_reduce: Answer, seed: int
) -> str:
    job = Job(share_map, share_reduce, share_combine, reducers=2)
    cases = [*(Split([SESSIONS[:size]]) for size in (3, 6, 8)), *record_splits(SESSIONS, 6, seed)]
    _trial(job, seed).verify(cases)
    return "the shares equal the serial ones, under every schedule."


@check
def shares_are_cheap(
    share_map: Answer, share_combine: Answer, share_reduce: Answer, seed: int
) -> str:
    # A plain mistake is easier to see on a few sessions.
    _trial(Job(share_map, share_reduce, share_combine), None).verify([Split([NO_REPEATS])])
    job = Job(share_map, share_reduce.elsewhere(), share_combine, reducers=2)
    small, tenfold = (_run(job, size, random.Random(seed)) for size in (20, 200))
    verify_budget(
        f"pairs shuffled, for {len(PLACES)} places and {MAP_TASKS} map tasks",
        tenfold.shuffled,
        len(PLACES) * MAP_TASKS,
        "After the combiner, a map task may send one pair for each place. So one value must carry "
        "all that the reducer needs to know, the divisor too.",
        Section.PAIRS_AND_STRIPES,
    )
    verify_bytes_do_not_grow(small, tenfold, SPARE_BYTES, "session", "sessions")
    return "each map task sends one pair for each place, however many sessions there are."


def _trial(job: Job, seed: int | None) -> JobTrial:
    return JobTrial(
        runner_of(job),
        _serial,
        rule=_SHARE,
        section=Section.PAIRS_AND_STRIPES,
        mistakes=[
            Mistake(
                "The counts are divided by their own total, as in the lesson. Here the divisor is "
                "a number of sessions, and a session may add to several counts, or to none.",
                lambda split: _rescaled(_serial(split)),
            ),
            Mistake(
                "A session with just one place is left out. It counts in the divisor.",
                lambda split: _serial(session for session in split if len(set(session)) > 1),
            ),
            Mistake(
                "A place that a session looks up twice is counted twice.",
                lambda split: _serial(split, places_in=list),
            ),
            Mistake(
                "Counts replace each other, and are not added. A `Counter`'s `update` adds, but a "
                "plain dictionary's overwrites.",
                _overwritten,
            ),
        ],
        seed=seed,
    )


def _run(job: Job, size: int, rng: random.Random) -> Trace:
    """Run a job in which each partition has every pair of places, however many its sessions."""
    partitions = [
        [PLACES, *(rng.sample(PLACES, rng.randint(1, 5)) for _ in range(size))]
        for _ in range(MAP_TASKS)
    ]
    trace = trace_of(job, partitions)
    verify_large(_serial(session for sessions in partitions for session in sessions), trace.result)
    return trace


def _serial(sessions: Sessions, places_in: Callable[[list[str]], Iterable[str]] = set) -> Shares:
    visited = [sorted(places_in(session)) for session in sessions]
    alone = Counter(place for places in visited for place in places)
    both = Counter(pair for places in visited for pair in permutations(places, 2))
    return {a: {b: both[a, b] / alone[a] for b in alone if b != a and both[a, b]} for a in alone}


def _overwritten(split: Split) -> Shares:
    sessions = Counter(place for session in split for place in set(session))
    return {a: dict.fromkeys(row, 1 / sessions[a]) for a, row in _serial(split).items()}


def _rescaled(shares: Shares) -> Shares:
    return {a: {b: row[b] / sum(row.values()) for b in row} for a, row in shares.items()}
