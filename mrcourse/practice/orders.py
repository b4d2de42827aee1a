"""The orders in which a secondary sort takes trips, and a question that is asked in one of them.

Saved problems name these entries, so never rename one or change its meaning.
"""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from mrcourse.checks import Split
from mrcourse.practice.question import Question
from mrcourse.practice.trips import DAYS
from mrcourse.practice.wording import literal

MINUTES_A_DAY = 24 * 60
PLACES = range(len(DAYS) * MINUTES_A_DAY)


@dataclass(frozen=True)
class Order:
    words: str  # follows "take the trips"
    fields: dict[str, str]  # with their meanings
    at: Callable[[int], tuple[Any, ...]]  # the fields of the trip in one of the PLACES
    code: str  # the end of the key
    of: Callable[..., Any]  # takes the fields, and does what the code does
    hint: str = ""
    given: str = ""


ORDERS = {
    "earliest first": Order(
        "in the order in which they began",
        {"start": "when the trip began, in seconds after midnight: an `int`"},
        lambda place: (8 * place,),
        "start",
        lambda start: start,
    ),
    "longest first": Order(
        "from the longest distance to the shortest",
        {"metres": "the distance: an `int`"},
        lambda place: (len(PLACES) + 200 - place,),
        "-metres",
        lambda metres: -metres,
        hint="Keys are sorted upwards, so for the longest to come first, negate the distance.",
    ),
    "through the week": Order(
        "in the order in which they began, from Monday to Sunday",
        {
            "day": 'the day on which the trip began, from `"Mon"` to `"Sun"`',
            "minute": "when it began, in minutes after midnight: an `int`",
        },
        lambda place: (DAYS[place // MINUTES_A_DAY], place % MINUTES_A_DAY),
        "DAYS.index(day), minute",
        lambda day, minute: (DAYS.index(day), minute),
        hint="Text is sorted by the alphabet, so put the day into the key as a number.",
        given=f"DAYS = {literal(list(DAYS))}",
    ),
}


@dataclass(frozen=True)
class OrderedQuestion:
    """A question whose trips have the order's fields at their end."""

    question: Question
    order: Order

    @property
    def fields(self) -> tuple[str, ...]:
        return (*self.question.fields, *self.order.fields)

    def placed(self, split: Split, places: Iterable[int]) -> Split:
        """Give the question's trips these places in the order."""
        ends = map(self.order.at, places)
        return Split([[(*row, *next(ends)) for row in rows] for rows in split.partitions])

    def shuffled(self, split: Split, rng: random.Random) -> Split:
        return self.placed(split, rng.sample(PLACES, len(split)))

    def sorted_by(self, key: Callable[..., Any], rows: Iterable[Any]) -> list[Any]:
        """Sort by a function of the order's fields, and return the question's own trips."""
        own = len(self.question.fields)
        return [row[:own] for row in sorted(rows, key=lambda row: key(*row[own:]))]

    def in_order(self, rows: Iterable[Any]) -> list[Any]:
        return self.sorted_by(self.order.of, rows)

    def serial(self, rows: Iterable[Any]) -> Any:
        return self.question.serial(self.in_order(rows))
