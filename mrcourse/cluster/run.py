"""What happened in one history, and how it reads as a timeline."""

import reprlib
from dataclasses import dataclass
from enum import Enum, StrEnum
from textwrap import wrap
from typing import NamedTuple

from mrcourse.cluster.history import History, Task

NO_TASK = ("", 0)
WIDTH = 84


class Act(StrEnum):
    """The kinds of event. Each value is the sentence that tells of it."""

    START = "worker {worker} is given {task}"
    REPORT = "worker {worker} reports {task}"
    DELAY = "worker {worker} finishes {task}, but its report is held up"
    DUPLICATE = "a second copy arrives of worker {worker}'s report of {task}"
    CRASH = "worker {worker} crashes in {task}, and nobody is told"
    LOSE = "worker {worker} is lost, with its disk, and the coordinator is told"
    GIVE_UP = "worker {worker} cannot fetch its input, and drops {task} without a word"
    IDLE = "worker {worker} asks for work, and is given none"
    DONE = "the coordinator says that the job is done"


class Event(NamedTuple):
    time: float
    act: Act
    worker: int = -1
    task: Task = NO_TASK
    holders: tuple[int, ...] = ()  # where a reduce task is to fetch each map task's output

    def __str__(self) -> str:
        text = self.act.format(worker=self.worker, task=name_of(self.task))
        holders = reprlib.repr(list(self.holders))
        return f"{text}, to fetch from workers {holders}" if self.holders else text


class Problem(Enum):
    ERROR = "a method raises an error"
    NO_SUCH_TASK = "what is handed out is no task"
    EARLY_REDUCE = "a reduce task starts too early"
    WRONG_HOLDER = "a reduce task is sent to the wrong worker"
    LOST_HOLDER = "a reduce task is sent to a lost machine"
    EARLY_DONE = "the job is called done too early"
    NEVER_DONE = "the job does not end"
    IDLE = "a worker is left idle"
    REPEAT = "work is repeated without cause"


class Violation(Exception):
    """The coordinator has broken a rule. `task` is the one that it concerns."""

    def __init__(self, problem: Problem, text: str, task: Task = NO_TASK) -> None:
        super().__init__(text)
        self.problem, self.task = problem, task


@dataclass(repr=False)
class Run:
    """A run stops at its first violation."""

    history: History
    events: list[Event]
    ticks: int
    violation: Violation | None

    @property
    def verdict(self) -> str:
        if self.violation:
            return f"At tick {self.ticks}, {self.violation.problem.value}. {self.violation}"
        return f"The job is done at tick {self.ticks}, and no rule is broken."

    def timeline(self, most: int = 30) -> list[str]:
        """Give a line to each event. If there are too many, the earliest are left out."""
        shown = self.events if len(self.events) <= most else self.events[1 - most :]
        left_out = len(self.events) - len(shown)
        lines = [f"({left_out} earlier events are left out)"] if left_out else []
        for before, event in zip([None, *shown], shown, strict=False):
            is_same_tick = before and before.time == event.time
            lines.append(f"{'' if is_same_tick else f'tick {event.time}':9}{event}")
        return lines

    def __repr__(self) -> str:
        mark = "✗ " if self.violation else ""
        return "\n".join([*self.timeline(), *wrap(mark + self.verdict, WIDTH)])


def name_of(task: Task) -> str:
    return f"{task[0]} {task[1]}"
