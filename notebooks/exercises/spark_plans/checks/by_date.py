"""Checks for the departures between two dates."""

import random
from collections import Counter
from collections.abc import Callable
from datetime import date

from mrcourse.checks import Answer, Mistake, Section, check, private_seed

from .judging import Budget, Question, Table, verify_cost, verify_result
from .tables import Sample, sample_for


@check
def departures_rows(departures: Answer, seed: int) -> str:
    for first, last in _periods(seed):
        verify_result(departures, _question(seed, first, last))
    return "the counts are right, across several months and within one."


@check
def departures_cost(departures: Answer) -> str:
    first, last = _periods(private_seed())[0]
    too_much = Mistake(
        "Each task must count its flights below the exchange.", section=Section.EXCHANGES
    )
    budget = Budget(["year", "day", "origin"], 1, too_much, range(first.month, last.month + 1))
    verify_cost(departures, _question(private_seed(), first, last), budget)
    return "only the months of the period are read."


def _periods(seed: int) -> list[tuple[date, date]]:
    rng = random.Random(seed)
    month, early, late = rng.randint(3, 7), rng.randint(4, 12), rng.randint(16, 25)
    return [
        (date(2013, month, late), date(2013, month + 3, early)),
        (date(2013, month + 4, early), date(2013, month + 4, late)),
    ]


def _counting(is_kept: Callable[[date], bool]) -> Callable[[Sample], Table]:
    def counts(sample: Sample) -> Table:
        kept = (f for f in sample.flights if is_kept(date(f["year"], f["month"], f["day"])))
        return {origin: (n,) for origin, n in Counter(f["origin"] for f in kept).items()}

    return counts


def _question(seed: int, first: date, last: date) -> Question:
    months = range(first.month, last.month + 1)
    mistakes: dict[str, Callable[[date], bool]] = {
        "The last day was left out.": lambda day: first <= day < last,
        "The first day was left out.": lambda day: first < day <= last,
        "The first and the last day were left out.": lambda day: first < day < last,
        "Whole months were counted, whatever the day.": lambda day: day.month in months,
        "The day of the month was compared apart from the month. Its limits hold only in the "
        "first month and in the last.": (
            lambda day: day.month in months and first.day <= day.day <= last.day
        ),
        "When both dates are in one month, a day must meet both limits, and not just one.": (
            lambda day: first.month == last.month == day.month
        ),
    }
    if first.month == last.month:  # where the two give the same, and the other is the likelier
        del mistakes["Whole months were counted, whatever the day."]
    else:
        mistakes["The last month was left out, as `range` leaves out its end."] = lambda day: (
            first <= day < last.replace(day=1)
        )
    return Question(
        sample := sample_for(seed),
        ["flights"],
        ["origin", "flights"],
        _counting(lambda day: first <= day <= last)(sample),
        "Count every flight from the first date to the last, with both of those days.",
        [Mistake(cause, _counting(is_kept)) for cause, is_kept in mistakes.items()],
        (first, last),
    )
