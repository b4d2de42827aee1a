"""`class import`: put the marks of the markers' files on record, and report what does not fit."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from mrcourse import paths
from mrcourse.classroom.assistants import on_record
from mrcourse.classroom.assistants.ledger import Ledger, SharedAnswer, load_ledger, save_ledger
from mrcourse.classroom.assistants.marks_file import MarksFile, check_against, read_marks
from mrcourse.classroom.assistants.questions import questions_of
from mrcourse.classroom.assistants.settling import Decisions, conflict_line, outcome, settle
from mrcourse.classroom.assistants.sharing import known_marker
from mrcourse.classroom.class_record import ClassRecord, opened
from mrcourse.classroom.course import Course, Say
from mrcourse.classroom.grade_rows import GradeRow

HELD_BACK = {
    "rubric": "its rubric has changed. Share it again, or import with --old-rubric",
    "points": "its points have changed, or it is gone. Share it again, or change it back",
    "work": f"their work has no grade now. Run `{paths.COMMAND} class grade`, and import again",
}


@dataclass
class Report:
    lines: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    held_back: list[str] = field(default_factory=list)


def import_marks(course: Course, files: list[Path], decisions: Decisions, say: Say) -> Report:
    """Import all of the files, or none if one is faulty."""
    read, report = [read_marks(file) for file in files], Report()
    with opened(course, say) as record:
        ledgers = {file.assignment: _ledger_of(record, file) for file in read}
        for file in read:
            check_against(file, ledgers[file.assignment])
        for name, ledger in ledgers.items():
            own = [file for file in read if file.assignment == name]
            Importer(record, name, ledger, decisions, report).run(own)
        # The ledger now expects the old value or the new, so a kill cannot look like an edit.
        for name, ledger in ledgers.items():
            save_ledger(course, name, ledger)
    for name, ledger in ledgers.items():
        for answer in ledger.answers.values():
            answer.expected = answer.expected[-1:]
        save_ledger(course, name, ledger)
        rows = (row for row in record.rows if row.points and row.assignment.name == name)
        left = sum(row.manual_score is None for row in rows)
        report.lines.append(f"{name}: {left} student(s) still lack a mark.")
    return report


def _ledger_of(record: ClassRecord, file: MarksFile) -> Ledger:
    is_ours = file.assignment in record.assignments
    return load_ledger(record.course, file.assignment) if is_ours else Ledger()


def _held_back_lines(waiting: list[tuple[SharedAnswer, str]]) -> list[str]:
    """Leave out marks that were on record before the change, and answers marked since."""
    counts = Counter(
        f"{answer.cell}: {HELD_BACK[cause]}"
        for answer, cause in waiting
        if answer.standing and answer.own.score is None
        if answer.is_in_conflict or outcome(answer) != answer.expected[-1]
    )
    return [f"Held back: {number} for {reason}." for reason, number in counts.items()]


class Importer:
    """Imports the files of one assignment."""

    def __init__(
        self, record: ClassRecord, name: str, ledger: Ledger, decisions: Decisions, report: Report
    ) -> None:
        self._record, self._name, self._ledger, self._report = record, name, ledger, report
        self._decisions = replace(
            decisions,
            prefer=decisions.prefer and known_marker(ledger, decisions.prefer),
            student=decisions.student and record.student(decisions.student),
        )
        self._questions = questions_of(record.assignment(name))

    def run(self, files: list[MarksFile]) -> None:
        on_record.follow_moves(self._record.records, self._name, self._ledger)
        answers = sorted(self._ledger.answers.values(), key=lambda a: (a.student, a.cell))
        students = {answer.student for answer in answers}
        rows = {student: self._record.row(self._name, student) for student in students}
        for answer in answers:  # before the new marks, which the instructor has not seen
            self._notice(answer, rows[answer.student])
        for file in files:
            self._take(file)
        waiting = []
        for answer in (answer for answer in answers if answer.marks):
            if cause := self._obstacle(answer, rows[answer.student]):
                waiting.append((answer, cause))
            else:
                self._apply(answer, rows[answer.student])
        for answer, _ in waiting:  # it may have been shared again, and just marked
            self._notice(answer, rows[answer.student])
        self._report.held_back += _held_back_lines(waiting)

    def _notice(self, answer: SharedAnswer, row: GradeRow) -> None:
        if answer.attempt in on_record.digests(row):
            answer.notice(on_record.entered(self._record.records, row, answer.attempt, answer.cell))

    def _take(self, file: MarksFile) -> None:
        students: dict[str, list[str]] = defaultdict(list)
        for token, mark in file.marks.items():
            if answer := self._ledger.answers.get(token):
                students[answer.take(file.marker, mark)].append(answer.student)
        told = ", ".join(f"{len(whose)} {what}" for what, whose in sorted(students.items()))
        self._report.lines.append(f"{file.path.name}, by {file.marker}: {told or 'no marks'}")
        for what in sorted(students.keys() & {"changed", "taken back"}):
            self._report.lines.append(f"  {what}: {', '.join(sorted(students[what]))}")
        if unknown := len(file.marks.keys() - self._ledger.answers.keys()):
            self._report.held_back.append(
                f"Left out: {unknown} in {file.path.name}, for answers that this class has no "
                "note of sharing. The file is damaged, or attempts/ is from an older backup."
            )

    def _apply(self, answer: SharedAnswer, row: GradeRow) -> None:
        now = on_record.entered(self._record.records, row, answer.attempt, answer.cell)
        if now not in answer.expected:  # it was shared again, and that copy has just been marked
            answer.own, answer.expected = now, [now]
        counts = on_record.counts(row, answer.attempt, answer.cell)
        is_meant = self._decisions.student in ("", row.student, *row.group)
        if answer.is_in_conflict and is_meant and (done := settle(answer, self._decisions)):
            self._report.lines.append(done)
        if answer.is_in_conflict and counts:
            self._report.conflicts.append(conflict_line(answer))
        new = outcome(answer)
        if new != now and (new.score, now.score) != (None, None):
            group = [self._record.row(self._name, member) for member in row.group]
            on_record.enter(self._record.records, [row, *group], answer, new)
            answer.expected = [now, new]
            if not counts:
                self._report.lines.append(
                    f"{row.student}, {answer.cell}: the mark is for an answer that no longer "
                    "counts. `class share` hands out the new one, unless that has a mark."
                )

    def _obstacle(self, answer: SharedAnswer, row: GradeRow) -> str:
        if answer.attempt not in on_record.digests(row):
            return "work"
        question = self._questions.get(answer.cell)
        if not question or question.out_of != answer.out_of:
            return "points"
        answer.may_keep_rubric |= self._decisions.old_rubric
        return "" if answer.fits(question) or answer.may_keep_rubric else "rubric"
