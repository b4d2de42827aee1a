"""From what the cells did to points and messages. A test passes by running to its end."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, v4

from mrcourse.grading.assembly import assemble
from mrcourse.grading.execution import CellRunner, Kind, Limits
from mrcourse.grading.process import Error, Reply
from mrcourse.grading.submission import Cell
from mrcourse.notebook_files import grade_id, is_answer, is_test, read_notebook, task_of
from mrcourse.paths import files_beside

Say = Callable[[str], None]
NEEDS_A_LOOK = ("KernelDied", "MemoryError", "OutOfTime")


@dataclass(frozen=True)
class TestResult:
    test: str
    points: float
    message: str | None  # None if it passed

    @property
    def task(self) -> str:
        return task_of(self.test)


@dataclass
class Grade:
    """Automatic points only."""

    assignment: str
    tests: list[TestResult] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # reasons for a person to look
    cells: list[NotebookNode] = field(default_factory=list)  # as run, with their outputs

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


def grade(source: Path, submitted: list[Cell], limits: Limits, say: Say = lambda _: None) -> Grade:
    """Demonstration cells are slow and carry no points, so they run only if a name is missed."""
    notebook = read_notebook(source)
    has_demos = any(map(_is_demo, notebook.cells))
    for with_demos in (False, True):
        assembly = assemble(notebook, submitted)
        result = Grade(source.stem, cells=assembly.cells)
        with CellRunner(limits, files_beside(source)) as runner:
            run_cells(
                runner, [c for c in assembly.cells if with_demos or not _is_demo(c)], result, say
            )
        if not (has_demos and result.failures and _misses_a_name(result, notebook)):
            break
    if assembly.not_found:
        lacking = ", ".join(assembly.not_found)
        result.doubts.append(f"graded on the code that is there, without the cells {lacking}")
    return result


def run_cells(runner: CellRunner, cells: list[NotebookNode], result: Grade, say: Say) -> None:
    answer_errors: dict[str, Error] = {}
    for cell in cells:
        if cell.cell_type != "code":
            continue
        name, kind = grade_id(cell) or "an added cell", _kind_of(cell)
        reply = runner.run(kind, cell.source)
        error = reply.error
        cell.outputs = _outputs(reply)
        result.doubts += [doubt for doubt in _doubts(reply, cell) if doubt not in result.doubts]
        if error and error.name in ("Timeout", *NEEDS_A_LOOK):
            say(f"{name}: {error.name}; going on with the next cell.")
        if kind == "test":
            message = _message(error, answer_errors.get(task_of(name))) if error else None
            result.tests.append(TestResult(name, cell.metadata.nbgrader.points, message))
        elif error and is_answer(cell):
            answer_errors[task_of(name)] = error


def _kind_of(cell: NotebookNode) -> Kind:
    if is_test(cell):
        return "test"
    return "course" if grade_id(cell) and not is_answer(cell) else "learner"


def _is_demo(cell: NotebookNode) -> bool:
    return _kind_of(cell) == "course" and (grade_id(cell) or "").endswith("-demo")


def _misses_a_name(result: Grade, source: NotebookNode) -> bool:
    """Did anything fail for want of a name that a demonstration might have defined?"""
    demos = "\n".join(cell.source for cell in source.cells if _is_demo(cell))
    outputs = (output for cell in result.cells for output in cell.get("outputs", []))
    errors = " ".join(output.get("evalue", "") for output in outputs)
    missed = re.findall(r"name '(\w+)' is not defined", errors)
    return any(
        re.search(rf"^({name} =|from .* import .*\b{name}\b)", demos, re.M) for name in missed
    )


def _doubts(reply: Reply, cell: NotebookNode) -> list[str]:
    doubts = [f"its code replaced {name}, which was put back" for name in reply.replaced[:3]]
    if reply.error and reply.error.name in NEEDS_A_LOOK:
        doubts.append(reply.error.name + ": " + reply.error.message.removesuffix("."))
    elif reply.error and _kind_of(cell) == "course" and not _is_demo(cell):
        doubts.append(f"the course's own cell {grade_id(cell)} failed with {reply.error.name}")
    return doubts


def _outputs(reply: Reply) -> list[NotebookNode]:
    outputs = [v4.new_output("stream", name="stdout", text=reply.output)] if reply.output else []
    if error := reply.error:
        shown = [f"{error.name}: {error.message}"]
        outputs.append(
            v4.new_output("error", ename=error.name, evalue=error.message, traceback=shown)
        )
    return outputs


def _message(error: Error, answer_error: Error | None) -> str:
    if error.name == "CheckFailed":
        return error.message
    if error.name == "NameError" and answer_error:
        return f"Your answer cell failed.\n{answer_error.name}: {answer_error.message}"
    if error.name == "NameError":
        return f"The test cannot find your function: {error.message}. Keep the name it was given."
    return f"{error.name}: {error.message}".removesuffix(": ")
