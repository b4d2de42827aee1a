"""Checks for the streaming reducer. Each stream is put together from sessions that are known."""

import random
from collections.abc import Iterator
from functools import partial

from mrcourse.checks import Answer, CheckFailed, check, check_case, plain, same, show
from mrcourse.checks.budget import MOST_HELD, verify_little_is_held
from mrcourse.checks.jobs import trace_of
from mrcourse.engine import Job

from .parsing import ACTIONS

Session = list[tuple[int, str]]
GROUP = ("ana", "phone")
PAUSE = 1800
LONG = 3000  # events in a long session
_ROW = "A session is (first second, last second, events, bookings)."
_LAST = f"The last session must come out too, though no pause follows it. {_ROW}"
_PAUSE = f"Only a pause of more than {PAUSE} seconds, since the event before, ends a session."
_AFRESH = f"Each session is counted from nothing. {_ROW}"
_NO_REPEAT = "An event is a repeat only if both its second and its action are the same."
_REPEAT = "An event that is there several times counts once, among the events and the bookings."
_FEW = (
    "Keep running totals, and let each event go once it is counted. A list or a set of events, "
    "or of anything made from each of them, grows with a long session."
)
EXAMPLES: list[tuple[list[Session], str]] = [
    ([[(100, "open")]], _LAST),
    ([[(100, "book")]], _ROW),
    ([[(0, "open"), (60, "search"), (90, "book"), (95, "book"), (700, "rate")]], _ROW),
    ([[(10, "open"), (20, "book")], [(9000, "open")], [(86_399, "book")]], _AFRESH),
    ([[(7, "open"), (7, "search"), (7, "book"), (8, "book"), (9, "book")]], _NO_REPEAT),
]
CLOSE_CALLS = [
    ([[(5000, "open"), (5000 + PAUSE, "search")]], _PAUSE),
    ([[(0, "open")], [(PAUSE + 1, "search")]], _PAUSE),
    ([[(10, "open"), (1200, "search"), (2400, "rate")]], _PAUSE),
]


@check
def sessions_are_found(sessions_reduce: Answer, seed: int) -> str:
    days = _days(random.Random(seed), [1, 40, PAUSE - 1, PAUSE], [PAUSE + 1, PAUSE + 2, 9000])
    for sessions, rule in [*EXAMPLES, *CLOSE_CALLS, *((day, f"{_PAUSE} {_ROW}") for day in days)]:
        check_case(partial(_verify, sessions_reduce, _end_to_end(sessions), sessions, rule))
    return "sessions end at long pauses, and each has its times and its counts."


@check
def repeats_count_once(sessions_reduce: Answer, seed: int) -> str:
    # A mistake that shows without repeats must not be blamed on them.
    for sessions, rule in EXAMPLES:
        check_case(partial(_verify, sessions_reduce, _end_to_end(sessions), sessions, rule))
    rng = random.Random(seed)
    cases = [(sessions, [copies]) for sessions, _ in EXAMPLES for copies in (2, 3)]
    for sessions, copies in cases + [(day, [1, 1, 2, 5]) for day in _days(rng, [1, 40], [9000])]:
        events = [event for event in _end_to_end(sessions) for _ in range(rng.choice(copies))]
        check_case(partial(_verify, sessions_reduce, events, sessions, _REPEAT))
    return "an event that was logged several times counts once."


@check
def little_is_held(sessions_reduce: Answer, seed: int) -> str:
    # A plain mistake is easier to see on a short stream.
    small = EXAMPLES[-2][0]
    check_case(partial(_verify, sessions_reduce, _end_to_end(small), small, _AFRESH))
    sessions = _day(random.Random(seed), [LONG, 3, LONG], [1, 2, 9], [9000])
    events = _end_to_end(sessions)
    verify_little_is_held(sessions_reduce, GROUP, events, [*map(_row, sessions)], _FEW)
    return f"it held no more than {MOST_HELD} items, while reading {len(events):,} events."


def _verify(reducer: Answer, events: Session, sessions: list[Session], rule: str) -> None:
    job = Job(lambda event: [(GROUP, event)], reducer, streams=True)
    expected = [_row(session) for session in sessions]
    actual = plain(trace_of(job, [events]).result[GROUP])
    if not same(expected, actual):
        headline = "The sessions are not those of this stream."
        raise CheckFailed(headline, show(expected), show(actual), rule=rule)


def _row(session: Session) -> tuple[int, int, int, int]:
    seconds, actions = zip(*session, strict=True)
    return min(seconds), max(seconds), len(session), actions.count("book")


def _end_to_end(sessions: list[Session]) -> Session:
    return [event for session in sessions for event in session]


def _days(rng: random.Random, steps: list[int], pauses: list[int]) -> Iterator[list[Session]]:
    for count in (2, 3, 3, 4, 5, 6):
        yield _day(rng, rng.choices(range(1, 6), k=count), steps, pauses)


def _day(
    rng: random.Random, lengths: list[int], steps: list[int], pauses: list[int]
) -> list[Session]:
    """Make sessions of these lengths, with a step between events and a pause between sessions."""
    sessions, second = [], rng.randrange(100)
    for length in lengths:
        session = []
        for number in range(length):
            second += rng.choice(steps) if number else 0
            session.append((second, rng.choice([*ACTIONS, "book"])))
        sessions.append(session)
        second += rng.choice(pauses)
    return sessions
