"""Grade one submission. This writes to no file and no gradebook, so many can run at once."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from nbformat import NotebookNode, v4

from mrcourse import paths, release
from mrcourse.assignment_folder import check_files
from mrcourse.classroom.attempts import choose, files_in
from mrcourse.classroom.course import Course, digest_of
from mrcourse.classroom.creation import source_digest
from mrcourse.classroom.notes import CollectionNote, GradingNote, inputs_digest
from mrcourse.classroom.proving import has_plain_tests, try_solution
from mrcourse.classroom.timestamps import time_among
from mrcourse.grading.grader import Grader, Terms
from mrcourse.grading.scoring import Grade
from mrcourse.notebook_files import grade_id, is_answer, read_notebook, task_of, visible_part

SECOND_TRY_PATIENCE = 2
_ACTIVE_MARKUP = re.compile(r"<(?=[A-Za-z/!?])|\](?=[(:\[])|\\(?=href|style|class|cssId|require)")
_JOINER = "\N{WORD JOINER}"  # invisible, and enough to make markup plain text


@dataclass
class MarkedWork:
    """All that is to be recorded of one submission."""

    assignment: str
    student: str
    note: GradingNote
    scores: dict[str, float] = field(default_factory=dict)  # tests, and written answers left blank
    notebook: NotebookNode | None = None
    timestamp: datetime | None = None
    timed_out: bool = False


class Marker:
    """Marks the submissions of one assignment."""

    def __init__(self, course: Course, assignment: str, grader: Grader) -> None:
        self.course, self.assignment, self._grader = course, assignment, grader
        self._source, self._seed = course.source(assignment), course.seed()
        self._source_digest = source_digest(self._source)
        self._sources = {name: read_notebook(path) for name, path in course.sources().items()}
        stubs = release.processed(self._source, *release.STEPS_BEFORE_SAVING).cells
        self._stubs = {grade_id(cell): cell for cell in stubs}
        code = digest_of(*paths.code_files(), *check_files(self._source).values())
        self._grader_digest = f"{code} {grader.limits} {self._seed}"

    def fingerprint(self, student: str) -> tuple[str, str]:
        inputs = inputs_digest(self.course, self.assignment, student, self._source_digest)
        return inputs, self._grader_digest

    def mark(self, student: str, patience: float = 1) -> MarkedWork:
        note = GradingNote(*self.fingerprint(student))  # first, so that a later change is noticed
        collected = CollectionNote.load(self.course, self.assignment, student)
        files = files_in(self.course.folder("submitted", student, self.assignment))
        choice = choose(files, self.assignment, self._sources)
        note.late, note.notes = collected.late, collected.notes + choice.refused
        note.review_reasons = collected.review_reasons + choice.review_reasons
        time = time_among(files, note.review_reasons)
        work = MarkedWork(self.assignment, student, note, timestamp=time)
        if choice.problem:
            note.problem = collected.problem or choice.problem
        else:
            self._fill_in(work, self._grader.grade(self._trial[0], choice.cells, patience=patience))
        return work

    def mark_again(self, student: str) -> MarkedWork:
        """Give work that timed out a second try, with more time. Run nothing beside it."""
        return self.mark(student, SECOND_TRY_PATIENCE)

    @cached_property
    def _trial(self) -> tuple[Terms, set[str]]:
        """Try plain tests on the solution. Returns the terms, and the tests that even it fails."""
        if not has_plain_tests(self._source):
            return Terms(self._source, self._seed), set()
        terms, solution = try_solution(self._grader, self._source, self._seed)
        return terms, set(solution.failures)

    def _fill_in(self, work: MarkedWork, graded: Grade) -> None:
        note = work.note
        note.findings, work.timed_out = graded.failures, graded.timed_out
        note.review_reasons += graded.review_reasons
        if unfair := sorted(self._trial[1] & set(graded.failures)):
            note.review_reasons.append(f"the solution also fails {', '.join(unfair)}")
        work.scores = {test.test: 0 if test.finding else test.points for test in graded.tests}
        texts = _learners_text(graded.cells)
        added = "\n".join(cell.source for cell in graded.cells if not grade_id(cell))
        for name, stub in self._stubs.items():
            if name and stub.metadata.nbgrader.get("task"):  # may be answered in any new cell
                note.answers[name] = hashlib.sha256(added.encode()).hexdigest()
            elif name and is_answer(stub):
                text = texts[task_of(name)].strip()
                note.answers[name] = hashlib.sha256(text.encode()).hexdigest()
                if stub.metadata.nbgrader.get("grade") and text == stub.source.strip():
                    work.scores[name] = 0  # as nbgrader does for "No response."
        cells = [self._for_viewing(number, cell) for number, cell in enumerate(graded.cells)]
        work.notebook = v4.new_notebook(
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
    """Return each task's answer, with the cells that the learner added to that task."""
    texts: dict[str, str] = defaultdict(str)
    task = ""
    for cell in cells:
        name = grade_id(cell)
        task = task_of(name) if name else task
        if not name or is_answer(cell):
            texts[task] += cell.source + "\n"
    return texts
