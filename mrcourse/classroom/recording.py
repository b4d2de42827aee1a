"""Put marked work into the gradebook. Marks and comments that a person made are never touched."""

from typing import Any

from nbgrader.api import Gradebook, MissingEntry

from mrcourse import paths
from mrcourse.classroom.attempts import TIMESTAMP
from mrcourse.classroom.course import Course
from mrcourse.classroom.marking import MarkedWork
from mrcourse.classroom.notes import GradingNote
from mrcourse.classroom.timestamps import time_as_saved
from mrcourse.notebook_files import file_bytes, task_of

CHANGED = "the answer changed after it was marked by hand: "


def record(course: Course, book: Gradebook, work: MarkedWork) -> None:
    """Our own record goes last, so a run that is killed half-way is simply done again."""
    name, student, note = work.assignment, work.student, work.note
    earlier = GradingNote.load(course, name, student)
    book.update_or_create_student(student)
    if note.problem:
        note.answers = earlier.answers  # to compare with whatever they hand in next
    else:
        with book.db.no_autoflush:  # nbgrader builds the entry before it adds it to the session
            book.update_or_create_submission(name, student)
    if entry := notebook_entry(book, name, student):
        _update(entry, work, earlier)
        book.db.commit()
    copy = course.notebook("autograded", student, name)
    if work.notebook:
        paths.write_file(copy, file_bytes(work.notebook))
        stamp = copy.with_name(TIMESTAMP)
        if work.timestamp:
            paths.write_file(stamp, time_as_saved(work.timestamp))
    else:
        copy.unlink(missing_ok=True)
    note.save(course, name, student)


def notebook_entry(book: Gradebook, assignment: str, student: str) -> Any:
    try:
        return book.find_submission_notebook(assignment, assignment, student)
    except MissingEntry:
        return None


def _update(entry: Any, work: MarkedWork, earlier: GradingNote) -> None:
    note = work.note
    changed = {task_of(n) for n, d in earlier.answers.items() if note.answers.get(n) != d}
    note.review_reasons += _outdated_marks(entry, changed, earlier)
    entry.flagged = _needs_flag(
        entry.flagged, note.review_reasons, earlier.review_reasons, bool(changed)
    )
    entry.assignment.timestamp = work.timestamp
    for grade in entry.grades:
        grade.auto_score = work.scores.get(grade.name)
        if grade.manual_score is None:
            grade.needs_manual_grade = grade.auto_score is None
        elif task_of(grade.name) in changed:
            grade.needs_manual_grade = True


def _outdated_marks(entry: Any, changed: set[str], earlier: GradingNote) -> list[str]:
    marked = {task_of(g.name) for g in entry.grades if g.manual_score is not None or g.extra_credit}
    marked |= {task_of(comment.name) for comment in entry.comments if comment.manual_comment}
    outdated = {CHANGED + task for task in changed & marked}
    if entry.flagged:  # nobody has looked yet
        outdated |= {reason for reason in earlier.review_reasons if reason.startswith(CHANGED)}
    return sorted(outdated)


def _needs_flag(
    is_flagged: bool, review_reasons: list[str], earlier: list[str], changed: bool
) -> bool:
    set_by_a_person = is_flagged and not earlier
    cleared_by_a_person = not is_flagged and not changed and set(review_reasons) <= set(earlier)
    return set_by_a_person or (bool(review_reasons) and not cleared_by_a_person)
