"""The facts of a class, as they are stored in attempts/. Every grade is worked out from them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from mrcourse.classroom import stored
from mrcourse.classroom.attempts import BY_HAND, Arrival, Attempt, Sender
from mrcourse.classroom.course import Course
from mrcourse.classroom.lms.columns import Column, WorksheetCopy
from mrcourse.classroom.people import Person

Values = dict[str, dict[str, Any]]  # by cell, and then by the gradebook's column
RECORD = "record.json"


@dataclass
class Marks:
    """The scores and comments that a person gave for one task of one attempt."""

    attempt: str
    task: str
    values: Values
    out_of: dict[str, float] = field(default_factory=dict)  # what each cell was worth when scored

    def score(self, cell: str) -> float | None:
        return self.values.get(cell, {}).get("manual_score")


@dataclass
class StudentRecord:
    """All that is known of one student in one assignment."""

    attempts: dict[str, Attempt] = field(default_factory=dict)
    marks: list[Marks] = field(default_factory=list)  # the newest last
    extension: str = ""  # their own due date
    extra_seconds: float = 0  # an extension that was granted through nbgrader
    is_flagged: bool = False
    accepted: list[str] = field(default_factory=list)  # reviews that the instructor has ended
    chosen: str = ""  # the attempt that the instructor chose
    passed_over: list[str] = field(default_factory=list)  # those that it was chosen over
    identity_reviews: dict[str, str] = field(default_factory=dict)  # their reasons, by sender
    group: list[str] = field(default_factory=list)  # the other members
    filed: dict[str, str] = field(default_factory=dict)  # digests of what is in submitted/
    revision: int = 0  # the write to the gradebook that last changed their entry

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "StudentRecord":
        if "doubts" in values:  # format 3 has both spellings
            values["identity_reviews"] = values.pop("doubts")
        values["attempts"] = {key: Attempt.from_json(a) for key, a in values["attempts"].items()}
        values["marks"] = [Marks(**marks) for marks in values["marks"]]
        return cls(**values)

    def add(self, attempt_id: str, arrival: Arrival) -> Attempt:
        attempt = self.attempts.setdefault(attempt_id, Attempt(attempt_id))
        attempt.arrivals = sorted({*attempt.arrivals, arrival}, key=repr)
        return attempt

    def mark(self, new: Marks) -> None:
        # A score that stays, as when only a comment changes, was given out of the same points.
        for old in {old.task: old for old in self.marks}.values():
            same = (cell for cell in old.out_of if old.score(cell) == new.score(cell))
            new.out_of = {cell: old.out_of[cell] for cell in same} | new.out_of
        others = (old for old in self.marks if (old.attempt, old.task) != (new.attempt, new.task))
        self.marks = [*others, new]

    def due(self, for_all: datetime | None) -> datetime | None:
        dates = [datetime.fromisoformat(self.extension)] if self.extension else []
        dates += [for_all + timedelta(seconds=self.extra_seconds)] if for_all else []
        return max(dates, default=None)


@dataclass
class Listing:
    """What a roster has said of one student in one assignment."""

    number: str = ""  # on Moodle
    names: list[str] = field(default_factory=list)  # that go with that number
    groups: list[str] = field(default_factory=list)


@dataclass
class AssignmentRecord:
    due: str = ""
    due_is_ours: bool = False  # set by `class due`, and so read rightly
    listings: dict[str, Listing] = field(default_factory=dict)  # by student
    # Whose work the instructor has said it is: by sender, or by sender and attempt.
    owners: dict[str, list[str]] = field(default_factory=dict)
    worksheet: WorksheetCopy | None = None
    solutions_out: str = ""  # when a handout first had them
    before_solutions: list[str] = field(default_factory=list)  # the attempts on record by then

    @property
    def due_date(self) -> datetime | None:
        return datetime.fromisoformat(self.due) if self.due else None


class Records:
    """Reads each record when it is first wanted. One command holds these, under the lock."""

    def __init__(self, course: Course) -> None:
        self._root = course.root / "attempts"
        self._students: dict[tuple[str, str], StudentRecord] = {}
        self.people: dict[str, Person] = {}
        self.assignments: dict[str, AssignmentRecord] = {}
        self.columns: dict[str, list[Column]] = {}  # of each learning system's gradebook
        self.begun = self.finished = 0  # the numbers of our last writes to the gradebook
        if_deleted = "students and due dates then come from the gradebook. Give the rosters again."
        stored.load(self._root / "class.json", self._read_class, if_deleted)

    def of(self, assignment: str, student: str) -> StudentRecord:
        if (assignment, student) not in self._students:
            self._students[assignment, student] = stored.load(
                self.folder(assignment, student) / RECORD,
                StudentRecord.from_json,
                "the attempts and the marks then stay. Collect again, to get their times back.",
            ) or self._without_record(assignment, student)
        return self._students[assignment, student]

    def of_assignment(self, name: str) -> AssignmentRecord:
        return self.assignments.setdefault(name, AssignmentRecord())

    def students_in(self, assignment: str) -> list[str]:
        return sorted(path.name for path in (self._root / assignment).glob("[!.]*/"))

    def folder(self, assignment: str, student: str) -> Path:
        return self._root / assignment / student

    def notebook(self, assignment: str, student: str, attempt_id: str) -> Path:
        return self.folder(assignment, student) / f"{attempt_id}.ipynb"

    def keep(self, assignment: str, student: str, attempt_id: str, content: bytes) -> None:
        if not (self.folder(assignment, student) / RECORD).exists():
            self.save(assignment, student)  # or after a kill the file would seem to have lost it
        stored.write(self.notebook(assignment, student, attempt_id), content)

    def save(self, assignment: str, student: str) -> None:
        stored.save(self.folder(assignment, student) / RECORD, self.of(assignment, student))

    def save_class(self) -> None:
        values = {"people": self.people, "assignments": self.assignments, "columns": self.columns}
        stored.save(self._root / "class.json", values | {"writes": [self.begun, self.finished]})

    def save_all(self) -> None:
        self.save_class()
        for (assignment, student), record in self._students.items():
            if record != StudentRecord() or self.folder(assignment, student).exists():
                self.save(assignment, student)

    def drop_idle_stand_ins(self, assignments: Collection[str]) -> None:
        """Drop those who were made up for a sender, if all their work has found its owner."""
        for person in [person for person in self.people.values() if person.is_stand_in]:
            theirs = (self.of(name, person.id) for name in assignments)
            if not any(record.attempts or record.extension for record in theirs):
                del self.people[person.id]

    def clear(self, assignment: str, student: str) -> None:
        """Empty a record whose attempts have all gone to other students. An extension stays."""
        old = self.of(assignment, student)
        kept = StudentRecord(extension=old.extension, extra_seconds=old.extra_seconds)
        kept.revision = old.revision
        self._students[assignment, student] = kept
        self.save(assignment, student)
        for file in self.folder(assignment, student).glob("*.ipynb"):
            file.unlink()

    def _read_class(self, values: dict[str, Any]) -> None:
        self.begun, self.finished = map(int, values["writes"])
        self.people = {key: Person(**person) for key, person in values["people"].items()}
        for name, facts in values["assignments"].items():
            listings = {key: Listing(**listing) for key, listing in facts["listings"].items()}
            worksheet = WorksheetCopy(**facts["worksheet"]) if facts.get("worksheet") else None
            parts = {"listings": listings, "worksheet": worksheet}
            self.assignments[name] = AssignmentRecord(**facts | parts)
        for system, columns in values.get("columns", {}).items():
            self.columns[system] = [Column(**column) for column in columns]

    def _without_record(self, assignment: str, student: str) -> StudentRecord:
        record = StudentRecord()
        for file in sorted(self.folder(assignment, student).glob("*.ipynb")):
            record.add(file.stem, Arrival(Sender(BY_HAND, student), "attempts/", batch=file.stem))
        return record
