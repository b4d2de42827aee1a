"""File each attempt under the students whose it is, and move it when that turns out otherwise."""

import shutil
from collections.abc import Iterator

from mrcourse.classroom.attempts import Arrival, Sender
from mrcourse.classroom.class_record import ClassRecord
from mrcourse.classroom.directory import Directory
from mrcourse.classroom.handed_in import TIMESTAMP
from mrcourse.classroom.identity import Identities
from mrcourse.classroom.records import StudentRecord
from mrcourse.classroom.submitted import put_latest


class Filing:
    def __init__(self, record: ClassRecord, assignment: str, directory: Directory) -> None:
        self._course, self._records, self._name = record.course, record.records, assignment
        for_all = record.records.of_assignment(assignment)
        self._assignments, self._decided = list(record.assignments), for_all.owners
        self.whose = Identities(directory, assignment, for_all).whose

    def add(self, student: str, attempt_id: str, arrival: Arrival, content: bytes | None) -> None:
        """Give a student an attempt. `finish` saves their record."""
        if content is not None:
            self._records.keep(self._name, student, attempt_id, content)
        self._records.of(self._name, student).add(attempt_id, arrival)

    def finish(self, student: str) -> None:
        record = self._records.of(self._name, student)
        record.identity_reviews, record.group = self._reviews_and_group(student, record)
        put_latest(self._course, self._records, self._name, student)

    def refile(self) -> Iterator[str]:
        """Move what was filed before a roster or the instructor said whose it is."""
        for student in self._records.students_in(self._name):
            record = self._records.of(self._name, student)
            receivers = self._copy_to_owners(student, record)
            for receiver in receivers:  # first, so that a kill leaves two copies and not none
                self.finish(receiver)
            if self._remove_from(student, record):
                yield f"{student}: their {self._name} moved to {', '.join(receivers)}"
                if record.attempts:
                    self.finish(student)
                else:
                    self._clear_away(student, receivers)
            else:
                record.identity_reviews, record.group = self._reviews_and_group(student, record)

    def _reviews_and_group(
        self, student: str, record: StudentRecord
    ) -> tuple[dict[str, str], list[str]]:
        reasons, group = dict[str, str](), set[str]()
        for attempt in record.attempts.values():
            for arrival in attempt.arrivals:
                students, reason = self.whose(arrival.sender, attempt.id)
                reasons |= {arrival.sender.key: reason} if reason else {}
                group.update(students)
        return reasons, sorted(group - {student})

    def _copy_to_owners(self, student: str, record: StudentRecord) -> list[str]:
        receivers = set()
        for attempt in record.attempts.values():
            for arrival in attempt.arrivals:
                owners = self.whose(arrival.sender, attempt.id).students
                for owner in set(owners) - {student}:
                    theirs = self._records.of(self._name, owner).attempts.get(attempt.id)
                    if student not in owners or not (theirs and arrival in theirs.arrivals):
                        self._copy(student, owner, attempt.id, arrival)
                        receivers.add(owner)
                if student not in owners:
                    _pass_marks(
                        record, [self._records.of(self._name, o) for o in owners], attempt.id
                    )
                    is_misfiled = arrival.sender.key_with(attempt.id) in self._decided
                    if self._records.people[student].is_stand_in and not is_misfiled:
                        self._pass_decisions(student, owners)
        return sorted(receivers)

    def _pass_decisions(self, stand_in: str, owners: list[str]) -> None:
        """Give a stand-in's owners what was decided for it, in every assignment."""
        for name in self._assignments:
            giver = self._records.of(name, stand_in)
            if name != self._name and giver.attempts:
                continue  # that work may be another's, and has its own turn
            for owner in owners:
                theirs = self._records.of(name, owner)
                theirs.accepted = sorted({*theirs.accepted, *giver.accepted})
                for fact in ("extension", "extra_seconds", "chosen", "passed_over"):
                    setattr(theirs, fact, getattr(theirs, fact) or getattr(giver, fact))
                if giver.extension:
                    self._records.save(name, owner)
            giver.extension, giver.extra_seconds = "", 0

    def _copy(self, giver: str, receiver: str, attempt_id: str, arrival: Arrival) -> None:
        file = self._records.notebook(self._name, giver, attempt_id)
        self.add(receiver, attempt_id, arrival, file.read_bytes() if file.exists() else None)

    def _remove_from(self, student: str, record: StudentRecord) -> bool:
        is_any_gone = False
        for attempt in list(record.attempts.values()):
            own = [
                a for a in attempt.arrivals if student in self.whose(a.sender, attempt.id).students
            ]
            is_any_gone |= own != attempt.arrivals
            attempt.arrivals = own
            if not own:
                del record.attempts[attempt.id]
                record.marks = [marks for marks in record.marks if marks.attempt != attempt.id]
        return is_any_gone

    def _clear_away(self, student: str, receivers: list[str]) -> None:
        """Remove the folders of one who has no work left. Other files that they held move along."""
        name, submitted = self._name, self._course.folder("submitted", student, self._name)
        if submitted.exists():
            spare = self._records.folder(name, receivers[0]) / f"submitted as {student}"
            shutil.rmtree(spare, ignore_errors=True)
            shutil.move(submitted, spare)
            if {file.name for file in spare.iterdir()} <= {f"{name}.ipynb", TIMESTAMP}:
                shutil.rmtree(spare)
        for step in ("submitted", "autograded", "feedback"):
            folder = self._course.folder(step, student, name)
            shutil.rmtree(folder, ignore_errors=True)
            if folder.parent.is_dir() and not any(folder.parent.iterdir()):
                folder.parent.rmdir()
        self._records.clear(name, student)


def directory_of(record: ClassRecord, assignment: str, new: list[Sender]) -> Directory:
    """Look at the senders of the whole term, with those that are about to be collected."""
    records, senders = record.records, {assignment: list(new)}
    for name in record.assignments:
        theirs = (records.of(name, student) for student in records.students_in(name))
        attempts = (attempt for one in theirs for attempt in one.attempts.values())
        senders.setdefault(name, []).extend(a.sender for one in attempts for a in one.arrivals)
    return Directory(records.people, senders)


def refile_all(record: ClassRecord, directory: Directory) -> Iterator[str]:
    """Refile every assignment, since what is learnt of a sender in one holds for the others."""
    record.records.save_class()
    for name, assignment in record.assignments.items():
        if assignment.cells:
            yield from Filing(record, name, directory).refile()


def _pass_marks(giver: StudentRecord, owners: list[StudentRecord], attempt_id: str) -> None:
    """Pass on the marks that the owners lack. One member of a group gets them, for all."""
    marked = {(marks.attempt, marks.task) for owner in owners for marks in owner.marks}
    given = [marks for marks in giver.marks if marks.attempt in (attempt_id, "")]
    owners[0].marks += [marks for marks in given if (marks.attempt, marks.task) not in marked]
    for attempt in (owner.attempts[attempt_id] for owner in owners):
        attempt.set_time = attempt.set_time or giver.attempts[attempt_id].set_time
