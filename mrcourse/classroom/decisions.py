"""End a review: accept it, choose an attempt, give its time, or say whose work it is."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from mrcourse.classroom.attempts import Attempt, Sender
from mrcourse.classroom.class_record import ClassRecord
from mrcourse.classroom.deadlines import Deadlines
from mrcourse.classroom.due_dates import NO_DATE, typed_time
from mrcourse.classroom.export import as_points
from mrcourse.classroom.filing import directory_of, refile_all
from mrcourse.classroom.grade_rows import GradeRow
from mrcourse.classroom.identity import names_one_person, stand_in_id
from mrcourse.classroom.people import Person
from mrcourse.classroom.reviews import WAYS_TO_END
from mrcourse.classroom.times import EXAMPLE
from mrcourse.errors import BadInput, suggestion


def give_to(
    record: ClassRecord, name: str, student: str, owners: Sequence[str], attempt: int | None = None
) -> Iterator[str]:
    """Say whose work it is. That holds for all that a doubtful sender sends, or for one attempt."""
    owners, row = sorted(set(map(record.student, owners))), record.row(name, student)
    decided, theirs = record.records.of_assignment(name).owners, record.records.of(name, student)
    attempts = (
        [one.attempt for one in row.attempts] if attempt is None else [_numbered(row, attempt)]
    )
    sent = {(arrival.sender, one.id) for one in attempts for arrival in one.arrivals}
    in_doubt = {*theirs.identity_reviews, *decided} if attempt is None else set()
    doubtful = {sender for sender, _ in sent if sender.key in in_doubt}
    single = {sender.key_with(id_) for sender, id_ in sent}
    if not doubtful and not single & decided.keys() and len(attempts) != 1:
        raise BadInput(
            f"{student} has {len(attempts)} attempts at {name}. Name one with --attempt N."
            if attempts
            else f"{student} has handed in nothing for {name}."
        )
    corrected = single & decided.keys() if attempt is None else set()
    for key in [sender.key for sender in doubtful] or corrected or single:
        decided[key] = owners
    for sender in doubtful:
        _remember(record.records.people, sender, student, owners)
    yield from refile_all(record, directory_of(record, name, []))
    yield from (_outcome(record.row(name, owner)) for owner in owners)


def _remember(people: dict[str, Person], sender: Sender, student: str, owners: list[str]) -> None:
    """Make the sender an alias of its one owner, for the other assignments."""
    aliases = {stand_in_id(sender)} if names_one_person(sender, people.values()) else set()
    aliases |= {student} if people[student].is_stand_in and "@" in student else set()
    people[student].aliases = sorted(set(people[student].aliases) - aliases)
    if len(owners) == 1:
        people[owners[0]].aliases = sorted({*people[owners[0]].aliases, *aliases} - {owners[0]})


def accept(
    record: ClassRecord,
    name: str,
    student: str,
    attempt: int | None = None,
    time: str | None = None,
    kind: str | None = None,
) -> Iterator[str]:
    """End a student's reviews, or those of one kind, perhaps on another attempt or time."""
    theirs, row = record.records.of(name, student), record.row(name, student)
    if not row.attempts:
        raise BadInput(f"{student} has handed in nothing for {name}.")
    if not row.counted or not row.is_current:
        raise BadInput(f"{name} by {student} has changed. Run `class grade`, and look at it first.")
    target = row.counted.attempt if attempt is None else _numbered(row, attempt)
    if time is not None:
        target = _in_want_of_a_time(row) if attempt is None else target
        yield _set_time(record.course.deadlines, student, target, time)
    if attempt is not None:
        theirs.chosen, theirs.passed_over = target.id, sorted(theirs.attempts.keys() - {target.id})
    now = record.row(name, student)
    # A time can make another attempt count, which nobody has looked at yet.
    is_same = now.counted and now.counted.attempt is target and (time or "").lower() != NO_DATE
    ended = {k: r for k, r in now.reviews.items() if is_same and kind in (None, r.kind)}
    theirs.accepted = sorted({*theirs.accepted, *ended})
    theirs.is_flagged &= not any(review.kind == "flag" for review in ended.values())
    yield from (f"{student}: accepted: {review.sentence}" for review in ended.values())
    if not (row.reviews or ended or attempt or time):
        yield f"{student}: there was no review to end"
    yield _outcome(record.row(name, student))


def with_review(record: ClassRecord, name: str, kind: str) -> list[str]:
    if kind not in WAYS_TO_END:
        raise BadInput(f"There is no kind of review {kind!r}. {suggestion(kind, WAYS_TO_END)}")
    rows = (record.row(name, student) for student in record.records.students_in(name))
    return [row.student for row in rows if any(r.kind == kind for r in row.reviews.values())]


def _in_want_of_a_time(row: GradeRow) -> Attempt:
    late = [one for one in row.attempts if one.is_maybe_late or one.attempt.set_time]
    if len(found := late or row.attempts) > 1:
        raise BadInput(
            f"{row.student} has several attempts. Say whose time it is with --attempt N."
        )
    return found[0].attempt


def _set_time(deadlines: Deadlines, student: str, attempt: Attempt, text: str) -> str:
    if text.strip().lower() == NO_DATE:
        attempt.set_time = ""
        return f"{student}: the time that you gave is taken back"
    if ":" not in text:
        raise BadInput(f"Give the hour too, as in {EXAMPLE}. It can decide a day's penalty.")
    attempt.set_time = typed_time(deadlines, text)
    return f"{student}: handed in {deadlines.show(datetime.fromisoformat(attempt.set_time))}"


def _numbered(row: GradeRow, number: int) -> Attempt:
    if not 1 <= number <= len(row.attempts):
        raise BadInput(
            f"{row.student} has {len(row.attempts)} attempt(s) at {row.assignment.name}, so there "
            f"is no attempt {number}. report.html lists them."
        )
    return row.attempts[number - 1].attempt


def _outcome(row: GradeRow) -> str:
    if not row.counted or row.auto_score is None:
        return f"{row.student}: {row.status}"
    written = "not marked yet" if row.manual_score is None else as_points(row.manual_score)
    penalty = f", after a penalty of {as_points(row.penalty)}" if row.penalty else ""
    still_open = "".join(f"; {review.sentence}" for review in row.reviews.values())
    return (
        f"{row.student}: {row.status}, attempt {row.counted.number} of {len(row.attempts)}, "
        f"automatic {as_points(row.auto_score)}, written {written}{penalty}{still_open}"
    )
