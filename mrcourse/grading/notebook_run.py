"""One run of a learner's cells, seen from outside. It starts again after a crash or a hang."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

from mrcourse.boundary.child import Stopped
from mrcourse.boundary.isolation import Launcher
from mrcourse.boundary.link import Lent, ProcessLink
from mrcourse.boundary.proxy import Proxy
from mrcourse.boundary.raised import Raised
from mrcourse.engine.java import NoSpark
from mrcourse.errors import CourseError
from mrcourse.grading import student_process

STARTUP_SECONDS = 120
SPARK_STARTUP_SECONDS = 600
TIMEOUTS_IN_ALL = 20  # a whole notebook may take this many times a cell's limit
MOST_STARTS = 40


class DidNotStart(CourseError):
    """The student's process did not start. That is our fault, and must never become a zero."""


@dataclass
class LearnerCell:
    code: str
    fatal: set[int] = field(default_factory=set)  # statements that ended the process
    stops: list[Raised] = field(default_factory=list)  # and how they did


class NotebookLink(ProcessLink):
    find_twin: Callable[[Any], Any]

    def twin_of(self, function: Any) -> Any:
        return self.find_twin(function)


class NotebookRun:
    def __init__(self, launcher: Launcher, cells: list[LearnerCell] | None = None) -> None:
        self._launcher, self.cells = launcher, [] if cells is None else cells
        self._link: NotebookLink | None = None
        self._twin: NotebookRun | None = None
        self._names: dict[Any, str] = {}  # of the answers, by their references
        self._done = self._starts = 0
        self._spent = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for run in (self, self._twin):
            if run and run._link:
                run._link.child.stop()

    def run(self, cell: LearnerCell) -> tuple[str, list[Raised]]:
        """Run one more cell, and return its output and its errors."""
        self.cells.append(cell)
        output, errors = self._catch_up()
        return output, cell.stops + errors

    def ready(self) -> NotebookLink:
        """Return a link to a process that has run every cell so far."""
        self._catch_up()
        assert self._link
        return self._link

    def begin_test(self) -> NotebookLink:
        link = self.ready()
        for run in filter(None, (self, self._twin)):
            run._allow_one_cell()
        return link

    def errors_in_test(self) -> list[Raised]:
        links = (run._link for run in (self, self._twin) if run)
        return [link.last_raised for link in links if link and link.last_raised]

    def value_of(self, name: str) -> Any:
        """Fetch plain data, or a proxy for anything else. Raises NameError if there is none."""
        link = self.ready()
        results, raised = link.call(student_process.value_of, [(name,)], partial(Proxy, link))
        link.last_raised = None
        if raised:
            raise NameError(f"name {name!r} is not defined", name=name)
        if not isinstance(value := results[0], Proxy):
            return value
        self._names[value.remote_reference()] = name
        return value.as_error_class() or value

    def _twin_of(self, function: Proxy) -> Any:
        if not (name := self._names.get(function.remote_reference())):
            return function
        self._twin = self._twin or NotebookRun(self._launcher, self.cells)
        return self._twin.value_of(name)

    def _catch_up(self) -> tuple[str, list[Raised]]:
        """Run the cells that this process has not. Returns the last one's output and errors."""
        output, errors = io.StringIO(), []
        while not self._link or self._link.child.stopped or self._done < len(self.cells):
            if not self._link or self._link.child.stopped:
                self._start()
                continue
            with redirect_stdout(output := io.StringIO()):
                errors = self._run_next()
        return output.getvalue(), errors

    def _run_next(self) -> list[Raised]:
        assert self._link
        cell, reached = self.cells[self._done], []
        self._allow_one_cell()
        try:
            call = (cell.code, cell.fatal, Lent(lambda number: reached.append(int(number))))
            results, raised = self._link.call(student_process.run_cell, [call])
        except Stopped as stopped:
            cell.stops.append(Raised(stopped.kind, stopped.message))
            cell.fatal.update(reached[-1:])
            cell.code = cell.code if reached else ""
            return []
        finally:
            self._allow_one_cell()
        self._done += 1
        reported = results[0] if results and isinstance(results[0], list) else []
        errors = (raised, *map(Raised.parse, reported[: student_process.MOST_ERRORS]))
        return [error for error in errors if error]

    def _allow_one_cell(self) -> None:
        if self._link:
            self._spent += self._link.child.spent
            self._link.child.allow(self._launcher.limits.seconds)
            self._link.last_raised = None
        if self._spent > TIMEOUTS_IN_ALL * self._launcher.limits.seconds:
            raise _out_of_time()

    def _start(self) -> None:
        self._allow_one_cell()
        if self._link:
            self._link.child.stop()
        if self._starts == MOST_STARTS:
            raise _out_of_time()
        self._link = NotebookLink(self._launcher, student_process.ENTRY)
        self._link.find_twin, self._done, self._starts = self._twin_of, 0, self._starts + 1
        if problem := _prepare(self._link, student_process.start_shell, STARTUP_SECONDS):
            raise DidNotStart(f"The grading process did not start: {problem}")
        if self._launcher.java and (
            problem := _prepare(self._link, student_process.start_spark, SPARK_STARTUP_SECONDS)
        ):
            raise NoSpark(f"Spark did not start in the grading process: {problem}")
        self._link.child.allow(self._launcher.limits.seconds)


def _prepare(link: NotebookLink, step: Callable[[], None], seconds: float) -> str:
    """Run a step before any of the learner's code, on time of its own. Returns what went wrong."""
    link.child.allow(seconds)
    try:
        return str(link.call(step, [()]).raised or "")
    except Stopped as stopped:
        return stopped.message


def _out_of_time() -> Stopped:
    return Stopped("OutOfTime", "The notebook had used up its time before this ran.")
