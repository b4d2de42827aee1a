"""Take one submission through its steps, in the examiner."""

import io
import traceback
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from mrcourse.boundary.child import Stopped
from mrcourse.boundary.isolation import Launcher
from mrcourse.boundary.raised import LONGEST, Raised, as_text
from mrcourse.capped_text import CappedText
from mrcourse.checks import CheckFailed, assignments
from mrcourse.engine.java import NoSpark
from mrcourse.finding import Finding
from mrcourse.grading import student_process
from mrcourse.grading.notebook_run import DidNotStart, LearnerCell, NotebookRun
from mrcourse.grading.shell import shell
from mrcourse.grading.steps import Request, Step, StepResult

MOST_LINES = 40  # of a finding's input
FAILS_INSIDE = Finding(
    "This test passes on copies of your results, and fails when it runs beside your code.",
    cause="Two names may share one list, dictionary or array: look at default arguments, `*` on a "
    "list of lists, and slices. Or a variable of yours has replaced one that the test uses.",
)


def run_steps(request: Request, launcher: Launcher) -> Iterator[tuple[int, StepResult]]:
    """Yield each step's number and result. A plain test's may come again, revised."""
    results = []
    with NotebookRun(launcher) as run:
        for number, step in enumerate(request.steps):
            results.append(_fit_to_store(_result_of(step, run)))
            yield number, results[-1]
    if not any(step.is_plain_test for step in request.steps):
        return
    # Only now, when every verdict is in, does a process of the learner's see a test.
    with NotebookRun(launcher) as again, suppress(Stopped):
        cells = iter(run.cells)  # which remember the statements to skip
        for number, (step, result) in enumerate(zip(request.steps, results, strict=True)):
            if step.kind in ("learner", "course"):
                again.run(next(cells))
            elif step.is_plain_test and not any(e.kind in Stopped.KINDS for e in result.errors):
                yield number, _reconciled(request, step, result, _run_inside(step, again))


def _result_of(step: Step, run: NotebookRun) -> StepResult:
    result, printed = StepResult(), CappedText()
    try:
        if step.kind in ("learner", "course"):
            result.output, result.errors = run.run(LearnerCell(step.code))
        with redirect_stdout(printed), redirect_stderr(printed):
            if step.kind == "test":
                result.finding, result.errors = _judge(step, run)
            elif step.kind != "learner":
                _bind_answers(step, run)
                result.errors += map(Raised.of, shell().run_statements(step.code))
    except Stopped as stopped:
        result.errors.append(error := Raised(stopped.kind, stopped.message))
        result.finding = Finding(str(error))
    return replace(result, output=printed.getvalue()) if step.kind == "test" else result


def _judge(step: Step, run: NotebookRun) -> tuple[Finding | None, list[Raised]]:
    link = run.begin_test()
    try:
        _bind_answers(step, run)
        shell().run_test(step.code)
    except (Stopped, DidNotStart, NoSpark):
        raise
    except CheckFailed as failure:
        return failure.finding, run.errors_in_test()
    except BaseException as error:  # pytest's own failures are not Exceptions
        raised = Raised.of(error)
        return Finding(str(raised), steps=_line_of_check(error)), [*run.errors_in_test(), raised]
    if link.child.stopped:  # and the test had a bare `except`
        raise link.child.stopped
    return None, []


def _bind_answers(step: Step, run: NotebookRun) -> None:
    for name in sorted(step.answers):
        shell().user_ns.pop(name, None)
        with suppress(NameError):
            shell().user_ns[name] = run.value_of(name)


def _line_of_check(error: BaseException) -> list[str]:
    """Say where a check itself broke. Students have the checks, so this gives nothing away."""
    return [
        f"in {Path(frame.f_code.co_filename).name}, line {line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").startswith(f"{assignments.__name__}.")
    ][-1:]


def _run_inside(step: Step, run: NotebookRun) -> Raised | None:
    try:
        with redirect_stdout(io.StringIO()):
            return run.begin_test().call(student_process.run_test, [(step.code,)]).raised
    except Stopped as stopped:
        return Raised(stopped.kind, stopped.message)


def _reconciled(
    request: Request, step: Step, outside: StepResult, inside: Raised | None
) -> StepResult:
    """Copies hide some mistakes, and cannot do all that a right answer's objects can.

    So the learner's own word can lose a point or ask for a review. It earns one only in a test
    that even the solution cannot pass from outside.
    """
    if not outside.finding:
        has_failed = inside and inside.kind == "AssertionError"
        return (
            replace(outside, finding=FAILS_INSIDE, failed_inside_only=True)
            if has_failed
            else outside
        )
    if step.name not in request.inside:
        return replace(outside, failed_outside_only=None if inside else outside.finding)
    if not inside:
        return StepResult(failed_outside_only=outside.finding)
    # The learner's process could put a hidden test into its message.
    has_secrets = any(
        "HIDDEN TESTS" in other.code for other in request.steps if other.kind == "test"
    )
    is_useful = not has_secrets and inside.kind != assignments.ChecksAreElsewhere.__name__
    return replace(outside, finding=Finding(str(inside)), errors=[inside]) if is_useful else outside


def _fit_to_store(result: StepResult) -> StepResult:
    """Cut each part short and make it valid text, since it may quote the learner's results."""

    def fitted(part: Any) -> Any:
        is_lines = isinstance(part, list | tuple)
        return [*map(fitted, part[:MOST_LINES])] if is_lines else as_text(str(part), LONGEST)

    parts = asdict(result.finding) if result.finding else None
    return StepResult(
        output=as_text(result.output, 2 * CappedText.LIMIT),
        errors=[Raised._make(fitted(error)) for error in result.errors],
        finding=Finding(**{name: fitted(part) for name, part in parts.items()}) if parts else None,
    )
