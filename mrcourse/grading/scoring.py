"""From what the steps did to points and findings. A test passes by running to its end."""

from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode, v4

from mrcourse.boundary.raised import Raised
from mrcourse.finding import Finding
from mrcourse.grading.names import names_in
from mrcourse.grading.plan import Plan
from mrcourse.grading.review import Review
from mrcourse.grading.steps import Step, StepResult
from mrcourse.notebook_files import task_of


@dataclass(frozen=True)
class Verdict:
    test: str
    points: float
    finding: Finding | None  # None if it passed
    is_unwritten: bool = False  # it failed on a stub, and so shows no mistake

    @property
    def task(self) -> str:
        return task_of(self.test)


@dataclass
class Grade:
    """The automatic points of one notebook."""

    assignment: str
    tests: list[Verdict] = field(default_factory=list)
    reviews: list[Review] = field(default_factory=list)
    cells: list[NotebookNode] = field(default_factory=list)  # as run, with their outputs
    timed_out: bool = False  # and that may have cost points
    passed_inside: dict[str, Finding] = field(default_factory=dict)  # and why not outside

    @property
    def score(self) -> float:
        return sum(test.points for test in self.tests if test.finding is None)

    @property
    def max_score(self) -> float:
        return sum(test.points for test in self.tests)

    @property
    def review_reasons(self) -> list[str]:
        return [review.sentence for review in self.reviews]

    @property
    def failures(self) -> dict[str, Finding]:
        return {test.test: test.finding for test in self.tests if test.finding}

    @property
    def passed_tasks(self) -> set[str]:
        return {test.task for test in self.tests} - set(map(task_of, self.failures))

    def as_json(self) -> dict[str, Any]:
        return {
            "assignment": self.assignment,
            "score": self.score,
            "max_score": self.max_score,
            "failures": [{"test": test, "message": str(f)} for test, f in self.failures.items()],
        }


def verdicts(plan: Plan, results: list[StepResult]) -> list[Verdict]:
    """Score each test, and give each cell its output."""
    found = []
    answer_errors: dict[str, Raised] = {}  # by task, and by each name that the cell defines
    for (step, cell), result in zip(plan, results, strict=True):
        if cell is None:
            continue
        if step.kind == "learner" and step.name and result.errors:
            answer_errors |= dict.fromkeys(
                [task_of(step.name), *names_in(step.code).bound], result.errors[0]
            )
        if step.kind == "test":
            finding = _finding(step, result, answer_errors)
            causes = filter(None, [*result.errors, answer_errors.get(task_of(step.name))])
            is_unwritten = bool(finding) and any(e.kind == "NotImplementedError" for e in causes)
            found.append(Verdict(step.name, cell.metadata.nbgrader.points, finding, is_unwritten))
            errors = [Raised("CheckFailed", str(finding))] if finding else []
        cell.outputs = _outputs(result.output, errors if step.kind == "test" else result.errors)
    return found


def _finding(step: Step, result: StepResult, answer_errors: dict[str, Raised]) -> Finding | None:
    missing = result.errors[-1].missing_name if result.finding and result.errors else ""
    if missing not in step.answers:
        return result.finding
    if answer_error := answer_errors.get(missing) or answer_errors.get(task_of(step.name)):
        return Finding(f"Your answer cell failed.\n{answer_error}")
    return Finding(f"The test cannot find your `{missing}`. Keep the name that it was given.")


def _outputs(printed: str, errors: list[Raised]) -> list[NotebookNode]:
    outputs = [v4.new_output("stream", name="stdout", text=printed)] if printed else []
    return outputs + [
        v4.new_output("error", ename=error.kind, evalue=error.message, traceback=[str(error)])
        for error in errors
    ]
