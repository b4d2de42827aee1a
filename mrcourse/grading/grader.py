"""Grade notebooks. `check`, `class grade` and `nbgrader autograde` all come through here."""

import pickle
import queue
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from mrcourse.assignment_folder import given_files
from mrcourse.boundary.child import Child, Limits, Stopped
from mrcourse.boundary.isolation import SETTINGS, Isolation, python_running
from mrcourse.boundary.raised import Raised
from mrcourse.datasets import practice_trips
from mrcourse.engine.java import java_home, needs_spark, require_spark
from mrcourse.errors import CourseError
from mrcourse.finding import Finding
from mrcourse.grading import examiner
from mrcourse.grading.assembly import assemble
from mrcourse.grading.notebook_run import STARTUP_SECONDS
from mrcourse.grading.plan import plan
from mrcourse.grading.review import has_timed_out, reviews
from mrcourse.grading.scoring import Grade, verdicts
from mrcourse.grading.steps import Request, StepResult
from mrcourse.grading.submission import Cell
from mrcourse.notebook_files import read_notebook

Say = Callable[[str], None]
SELF_STUDY_SEED = 2004
EXAMINERS_EXTRA_GB = 2


@dataclass(frozen=True)
class Terms:
    """What a notebook is graded against."""

    source: Path
    seed: int = SELF_STUDY_SEED
    inside: frozenset[str] = frozenset()  # tests that can only be run in the learner's process


class Grader:
    """Grades notebooks, for any number of threads. It keeps each examiner for the next notebook."""

    def __init__(self, isolation: Isolation | None = None, limits: Limits | None = None) -> None:
        self.isolation, self.limits = isolation or Isolation(), limits or Limits()
        self._idle: queue.SimpleQueue[Child] = queue.SimpleQueue()
        self._started: list[Child] = []
        self._is_closed = False
        practice_trips()  # now, so that making them never counts against a cell's time

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closed = True
        for child in self._started:
            child.stop()

    def grade(
        self, terms: Terms, submitted: list[Cell], say: Say = lambda _: None, patience: float = 1
    ) -> Grade:
        """Grade one notebook.

        `patience` multiplies the limit on each cell's work. Raises `NoSpark` for want of it.
        """
        if with_spark := needs_spark(terms.source):
            require_spark()
        source = read_notebook(terms.source)
        assembly = assemble(source, submitted)
        planned = plan(source, assembly.cells)
        request = Request(
            source=terms.source,
            given=given_files(terms.source),
            steps=[step for step, _ in planned],
            seed=terms.seed,
            isolation=self.isolation,
            limits=replace(self.limits, seconds=patience * self.limits.seconds),
            inside=terms.inside,
            java=java_home() if with_spark else None,
        )
        results = self._results_of(request, say)
        run = list(zip(request.steps, results, strict=True))
        return Grade(
            terms.source.stem,
            tests=verdicts(planned, results),
            reviews=reviews(run, submitted, assembly.not_found),
            cells=assembly.cells,
            timed_out=has_timed_out(run),
            passed_inside={
                s.name: r.failed_outside_only
                for s, r in run
                if r.failed_outside_only and not r.finding
            },
        )

    def _results_of(self, request: Request, say: Say) -> list[StepResult]:
        child = self._examiner()
        results: dict[int, StepResult] = {}
        try:
            child.send(pickle.dumps(request))
            while numbered := _next_result(child, request.limits):
                number, result = numbered
                stop = next((e for e in result.errors if e.kind in Stopped.KINDS), None)
                if stop and number not in results:
                    name = request.steps[number].name or "an added cell"
                    say(f"{name}: {stop.kind}; going on with the next cell.")
                results[number] = result
        except Stopped as stopped:
            if self._is_closed:  # as by Ctrl+C, while this thread was still at work
                raise CourseError("Grading was interrupted.") from None
            if not results and stopped.kind == "KernelDied":
                raise CourseError("The grading process did not start.") from None
            error = Raised(
                "KernelDied", f"The process that runs the tests failed ({stopped.kind})."
            )
            lost = StepResult(errors=[error], finding=Finding(str(error)))
            done = min(
                len(results), len(request.steps) - 1
            )  # so that the failure is always on record
            return [results[n] if n < done else lost for n in range(len(request.steps))]
        self._idle.put(child)
        return list(results.values())

    def _examiner(self) -> Child:
        with suppress(queue.Empty):
            if not (child := self._idle.get_nowait()).stopped:
                return child
        command = Isolation().command(python_running(examiner.ENTRY), SETTINGS, None, None)
        limits = replace(self.limits, memory_gb=self.limits.memory_gb + EXAMINERS_EXTRA_GB)
        self._started.append(child := Child(command, limits, is_trusted=True))
        return child


def _next_result(child: Child, limits: Limits) -> tuple[int, StepResult] | None:
    child.allow(STARTUP_SECONDS + limits.seconds)
    result = pickle.loads(child.receive())
    if isinstance(result, CourseError):
        raise result
    return result
