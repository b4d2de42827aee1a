"""Read what each student or group has handed in, in all their attempts."""

from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from mrcourse.classroom.attempts import in_order
from mrcourse.classroom.class_record import ClassRecord
from mrcourse.classroom.copies.given import Given
from mrcourse.classroom.copies.links import linked
from mrcourse.classroom.copies.works import Work
from mrcourse.classroom.publishing import Assignment
from mrcourse.classroom.records import Records
from mrcourse.grading.bank import solved
from mrcourse.grading.submission import Cell, Unreadable, read_cells
from mrcourse.notebook_files import without_markers
from mrcourse.practice import exam

MODEL = "(model solution)"


def starter_for(assignment: Assignment, student: str) -> NotebookNode:
    """Return the notebook that this student began from. It still has its hidden tests."""
    return assignment.for_student(student).outline


def read_works(record: ClassRecord, assignment: Assignment, for_all: Given) -> list[Work]:
    records, name = record.records, assignment.name
    students = [s for s in records.students_in(name) if records.of(name, s).attempts]
    works = [Work(group) for group in linked(students, _group_mates(records, name, students))]
    for work in works:
        for file, (student, label) in _attempts(record, name, work.students).items():
            try:
                work.add(label, read_cells(file), starter_for(assignment, student), for_all)
            except (Unreadable, FileNotFoundError):  # some unreadable files are not kept
                work.unread.append(label)
    return works


def model_work(assignment: Assignment, for_all: Given) -> Work:
    """Treat the solution as one more submission. An exam has one for each paper."""
    model = Work([MODEL])
    if assignment.source:
        model.add("", solved(assignment.source), assignment.outline, for_all)
    for student, paper in assignment.papers.given.items() if assignment.papers else ():
        texts = exam.paper_texts(paper.problems, solved=True)  # which `practice` can show anyone
        cells = [Cell("code", without_markers(text), name) for name, text in texts.items()]
        answers = [cell for cell in cells if str(cell.name).endswith("-answer")]
        model.add(f"for {student}'s paper", answers, starter_for(assignment, student), for_all)
    return model


def _group_mates(records: Records, name: str, students: list[str]) -> Iterator[tuple[str, str]]:
    """Pair the members of groups, also by the roster, as Moodle can send each their own folder."""
    listings, first_of = records.of_assignment(name).listings, dict[str, str]()
    for student in students:
        yield from ((student, member) for member in records.of(name, student).group)
        for group in listings[student].groups if student in listings else []:
            yield student, first_of.setdefault(group, student)


def _attempts(record: ClassRecord, name: str, students: list[str]) -> dict[Path, tuple[str, str]]:
    """Give each file's student and label, the latest first, and a group's shared file once."""
    found: dict[Path, tuple[str, str]] = {}
    for student in students:
        theirs = list(record.records.of(name, student).attempts.values())
        for number, attempt in enumerate(in_order(theirs, record.course.deadlines), 1):
            file = record.records.notebook(name, student, attempt.id)
            if all(file.name != known.name for known in found):
                found[file] = student, f"attempt {number} of {len(theirs)}"
    return dict(reversed(found.items()))
