"""Grade everything in a class that is new or has changed."""

from collections.abc import Callable
from multiprocessing.pool import ThreadPool

from nbgrader.api import Gradebook

from mrcourse.classroom.course import Course
from mrcourse.classroom.creation import publish_all
from mrcourse.classroom.marking import Marker
from mrcourse.classroom.preprocessor import GradeSubmission
from mrcourse.classroom.recording import notebook_entry, record
from mrcourse.classroom.results import Result
from mrcourse.datasets import practice_trips


def grade_class(course: Course, jobs: int, sandbox: bool, say: Callable[[str], None]) -> None:
    settings = GradeSubmission(config=course.config)
    settings.sandbox &= sandbox
    limits = settings.limits(course)
    practice_trips()  # now, so that making them never counts against a student's time
    publish_all(course)
    markers = [Marker(course, name, limits) for name in course.sources()]
    work = [(m, student) for m in markers for student in course.students_with_work(m.assignment)]
    # Threads only wait for sandboxes. This thread alone writes, so the gradebook is never busy.
    with course.gradebook() as book, ThreadPool(jobs) as threads:
        to_do = [(marker, student) for marker, student in work if _is_due(book, marker, student)]
        say(f"{len(to_do)} to grade, {len(work) - len(to_do)} unchanged.")
        outcomes = threads.imap_unordered(lambda job: job[0].mark(job[1]), to_do)
        for done, outcome in enumerate(outcomes, start=1):
            record(course, book, outcome)
            points = "unreadable" if outcome.result.problem else f"{sum(outcome.scores.values()):g}"
            say(f"[{done}/{len(to_do)}] {outcome.student}, {outcome.assignment}: {points}")


def _is_due(book: Gradebook, marker: Marker, student: str) -> bool:
    course, name = marker.course, marker.assignment
    last = Result.load(course, name, student)
    if (last.inputs, last.grader) != marker.fingerprint(student):
        return True
    copy = course.notebook("autograded", student, name)
    return not last.problem and not (copy.is_file() and notebook_entry(book, name, student))
