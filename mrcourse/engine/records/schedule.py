"""Decide what a cluster may vary in a job. A correct job has one result under every schedule."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

from mrcourse.errors import BadInput, suggestion


class Fault(StrEnum):
    CRASH_BEFORE_WRITE = "crash before write"
    CRASH_AFTER_WRITE = "crash after write"  # and before it can report
    LOSE_OUTPUT = "lose output"  # a map task's machine dies when reducer 0 alone has its parcel
    STRAGGLE = "straggle"
    RUN_TWICE = "run twice"


@dataclass(frozen=True, repr=False)
class Schedule:
    """A schedule decides the combiner's passes, the order of values, and the faults.

    With no seed there is one pass of the combiner, values keep their order, and nothing fails.
    A seed draws all of that at random, the same way every time. `combines` fixes the passes of
    the combiner in each map task, and `faults` fixes the faults, as in {"map 1": "straggle"}.
    """

    seed: int | None = None
    combines: int | None = None
    faults: Mapping[str, str] | None = None
    backups: bool = True  # whether a straggler gets a second attempt beside it

    def __post_init__(self) -> None:
        if self.combines is not None and self.combines < 0:
            raise BadInput(f"A combiner cannot run {self.combines} times.")
        for fault in (self.faults or {}).values():
            if fault not in list(Fault):
                raise BadInput(
                    f"There is no fault {fault!r}. {suggestion(str(fault), map(str, Fault))}"
                )

    def fault_of(self, task: str) -> Fault | None:
        if self.faults is not None:
            return Fault(self.faults[task]) if task in self.faults else None
        if self.seed is None:
            return None
        possible = [fault for fault in Fault if fault_applies(fault, task)]
        return random.Random(f"{self.seed} {task}").choice([None, None, None, *possible])

    def __repr__(self) -> str:
        chosen = ((f.name, getattr(self, f.name), f.default) for f in fields(self))
        return f"Schedule({', '.join(f'{n}={v!r}' for n, v, usual in chosen if v is not usual)})"


CALM = Schedule()


def fault_applies(fault: Fault, task: str) -> bool:
    """Say whether a task can have this fault. A reducer's output outlives its machine."""
    return fault != Fault.LOSE_OUTPUT or task.startswith("map")


class Liberties:
    """This makes the schedule's choices inside one attempt."""

    def __init__(self, schedule: Schedule, attempt: str, crashes: bool) -> None:
        self._combines, self._crashes = schedule.combines, crashes
        calm = schedule.seed is None
        self._rng = None if calm else random.Random(f"{schedule.seed} {attempt}")

    def combines_in_map(self) -> int:
        if self._combines is not None:
            return self._combines
        return self._rng.choice([0, 1, 2, 3]) if self._rng else 1

    def combines_in_reduce(self) -> int:
        return self._rng.choice([0, 0, 1, 2]) if self._rng and self._combines is None else 0

    def reordered(self, items: list[Any]) -> list[Any]:
        return self._rng.sample(items, len(items)) if self._rng else items

    def divided(self, values: list[Any]) -> tuple[list[Any], list[Any]]:
        """Split the values into those that the combiner gets, and those that skip it."""
        cut, values = len(values), self.reordered(values)
        if self._rng and self._combines is None and self._rng.random() < 0.5:
            cut = self._rng.randint(1, len(values))
        return values[:cut], values[cut:]

    def until_crash(self, work: list[Any]) -> list[Any]:
        """Return the work that gets done: only the first half, if the attempt crashes."""
        return work[: (len(work) + 1) // 2] if self._crashes else work
