"""One test case: some rows, how they are split, and how the partials are merged."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from mrcourse.checks.values import show

Item = TypeVar("Item")
SHOWN_ROWS = 8  # of one partition


@dataclass(frozen=True)
class Split(Sequence[Any]):
    """One test case. It reads as the list of its rows, so a function of rows can take it."""

    partitions: list[list[Any]]
    arrival: tuple[int, ...] = ()  # partials arrive sorted by these; none means in order
    joins: tuple[int, ...] = ()  # which neighbours each merge takes; none means from the left

    @property
    def rows(self) -> list[Any]:
        return [row for partition in self.partitions for row in partition]

    def __getitem__(self, place: Any) -> Any:
        return self.rows[place]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.rows)

    def __len__(self) -> int:
        return sum(map(len, self.partitions))

    @property
    def has_empty_partition(self) -> bool:
        return not all(self.partitions)

    def in_arrival_order(self, items: Sequence[Item]) -> list[Item]:
        ranks = (*self.arrival, *[0] * len(items))
        return [items[index] for index in sorted(range(len(items)), key=ranks.__getitem__)]

    def merge_places(self) -> list[int]:
        """List, for each merge in turn, the place of its left partial among those still waiting."""
        joins = iter(self.joins)
        return [next(joins, 0) % gaps for gaps in range(len(self.partitions) - 1, 0, -1)]

    def merged(self, partials: Sequence[Item], merge: Callable[[Item, Item], Item]) -> Item:
        waiting = self.in_arrival_order(partials)
        for at in self.merge_places():
            waiting[at : at + 2] = [merge(waiting[at], waiting[at + 1])]
        return waiting[0]

    def is_no_harder_than(self, other: "Split") -> bool:
        """Has it no more partitions, and no empty one unless the other has one too?"""
        fewer = len(self.partitions) <= len(other.partitions)
        return fewer and self.has_empty_partition <= other.has_empty_partition

    def simpler(self) -> Iterator["Split"]:
        """Yield cases with one complication fewer, the boldest first."""
        if len(self.partitions) > 1:
            yield Split([self.rows])
        if self.arrival:
            yield replace(self, arrival=())
        if self.joins:
            yield replace(self, joins=())
        for at, rows in enumerate(self.partitions):
            before, after = self.partitions[:at], self.partitions[at + 1 :]
            arrival = self.arrival[:at] + self.arrival[at + 1 :]
            if any(before + after):
                yield replace(self, partitions=before + after, arrival=arrival)
            yield from (replace(self, partitions=[*before, rest, *after]) for rest in _fewer(rows))


def _fewer(rows: list[Any]) -> Iterator[list[Any]]:
    """Leave out a half or an eighth of many rows, and one or two of a few."""
    sizes = (len(rows) // 2, len(rows) // 8) if len(rows) > 2 * SHOWN_ROWS else (1, 2)
    for size in (size for size in sizes if size < len(rows)):
        yield from (rows[:start] + rows[start + size :] for start in range(0, len(rows), size))


def varied_splits(rows: Sequence[Any], count: int, seed: int, most: int = 4) -> Iterator[Split]:
    """Yield cases of up to `most` partitions, plain ones first, the same for the same seed."""
    rng = random.Random(seed)
    for number in range(count):
        # Drawing from a few rows makes repeats, absent keys and all-negative data common.
        few = rng.sample(list(rows), min(len(rows), rng.choice([1, 2, 3, 5, 8, 8])))
        size = 1 if number < count // 6 or most == 1 else rng.randint(2, most)
        partitions = [rng.choices(few, k=rng.randint(1, 5)) for _ in range(size)]
        if number < count // 2:
            yield Split(partitions)
            continue
        for _ in range(rng.choice([0, 1, 2]) if most > 1 else 0):
            partitions.insert(rng.choice([0, 0, 1, len(partitions)]), [])
        places = range(len(partitions))
        arrival, joins = rng.sample(places, len(places)), rng.choices(places, k=len(places))
        yield Split(partitions, tuple(arrival), tuple(joins))


def case_heading(legend: str) -> str:
    return f"The smallest case found, showing {legend}:" if legend else "The smallest case found:"


def describe_split(split: Split, legend: str, *, partitioned: bool = True) -> list[str]:
    """List the partitions, one a line if they fit."""
    lines = [case_heading(legend)]
    for index, rows in enumerate(split.partitions):
        shown = [show(row) for row in rows[:SHOWN_ROWS]]
        if len(rows) > SHOWN_ROWS:
            shown[3:] = [f"… and {len(rows) - 3:,} more"]
        label = f"  partition {index}:  " if partitioned else "  input:        "
        if len(", ".join(shown)) <= 72:
            lines.append(f"{label}[{', '.join(shown)}]")
        else:
            lines += [(" " * len(label) if n else label) + row for n, row in enumerate(shown)]
    return lines
