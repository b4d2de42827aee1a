"""The gradebook as a mirror of the record: people's edits come in, and the grades go out."""

from datetime import UTC, datetime
from typing import Any

from nbgrader.api import Gradebook

from mrcourse.classroom import edits
from mrcourse.classroom.course import Course, Say
from mrcourse.classroom.grade_rows import GradeRow, about_points
from mrcourse.classroom.gradebook import WHOLE, Book, Entry
from mrcourse.classroom.gradebook_cells import drop_old_cells, points_in, save_cells
from mrcourse.classroom.people import Person
from mrcourse.classroom.publishing import Assignment
from mrcourse.classroom.records import Records, Values
from mrcourse.classroom.submitted import filed_attempt
from mrcourse.notebook_files import task_of


class Mirror:
    """Both sides count our writes, which tells when one has been put back from a backup."""

    def __init__(
        self,
        course: Course,
        gradebook: Gradebook,
        records: Records,
        assignments: list[Assignment],
        student: str | None,
    ) -> None:
        """Read the gradebook, for one student or for all, and take up what people have changed."""
        self._course, self._records, self._assignments = course, records, assignments
        self._book, self._is_whole = Book(gradebook), student is None
        revision = self._book.written("revision") or 0
        self._next = 1 + max(revision, records.begun)
        self._is_old, self._is_ahead = revision < records.finished, revision > records.begun
        self._students = self._book.students()
        self._entries: dict[tuple[str, str], Entry] = {}
        self._due_dates: dict[str, str] = {}
        self._restored: list[str] = []  # whose marks the gradebook had lost
        self._caught_up = ["class.json"] if self._is_ahead else []
        self._take_students()
        for assignment in assignments:
            points = assignment.points | points_in(gradebook, assignment.name)
            save_cells(gradebook, assignment)
            self._take_due_date(assignment.name)
            self._take_entries(assignment.name, student, points)

    def prepare(self, rows: list[GradeRow]) -> None:
        """Work out the changes. Save the records after this, and before `commit`."""
        for row in rows:
            if row.points:
                self._put_row(row)
        waiting = {(row.assignment.name, row.student) for row in rows if row.status == "waiting"}
        for where in self._entries.keys() - waiting:  # those that have nothing to show any more
            self._book.remove(self._entries[where])
        self._put_students()
        self._put_due_dates()
        # After one student's turn, the rest of the class is still to be put right.
        is_apart = self._is_old or self._is_ahead
        if self._is_whole if is_apart else self._book.has_changes:
            self._records.begun = self._next
            self._book.note_written("revision", self._next)

    def commit(self, say: Say) -> None:
        self._book.commit()
        if self._records.begun == self._next:
            self._records.finished = self._next  # last, or a kill would look like a loss
            self._records.save_class()
        for assignment in self._assignments:
            drop_old_cells(self._book.gradebook, assignment)
        if self._is_old:
            say(
                "The gradebook was older than the class's record, or empty, and is now restored. "
                "Marks or comments that it had lost are back for: "
                f"{', '.join(self._restored) or 'nobody'}. "
                "Marks given after the last `class` command cannot be known; check those."
            )
        if self._caught_up:
            say(
                f"These in attempts/ were older than the gradebook: {', '.join(self._caught_up)}. "
                "Marks, dates and extensions come from the gradebook. Collect again, with the "
                "rosters, and end again any review that has come back."
            )

    def _take_students(self) -> None:
        written = {} if self._is_ahead else self._book.written("students") or {}
        if self._is_old:  # only those whom a person has added
            added = self._students.keys() - written.keys() - self._records.people.keys()
            edits.take_students(self._records, {id_: self._students[id_] for id_ in added}, {})
        else:
            edits.take_students(self._records, self._students, written)

    def _take_due_date(self, name: str) -> None:
        date = self._book.gradebook.find_assignment(name).duedate
        due = self._due_dates[name] = date.replace(tzinfo=UTC).isoformat() if date else ""
        is_edited = due != (self._book.written(f"due {name}") or "") and not self._is_old
        for_all = self._records.of_assignment(name)
        if due != for_all.due and (is_edited or self._is_ahead):
            for_all.due, for_all.due_is_ours = due, False

    def _take_entries(self, name: str, student: str | None, points: dict[str, float]) -> None:
        records = self._records
        for whose, entry in self._book.entries(name, student).items():
            self._entries[name, whose], record = entry, records.of(name, whose)
            written = self._book.written(entry.id)
            if self._is_old:
                edits.fill_gaps(record, entry, written)
                continue
            if written and written["revision"] > record.revision:
                edits.catch_up(record, written)
                record.revision = written["revision"]
                self._caught_up.append(f"{name}/{whose}")
            filed = filed_attempt(self._course, record, name)
            shown = points | (written or {}).get("points", {})  # as the person who marked saw them
            edits.take_entry(record, entry, written, filed.id if filed else "", shown)
            edits.note_points(record, shown)
        for whose in [student] if student else records.students_in(name):
            if records.of(name, whose).attempts:
                records.people.setdefault(whose, Person(whose))

    def _put_row(self, row: GradeRow) -> None:
        name, record = row.assignment.name, self._records.of(row.assignment.name, row.student)
        entry = self._entries.pop((name, row.student), None) or Entry()
        values = _values(row, self._records.of_assignment(name).due_date)
        attempt_id = row.counted.attempt.id if row.counted else ""
        written = edits.as_written(values, attempt_id, sorted(row.reviews), row.marks)
        written["points"] = row.assignment.points
        if self._is_old and written["marks"] != edits.marks_by_task(entry.values):
            self._restored.append(f"{row.student} ({name})")
        before = self._book.written(entry.id) if entry.row_ids else None
        if before and before["attempt"] != attempt_id:
            # Nobody must see the other attempt while marks go to this one, in an old tab either.
            self._course.notebook("autograded", row.student, name).unlink(missing_ok=True)
            self._book.remove(entry)
            entry = Entry()  # with new ids
        self._book.put(name, row.student, entry, values)
        if self._book.written(entry.id) != written | {"revision": record.revision}:
            record.revision = max(self._next, record.revision + 1)
            self._book.note_written(entry.id, written | {"revision": record.revision})

    def _put_students(self) -> None:
        wanted = {id_: edits.student_columns(p) for id_, p in self._records.people.items()}
        for student, columns in wanted.items():
            self._book.put_student(student, self._students.get(student), columns)
        for student in self._students.keys() - wanted.keys():
            self._book.remove_student(student)
        self._book.note_written("students", wanted)

    def _put_due_dates(self) -> None:
        for name, due in self._due_dates.items():
            for_all = self._records.of_assignment(name)
            if due != for_all.due:
                self._book.set_due_date(name, _for_nbgrader(for_all.due_date))
            self._book.note_written(f"due {name}", for_all.due)


def _values(row: GradeRow, due_for_all: datetime | None) -> Values:
    values: Values = {name: dict(row.marks.values.get(name, {})) for name in row.assignment.cells}
    is_open = {review.about for review in row.reviews.values() if review.kind == "mark"}
    for name, points in row.points.items():
        is_in_doubt = task_of(name) in is_open or about_points(name, points) in is_open
        to_mark = points.score is None or (points.by_hand is not None and is_in_doubt)
        values[name] |= {"auto_score": points.automatic, "needs_manual_grade": to_mark}
    whole: dict[str, Any] = {
        "timestamp": _for_nbgrader(row.counted.time if row.counted else None),
        "extension": (row.due - due_for_all or None) if row.due and due_for_all else None,
        "flagged": bool(row.reviews),
        "late_submission_penalty": row.penalty or None,
    }
    return values | {WHOLE: whole}


def _for_nbgrader(moment: datetime | None) -> datetime | None:
    return moment.astimezone(UTC).replace(tzinfo=None) if moment else None
