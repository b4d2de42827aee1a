"""One assignment's totals, in the layout that a learning system imports."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from types import ModuleType
from typing import TextIO

from mrcourse.classroom.class_record import ClassRecord
from mrcourse.classroom.course import Say
from mrcourse.classroom.export import as_points
from mrcourse.classroom.grade_rows import GradeRow
from mrcourse.classroom.lms import blackboard, moodle
from mrcourse.classroom.lms.columns import Column, column_for
from mrcourse.classroom.lms.recipient import Destination, Recipient
from mrcourse.classroom.lms.systems import BY_NAME
from mrcourse.classroom.pages.summary import summary
from mrcourse.classroom.returning.recipients import listed, recipient, rows_of
from mrcourse.errors import BadInput
from mrcourse.plain_text import escape_formula


@dataclass(frozen=True)
class Request:
    system: str
    assignment: str
    unmarked: str | None = None  # zero, or skip
    column: str | None = None
    out_of: float | None = None
    with_comments: bool = False


def write_totals(record: ClassRecord, request: Request, out: TextIO, say: Say) -> int:
    """Write all or nothing. Return the number of students with a score who could not be named."""
    system, rows = BY_NAME[request.system], rows_of(record, request.assignment)
    if request.with_comments and system is not blackboard:
        raise BadInput("Only Blackboard needs --comments. For the others, use `class return`.")
    scored, to = _scored(rows, request), _destination(record, request)
    out_of, students = _out_of(request, sum(rows[0].assignment.totals), to), {}
    for row in scored:
        who = students[row.student] = recipient(record, row)
        who.score = as_points(_scaled_total(row, out_of, system is moodle, say))
        who.comment = summary(row) if request.with_comments else ""
    unknown = [student for student, who in students.items() if not system.known_as(who)]
    known = [who for student, who in students.items() if student not in unknown]
    way_on = f"Give {system.ROSTER} as --roster."
    if not known:
        raise BadInput(f"No student with a score has an id that this system knows. {way_on}")
    _refuse_shared_ids(system, known)
    table = [[_as_text(cell) for cell in row] for row in system.grade_sheet(to, known)]
    dialect = csv.unix_dialect if system is blackboard else csv.excel  # the first quotes all fields
    csv.writer(out, dialect, lineterminator="\n").writerows(table)
    _explain(rows, students, say)
    if not to.column and system is not moodle:
        say(
            f"No column of the gradebook is known for {to.title}, so the import may add one. To "
            f"fill yours, give {system.ROSTER} as --roster, and if need be its title as --column."
        )
    if unknown:
        say(f"Left out, with no id that this system knows: {listed(unknown)}. {way_on}")
    say(f"{len(known)} grades, out of {as_points(out_of)}. {system.HOW_TO_IMPORT}")
    return len(unknown)


def _scored(rows: list[GradeRow], request: Request) -> list[GradeRow]:
    scored = [row for row in rows if row.auto_score is not None]
    unmarked = [row.student for row in scored if row.manual_score is None]
    if unmarked and not request.unmarked:
        raise BadInput(
            f"These have a written answer that is not marked yet: {listed(unmarked)}. Mark them, "
            "or give `--unmarked zero` to count it as 0, or `--unmarked skip` to leave them out."
        )
    kept = [row for row in scored if row.student not in unmarked or request.unmarked == "zero"]
    if not kept:
        raise BadInput(f"Nobody has a whole score for {request.assignment}. See report.html.")
    return kept


def _destination(record: ClassRecord, request: Request) -> Destination:
    name, records = request.assignment, record.records
    if request.system != "moodle":
        column = column_for(records.columns.get(request.system, []), name, request.column)
        return Destination(request.column or name, column, None)
    if request.column:
        raise BadInput("Moodle's worksheet is for one assignment, so it takes no --column.")
    sheet = records.of_assignment(name).worksheet
    return Destination(name, Column("", name, sheet.maximum) if sheet else None, sheet)


def _out_of(request: Request, ours: float, to: Destination) -> float:
    """13 of 15 must not arrive as 13 of 100."""
    theirs = to.column.points if to.column else None
    if request.out_of is None and theirs not in (None, ours):
        raise BadInput(
            f"{request.assignment} is worth {ours:g} points here, and {theirs:g} in "
            f"{request.system.title()}. Give `--out-of {theirs:g}` to scale the totals, or change "
            f"it there and give `--out-of {ours:g}`."
        )
    return ours if request.out_of is None else request.out_of


def _scaled_total(row: GradeRow, out_of: float, is_bounded: bool, say: Say) -> float:
    """Scale a total. Moodle would skip a grade that is out of range, in silence."""
    ours = sum(row.assignment.totals)
    score = row.total if out_of == ours or not ours else round(row.total * out_of / ours, 2)
    bounded = max(0, min(score, out_of)) if is_bounded else score
    if bounded != score:
        say(f"{row.student} gets {bounded:g} and not {score:g}, which Moodle would not take.")
    return bounded


def _refuse_shared_ids(system: ModuleType, students: list[Recipient]) -> None:
    by_id = defaultdict(list)
    for who in students:
        by_id[system.known_as(who).casefold()].append(who.person.id)
    for id_, holders in by_id.items():
        if holders[1:]:
            raise BadInput(
                f"{' and '.join(holders)} would both be imported as {id_}. If they are one "
                "student, join their work with `class accept --belongs-to`."
            )


def _explain(rows: list[GradeRow], scored: dict[str, Recipient], say: Say) -> None:
    """Say who is left out or in review, for which the importer's layout has no place."""
    left_out = defaultdict(list)
    for row in (row for row in rows if row.student not in scored):
        left_out["not marked" if row.points else row.status].append(row.student)
    for status, students in left_out.items():
        say(f"Left out, as {status}: {listed(students)}.")
    if in_review := [row.student for row in rows if row.student in scored and row.reviews]:
        say(f"In the file, but still to be reviewed in report.html: {listed(in_review)}.")


def _as_text(cell: str) -> str:
    return cell if cell == "-" else escape_formula(cell)
