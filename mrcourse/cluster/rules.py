"""Judge a coordinator's answers by what it has been told, and by nothing else.

There is no model coordinator to compare with. A rule objects only to what no right design could
answer, so wherever two designs may differ, as over a late report, both pass.
"""

import math
import reprlib
from collections import defaultdict
from numbers import Integral
from typing import Any

from mrcourse.cluster.history import Task
from mrcourse.cluster.run import Act, Event, Problem, Violation, name_of


class Log:
    """The events of one job, with an index."""

    def __init__(self, maps: int, reduces: int, lease: float) -> None:
        self.maps = [("map", number) for number in range(maps)]
        self.reduces = [("reduce", number) for number in range(reduces)]
        self.lease = lease
        self.events: list[Event] = []
        self.starts: defaultdict[Task, list[Event]] = defaultdict(list)
        self.reports: defaultdict[Task, list[Event]] = defaultdict(list)
        self.losses: dict[int, float] = {}

    def add(self, event: Event) -> None:
        self.events.append(event)
        if event.act is Act.START:
            self.starts[event.task].append(event)
        elif event.act in (Act.REPORT, Act.DUPLICATE):
            self.reports[event.task].append(event)
        elif event.act is Act.LOSE:
            self.losses[event.worker] = event.time

    def reporters(self, task: Task) -> set[int]:
        return {report.worker for report in self.reports[task]}


def read_assignment(log: Log, reply: Any, worker: int, now: float) -> Event:
    """Turn what `assign` returned into an event."""
    match reply:
        case ["map", n] if _whole(n) in range(len(log.maps)):
            return Event(now, Act.START, worker, ("map", _whole(n)))
        case ["reduce", n, [*holders]] if _whole(n) in range(len(log.reduces)):
            return Event(now, Act.START, worker, ("reduce", _whole(n)), tuple(map(_whole, holders)))
    raise Violation(
        Problem.NO_SUCH_TASK,
        f"`assign` returned {reprlib.repr(reply)}. It must return None, or ('map', n) with n below "
        f"{len(log.maps)}, or ('reduce', n, holders) with n below {len(log.reduces)} and a list.",
    )


def _whole(number: Any) -> Any:
    """Turn NumPy's whole numbers into Python's, and anything else into None."""
    return int(number) if isinstance(number, Integral) else None


def verify_inputs(log: Log, start: Event) -> None:
    """Fail unless a reduce task is sent to one living copy of each map task's output."""
    if start.task in log.maps:
        return
    for task in log.maps:
        if not log.reports[task]:
            raise Violation(Problem.EARLY_REDUCE, f"Nobody has reported {name_of(task)}.", task)
    for task, holder in zip(log.maps, start.holders, strict=False):
        if holder in log.losses:
            text = f"Worker {holder} is gone, and so is its output of {name_of(task)}."
            raise Violation(Problem.LOST_HOLDER, text, task)
        if log.reporters(task) <= log.losses.keys():
            text = f"The output of {name_of(task)} has been lost, and is not made again yet."
            raise Violation(Problem.EARLY_REDUCE, text, task)
        if holder not in log.reporters(task):
            text = f"Place {task[1]} of the list must name a worker that reported {name_of(task)}."
            raise Violation(Problem.WRONG_HOLDER, text, task)
    if len(start.holders) != len(log.maps):
        text = f"The list must have one worker for each map task, which makes {len(log.maps)}."
        raise Violation(Problem.WRONG_HOLDER, text)


def verify_done(log: Log) -> None:
    for task in log.reduces:
        if not log.reports[task]:
            raise Violation(Problem.EARLY_DONE, f"Nobody has reported {name_of(task)}.", task)


def verify_not_done(log: Log) -> None:
    if all(is_settled(log, task) for task in [*reversed(log.reduces), *log.maps]):
        text = "Every task has been reported in time, and `done` does not say True."
        raise Violation(Problem.NEVER_DONE, text)


def verify_cause(log: Log, start: Event) -> None:
    """Fail if a task is handed out again while its last attempt is not in doubt."""
    task = start.task
    if not log.starts[task]:
        return
    last = log.starts[task][-1]
    if is_settled(log, task):
        text = f"Worker {last.worker} has reported {name_of(task)} in time, and that still stands."
        raise Violation(Problem.REPEAT, text, task)
    if start.time < last.time + log.lease and not _is_hit_by_loss(log, last):
        text = f"Worker {last.worker} has {name_of(task)} until tick {last.time + log.lease}."
        raise Violation(Problem.REPEAT, text, task)


def verify_nothing_waits(log: Log, now: float) -> None:
    """Fail if a worker is left idle where every right design would have a task for it."""
    waiting = [t for t in log.reduces if not log.reports[t] and _is_overdue(log, t, now)]
    if not waiting:  # and so a lost map output may never be needed
        return
    for task in log.maps:
        if _is_overdue(log, task, now) and log.reporters(task) <= log.losses.keys():
            raise Violation(Problem.IDLE, _why_waiting(log, task), task)
    if all(is_settled(log, task) for task in log.maps):
        raise Violation(Problem.IDLE, _why_waiting(log, waiting[0]), waiting[0])


def is_settled(log: Log, task: Task) -> bool:
    """Must every design count this task as complete?"""
    if not log.reports[task]:
        return False
    last = log.starts[task][-1]
    for report in log.reports[task]:
        if report.worker == last.worker and last.time < report.time < last.time + log.lease:
            # Once it is reported, a reduce task's output is safe on the shared disk.
            return not _is_hit_by_loss(log, last, math.inf if task[0] == "map" else report.time)
    return False


def _is_hit_by_loss(log: Log, start: Event, until: float = math.inf) -> bool:
    """Has its own worker been lost since it started, or one with a map output that concerns it?"""
    lost = {worker for worker, time in log.losses.items() if start.time < time <= until}
    if not lost:
        return False
    concerned = [start.task] if start.task[0] == "map" else log.maps
    return start.worker in lost or any(lost & log.reporters(task) for task in concerned)


def _is_overdue(log: Log, task: Task, now: float) -> bool:
    return not log.starts[task] or now > log.starts[task][-1].time + log.lease


def _why_waiting(log: Log, task: Task) -> str:
    if not log.starts[task]:
        return f"Nobody has been given {name_of(task)}, which is ready to run."
    if log.reports[task]:
        return f"The output of {name_of(task)} has been lost, and a reduce task needs it."
    return f"The lease on {name_of(task)} ran out at tick {log.starts[task][-1].time + log.lease}."
