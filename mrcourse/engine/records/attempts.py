"""Decide how a task is tried again, and which of its attempts counts.

Time is simulated, so that a timeline is the same on every computer. A task has a machine to
itself, and takes one tick to start and one for each record that it reads.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from mrcourse.engine.records.log import Log
from mrcourse.engine.records.schedule import Fault, Schedule


class Outcome(StrEnum):
    COMMITTED = "committed"
    TOO_LATE = "finished too late"
    CRASHED_EARLY = "crashed before writing"
    CRASHED_LATE = "crashed after writing"
    LOST = "output lost"


# (start, end, failure) of each attempt, where an undisturbed one lasts from 0 to 1.
PLANS: dict[Fault | None, list[tuple[float, float, Outcome | None]]] = {
    None: [(0, 1, None)],
    Fault.CRASH_BEFORE_WRITE: [(0, 0.5, Outcome.CRASHED_EARLY), (0.75, 1.75, None)],
    Fault.CRASH_AFTER_WRITE: [(0, 1, Outcome.CRASHED_LATE), (1.25, 2.25, None)],
    Fault.LOSE_OUTPUT: [(0, 1, Outcome.LOST), (1.5, 2.5, None)],
    Fault.STRAGGLE: [(0, 5, None), (1.25, 2.25, None)],
    Fault.RUN_TWICE: [(0, 1, None), (0.25, 1.25, None)],
}


@dataclass
class Attempt:
    task: str  # such as "map 0"
    number: int
    start: float
    end: float
    outcome: Outcome
    output: Any = field(default=None, repr=False)  # what it wrote, under its own name
    log: Log = field(default_factory=Log, repr=False)


def plan_attempts(task: str, records: int, start: float, schedule: Schedule) -> list[Attempt]:
    """Plan a task's attempts. The first to finish is committed, and the others never count."""
    fault, ticks = schedule.fault_of(task), 1 + records
    plan = PLANS[fault][:1] if fault == Fault.STRAGGLE and not schedule.backups else PLANS[fault]
    attempts = [
        Attempt(
            task, number, start + begin * ticks, start + end * ticks, failure or Outcome.TOO_LATE
        )
        for number, (begin, end, failure) in enumerate(plan)
    ]
    finishers = [attempt for attempt in attempts if attempt.outcome == Outcome.TOO_LATE]
    min(finishers, key=lambda attempt: attempt.end).outcome = Outcome.COMMITTED
    return attempts


def committed(attempts: list[Attempt]) -> list[Attempt]:
    return [attempt for attempt in attempts if attempt.outcome == Outcome.COMMITTED]
