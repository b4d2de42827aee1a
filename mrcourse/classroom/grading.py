"""Grade everything in a class that is new or has changed."""

from collections.abc import Callable, Iterator
from multiprocessing.pool import ThreadPool

from nbgrader.api import Gradebook

from mrcourse.classroom.course import Course
from mrcourse.classroom.creation import publish_all
from mrcourse.classroom.marking import MarkedWork, Marker
from mrcourse.classroom.notes import GradingNote
from mrcourse.classroom.recording import notebook_entry, record
from mrcourse.grading.grader import Grader

Say = Callable[[str], None]


def grade_class(course: Course, grader: Grader, jobs: int, say: Say) -> None:
    publish_all(course)
    markers = [Marker(course, name, grader) for name in course.sources()]
    handed_in = [
        (m, student) for m in markers for student in course.students_with_work(m.assignment)
    ]
    with course.gradebook() as book:
        to_do = [(marker, who) for marker, who in handed_in if _is_due(book, marker, who)]
        say(f"{len(to_do)} to grade, {len(handed_in) - len(to_do)} unchanged.")
        for done, work in enumerate(_marked(to_do, jobs, say), start=1):
            record(course, book, work)
            points = "unreadable" if work.note.problem else f"{sum(work.scores.values()):g}"
            say(f"[{done}/{len(to_do)}] {work.student}, {work.assignment}: {points}")


def _marked(to_do: list[tuple[Marker, str]], jobs: int, say: Say) -> Iterator[MarkedWork]:
    """Threads only wait for examiners. The caller alone writes, so the gradebook is never busy."""
    again = []
    with ThreadPool(jobs) as threads:
        for marker, work in threads.imap_unordered(lambda j: (j[0], j[0].mark(j[1])), to_do):
            if work.timed_out:
                again.append((marker, work.student))
            else:
                yield work
    for marker, student in again:
        say(f"{student}, {marker.assignment}: timed out, so it is run again, alone.")
        yield marker.mark_again(student)


def _is_due(book: Gradebook, marker: Marker, student: str) -> bool:
    course, name = marker.course, marker.assignment
    last = GradingNote.load(course, name, student)
    if (last.inputs, last.grader) != marker.fingerprint(student):
        return True
    copy = course.notebook("autograded", student, name)
    return not last.problem and not (copy.is_file() and notebook_entry(book, name, student))
