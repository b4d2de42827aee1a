"""`class share`: find the answers that need a mark, and write each marker's page."""

import re
import secrets
from collections.abc import Sequence
from pathlib import Path

from mrcourse import paths
from mrcourse.classroom.assistants import dealing, on_record
from mrcourse.classroom.assistants.ledger import Ledger, SharedAnswer, load_ledger, save_ledger
from mrcourse.classroom.assistants.page import Item, marking_page
from mrcourse.classroom.assistants.questions import Question, questions_of
from mrcourse.classroom.assistants.settling import conflict_line
from mrcourse.classroom.class_record import ClassRecord
from mrcourse.classroom.grade_rows import GradeRow
from mrcourse.errors import BadInput, suggestion

_MARKER = re.compile(r'[^-. /\\:*?"<>|][^/\\:*?"<>|]{0,39}')  # it becomes part of a file's name


def share(
    record: ClassRecord,
    name: str,
    markers: Sequence[str],
    out: Path,
    double: int = 0,
    take_from: Sequence[str] = (),
) -> list[str]:
    rows, ledger = _graded_rows(record, name), load_ledger(record.course, name)
    if not (questions := list(questions_of(record.assignment(name)).values())):
        raise BadInput(f"{name} has no question that a person marks.")
    leavers = [known_marker(ledger, marker) for marker in take_from]
    named = list(dict.fromkeys(_enrol(ledger, marker) for marker in markers))
    if double and len(named) < 2:
        raise BadInput("--double needs two markers or more.")
    on_record.follow_moves(record.records, name, ledger)
    items = _items(record, rows, questions, ledger)
    answers = [item.answer for item in items]
    for marker in leavers:
        dealing.take_back(answers, marker)
    dealt = dealing.deal(answers, named, double)
    save_ledger(record.course, name, ledger)  # first, so that no page has a token that we lack
    lines = []
    for marker in named:
        if theirs := [item for item in items if _is_for(item.answer, marker)]:
            page = out / f"{name}-{marker}.html"
            paths.write_file(page, marking_page(record, ledger.id, marker, theirs))
            left = sum(not item.answer.is_marked_by(marker) for item in theirs)
            lines.append(f"{marker}: {left} to mark, {dealt[marker]} of them new: {page}")
        else:
            lines.append(f"{marker}: nothing to mark, so no page")
    conflicts = [conflict_line(answer) for answer in answers if answer.is_in_conflict]
    return [*lines, *_held_by_others(answers, named), *conflicts]


def known_marker(ledger: Ledger, marker: str) -> str:
    if ledger.spelling(marker) not in ledger.markers:
        advice = suggestion(marker, ledger.markers) if ledger.markers else "There are none yet."
        raise BadInput(f"There is no marker {marker!r}. {advice}")
    return ledger.spelling(marker)


def _enrol(ledger: Ledger, marker: str) -> str:
    if not (_MARKER.fullmatch(marker) and marker.isprintable()):
        raise BadInput(f"{marker!r} cannot be in a file's name. Call each marker by a short name.")
    if (marker := ledger.spelling(marker)) not in ledger.markers:
        ledger.markers.append(marker)
    return marker


def _graded_rows(record: ClassRecord, name: str) -> list[GradeRow]:
    record.assignment(name, may_wait=False)
    rows = [record.row(name, student) for student in record.records.students_in(name)]
    if not all(row.is_current for row in rows):
        raise BadInput(
            f"{name} has new work or new tests. Run `{paths.COMMAND} class grade` first."
        )
    if not (rows := [row for row in rows if row.points]):
        raise BadInput(f"Nobody has graded work in {name}, so there is nothing to share.")
    return rows


def _items(
    record: ClassRecord, rows: list[GradeRow], questions: list[Question], ledger: Ledger
) -> list[Item]:
    """List the shared answers that count, by question, and then in their tokens' random order."""
    found: dict[str, Item] = {}
    for row in rows:
        for question in questions:
            is_blank = row.points[question.cell].automatic is not None  # which has its 0 already
            if not is_blank and (token := _token(record, row, question, ledger)):
                found.setdefault(token, Item(token, ledger.answers[token], question, row))
    return sorted(found.values(), key=lambda item: (questions.index(item.question), item.token))


def _token(record: ClassRecord, row: GradeRow, question: Question, ledger: Ledger) -> str | None:
    """Find the token of a student's answer, or their group's. Make one if it needs a mark."""
    assert row.counted
    attempt, cell = row.counted.attempt.id, question.cell
    own = now = on_record.entered(record.records, row, attempt, cell)
    for token, answer in ledger.answers.items():
        is_theirs = answer.cell == cell and answer.student in (row.student, *row.group)
        if is_theirs and on_record.counts(row, answer.attempt, cell):
            if answer.student == row.student:
                answer.notice(now)
            if answer.fits(question) and not answer.is_struck_out:
                return token
            own = answer.own  # without any text that an earlier import left there
    if now.score is not None:
        return None
    token, criteria = secrets.token_hex(8), list(question.criteria)
    ledger.answers[token] = SharedAnswer(
        row.student, attempt, cell, question.out_of, criteria, own=own, expected=[now]
    )
    return token


def _is_for(answer: SharedAnswer, marker: str) -> bool:
    """Tell whether it goes on this marker's page. What they have marked stays, for correcting."""
    return marker in answer.markers and (answer.own.score is None or answer.is_marked_by(marker))


def _held_by_others(answers: list[SharedAnswer], named: list[str]) -> list[str]:
    lines = []
    for marker in sorted({marker for answer in answers for marker in answer.markers} - {*named}):
        if left := sum(_is_for(a, marker) and not a.is_marked_by(marker) for a in answers):
            lines.append(f"{marker} still has {left} to mark. --take-from deals those again.")
    return lines
