"""What `check` prints."""

import textwrap
from itertools import groupby

from mrcourse import paths
from mrcourse.grading.scoring import Grade, TestResult
from mrcourse.study.guides import Guide


def check_report(grade: Grade, newly_passed: set[str]) -> str:
    """Each task's points, with its first failure or, the first time it passes, its explanation."""
    guide = Guide(grade.assignment)
    lines = []
    for task, tests in groupby(grade.tests, key=lambda test: test.task):
        part = Grade(grade.assignment, list(tests))
        lines.append(f"{guide.title(task)}: {part.score:g} of {part.max_score:g}")
        if part.failures:
            lines.append(textwrap.indent(_first_failure(part.failures), "    ") + "\n")
        elif task in newly_passed and guide.explains(task):
            lines.append(textwrap.indent(guide.explanation(task), "    ") + "\n")
    lines += [f"Note: {doubt}." for doubt in grade.doubts]
    lines.append(f"{grade.assignment}: {grade.score:g} of {grade.max_score:g} automatic points.")
    if grade.failures and grade.failures[0].task in guide.tasks:
        lines.append(f"Stuck? {paths.COMMAND} hint {grade.assignment} {grade.failures[0].task}")
    elif not grade.failures and guide.explains("written"):
        lines.append(
            "The written answer is not scored here. Compare yours with: "
            f"{paths.COMMAND} solution {grade.assignment} written"
        )
    return "\n".join(lines) + "\n"


def _first_failure(failures: list[TestResult]) -> str:
    first, *others = failures
    also = [other.test for other in others if other.message != first.message]
    return f"{first.message}" + (f"\nAlso failing: {', '.join(also)}" if also else "")
