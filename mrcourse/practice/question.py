"""What the office asks: a statistic of one field, over the trips that count, perhaps by key."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mrcourse.practice.measures import MEASURES, Measure
from mrcourse.practice.trips import AMOUNTS, COMPARISONS, Amount, Key

Trip = dict[str, Any]
MISSING_RULES = ("never", "skip", "zero")


@dataclass(frozen=True)
class Filter:
    field: str
    comparison: str
    threshold: int

    def keeps(self, value: int) -> bool:
        return COMPARISONS[self.comparison].holds(value, self.threshold)

    def nearly(self) -> "Filter":
        """Return the filter that treats the threshold itself the other way."""
        return Filter(self.field, COMPARISONS[self.comparison].nearly, self.threshold)

    def opposite(self) -> "Filter":
        return Filter(self.field, COMPARISONS[self.comparison].opposite, self.threshold)

    @property
    def code(self) -> str:
        return f"{self.field} {COMPARISONS[self.comparison].sign} {self.threshold}"

    @property
    def words(self) -> str:
        """Return the words that follow "trips"."""
        amount = AMOUNTS[self.field]
        words = amount.clause.format(f"{self.comparison} {self.threshold} {amount.unit}")
        return words.replace("less", "fewer") if self.field == "riders" else words


@dataclass(frozen=True)
class Question:
    statistic: str
    field: str
    limit: int  # the number in the statistic, if it has one
    filter: Filter
    missing: str  # the rule for a None in the field
    key: Key | None = None

    @property
    def measure(self) -> Measure:
        return MEASURES[self.statistic]

    @property
    def amount(self) -> Amount:
        return AMOUNTS[self.field]

    @cached_property
    def fields(self) -> tuple[str, ...]:
        labels = self.key.fields if self.key else ()
        return tuple(dict.fromkeys([*labels, self.filter.field, self.field]))

    def row(self, trip: Trip) -> Any:
        """Return a trip as the learner gets it: a tuple, or its only field."""
        values = tuple(trip[field] for field in self.fields)
        return values if len(values) > 1 else values[0]

    def trip(self, row: Any) -> Trip:
        return dict(zip(self.fields, row if len(self.fields) > 1 else [row], strict=True))

    def counted(self, rows: Iterable[Any]) -> list[int]:
        """Return the measured values of the trips that count."""
        if len(self.fields) == 1:  # the evidence for class C sends millions of rows this way
            holds, threshold = COMPARISONS[self.filter.comparison].holds, self.filter.threshold
            return [value for value in rows if value is not None and holds(value, threshold)]
        trips = map(self.trip, rows)
        values = [trip[self.field] for trip in trips if self.filter.keeps(trip[self.filter.field])]
        if self.missing == "zero":
            return [value or 0 for value in values]
        return [value for value in values if value is not None]

    def key_of(self, row: Any) -> Any:
        return self.key and self.key.of(*(self.trip(row)[field] for field in self.key.fields))

    def groups(self, rows: Iterable[Any]) -> dict[Any, list[int]]:
        """Map each key to its values that count. With no key, they all go under None."""
        by_key: dict[Any, list[Any]] = {}
        for row in rows:
            by_key.setdefault(self.key_of(row), []).append(row)
        return {key: kept for key, group in by_key.items() if (kept := self.counted(group))}

    def serial(self, rows: Iterable[Any]) -> Any:
        return self.by(lambda values: self.measure.serial(values, self.limit), rows)

    def by(self, definition: Callable[[list[int]], Any], rows: Iterable[Any]) -> Any:
        """Answer the question with this definition of its statistic."""
        if self.key:
            return {key: definition(values) for key, values in self.groups(rows).items()}
        values = self.counted(rows)
        return definition(values) if values else self.measure.empty

    def fill(self, text: str) -> str:
        """Put this question's field and limit into a measure's words or code."""
        amount = f"{self.limit} {self.amount.unit}"
        return text.format(x=self.field, n=self.limit, noun=self.amount.noun, amount=amount)
