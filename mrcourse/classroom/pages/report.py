"""The report on a class, which leads from every student, task and mistake to the work."""

import os
import shlex
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from mrcourse import paths
from mrcourse.classroom import stored
from mrcourse.classroom.assistants.conflicts import Conflict, open_conflicts
from mrcourse.classroom.assistants.ledger import load_ledger
from mrcourse.classroom.assistants.settling import HOW_TO_SETTLE
from mrcourse.classroom.course import Course
from mrcourse.classroom.grade_rows import GradeRow
from mrcourse.classroom.pages.feedback import page_of, task_score
from mrcourse.classroom.pages.rendering import render
from mrcourse.classroom.publishing import Assignment
from mrcourse.classroom.records import Records
from mrcourse.classroom.reviews import WAYS_TO_END
from mrcourse.grading.tasks import Task
from mrcourse.notebook_files import task_of

REPORT = "report.html"
BANDS = 5


@dataclass
class TaskFigures:
    task: Task
    earned: float = 0
    out_of: float = 0
    short: list[GradeRow] = field(default_factory=list)  # tried it, and lost points
    unwritten: list[GradeRow] = field(default_factory=list)
    unmarked: list[GradeRow] = field(default_factory=list)

    @property
    def share(self) -> float | None:
        """Return the share earned, or None while marks are missing, as the others would mislead."""
        return None if self.unmarked or not self.out_of else self.earned / self.out_of

    def add(self, row: GradeRow, unwritten: set[str]) -> None:
        score, out_of = task_score(row, self.task)
        if score is None:
            self.unmarked.append(row)
            return
        self.earned += max(0, min(score, out_of))  # extra credit says nothing of difficulty
        self.out_of += out_of
        if score < out_of:
            cells = (name for name in self.task.cells if name in row.points)
            lost = {
                name for name in cells if (row.points[name].score or 0) < row.points[name].out_of
            }
            (self.unwritten if lost <= unwritten else self.short).append(row)


class Overview:
    """The figures of one assignment, each with the students behind it."""

    def __init__(
        self, assignment: Assignment, rows: list[GradeRow], conflicts: list[Conflict]
    ) -> None:
        self.assignment, self.rows, self.conflicts = assignment, rows, conflicts
        self.statuses = Counter(row.status for row in rows)
        self.bands: list[list[GradeRow]] = [[] for _ in range(BANDS)]
        self._tasks = [TaskFigures(task) for task in assignment.tasks.values()]
        self._mistakes: dict[tuple[str, str], list[GradeRow]] = defaultdict(list)
        for row in rows:
            self._add(row)

    @property
    def to_do(self) -> str:
        unmarked = sum(bool(row.points) and row.manual_score is None for row in self.rows)
        counts = {
            "to review": self.statuses["review"],
            "unreadable": self.statuses["unreadable"],
            "to mark": unmarked,
            "in conflict": len(self.conflicts),
        }
        return ", ".join(f"{number} {what}" for what, number in counts.items() if number)

    def hardest_first(self) -> list[TaskFigures]:
        scored = (figures for figures in self._tasks if figures.out_of or figures.unmarked)
        return sorted(scored, key=lambda figures: (figures.share is None, figures.share or 0))

    def commonest_mistakes(self) -> list[tuple[tuple[str, str], list[GradeRow]]]:
        return sorted(self._mistakes.items(), key=lambda item: (-len(item[1]), item[0]))

    def _add(self, row: GradeRow) -> None:
        if row.auto_score is None or not row.counted or not (result := row.counted.result):
            return
        share = row.auto_score / (self.assignment.totals[0] or 1)
        self.bands[max(0, min(BANDS - 1, int(BANDS * share)))].append(row)
        blank = result.scores.keys() - self.assignment.tests
        for figures in self._tasks:
            figures.add(row, {*result.unwritten, *blank})
        failed = ((t, found) for t, found in result.findings.items() if t not in result.unwritten)
        # A student counts once for a mistake, however many tests found it.
        for mistake in {(task_of(test), found.diagnosis[:300]) for test, found in failed}:
            self._mistakes[mistake].append(row)


def write_report(
    course: Course, records: Records, assignments: dict[str, Assignment], rows: list[GradeRow]
) -> None:
    by_assignment = defaultdict(list)
    for row in rows:
        by_assignment[row.assignment.name].append(row)

    def overview(name: str, own: list[GradeRow]) -> Overview:
        conflicts = open_conflicts(records, load_ledger(course, name), own)
        return Overview(assignments[name], own, list(conflicts))

    def link(file: Path) -> str:
        return quote(Path(os.path.relpath(file, course.root)).as_posix())

    def attempt_link(row: GradeRow, attempt_id: str) -> str:
        file = records.notebook(row.assignment.name, row.student, attempt_id)
        return link(file) if file.exists() else ""

    def accept_command(row: GradeRow) -> str:
        dashes = ["--"] if row.student.startswith("-") else []
        words = [str(course.root), row.assignment.name, *dashes, row.student]
        return f"{paths.COMMAND} class accept {shlex.join(words)}"

    handed_in = (row for row in rows if row.attempts)
    pages = {id(row): link(page_of(course, row.student, row.assignment.name)) for row in handed_in}
    page = render(
        REPORT,
        overviews=[overview(name, own) for name, own in by_assignment.items()],
        waiting=[assignment for assignment in assignments.values() if assignment.problem],
        records=records,
        show=course.deadlines.show,
        ways=WAYS_TO_END,
        how_to_settle=HOW_TO_SETTLE,
        page_link=lambda row: pages[id(row)],
        attempt_link=attempt_link,
        accept_command=accept_command,
    )
    stored.write(course.root / REPORT, page)
