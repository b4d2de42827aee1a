"""Where each student stands in each assignment. Export, feedback and the report all read this."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, NamedTuple

from nbformat import v4
from nbgrader.api import Gradebook
from nbgrader.preprocessors import AssignLatePenalties

from mrcourse import paths
from mrcourse.classroom.course import Course
from mrcourse.classroom.creation import source_digest
from mrcourse.classroom.notes import GradingNote, inputs_digest
from mrcourse.classroom.recording import notebook_entry
from mrcourse.errors import BadInput
from mrcourse.finding import Finding
from mrcourse.notebook_files import grade_id, is_test, read_notebook
from mrcourse.points import totals


class Mark(NamedTuple):
    score: float | None  # None until a person has marked it
    out_of: float


@dataclass
class GradeRow:
    student: str
    assignment: str
    status: str  # graded, review, unreadable or missing
    auto_score: float | None
    auto_max: float
    manual_score: float | None
    manual_max: float
    notes: list[str] = field(default_factory=list)
    penalty: float = 0
    marks: dict[str, Mark] = field(default_factory=dict)  # by cell
    comments: dict[str, str] = field(default_factory=dict)
    findings: dict[str, Finding] = field(default_factory=dict)
    problem: str | None = None


def grade_rows(course: Course) -> Iterator[GradeRow]:
    """Yield a row for every student, in every assignment that anyone has handed in."""
    with course.gradebook() as book:
        work = {name: set(course.students_with_work(name)) for name in course.sources()}
        everyone = sorted({student.id for student in book.students}.union(*work.values()))
        for name, source in course.sources().items():
            cells = read_notebook(source).cells
            digest, points = source_digest(source), totals(cells)
            tests = {grade_id(cell) for cell in cells if is_test(cell)}
            for student in everyone if work[name] else ():
                row = GradeRow(student, name, "missing", None, points[0], None, points[1])
                if student in work[name]:
                    note = _current_note(course, name, student, digest)
                    _fill_in(row, course, book, note, tests)
                yield row


def _current_note(course: Course, name: str, student: str, digest: str) -> GradingNote:
    note = GradingNote.load(course, name, student)
    if note.inputs != inputs_digest(course, name, student, digest):
        raise _not_graded(student, name)
    return note


def _not_graded(student: str, name: str) -> BadInput:
    return BadInput(
        f"{name} by {student} is new or has changed, or its tests have. Run `{paths.COMMAND} class "
        "grade` first, so that no old score is passed on."
    )


def _fill_in(
    row: GradeRow, course: Course, book: Gradebook, note: GradingNote, tests: set[str | None]
) -> None:
    if note.problem:
        row.status, row.problem, row.notes = "unreadable", note.problem, [note.problem]
        return
    if not (entry := notebook_entry(book, row.assignment, row.student)):
        raise _not_graded(row.student, row.assignment)
    for grade in entry.grades:
        is_marked = grade.auto_score is not None or grade.manual_score is not None
        row.marks[grade.name] = Mark(grade.score if is_marked else None, grade.max_score)
    written = [mark.score for name, mark in row.marks.items() if name not in tests]
    row.auto_score = sum(row.marks[name].score or 0 for name in row.marks if name in tests)
    row.manual_score = None if None in written else sum(score or 0 for score in written)
    row.comments = {c.name: c.manual_comment for c in entry.comments if c.manual_comment}
    row.findings, row.notes = note.findings, note.review_reasons + note.notes
    row.status = "review" if entry.flagged else "graded"
    if entry.flagged and not note.review_reasons:
        row.notes.append("flagged in Formgrader")
    for grade in entry.grades:
        if (grade.manual_score or 0) > grade.max_score:
            row.status = "review"
            row.notes.append(f"the mark for {grade.name} is above its maximum")
    _allow_for_lateness(row, course, book, entry, note)


def _allow_for_lateness(
    row: GradeRow, course: Course, book: Gradebook, entry: Any, note: GradingNote
) -> None:
    submission = entry.assignment
    if submission.total_seconds_late or entry.late_submission_penalty:
        # Asked afresh, because marks and due dates change after the notebook has run.
        where = {"notebook": row.assignment, "assignment": row.assignment, "student": row.student}
        penalties = AssignLatePenalties(config=course.config)
        penalties.log.disabled = True
        penalties.preprocess(v4.new_notebook(), {"nbgrader": where | {"db_url": course.db_url}})
        book.db.refresh(entry)
        row.penalty = entry.late_submission_penalty or 0
    if late := submission.total_seconds_late:
        row.notes.append(f"late by {timedelta(seconds=round(late))}, penalty {row.penalty:g}")
    elif note.late and not submission.timestamp:
        row.notes.append("marked late by Canvas, whose download does not say how late")
        if submission.duedate:
            row.status = "review"
    from_automatic = min(row.penalty, row.auto_score or 0)
    row.auto_score = (row.auto_score or 0) - from_automatic
    if row.manual_score is not None:
        row.manual_score -= row.penalty - from_automatic
