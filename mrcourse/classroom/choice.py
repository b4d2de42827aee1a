"""Which of a student's attempts counts."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from mrcourse.classroom.attempts import Attempt, in_order, is_before
from mrcourse.classroom.course import Course
from mrcourse.classroom.deadlines import Deadlines
from mrcourse.classroom.publishing import Assignment
from mrcourse.classroom.records import AssignmentRecord, StudentRecord
from mrcourse.classroom.results import StoredGrade, load_result
from mrcourse.grading.review import Review

NO_PAPER = (
    "no paper was made for this sender; `class accept` can say whose work it is with --belongs-to, "
    "or whose paper they sat with --paper-of"
)


@dataclass
class Candidate:
    """An attempt, with all that is needed to compare it with the others."""

    number: int
    attempt: Attempt
    result: StoredGrade | None  # None until it is graded
    time: datetime | None
    seconds_late: float = 0
    is_maybe_late: bool = False  # and that could cost any number of points
    follows_solutions: bool = False  # or may do
    # What it earns if its written answers get nothing, and everything. Marks play no part, or
    # the choice would depend on which attempt happened to be marked.
    least: float = -math.inf
    most: float = -math.inf

    @property
    def problem(self) -> str:
        return self.result.problem if self.result else ""

    @property
    def lateness(self) -> timedelta:
        return timedelta(seconds=math.ceil(self.seconds_late))

    @property
    def automatic(self) -> float:
        return sum(self.result.scores.values()) if self.result else 0


def candidates(
    course: Course,
    assignment: Assignment,
    student: str,
    record: StudentRecord,
    for_all: AssignmentRecord,
) -> list[Candidate]:
    deadlines, due, found = course.deadlines, record.due(for_all.due_date), []
    for number, attempt in enumerate(in_order(list(record.attempts.values()), deadlines), start=1):
        time = min(attempt.times(deadlines), default=None)
        found.append(one := Candidate(number, attempt, _result(course, assignment, attempt), time))
        one.seconds_late = max(0, (time - due).total_seconds()) if time and due else 0
        one.is_maybe_late = bool(attempt.marked_late_by) and not (time and due)
        one.follows_solutions = _follows_solutions(one, record, for_all)
        if one.result and not one.problem:
            _set_worth(one, one.result, assignment, student, deadlines)
    return found


def choose(
    graded: list[Candidate], record: StudentRecord, deadlines: Deadlines
) -> tuple[Candidate, list[Review]]:
    """Take the latest, unless another is better. Say where a person might decide otherwise."""
    passed_over = record.passed_over if record.chosen in record.attempts else []
    running = [c for c in graded if c.attempt.id not in passed_over] or graded
    latest = [
        one
        for one in running
        if not any(is_before(one.attempt, other.attempt, deadlines) for other in running)
    ] or running
    best = max(running, key=lambda c: (c.least, c.most, c in latest, c.number))
    reviews = []
    for other in (c for c in running if c is not best and not _is_same_work(c, best)):
        for sentence in _objections(best, other, latest):
            reviews.append(Review("attempt", sentence, f"{best.attempt.id} {other.attempt.id}"))
    return best, reviews


def after_solutions(one: Candidate) -> str:
    return f"{'came' if one.time else 'may have come'} after the solutions went out"


def _result(course: Course, assignment: Assignment, attempt: Attempt) -> StoredGrade | None:
    if attempt.problem:
        return StoredGrade(assignment.digest, "", problem=attempt.problem)
    if assignment.papers and not assignment.paper:
        return StoredGrade(assignment.digest, "", problem=NO_PAPER)
    result = load_result(course, assignment.name, assignment.result_name(attempt.id))
    if assignment.source or assignment.problem or (result and result.source == assignment.digest):
        return result
    problem = f"it was not graded before {assignment.name} left source/"
    return StoredGrade(assignment.digest, "", problem=problem)


def _follows_solutions(one: Candidate, record: StudentRecord, for_all: AssignmentRecord) -> bool:
    """Tell whether it may follow the solutions. With no time, late work or a new attempt may."""
    if not for_all.solutions_out or one.attempt.id in for_all.before_solutions:
        return False
    if one.time:
        return one.time > datetime.fromisoformat(for_all.solutions_out)
    if any(arrival.late is False for arrival in one.attempt.arrivals):
        return False
    return one.is_maybe_late or not record.attempts.keys().isdisjoint(for_all.before_solutions)


def _set_worth(
    one: Candidate, result: StoredGrade, assignment: Assignment, student: str, deadlines: Deadlines
) -> None:
    def after_penalty(score: float) -> float:
        where, out_of = (assignment.name, student), sum(assignment.totals)
        return score - deadlines.penalty(where, score, out_of, one.seconds_late)

    to_mark = sum(points for name, points in assignment.points.items() if name not in result.scores)
    one.least = 0 if one.is_maybe_late and deadlines.has_penalty else after_penalty(one.automatic)
    one.most = after_penalty(one.automatic + to_mark)
    if one.follows_solutions:  # so that any work from before them is preferred
        one.least = one.most = -1


def _is_same_work(one: Candidate, other: Candidate) -> bool:
    """Tell whether they differ only in what no grade depends on, such as their outputs."""
    ours, theirs = (c.result.answers if c.result else {} for c in (one, other))
    return bool(ours) and ours == theirs


def _objections(best: Candidate, other: Candidate, latest: list[Candidate]) -> Iterator[str]:
    counts = f"attempt {best.number} counts"
    if other.follows_solutions and not best.follows_solutions:
        yield f"{counts}, because attempt {other.number} {after_solutions(other)}"
    elif other in latest and best in latest:
        yield f"{counts}, but nothing says whether attempt {other.number} is the later one"
    elif other in latest:
        yield f"{counts}, because the later attempt {other.number} {_shortfall(other, best)}"
    elif other.most > best.most and not other.is_maybe_late:
        yield f"{counts}, but the earlier attempt {other.number} may earn more once it is marked"


def _shortfall(later: Candidate, best: Candidate) -> str:
    if later.problem:
        return f"cannot be graded ({later.problem})"
    if later.automatic < best.automatic:
        return f"earns {later.automatic:g} automatic points against {best.automatic:g}"
    if later.seconds_late or later.is_maybe_late:
        return "is late" if later.seconds_late else "is late, and nothing says by how much"
    return "leaves a written answer blank"
