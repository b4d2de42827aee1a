"""What `check` prints."""

import textwrap
from collections.abc import Container

from mrcourse import paths
from mrcourse.finding import Finding
from mrcourse.grading.scoring import Grade
from mrcourse.notebook_files import task_of
from mrcourse.study.guides import Guide


def by_task(grade: Grade) -> dict[str, Grade]:
    parts: dict[str, Grade] = {}
    for test in grade.tests:
        parts.setdefault(test.task, Grade(grade.assignment)).tests.append(test)
    return parts


def score_report(guide: Guide, grade: Grade, explained: Container[str] = ()) -> str:
    """Give each task's points, with its first failure or, if it is asked for, its explanation."""
    lines = []
    for task, part in by_task(grade).items():
        lines.append(f"{guide.title(task)}: {part.score:g} of {part.max_score:g}")
        if part.failures:
            lines.append(textwrap.indent(first_failure(part.failures), "    ") + "\n")
        elif task in explained and guide.explains(task):
            lines.append(textwrap.indent(guide.explanation(task), "    ") + "\n")
    lines += [f"Note: {guide.with_titles(reason)}." for reason in grade.review_reasons]
    lines.append(f"{grade.assignment}: {grade.score:g} of {grade.max_score:g} automatic points.")
    return "\n".join(lines) + "\n"


def check_report(grade: Grade, newly_passed: set[str]) -> str:
    """End the report with the commands that lead on."""
    guide = Guide(grade.assignment)
    report = score_report(guide, grade, newly_passed)
    if (stuck := task_of(next(iter(grade.failures), ""))) in guide.tasks:
        if guide.hints(stuck):
            report += f"Stuck? {paths.COMMAND} hint {grade.assignment} {stuck}\n"
        report += f"To begin that task again: {paths.COMMAND} reset {grade.assignment} {stuck}\n"
    elif not grade.failures and guide.explains("written"):
        report += (
            "The written answer is not scored here. Compare yours with: "
            f"{paths.COMMAND} solution {grade.assignment} written\n"
        )
    return report


def first_failure(failures: dict[str, Finding]) -> str:
    first = next(iter(failures.values()))
    also = [test for test, finding in failures.items() if finding != first]
    return f"{first}" + (f"\nAlso failing: {', '.join(also)}" if also else "")
