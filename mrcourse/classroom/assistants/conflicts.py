"""Find the answers on which markers still differ, with each other or with the instructor."""

from collections.abc import Iterator
from typing import NamedTuple

from mrcourse.classroom.assistants import on_record
from mrcourse.classroom.assistants.ledger import Ledger
from mrcourse.classroom.assistants.settling import who_gave_what
from mrcourse.classroom.grade_rows import GradeRow
from mrcourse.classroom.records import Records
from mrcourse.notebook_files import task_of


class Conflict(NamedTuple):
    row: GradeRow
    task: str
    marks: str  # who gave what


def open_conflicts(records: Records, ledger: Ledger, rows: list[GradeRow]) -> Iterator[Conflict]:
    """Leave out those that a mark in Formgrader has settled since the last import."""
    on_record.follow_moves(records, rows[0].assignment.name, ledger)
    for row in rows:
        theirs = (a for a in ledger.answers.values() if a.student == row.student)
        for answer in theirs:
            if answer.cell in row.points and on_record.counts(row, answer.attempt, answer.cell):
                answer.notice(on_record.entered(records, row, answer.attempt, answer.cell))
                if answer.is_in_conflict:
                    yield Conflict(row, task_of(answer.cell), who_gave_what(answer))
