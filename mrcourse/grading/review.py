"""When a lost point may be our machine's doing and not the learner's, say why, for a person."""

import sys
from collections.abc import Iterator
from typing import NamedTuple

from mrcourse.boundary.child import Stopped
from mrcourse.grading.names import as_python, names_in
from mrcourse.grading.newer_syntax import looks_newer
from mrcourse.grading.plan import is_demo
from mrcourse.grading.steps import Step, StepResult
from mrcourse.grading.submission import Cell
from mrcourse.notebook_files import task_of

Run = list[tuple[Step, StepResult]]
ALWAYS = set(Stopped.KINDS) - {"Timeout"}
BY_VERSION = ("AttributeError", "TypeError")  # as from a method or an option that is newer
PYTHON = "Python {}.{}".format(*sys.version_info)


class Review(NamedTuple):
    """A reason for a person to look."""

    kind: str
    sentence: str
    about: str = ""  # what tells it from others of its kind, where the sentence may change


def reviews(run: Run, submitted: list[Cell], not_found: list[str]) -> list[Review]:
    lost = _lost_tests(run)
    by_kind = {
        "machine": [*_stops(run), *(_about_the_machine(run, lost, submitted) if lost else ())],
        "unverified": _unverified(run),
        "disputed": _disputed(run),
        "layout": [*_missing(not_found), *(_about_layout(run, lost, submitted) if lost else ())],
    }
    return [Review(kind, text) for kind, texts in by_kind.items() for text in dict.fromkeys(texts)]


def has_timed_out(run: Run) -> bool:
    return bool(_lost_tests(run) and _timeouts(run))


def _lost_tests(run: Run) -> Run:
    """List the failed tests, but for those of unwritten answers, which fail on any machine."""
    failed = [(step, result) for step, result in run if step.kind == "test" and result.finding]
    return [(s, r) for s, r in failed if all(e.kind != "NotImplementedError" for e in r.errors)]


def _timeouts(run: Run) -> list[str]:
    stopped = (step for step, result in run if any(e.kind == "Timeout" for e in result.errors))
    return [_name(step) for step in stopped]


def _name(step: Step) -> str:
    return step.name or "an added cell"


def _stops(run: Run) -> Iterator[str]:
    for step, result in run:
        yield from (str(error).removesuffix(".") for error in result.errors if error.kind in ALWAYS)
        if step.kind == "course" and not is_demo(step) and result.errors:
            yield f"the course's own cell {step.name} failed with {result.errors[0].kind}"


def _unverified(run: Run) -> Iterator[str]:
    if tests := [s.name for s, result in run if result.failed_outside_only and not result.finding]:
        yield f"only the student's process can run {', '.join(tests)}, and says that it passes"


def _disputed(run: Run) -> Iterator[str]:
    if lost := [step.name for step, result in run if result.failed_outside_only and result.finding]:
        yield f"no points for {', '.join(lost)}, which passes only in the student's own process"
    if lost := [step.name for step, result in run if result.failed_inside_only]:
        yield f"no points for {', '.join(lost)}, which fails only in the student's own process"


def _missing(not_found: list[str]) -> Iterator[str]:
    if not_found:
        yield f"graded on the code that is there, without the cells {', '.join(not_found)}"


def _about_the_machine(run: Run, lost: Run, submitted: list[Cell]) -> Iterator[str]:
    if stopped := _timeouts(run):
        yield f"timed out: {', '.join(stopped)}"
    worked = {key for cell in submitted if cell.ran for key in (cell.name, cell.text)}
    for step, result in [*((s, r) for s, r in run if s.kind != "test"), *lost]:
        for error in result.errors[:1] if step.kind == "test" else result.errors:
            if error.lacks:
                yield f"a line of {_name(step)} failed for want of {error.lacks} ({error!s:.100})"
            elif error.builtin == "SyntaxError" and (
                step.code in worked or looks_newer(as_python(step.code))
            ):
                yield f"{_name(step)} may use syntax that is newer than the grader's {PYTHON}"
            elif step.kind == "test" and error.kind in BY_VERSION and step.name in worked:
                yield f"{step.name} passed for the student, and fails here ({error!s:.100})"


def _about_layout(run: Run, lost: Run, submitted: list[Cell]) -> Iterator[str]:
    """Yield the ways in which a notebook that worked for its author can fail from the top."""
    missed = {error.missing_name for _, result in run for error in result.errors}
    sound = (step for step, result in run if step.kind == "learner" and not result.errors)
    if names := sorted(missed & {name for step in sound for name in names_in(step.code).bound}):
        yield f"{', '.join(names)} was not defined when it was needed, but is in the notebook"
    failed = {task_of(step.name) for step, _ in lost}
    for step, _ in run:
        versions = {cell.text for cell in submitted if cell.name == step.name}
        if step.kind == "learner" and task_of(step.name) in failed and len(versions) > 1:
            yield f"{step.name} is there in several versions, and all were run in order"
