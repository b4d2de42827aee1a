"""Validate several assignments side by side, and say of each what would go out."""

from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.pool import ThreadPool
from pathlib import Path

from mrcourse import paths, release
from mrcourse.assignment_folder import private_files
from mrcourse.boundary.isolation import Isolation
from mrcourse.boundary.sandbox import NoSandbox, Sandbox
from mrcourse.classroom.course import Course, Say
from mrcourse.classroom.preprocessor import GradeSubmission
from mrcourse.classroom.validation import Validation, validate
from mrcourse.errors import CourseError
from mrcourse.grading.grader import Grader


def validate_all(
    course: Course, sources: list[Path], jobs: int, say: Say, with_banks: bool = False
) -> list[Validation]:
    isolation, seed = Isolation(), course.seed()
    with suppress(NoSandbox):  # this is the instructor's own code
        isolation = Sandbox([course.root])
    limits, validations = GradeSubmission(config=course.config).limits(), []
    with Grader(isolation, limits) as grader, ThreadPool(jobs) as threads:
        for one in threads.imap(lambda source: validate(grader, source, seed, with_banks), sources):
            validations.append(one)
            for line in _described(one):
                say(line)
    if failed := [one.terms.source.stem for one in validations if one.problems]:
        raise CourseError(f"{', '.join(failed)} cannot go out as it is. The causes are above.")
    return validations


def _described(validation: Validation) -> Iterator[str]:
    source, points = validation.terms.source, validation.solution.max_score
    sound = f"the solution earns all {points:g} automatic points, and the stub none"
    if validation.skipped:
        yield f"{source.stem}: NOT TRIED, and its work cannot be graded on this machine"
        yield from (f"  {line}" for line in validation.skipped.splitlines())
    else:
        yield f"{source.stem}: {'NOT READY' if validation.problems else sound}"
    yield from (f"  {line}" for problem in validation.problems for line in problem.splitlines())
    if validation.answers_tried:
        yield f"  graded the {validation.answers_tried} answers of its bank"
    for test, finding in validation.solution.passed_inside.items():
        yield f"  {test} cannot be judged outside the student's process, so a pass goes to review"
        yield f"    outside, the solution gets {finding.diagnosis}"
    if paths.is_exam(source):
        yield "  ships: nothing, since it is an exam"
        return
    yield f"  ships: {', '.join(release.for_handout(source, validation.terms.inside))}"
    if kept := private_files(source):
        yield f"  keeps back: {', '.join(f.relative_to(source.parent).as_posix() for f in kept)}"
