"""From what the cells did to points and messages. A test passes by running to its end."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode

from mrcourse.grading.assembly import assemble
from mrcourse.grading.execution import CellRunner, Error
from mrcourse.notebook_files import grade_id, is_answer, is_test, task_of


@dataclass(frozen=True)
class TestResult:
    test: str
    points: float
    message: str | None  # None if it passed

    @property
    def task(self) -> str:
        return task_of(self.test)


@dataclass(frozen=True)
class Grade:
    """Automatic points only."""

    assignment: str
    tests: list[TestResult]

    @property
    def score(self) -> float:
        return sum(test.points for test in self.tests if test.message is None)

    @property
    def max_score(self) -> float:
        return sum(test.points for test in self.tests)

    @property
    def failures(self) -> list[TestResult]:
        return [test for test in self.tests if test.message is not None]

    @property
    def passed_tasks(self) -> set[str]:
        return {test.task for test in self.tests} - {test.task for test in self.failures}

    def as_json(self) -> dict[str, Any]:
        return {
            "assignment": self.assignment,
            "score": self.score,
            "max_score": self.max_score,
            "failures": [{"test": test.test, "message": test.message} for test in self.failures],
        }


def grade(
    assignment: str,
    source: NotebookNode,
    submitted: NotebookNode,
    timeout: float = 30,
    on_delay: Callable[[str], None] = lambda message: None,
) -> Grade:
    with CellRunner(timeout) as runner:
        return Grade(assignment, run_tests(runner, assemble(source, submitted), on_delay))


def run_tests(
    runner: CellRunner, cells: list[NotebookNode], on_delay: Callable[[str], None]
) -> list[TestResult]:
    results = []
    answer_errors: dict[str, Error] = {}
    for cell in cells:
        if cell.cell_type != "code":
            continue
        name = grade_id(cell) or "a cell that you added"
        error = runner.run(cell.source, needed_later=not is_test(cell))
        if error and error.name in ("Timeout", "KernelDied"):
            on_delay(f"{name}: {error.name}; going on with the next cell.")
        if is_test(cell):
            message = _message(error, answer_errors.get(task_of(name))) if error else None
            results.append(TestResult(name, cell.metadata.nbgrader.points, message))
        elif error and is_answer(cell):
            answer_errors[task_of(name)] = error
    return results


def _message(error: Error, answer_error: Error | None) -> str:
    if error.name == "CheckFailed":
        return error.message
    if error.name == "NameError" and answer_error:
        return f"Your answer cell failed.\n{answer_error.name}: {answer_error.message}"
    if error.name == "NameError":
        return f"The test cannot find your function: {error.message}. Keep the name it was given."
    return f"{error.name}: {error.message}"
