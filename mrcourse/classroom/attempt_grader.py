"""Grade one notebook. Many threads can do so at once, since each writes a file of its own."""

from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode

from mrcourse import paths
from mrcourse.assignment_folder import check_files
from mrcourse.classroom.course import Course
from mrcourse.classroom.publishing import Assignment
from mrcourse.classroom.results import StoredGrade, save_result
from mrcourse.classroom.stored import digest, digest_of
from mrcourse.classroom.validation import has_plain_tests, try_solution
from mrcourse.errors import BadInput
from mrcourse.grading.grader import Grader, Terms
from mrcourse.grading.review import Review
from mrcourse.grading.scoring import Grade
from mrcourse.grading.submission import Cell, parse_cells
from mrcourse.grading.tasks import own_cells
from mrcourse.notebook_files import grade_id, is_answer, task_of, visible_part

SECOND_TRY_PATIENCE = 2


def grader_digest(course: Course, source: Path, grader: Grader) -> str:
    """Hash the code and the settings that grade an assignment."""
    code = digest_of(*paths.code_files(), *check_files(source).values())
    return f"{code} {grader.limits} {course.seed()}"


class AttemptGrader:
    """Grades the attempts at one assignment, or at one paper of an exam."""

    def __init__(
        self, course: Course, assignment: Assignment, source: Path, grader: Grader, code: str
    ) -> None:
        self.assignment, self._course, self._grader = assignment, course, grader
        self._source, self._seed = source, course.seed()
        self._digests = assignment.digest, code  # the second is its `grader_digest`

    def grade(self, notebook: Path, is_second_try: bool = False) -> StoredGrade | None:
        """Store its result, or return None if it timed out and is to have a second try alone."""
        if digest(content := notebook.read_bytes()) != notebook.stem:
            raise BadInput(
                f"{notebook} has changed since it was handed in. Put it back from a backup, or "
                "collect it again. To mend a student's notebook, edit the one in submitted/."
            )
        patience = SECOND_TRY_PATIENCE if is_second_try else 1
        submitted, assignment = parse_cells(content), self.assignment
        graded = self._grader.grade(self._trial[0], submitted, patience=patience)
        if graded.timed_out and not is_second_try:
            return None
        result, cells = self._result(graded), list(map(self._without_hidden_tests, graded.cells))
        result.reviews += self._about_paper(submitted)
        name = assignment.result_name(notebook.stem)
        save_result(self._course, assignment.name, name, result, cells)
        return result

    @cached_property
    def _trial(self) -> tuple[Terms, set[str]]:
        """Try plain tests on the solution. Returns the terms, and the tests that even it fails."""
        if not has_plain_tests(self._source):
            return Terms(self._source, self._seed), set()
        terms, solution = try_solution(self._grader, self._source, self._seed)
        return terms, set(solution.failures)

    def _result(self, graded: Grade) -> StoredGrade:
        result = StoredGrade(*self._digests, findings=graded.failures, reviews=graded.reviews)
        if unfair := sorted(self._trial[1] & set(graded.failures)):
            result.reviews.append(Review("test", f"the solution also fails {', '.join(unfair)}"))
        result.scores = {test.test: 0 if test.finding else test.points for test in graded.tests}
        result.unwritten = [test.test for test in graded.tests if test.is_unwritten]
        texts = self._answers(graded.cells)
        for task, text in texts.items():  # a task's tests can also turn on another task's code
            scores = [score for test, score in result.scores.items() if task_of(test) == task]
            result.answers[task] = digest(f"{scores} {text}".encode())
        for name, stub in self.assignment.cells.items():
            is_blank = is_answer(stub) and texts[task_of(name)] == stub.source.strip()
            if is_blank and name in self.assignment.points:
                result.scores[name] = 0  # as nbgrader does for "No response."
        return result

    def _about_paper(self, submitted: list[Cell]) -> list[Review]:
        papers, own = self.assignment.papers, self.assignment.paper
        if papers and own and (holder := papers.other_holder(own, submitted)):
            return [Review("paper", f"it is the paper of {holder}, graded by the sender's own")]
        return []

    def _answers(self, cells: list[NotebookNode]) -> dict[str, str]:
        """Return what the student wrote for each task, and under "" all that they wrote."""
        stubs, tasks = self.assignment.cells, self.assignment.tasks
        by_task = own_cells(cells, self.assignment.outline, tasks)
        texts = {"": _joined([cell for cell in cells if is_answer(cell) or not grade_id(cell)])}
        for task in tasks.values():
            # A task with no answer cell can be answered anywhere.
            has_answer_cell = any(is_answer(stubs[name]) for name in task.cells)
            kinds = {stubs[name].cell_type for name in task.cells}  # code is no part of an essay
            own = [cell for cell in by_task[task.name] if cell.cell_type in kinds]
            texts[task.name] = _joined(own) if has_answer_cell else texts[""]
        return texts

    def _without_hidden_tests(self, cell: NotebookNode) -> NotebookNode:
        if stub := self.assignment.cells.get(grade_id(cell) or ""):
            cell.metadata = stub.metadata
            cell.source = cell.source if is_answer(cell) else visible_part(stub.source)
        return cell


def _joined(cells: list[NotebookNode]) -> str:
    return "\n".join(cell.source for cell in cells).strip()
