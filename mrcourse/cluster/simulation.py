"""Play one history against a coordinator, a tick at a time.

In each tick machines are lost, attempts end, reports arrive, the coordinator is asked whether the
job is done, and idle workers ask for work, in that order. No data is computed: a task stands for
its output, and the rules follow where that is.
"""

from collections import defaultdict
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import Any

from mrcourse.cluster import rules
from mrcourse.cluster.history import WORK, Crash, Delay, Duplicate, Fault, History, Lose
from mrcourse.cluster.run import Act, Event, Problem, Run, Violation
from mrcourse.engine.child import describe

Call = tuple[str, tuple[Any, ...]]  # a coordinator's method, and its arguments
Reply = list[Any]  # the error as text, which is empty if there was none, and the result
Dialogue = Generator[Call, Reply, Any]


def simulate(coordinator: Callable[..., Any], history: History, *, allow_idle: bool = False) -> Run:
    """Run a new coordinator of this class. With `allow_idle`, tasks need not run side by side."""
    simulation = Simulation(history, allow_idle)
    instance = coordinator(history.maps, history.reduces, history.lease)
    dialogue = simulation.dialogue()
    with suppress(StopIteration):
        call = next(dialogue)
        while True:
            call = dialogue.send(reply_to(instance, *call))
    return simulation.run()


def reply_to(coordinator: Any, method: str, args: tuple[Any, ...]) -> Reply:
    try:
        if not callable(function := getattr(coordinator, method)):
            return [f"`self.{method}` holds data, which hides the method. Rename the data.", None]
        result = function(*args)
        return ["", bool(result) if method == "done" else result if method == "assign" else None]
    except NotImplementedError:
        return ["It is not written yet.", None]
    except Exception as error:
        return [describe(error), None]


class Simulation:
    """Plays one history. It yields each call, so the coordinator may be in another process."""

    def __init__(self, history: History, allow_idle: bool) -> None:
        self._history, self._allow_idle = history, allow_idle
        self._log = rules.Log(history.maps, history.reduces, history.lease)
        self._now, self._workers = 0, history.workers
        self._idle = set(range(history.workers))
        self._gone: set[int] = set()
        self._running: dict[int, tuple[Event, Fault | None]] = {}  # by worker
        self._mail: defaultdict[int, list[Event]] = defaultdict(list)  # by tick of arrival
        # A dialogue that is broken off must not count as passed.
        self._violation: Violation | None = Violation(Problem.ERROR, "It stopped answering.")

    def run(self) -> Run:
        return Run(self._history, self._log.events, self._now, self._violation)

    def dialogue(self) -> Dialogue:
        try:
            while not (yield from self._tick()):
                self._now += 1
            self._violation = None
        except Violation as violation:
            self._violation = violation.with_traceback(None)

    def _tick(self) -> Dialogue:
        """Return whether the job is done."""
        for fault in self._history.faults:
            if isinstance(fault, Lose) and fault.at == self._now:
                yield from self._lose(fault.worker)
        for start, met in list(self._running.values()):
            self._advance(start, met)
        for report in self._mail.pop(self._now, ()):
            yield from self._deliver(report)
        if (yield from self._ask("done")) is True:
            self._log.add(Event(self._now, Act.DONE))
            rules.verify_done(self._log)
            return True
        rules.verify_not_done(self._log)
        for worker in sorted(self._idle):
            yield from self._offer(worker)
        self._verify_progress()
        return False

    def _lose(self, worker: int) -> Dialogue:
        if worker < self._workers and worker not in self._log.losses:
            self._log.add(Event(self._now, Act.LOSE, worker))
            self._replace(worker)
            yield from self._ask("lost", worker)

    def _replace(self, worker: int) -> None:
        """Put a new worker, with a new number, in the place of one that is gone."""
        if worker not in self._gone:
            self._gone.add(worker)
            self._running.pop(worker, None)
            self._idle = self._idle - {worker} | {self._workers}
            self._workers += 1

    def _advance(self, start: Event, fault: Fault | None) -> None:
        if isinstance(fault, Crash):
            self._log.add(Event(self._now, Act.CRASH, start.worker, start.task))
            self._replace(start.worker)
        elif self._now == start.time + WORK:
            del self._running[start.worker]
            if self._log.losses.keys().isdisjoint(start.holders):
                self._send_report(start, fault)
            else:
                self._log.add(Event(self._now, Act.GIVE_UP, start.worker, start.task))
                self._idle.add(start.worker)

    def _send_report(self, start: Event, fault: Fault | None) -> None:
        arrival = self._now
        if isinstance(fault, Delay):
            self._log.add(Event(self._now, Act.DELAY, start.worker, start.task))
            arrival += fault.ticks
        self._mail[arrival].append(Event(arrival, Act.REPORT, start.worker, start.task))
        if isinstance(fault, Duplicate):
            again = arrival + fault.ticks
            self._mail[again].append(Event(again, Act.DUPLICATE, start.worker, start.task))

    def _deliver(self, report: Event) -> Dialogue:
        self._log.add(report)
        if report.act is Act.REPORT and report.worker not in self._gone:
            self._idle.add(report.worker)
        yield from self._ask("report", report.task, report.worker, self._now)

    def _offer(self, worker: int) -> Dialogue:
        reply = yield from self._ask("assign", worker, self._now)
        if reply is None:
            event = Event(self._now, Act.IDLE, worker)
        else:
            event = rules.read_assignment(self._log, reply, worker, self._now)
        try:
            self._judge(event)
        except Violation:
            self._log.add(event)
            raise
        if event.act is Act.START:
            self._start(event)

    def _judge(self, event: Event) -> None:
        if event.act is Act.START:
            rules.verify_inputs(self._log, event)
            rules.verify_cause(self._log, event)
        elif not self._allow_idle:
            rules.verify_nothing_waits(self._log, self._now)

    def _start(self, start: Event) -> None:
        faults = [f for f in self._history.faults if getattr(f, "task", None) == start.task]
        attempt = len(self._log.starts[start.task])
        self._running[start.worker] = start, faults[attempt] if attempt < len(faults) else None
        self._idle.remove(start.worker)
        self._log.add(start)

    def _verify_progress(self) -> None:
        """Fail if no work is under way, and every lease is long over."""
        quiet = self._now - (self._log.events[-1].time if self._log.events else 0)
        if quiet >= 2 * self._history.lease and not self._running and not self._mail:
            text = f"For {quiet} ticks, every worker has asked for work and been given none."
            raise Violation(Problem.NEVER_DONE, text)

    def _ask(self, method: str, *args: Any) -> Dialogue:
        error, result = yield method, args
        if error:
            call = f"{method}({', '.join(map(repr, args))})"
            raise Violation(Problem.ERROR, f"`{call}` failed. {str(error)[:300]}")
        return result
