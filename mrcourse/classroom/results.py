"""What grading found, beyond the points that the gradebook holds."""

import hashlib
from contextlib import suppress
from dataclasses import asdict, dataclass, field

from mrcourse.classroom.attempts import TIMESTAMP, files_in
from mrcourse.classroom.course import Course
from mrcourse.grading.submission import Unreadable


@dataclass
class Result:
    inputs: str = ""  # digest of the submitted files and of the source
    grader: str = ""  # digest of the code and the limits that graded them
    problem: str | None = None  # why the submission is unreadable
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    late: bool = False  # according to the LMS
    messages: dict[str, str] = field(default_factory=dict)  # by failed test
    answers: dict[str, str] = field(default_factory=dict)  # a digest for each task

    @classmethod
    def load(cls, course: Course, assignment: str, student: str) -> "Result":
        return cls(**course.read_note("results", assignment, student))

    def save(self, course: Course, assignment: str, student: str) -> None:
        course.write_note("results", assignment, student, asdict(self))


def inputs_digest(course: Course, assignment: str, student: str, source_digest: str) -> str:
    digest = hashlib.sha256(source_digest.encode())
    if (receipt := course.note_file("collected", assignment, student)).is_file():
        digest.update(receipt.read_bytes())
    for file in files_in(course.folder("submitted", student, assignment)):
        if file.path.name == TIMESTAMP or not file.is_clutter:
            digest.update(ascii((str(file.path), file.size, file.refusal)).encode())
            with suppress(Unreadable):
                digest.update(file.content())
    return digest.hexdigest()
