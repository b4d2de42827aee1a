"""Grade one submission. This writes to no file and no gradebook, so many can run at once."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from nbformat import NotebookNode, v4

from mrcourse import paths, release
from mrcourse.classroom.attempts import choose, files_in
from mrcourse.classroom.course import Course, digest_of
from mrcourse.classroom.creation import source_digest
from mrcourse.classroom.receipts import Receipt, time_among
from mrcourse.classroom.results import Result, inputs_digest
from mrcourse.grading.assembly import visible_part
from mrcourse.grading.execution import Limits
from mrcourse.grading.scoring import Grade, grade
from mrcourse.notebook_files import grade_id, is_answer, read_notebook, task_of

_ACTIVE_MARKUP = re.compile(r"<(?=[A-Za-z/!?])|\](?=[(:\[])|\\(?=href|style|class|cssId|require)")
_JOINER = "\N{WORD JOINER}"  # invisible, and enough to make markup plain text


@dataclass
class Outcome:
    assignment: str
    student: str
    result: Result
    scores: dict[str, float] = field(default_factory=dict)  # tests, and written answers left blank
    notebook: NotebookNode | None = None
    timestamp: datetime | None = None


class Marker:
    """Marks the submissions of one assignment."""

    def __init__(self, course: Course, assignment: str, limits: Limits) -> None:
        self.course, self.assignment, self._limits = course, assignment, limits
        self._source = course.source(assignment)
        self._source_digest = source_digest(self._source)
        self._sources = {name: read_notebook(path) for name, path in course.sources().items()}
        stubs = release.processed(self._source, *release.STEPS_BEFORE_SAVING).cells
        self._stubs = {grade_id(cell): cell for cell in stubs}
        self._grader = f"{digest_of(*paths.code_files())} {limits.seconds:g} {limits.memory_gb:g}"

    def fingerprint(self, student: str) -> tuple[str, str]:
        return inputs_digest(
            self.course, self.assignment, student, self._source_digest
        ), self._grader

    def mark(self, student: str) -> Outcome:
        result = Result(*self.fingerprint(student))  # first, so that a later change is noticed
        receipt = Receipt.load(self.course, self.assignment, student)
        files = files_in(self.course.folder("submitted", student, self.assignment))
        choice = choose(files, self.assignment, self._sources)
        result.late, result.doubts = receipt.late, receipt.doubts + choice.doubts
        result.notes = receipt.notes + choice.refused
        time = time_among(files, result.doubts)
        outcome = Outcome(self.assignment, student, result, timestamp=time)
        if choice.problem:
            result.problem = receipt.problem or choice.problem
        else:
            self._fill_in(outcome, grade(self._source, choice.cells, self._limits))
        return outcome

    def _fill_in(self, outcome: Outcome, graded: Grade) -> None:
        result = outcome.result
        result.doubts += graded.doubts
        result.messages = {test.test: test.message or "" for test in graded.failures}
        if stopped := [
            name for name, text in result.messages.items() if text.startswith("Timeout")
        ]:
            result.notes.append(f"timed out: {', '.join(stopped)}")
        outcome.scores = {t.test: t.points * (t.message is None) for t in graded.tests}
        texts = _learners_text(graded.cells)
        added = "\n".join(cell.source for cell in graded.cells if not grade_id(cell))
        for name, stub in self._stubs.items():
            if name and stub.metadata.nbgrader.get("task"):  # may be answered in any new cell
                result.answers[name] = hashlib.sha256(added.encode()).hexdigest()
            elif name and is_answer(stub):
                text = texts[task_of(name)].strip()
                result.answers[name] = hashlib.sha256(text.encode()).hexdigest()
                if stub.metadata.nbgrader.get("grade") and text == stub.source.strip():
                    outcome.scores[name] = 0  # as nbgrader does for "No response."
        cells = [self._for_viewing(number, cell) for number, cell in enumerate(graded.cells)]
        outcome.notebook = v4.new_notebook(
            cells=cells, metadata=self._sources[self.assignment].metadata
        )

    def _for_viewing(self, number: int, cell: NotebookNode) -> NotebookNode:
        """Formgrader shows this notebook in the instructor's browser; feedback uses it too."""
        name = grade_id(cell)
        cell.id = f"cell-{number}"
        if name:
            cell.metadata = self._stubs[name].metadata
        if name and not is_answer(cell):
            cell.source = visible_part(self._stubs[name].source)
        elif cell.cell_type == "markdown":
            cell.source = _ACTIVE_MARKUP.sub(rf"\g<0>{_JOINER}", cell.source)
        return cell


def _learners_text(cells: list[NotebookNode]) -> dict[str, str]:
    """Each task's answer, with the cells that the learner added to that task."""
    texts: dict[str, str] = defaultdict(str)
    task = ""
    for cell in cells:
        name = grade_id(cell)
        task = task_of(name) if name else task
        if not name or is_answer(cell):
            texts[task] += cell.source + "\n"
    return texts
