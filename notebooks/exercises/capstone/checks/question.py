"""The question, defined one flight at a time, and the flights that it is tried on."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from mrcourse.datasets import real_flights
from mrcourse.engine import shuffle
from workers.flights import Flight

Entry = tuple[str, bool]
LATE = 15


@dataclass(frozen=True)
class Question:
    """The question as it is asked. Change a field to get one way of misreading it."""

    day_of: Callable[[Flight], object] = lambda f: (f.tailnum, f.month, f.day)
    time_of: Callable[[Flight], tuple[Any, ...]] = lambda f: (f.scheduled, f.id)
    is_usable: Callable[[Flight], bool] = lambda f: (
        None not in (f.tailnum, f.dep_delay, f.arr_delay)
    )
    exposes: Callable[[Flight], bool] = lambda f: (f.arr_delay or 0) > LATE
    left_late: Callable[[Flight], bool] = lambda f: (f.dep_delay or 0) > LATE

    def entries(self, flights: Iterable[Flight]) -> list[Entry]:
        found = []
        for day in shuffle((self.day_of(f), f) for f in filter(self.is_usable, flights)).values():
            for flight in day:
                earlier = [other for other in day if self.time_of(other) < self.time_of(flight)]
                if earlier and self.exposes(max(earlier, key=self.time_of)):
                    found.append((flight.carrier, self.left_late(flight)))
        return sorted(found)


@functools.cache
def _flights_by_month() -> dict[int, list[Flight]]:
    return shuffle((flight.month, flight) for flight in real_flights())


def real_month(seed: int) -> list[Flight]:
    return _flights_by_month()[1 + seed % 11]


@functools.cache
def real_entries(seed: int) -> list[Entry]:
    return Question().entries(real_month(seed))
