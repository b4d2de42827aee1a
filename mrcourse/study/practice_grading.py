"""Grade a practice problem as an assignment, by a source that is made from its parameters."""

import textwrap
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from mrcourse import paths
from mrcourse.grading.grader import Grader, Terms
from mrcourse.grading.scoring import Grade, Verdict
from mrcourse.grading.submission import Cell
from mrcourse.notebook_files import file_bytes
from mrcourse.practice.notebook import notebook_of
from mrcourse.practice.parameters import Parameters, name_of, problem_of
from mrcourse.study import practice_results
from mrcourse.study.reports import first_failure


def grade(
    parameters: Parameters, cells: list[Cell], grader: Grader, say: Callable[[str], None]
) -> Grade:
    with TemporaryDirectory(prefix="mrcourse-") as folder:
        source = Path(folder) / f"{name_of(parameters)}.ipynb"
        source.write_bytes(file_bytes(notebook_of(parameters, solved=True)))
        return grader.grade(Terms(source), cells, say)


def remember(root: Path, parameters: Parameters, grade: Grade) -> None:
    tests = dict(zip(problem_of(parameters).tests, map(_passed, grade.tests), strict=True))
    practice_results.remember(root, name_of(parameters), parameters["topic"], tests)


def report(path: Path, parameters: Parameters, grade: Grade) -> str:
    """End the report with the command that leads on."""
    problem = problem_of(parameters)
    if grade.failures:
        found = first_failure(grade.failures)
        way_on = f'Stuck? The notebook has hints. Or: {paths.COMMAND} solution "{path}"'
    else:
        found = _wrapped(problem.explanation)
        way_on = f"For another: {paths.COMMAND} practice {parameters['topic']}"
    notes = [f"Note: {reason}." for reason in grade.review_reasons]
    score = f"{grade.assignment}: {grade.score:g} of {grade.max_score:g} automatic points."
    return "\n".join([problem.title, textwrap.indent(found, "    "), "", *notes, score, way_on, ""])


def solution(parameters: Parameters) -> str:
    problem = problem_of(parameters)
    return f"{problem.solution}\n\n{_wrapped(problem.explanation)}"


def _passed(test: Verdict) -> bool | None:
    if test.is_unwritten or (test.finding and practice_results.is_unwritten(test.finding)):
        return None
    return test.finding is None


def _wrapped(text: str) -> str:
    return "\n".join(textwrap.fill(line, 88) for line in text.splitlines())
