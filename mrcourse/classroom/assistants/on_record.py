"""Find a shared answer on the class's record, and read and write its mark there."""

from mrcourse.classroom.assistants.ledger import Entered, Ledger, SharedAnswer
from mrcourse.classroom.grade_rows import GradeRow
from mrcourse.classroom.marks import Answers, marks_for
from mrcourse.classroom.records import Marks, Records, Values
from mrcourse.notebook_files import task_of


def follow_moves(records: Records, name: str, ledger: Ledger) -> None:
    """Move the shared answers of work that turned out to be another student's."""
    theirs = {s: records.of(name, s).attempts for s in records.students_in(name)}
    for answer in ledger.answers.values():
        if answer.attempt not in theirs.get(answer.student, ()):
            owners = [student for student in theirs if answer.attempt in theirs[student]]
            place = answer.attempt, answer.cell
            served = {a.student for a in ledger.answers.values() if (a.attempt, a.cell) == place}
            answer.student = min(owners, key=served.__contains__, default=answer.student)


def digests(row: GradeRow) -> Answers:
    """List the attempts that could be graded, with a digest of each task's answer."""
    return {c.attempt.id: c.result.answers for c in row.attempts if c.result and not c.problem}


def counts(row: GradeRow, attempt: str, cell: str) -> bool:
    """Tell whether the attempt that counts gives the same answer as this one."""
    known, task = digests(row), task_of(cell)
    if not row.counted or attempt not in known or row.counted.attempt.id not in known:
        return False
    return known[attempt].get(task) == known[row.counted.attempt.id].get(task)


def entered(records: Records, row: GradeRow, attempt: str, cell: str) -> Entered:
    given = _task_marks(records, row, attempt, cell).get(cell, {})
    return Entered(given.get("manual_score"), given.get("manual_comment", ""))


def enter(records: Records, members: list[GradeRow], answer: SharedAnswer, new: Entered) -> None:
    """Mark the first member of a group, as in Formgrader, and then any whom that does not reach."""
    place = answer.attempt, answer.cell
    old = entered(records, members[0], *place)
    for member in members:
        if answer.attempt in digests(member):
            theirs = entered(records, member, *place)
            if theirs != new and theirs in (old, Entered()):
                _write(records, member, answer, new)


def _write(records: Records, row: GradeRow, answer: SharedAnswer, new: Entered) -> None:
    """Write one cell's mark, with the rest of its task's, since the record keeps them together."""
    values = _task_marks(records, row, answer.attempt, answer.cell)
    given = values.pop(answer.cell, {}) | {"manual_score": new.score, "manual_comment": new.comment}
    if given := {column: value for column, value in given.items() if value not in (None, "")}:
        values[answer.cell] = given
    marks = Marks(answer.attempt, task_of(answer.cell), values, {answer.cell: answer.out_of})
    records.of(row.assignment.name, row.student).mark(marks)


def _task_marks(records: Records, row: GradeRow, attempt: str, cell: str) -> Values:
    """Leave out marks that were given for another answer, unless the instructor accepted them."""
    name, task = row.assignment.name, task_of(cell)
    own, *group = (records.of(name, student) for student in (row.student, *row.group))
    shown = marks_for(attempt, own, group, digests(row))
    is_open = any((review.kind, review.about) == ("mark", task) for review in row.reviews.values())
    is_accepted = task in row.marks.outdated and not is_open and counts(row, attempt, cell)
    if task in shown.outdated and not is_accepted:
        return {}
    return {other: given for other, given in shown.values.items() if task_of(other) == task}
