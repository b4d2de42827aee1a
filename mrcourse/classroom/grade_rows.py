"""Work out one student's grade. The export, the pages and Formgrader all show this one result."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from mrcourse.classroom import reviews
from mrcourse.classroom.choice import Candidate, candidates, choose
from mrcourse.classroom.course import Course
from mrcourse.classroom.marks import MarksShown, given_out_of, marks_for
from mrcourse.classroom.publishing import Assignment
from mrcourse.classroom.records import Records, StudentRecord
from mrcourse.classroom.results import StoredGrade
from mrcourse.grading.review import Review
from mrcourse.notebook_files import task_of, with_titles


class Points(NamedTuple):
    """The points of one test, or of one answer that a person marks."""

    out_of: float
    automatic: float | None
    by_hand: float | None
    extra: float

    @property
    def score(self) -> float | None:
        given = self.automatic if self.by_hand is None else self.by_hand
        return None if given is None else given + self.extra


@dataclass
class GradeRow:
    student: str
    assignment: Assignment
    due: datetime | None
    attempts: list[Candidate]
    group: list[str]  # the other members
    counted: Candidate | None = None
    marks: MarksShown = field(default_factory=MarksShown)
    points: dict[str, Points] = field(default_factory=dict)  # by cell
    penalty: float = 0
    total: float = 0  # after the penalty, with an answer that is not marked yet as 0
    auto_score: float | None = None  # these two are what is left after the penalty
    manual_score: float | None = None  # None until every written answer is marked
    notes: list[str] = field(default_factory=list)
    reviews: dict[str, Review] = field(default_factory=dict)  # the open ones, by their keys

    @property
    def status(self) -> str:
        if not self.counted:
            return "waiting" if self.attempts else "missing"
        if self.counted.problem:
            return "unreadable"
        return "review" if self.reviews else "graded"

    @property
    def is_current(self) -> bool:
        """Tell whether every attempt has been graded, with the tests as they are now."""
        results = (candidate.result for candidate in self.attempts)
        return all(result and result.source == self.assignment.digest for result in results)


def grade_row(course: Course, records: Records, assignment: Assignment, student: str) -> GradeRow:
    assignment = assignment.for_student(student)
    record, for_all = records.of(assignment.name, student), records.of_assignment(assignment.name)
    due, deadlines = record.due(for_all.due_date), course.deadlines
    attempts = candidates(course, assignment, student, record, for_all)
    row = GradeRow(student, assignment, due, attempts, record.group)
    if not (graded := [candidate for candidate in row.attempts if candidate.result]):
        return row
    counted, found = choose(graded, record, deadlines)
    row.counted = counted
    found += reviews.about_arrival(counted, record)
    if counted.result and not counted.problem:
        group = [records.of(assignment.name, member) for member in record.group]
        answers = {c.attempt.id: c.result.answers for c in graded if c.result}
        row.marks = marks_for(counted.attempt.id, record, group, answers)
        _drop_marks_of_blanks(row, counted.result)
        _add_up(row, course, counted, counted.result)
        found += [*counted.result.reviews, *reviews.about_time(counted, record, for_all, deadlines)]
        found += reviews.about_penalty(counted, record, for_all, deadlines) if row.penalty else ()
        found += _about_marks(row, record)
        found += _about_changed_points(row, counted, [record, *group])
    keyed = {reviews.key_of(r, counted.attempt.id): _titled(r, assignment) for r in found}
    row.reviews = {k: r for k, r in keyed.items() if r.kind == "flag" or k not in record.accepted}
    notes = [
        counted.problem,
        *(_titled(review, assignment).sentence for review in found),
        *_notes(row, counted, record, deadlines.has_penalty),
    ]
    row.notes = list(filter(None, dict.fromkeys(notes)))
    return row


def _titled(review: Review, assignment: Assignment) -> Review:
    return review._replace(sentence=with_titles(review.sentence, assignment.titles))


def _drop_marks_of_blanks(row: GradeRow, result: StoredGrade) -> None:
    """Drop a mark that was given for another attempt's essay, if this attempt's is blank."""
    for name in result.scores.keys() - row.assignment.tests:
        if task_of(name) in row.marks.outdated:
            row.marks.outdated.remove(task_of(name))
            row.marks.values = {
                c: v for c, v in row.marks.values.items() if task_of(c) != task_of(name)
            }


def _add_up(row: GradeRow, course: Course, counted: Candidate, result: StoredGrade) -> None:
    assignment = row.assignment
    for name, out_of in assignment.points.items():
        given = row.marks.values.get(name, {})
        by_hand, extra = given.get("manual_score"), given.get("extra_credit", 0)
        row.points[name] = Points(out_of, result.scores.get(name), by_hand, extra)
    automatic = sum(row.points[name].score or 0 for name in assignment.tests)
    written = [points.score for name, points in row.points.items() if name not in assignment.tests]
    manual = None if None in written else sum(score or 0 for score in written)
    where, out_of = (assignment.name, row.student), sum(assignment.totals)
    score = automatic + sum(score or 0 for score in written)
    row.penalty = course.deadlines.penalty(where, score, out_of, counted.seconds_late)
    row.total = round(score - row.penalty, 6)
    from_automatic = min(row.penalty, max(automatic, 0))
    row.auto_score = round(automatic - from_automatic, 6)
    row.manual_score = manual and round(manual - (row.penalty - from_automatic), 6)


def _about_marks(row: GradeRow, record: StudentRecord) -> list[Review]:
    outdated = (task for task in row.assignment.tasks.values() if task.name in row.marks.outdated)
    found = [Review("mark", reviews.CHANGED + task.title, task.name) for task in outdated]
    for name, points in row.points.items():
        if not 0 <= (points.by_hand or 0) <= points.out_of:
            side = "below 0" if (points.by_hand or 0) < 0 else "above its maximum"
            found.append(
                Review("mark", f"the mark for {name} is {side}", f"{name} {points.by_hand}")
            )
    return [*found, Review("flag", "flagged in Formgrader")] if record.is_flagged else found


def _about_changed_points(
    row: GradeRow, counted: Candidate, group: list[StudentRecord]
) -> Iterator[Review]:
    """Doubt a mark whose question is worth other points now. A 0 is right on any scale."""
    for name, points in row.points.items():
        if points.by_hand and 0 < points.by_hand <= points.out_of:
            then = given_out_of(group, counted.attempt.id, name, points.by_hand)
            if then and points.out_of not in then:
                sentence = f"the mark for {name} was given out of {then[-1]:g}"
                sentence += f", and it is now worth {points.out_of:g}"
                yield Review("mark", sentence, about_points(name, points))


def about_points(name: str, points: Points) -> str:
    """Name the review of changed points, so that a further change is a new one."""
    return f"{name} {points.by_hand} of {points.out_of:g}"


def _notes(
    row: GradeRow, counted: Candidate, record: StudentRecord, has_penalty: bool
) -> list[str]:
    """List what explains the grade, but needs no decision."""
    notes = [note for arrival in counted.attempt.arrivals for note in arrival.notes]
    if counted.attempt.id == record.chosen:
        notes.append(f"attempt {counted.number} counts, as the instructor chose")
    if counted.seconds_late and not counted.problem:
        notes.append(f"late by {counted.lateness}, penalty {row.penalty:.10g}")
    elif counted.is_maybe_late and not counted.problem:
        notes.append(reviews.lateness_by_system(counted))
    elif row.due and has_penalty and not (counted.attempt.times_as_given or counted.problem):
        is_vouched_for = any(arrival.late is False for arrival in counted.attempt.arrivals)
        notes += [] if is_vouched_for else ["it has no time, and is taken as on time"]
    return notes
