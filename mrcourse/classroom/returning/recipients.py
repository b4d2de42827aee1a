"""Gather from the record all that tells a learning system who a student is."""

from collections.abc import Iterator

from mrcourse.classroom.attempts import Arrival, Sender
from mrcourse.classroom.class_record import ClassRecord
from mrcourse.classroom.directory import LIKE_A_GROUP
from mrcourse.classroom.export import refuse_stale
from mrcourse.classroom.grade_rows import GradeRow
from mrcourse.classroom.lms.recipient import Recipient, only
from mrcourse.errors import BadInput


def rows_of(record: ClassRecord, name: str) -> list[GradeRow]:
    """Return an assignment's rows, if they are fit to be passed on."""
    record.assignment(name, may_wait=False)
    if not (rows := [row for row in record.rows if row.assignment.name == name]):
        raise BadInput(f"Nobody has handed in {name}. Run `class collect` and `class grade` first.")
    refuse_stale(rows)
    return rows


def recipient(record: ClassRecord, row: GradeRow) -> Recipient:
    name, student = row.assignment.name, row.student
    senders = [s for other in record.assignments for s in _own_senders(record, other, student)]
    listing = record.records.of_assignment(name).listings.get(student)
    # A group's folder has the group's number, which may be any participant's.
    folders = (s for s in _own_senders(record, name, student) if s.system == "moodle")
    number = only(s.number for s in folders if not LIKE_A_GROUP.search(s.name))
    return Recipient(
        record.records.people[student],
        list(_arrivals(record, name, student, [one.attempt.id for one in row.attempts])),
        senders,
        moodle_number=(listing and listing.number) or number,
    )


def listed(students: list[str]) -> str:
    return ", ".join(students[:10]) + (f" and {len(students) - 10} more" if students[10:] else "")


def _own_senders(record: ClassRecord, name: str, student: str) -> Iterator[Sender]:
    theirs = record.records.of(name, student)
    for arrival in () if theirs.group else _arrivals(record, name, student, list(theirs.attempts)):
        if not arrival.sender.group:
            yield arrival.sender


def _arrivals(record: ClassRecord, name: str, student: str, ids: list[str]) -> Iterator[Arrival]:
    """Leave out an attempt that was moved here by itself, since its sender is somebody else."""
    records = record.records
    attempts, moved = records.of(name, student).attempts, records.of_assignment(name).owners
    for id_ in ids:
        arrivals = sorted(attempts[id_].arrivals, key=lambda a: (a.upload, a.time, a.address))
        yield from (a for a in arrivals if a.sender.key_with(id_) not in moved)
