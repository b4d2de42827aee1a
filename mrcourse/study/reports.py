"""What `check` prints."""

import textwrap
from itertools import groupby

from mrcourse import paths
from mrcourse.finding import Finding
from mrcourse.grading.scoring import Grade
from mrcourse.notebook_files import task_of
from mrcourse.study.guides import Guide


def check_report(grade: Grade, newly_passed: set[str]) -> str:
    """Give each task's points, with its first failure or, when it first passes, its explanation."""
    guide = Guide(grade.assignment)
    lines = []
    for task, tests in groupby(grade.tests, key=lambda test: test.task):
        part = Grade(grade.assignment, list(tests))
        lines.append(f"{guide.title(task)}: {part.score:g} of {part.max_score:g}")
        if part.failures:
            lines.append(textwrap.indent(_first_failure(part.failures), "    ") + "\n")
        elif task in newly_passed and guide.explains(task):
            lines.append(textwrap.indent(guide.explanation(task), "    ") + "\n")
    lines += [f"Note: {reason}." for reason in grade.review_reasons]
    lines.append(f"{grade.assignment}: {grade.score:g} of {grade.max_score:g} automatic points.")
    if (stuck := task_of(next(iter(grade.failures), ""))) in guide.tasks:
        lines.append(f"Stuck? {paths.COMMAND} hint {grade.assignment} {stuck}")
    elif not grade.failures and guide.explains("written"):
        lines.append(
            "The written answer is not scored here. Compare yours with: "
            f"{paths.COMMAND} solution {grade.assignment} written"
        )
    return "\n".join(lines) + "\n"


def _first_failure(failures: dict[str, Finding]) -> str:
    first = next(iter(failures.values()))
    also = [test for test, finding in failures.items() if finding != first]
    return f"{first}" + (f"\nAlso failing: {', '.join(also)}" if also else "")
