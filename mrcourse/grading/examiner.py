"""The trusted process. It runs the source's tests, with the answers' names bound to proxies.

No learner's code ever runs here, so one examiner serves a whole class, and stays warm.
"""

import importlib
import os
import pickle
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import asdict
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from mrcourse.boundary import registry
from mrcourse.boundary.channel import Channel
from mrcourse.boundary.child import Stopped
from mrcourse.boundary.isolation import Launcher
from mrcourse.boundary.raised import LONGEST, Raised, as_text
from mrcourse.capped_text import CappedText
from mrcourse.checks import CheckFailed, running
from mrcourse.errors import CourseError
from mrcourse.finding import Finding
from mrcourse.grading import student_process
from mrcourse.grading.exam import Exam, Step, StepResult
from mrcourse.grading.notebook_run import NotebookRun
from mrcourse.grading.shell import shell

ENTRY = f"{__name__}:main"
CHECKS = "mrcourse.checks.assignments"
MOST_LINES = 40  # of a finding's input


def main() -> None:
    """Take one exam after another, and send back a result for each step."""
    channel, desk = Channel.to_parent(), Desk()
    registry.seal()
    with suppress(EOFError):
        while exam := pickle.loads(channel.receive()):
            try:
                with desk.laid_out(exam) as launcher:
                    for result in Sitting(exam, launcher).results():
                        channel.send(pickle.dumps(result))
                channel.send(pickle.dumps(None))
            except (CourseError, OSError) as error:
                channel.send(pickle.dumps(CourseError(str(error))))


class Desk:
    """The folders and the names that the tests work with, made afresh for each submission."""

    def __init__(self) -> None:
        self._root = Path(mkdtemp())
        self._root.chmod(0o711)  # another user must be able to reach the shared folder
        self._first_names = dict(shell().user_ns)
        self._sources: dict[str, Path] = {}  # whose checks are loaded, by assignment

    @contextmanager
    def laid_out(self, exam: Exam) -> Iterator[Launcher]:
        private, given, shared = (self._root / name for name in ("private", "given", "shared"))
        folder = private / exam.source.stem
        try:
            for path, mode in ((private, 0o700), (given, 0o700), (shared, 0o711)):
                path.mkdir()
                path.chmod(mode)
            shutil.copytree(exam.source.parent, folder)
            for file in exam.given:
                copy = given / file.relative_to(exam.source.parent)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, copy)
            self._forget_modules(exam.source)
            os.chdir(folder)
            sys.path.insert(0, str(folder))
            shell().user_ns.clear()
            shell().user_ns.update(self._first_names)
            running.grading.seed, running.grading.shared = exam.seed, shared
            yield Launcher(exam.isolation, exam.limits, given, shared)
        finally:
            os.chdir(self._root)
            sys.path[:] = [entry for entry in sys.path if entry != str(folder)]
            for path in (private, given, shared):
                shutil.rmtree(path, ignore_errors=True)

    def _forget_modules(self, source: Path) -> None:
        """Two assignments may each have a `helpers`. Checks stay loaded, with their caches."""
        checks = f"{CHECKS}.{source.stem}"
        is_another = self._sources.get(source.stem, source) != source
        self._sources[source.stem] = source
        for name, module in list(sys.modules.items()):
            if name.startswith(CHECKS):
                is_stale = is_another and f"{name}.".startswith(f"{checks}.")
            else:
                is_stale = str(vars(module).get("__file__")).startswith(str(self._root))
            if is_stale:
                del sys.modules[name]
        if is_another:
            vars(sys.modules[CHECKS]).pop(source.stem, None)
        importlib.invalidate_caches()


class Sitting:
    """One submission, step by step."""

    def __init__(self, exam: Exam, launcher: Launcher) -> None:
        self._exam, self._run = exam, NotebookRun(launcher)
        self._earlier_tests: list[str] = []  # not yet run in the learner's process

    def results(self) -> Iterator[StepResult]:
        try:
            yield from map(self._result_of, self._exam.steps)
        finally:
            self._run.stop()

    def _result_of(self, step: Step) -> StepResult:
        result, printed = StepResult(), CappedText()
        try:
            if step.kind in ("learner", "course"):
                result.output, result.errors = self._run.run(step.code)
            with redirect_stdout(printed), redirect_stderr(printed):
                if step.kind == "test":
                    self._judge(step, result)
                elif step.kind != "learner":
                    self._bind_answers(step)
                    result.errors += map(Raised.of, shell().run_statements(step.code))
        except Stopped as stopped:
            result.errors.append(error := Raised(stopped.kind, stopped.message))
            result.finding = Finding(str(error))
        if step.kind == "test":
            result.output = as_text(printed.getvalue(), 2 * CappedText.LIMIT)
        result.finding = result.finding and _fit_to_store(result.finding)
        result.errors = [Raised._make(as_text(p, LONGEST) for p in e) for e in result.errors]
        return result

    def _judge(self, step: Step, result: StepResult) -> None:
        link = self._run.begin_test()
        try:
            self._bind_answers(step)
            shell().run_test(step.code)
        except Stopped:
            raise
        except CheckFailed as failure:
            result.finding, result.errors = failure.finding, self._run.errors_in_test()
        except BaseException as error:  # pytest's own failures are not Exceptions
            result.errors = [*self._run.errors_in_test(), Raised.of(error)]
            result.finding = Finding(str(result.errors[-1]))
        if link.child.stopped:  # even if the test has a bare `except`
            raise link.child.stopped
        if result.finding and step.name in self._exam.inside:
            self._judge_inside(step, result)
        else:
            self._earlier_tests.append(step.code)

    def _judge_inside(self, step: Step, result: StepResult) -> None:
        while self._earlier_tests:  # for the names that they define
            self._run.run(self._earlier_tests.pop(0))
        raised = self._run.begin_test().call(student_process.run_test, [(step.code,)]).raised
        result.finding, result.errors = (Finding(str(raised)), [raised]) if raised else (None, [])
        result.passed_inside = not raised

    def _bind_answers(self, step: Step) -> None:
        for name in sorted(step.answers):
            shell().user_ns.pop(name, None)
            with suppress(NameError):
                shell().user_ns[name] = self._run.value_of(name)


def _fit_to_store(finding: Finding) -> Finding:
    """Any part may quote the learner's results, which can be vast, or not valid text."""

    def fitted(part: Any) -> Any:
        is_lines = isinstance(part, list | tuple)
        return [*map(fitted, part[:MOST_LINES])] if is_lines else as_text(str(part), LONGEST)

    return Finding(**{name: fitted(part) for name, part in asdict(finding).items()})
