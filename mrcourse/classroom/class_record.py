"""Open a class's record, and bring the gradebook and the pages into line with it.

Every command does both, so nothing that is shown depends on which commands ran before.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from mrcourse.classroom import pages
from mrcourse.classroom.course import Course, Say
from mrcourse.classroom.grade_rows import GradeRow, grade_row
from mrcourse.classroom.migration import migrate
from mrcourse.classroom.mirror import Mirror
from mrcourse.classroom.publishing import Assignment, assignments_of
from mrcourse.classroom.records import Records
from mrcourse.classroom.submitted import take_in
from mrcourse.engine.java import missing_for
from mrcourse.errors import BadInput, suggestion

Only = tuple[str, str] | None  # one assignment and one student, as nbgrader's commands go
WAITS_FOR_SPARK = "Its new work has no score yet, and waits for a `class grade` with Spark. {}"


@dataclass
class ClassRecord:
    course: Course
    assignments: dict[str, Assignment]
    records: Records
    rows: list[GradeRow] = field(default_factory=list)  # once it is closed

    def assignment(self, name: str, may_wait: bool = True) -> Assignment:
        """Find an assignment. One that waits for a sound source or for Spark still takes work."""
        if name not in self.assignments:
            raise BadInput(f"There is no assignment {name!r}. {suggestion(name, self.assignments)}")
        assignment = self.assignments[name]
        if not assignment.cells or (assignment.problem and not may_wait):
            raise BadInput(f"{name} cannot be used. {assignment.problem}")
        return assignment

    def student(self, text: str) -> str:
        """Find a student by their id, or by another that is theirs alone, such as an address."""
        people = self.records.people
        found = [person.id for person in people.values() if text.casefold() in person.ids]
        if text in people or len(found) == 1:
            return text if text in people else found[0]
        advice = suggestion(text, people) if people else "There are none yet."
        raise BadInput(f"There is no student {text!r}. {advice:.300}")

    def row(self, name: str, student: str) -> GradeRow:
        return grade_row(self.course, self.records, self.assignment(name), student)


def read_class(course: Course, only: Only = None) -> tuple[dict[str, Assignment], Records]:
    """Read the assignments and the records, and take in what is new in submitted/."""
    migrate(course)
    assignments, records = assignments_of(course), Records(course)
    outlines = {name: a.outline for name, a in assignments.items() if a.cells}
    if only:
        assignments = {name: a for name, a in assignments.items() if name == only[0]}
    for name in assignments.keys() & outlines.keys():
        students = course.students_with_work(name) if not only else [only[1]]
        for student in students:
            if not only or course.folder("submitted", student, name).exists():
                take_in(course, records, name, student, outlines)
    return assignments, records


@contextmanager
def opened(course: Course, say: Say, only: Only = None) -> Iterator[ClassRecord]:
    """Yield the record, with what people have done in Formgrader. Hold the course's lock."""
    record = ClassRecord(course, *read_class(course, only))
    with course.gradebook() as gradebook:
        usable = [assignment for assignment in record.assignments.values() if assignment.cells]
        mirror = Mirror(course, gradebook, record.records, usable, only[1] if only else None)
        yield record
        if not only:
            record.records.drop_idle_stand_ins(record.assignments)
        record.rows = [row for assignment in usable for row in _rows(record, assignment, only)]
        _note_waits_for_spark(record)
        mirror.prepare(record.rows)
        record.records.save_all()
        mirror.commit(say)
    pages.write_pages(course, record.records, record.rows)
    if not only:
        pages.write_report(course, record.records, record.assignments, record.rows)


def refresh(course: Course, say: Say, only: Only = None) -> ClassRecord:
    with opened(course, say, only) as record:
        pass
    return record


def _note_waits_for_spark(record: ClassRecord) -> None:
    """Have an assignment wait if Spark is missing, unless all its work is graded already."""
    for name in {row.assignment.name for row in record.rows if not row.is_current}:
        assignment = record.assignments[name]
        if assignment.source and (missing := missing_for(assignment.source)):
            assignment.problem = WAITS_FOR_SPARK.format(missing)


def _rows(record: ClassRecord, assignment: Assignment, only: Only) -> list[GradeRow]:
    """Give everybody a row, once anybody has handed the assignment in."""
    records, name = record.records, assignment.name
    students = [only[1]] if only else sorted(records.people)
    is_begun = any(records.of(name, student).attempts for student in students)
    return [record.row(name, student) for student in students] if is_begun else []
