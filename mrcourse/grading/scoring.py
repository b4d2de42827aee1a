"""From what the cells did to points and messages. A test passes by running to its end."""

import re
from collections.abc import Callable, Iterable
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
    for with_demos in (False, True):
        assembly = assemble(notebook, submitted)
        result = Grade(source.stem, cells=assembly.cells)
        with CellRunner(limits, files_beside(source)) as runner:
            run_cells(
                runner, [c for c in assembly.cells if with_demos or not _is_demo(c)], result, say
            )
        if not (result.failures and _missed_but_defined(result, filter(_is_demo, notebook.cells))):
            break
    result.doubts += _doubts_about_layout(result, submitted, assembly.not_found)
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


def _missed_but_defined(result: Grade, cells: Iterable[NotebookNode]) -> list[str]:
    """Names for want of which something failed, although one of these cells defines them."""
    code = "\n".join(cell.source for cell in cells)
    outputs = (output for cell in result.cells for output in cell.get("outputs", []))
    errors = " ".join(" ".join(output.get("evalue", "") for output in outputs).split())
    missed = sorted(set(re.findall(r"name '(\w+)' is not defined", errors)))
    defines = r"^({0} *=|(def|class) {0}\b|(from .* )?import .*\b{0}\b)"
    return [name for name in missed if re.search(defines.format(name), code, re.MULTILINE)]


def _doubts_about_layout(result: Grade, submitted: list[Cell], not_found: list[str]) -> list[str]:
    """Ways in which a notebook that worked for its author can fail when run from the top."""
    doubts = []
    if not_found:
        doubts.append(f"graded on the code that is there, without the cells {', '.join(not_found)}")
    failed = {test.task for test in result.failures}
    theirs = [
        cell for cell in result.cells if _kind_of(cell) == "learner" and not _has_failed(cell)
    ]
    if failed and (names := _missed_but_defined(result, theirs)):
        doubts.append(
            f"{', '.join(names)} was not defined when it was needed, but is in the notebook"
        )
    for answer in filter(is_answer, result.cells):
        name = grade_id(answer) or ""
        if task_of(name) in failed and len({c.text for c in submitted if c.name == name}) > 1:
            doubts.append(f"{name} is there in several versions, and all were run in order")
    return doubts


def _has_failed(cell: NotebookNode) -> bool:
    return any(output.output_type == "error" for output in cell.get("outputs", []))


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
