"""Why a person should look at a grade, and how each kind of review is ended."""

from collections.abc import Iterator
from datetime import datetime

from mrcourse.classroom.choice import Candidate, after_solutions
from mrcourse.classroom.deadlines import DAY, Deadlines
from mrcourse.classroom.records import AssignmentRecord, StudentRecord
from mrcourse.classroom.times import UnclearTime
from mrcourse.grading.review import Review

_BY_HAND = "If points were lost unfairly, set them in Formgrader. Then accept it."
WAYS_TO_END = {
    "attempt": "Accept the attempt that counts, or choose another with `--attempt N`. If that is "
    "late and has no time, add `--handed-in TIME`, or it gets no penalty.",
    "time": "Accept it, or give its time with `--handed-in TIME`. If it has a time, an extension "
    "may settle it.",
    "due": "Set the due date again with `class due`, which ends this for everybody.",
    "solutions": "Compare it with the solutions. To lower its points, set them in Formgrader. Then "
    "accept it.",
    "paper": "If they were handed that paper by mistake, give `--paper-of ID` and grade again. "
    "Otherwise accept the score.",
    "identity": "Collect again with a roster, or name whose it is with `--belongs-to ID`.",
    "download": "Look at it in the download or the learning system, and accept it.",
    "mark": "Mark it again in Formgrader, or accept the mark that is there.",
    "flag": "Accept it when you have looked.",
    "machine": _BY_HAND,
    "layout": _BY_HAND,
    "disputed": _BY_HAND,
    "unverified": "Read the answer, and accept it. `class check` says why the test cannot tell.",
    "test": "Mend the test, and grade again. `class check` says why the solution fails.",
}
CHANGED = "the answer changed after it was marked by hand: "


def key_of(review: Review, attempt_id: str) -> str:
    """Name a review, so that one which was ended stays so, and a new one does not."""
    return f"{attempt_id} {review.about or review.sentence}"


def about_arrival(counted: Candidate, record: StudentRecord) -> Iterator[Review]:
    arrivals = counted.attempt.arrivals
    reasons = [record.identity_reviews.get(arrival.sender.key, "") for arrival in arrivals]
    if all(reasons):  # or else the same file has also come from somebody certain
        yield from (Review("identity", reason) for reason in dict.fromkeys(reasons))
    if counted.follows_solutions:
        yield Review("solutions", f"it {after_solutions(counted)}", "solutions")
    if counted.attempt.is_draft:
        yield Review("download", "Moodle lists it as a draft, not as submitted")
    yield from (
        Review("download", reason) for arrival in arrivals for reason in arrival.review_reasons
    )


def about_time(
    counted: Candidate, record: StudentRecord, for_all: AssignmentRecord, deadlines: Deadlines
) -> Iterator[Review]:
    attempt, due = counted.attempt, record.due(for_all.due_date)
    system = attempt.marked_late_by.title()
    if attempt.times_as_given and not counted.time:
        yield Review("time", f"its time cannot be read: {_why_unclear(counted, deadlines)}")
    elif counted.is_maybe_late and (due or deadlines.has_penalty):
        yield Review("time", lateness_by_system(counted))
    elif system and due and due == for_all.due_date and not counted.seconds_late:
        sentence = f"marked late by {system}, but on time by the due date here"
        yield Review("time", f"{sentence}; check that date and the class's time zone")
    elif due and deadlines.has_penalty and not counted.time and _should_have_time(counted, record):
        yield Review("time", "nothing says when it was handed in")
    elif due and deadlines.has_penalty and _is_late_by_another_worksheet(counted, due, deadlines):
        times = " and ".join(map(deadlines.show, dict.fromkeys(attempt.times(deadlines))))
        yield Review(
            "time", f"Moodle's worksheets give this file the times {times}; the first counts"
        )


def about_penalty(
    counted: Candidate, record: StudentRecord, for_all: AssignmentRecord, deadlines: Deadlines
) -> Iterator[Review]:
    """Doubt a penalty that Moodle contradicts, or that a misread time zone could have caused."""
    attempt, due = counted.attempt, for_all.due_date
    excuse = max(arrival.excuse for arrival in attempt.arrivals)
    if excuse and not (attempt.set_time or record.extension or record.extra_seconds):
        yield Review("time", f"late by the due date here, but Moodle says: {excuse}")
    is_outside_utc = due and due.astimezone(deadlines.zone).utcoffset()
    if due and is_outside_utc and not for_all.due_is_ours and counted.seconds_late < DAY:
        sentence = f"the due date, {deadlines.show(due)}, was set in nbgrader"
        yield Review("due", f"{sentence}, which misreads time zones")


def lateness_by_system(counted: Candidate) -> str:
    cause = "but no due date is set" if counted.time else "whose download does not say how late"
    return f"marked late by {counted.attempt.marked_late_by.title()}, {cause}"


def _why_unclear(counted: Candidate, deadlines: Deadlines) -> str:
    try:
        return str(deadlines.read(counted.attempt.times_as_given[0]))
    except UnclearTime as error:
        return str(error)


def _is_late_by_another_worksheet(counted: Candidate, due: datetime, deadlines: Deadlines) -> bool:
    """Tell whether a later time is late: it came twice, or with a worksheet of another day."""
    times = counted.attempt.times(deadlines)
    is_moodles = any(arrival.sender.system == "moodle" for arrival in counted.attempt.arrivals)
    return is_moodles and len(set(times)) > 1 and times[-1] > due


def _should_have_time(counted: Candidate, record: StudentRecord) -> bool:
    """Tell whether a missing time is odd. It is not on Canvas, or for a plain folder."""
    arrivals = counted.attempt.arrivals
    if any(arrival.late is False for arrival in arrivals):
        return False
    others_have = any(attempt.times_as_given for attempt in record.attempts.values())
    return others_have or any(arrival.sender.system == "moodle" for arrival in arrivals)
