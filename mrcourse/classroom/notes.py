"""Our own records of one student's work, for which nbgrader's gradebook has no place."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from mrcourse import paths
from mrcourse.classroom.attempts import TIMESTAMP, files_in
from mrcourse.classroom.course import Course, digest_of
from mrcourse.classroom.migration import upgraded_note
from mrcourse.finding import Finding
from mrcourse.grading.submission import Unreadable


@dataclass
class CollectionNote:
    """What collection found out about the work."""

    collected: str = ""  # digest of the file as it came
    upload: int = 0
    late: bool = False
    filed: str = ""  # digest of the file in submitted/, to which the rest applies
    problem: str | None = None
    review_reasons: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, course: Course, assignment: str, student: str) -> "CollectionNote":
        note = cls(**_read(course, "collected", assignment, student))
        if note.filed != _filed_digest(course, assignment, student):  # mended by the instructor
            return cls(note.collected, note.upload, note.late)
        return note

    def save(self, course: Course, assignment: str, student: str) -> None:
        self.filed = _filed_digest(course, assignment, student)
        _write(course, "collected", assignment, student, self)


@dataclass
class GradingNote:
    """What grading found, beyond the points."""

    inputs: str = ""  # digest of the submitted files and of the source
    grader: str = ""  # digest of the code and the settings that graded them
    problem: str | None = None  # why the submission is unreadable
    review_reasons: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    late: bool = False  # according to the LMS
    findings: dict[str, Finding] = field(default_factory=dict)  # by failed test
    answers: dict[str, str] = field(default_factory=dict)  # a digest for each task

    @classmethod
    def load(cls, course: Course, assignment: str, student: str) -> "GradingNote":
        stored = _read(course, "results", assignment, student)
        findings = {test: Finding(**parts) for test, parts in stored.pop("findings", {}).items()}
        return cls(**stored, findings=findings)

    def save(self, course: Course, assignment: str, student: str) -> None:
        _write(course, "results", assignment, student, self)


def inputs_digest(course: Course, assignment: str, student: str, source_digest: str) -> str:
    digest = hashlib.sha256(source_digest.encode())
    if (note := course.note_file("collected", assignment, student)).is_file():
        digest.update(note.read_bytes())
    for file in files_in(course.folder("submitted", student, assignment)):
        if file.path.name == TIMESTAMP or not file.is_clutter:
            digest.update(ascii((str(file.path), file.size, file.refusal)).encode())
            with suppress(Unreadable):
                digest.update(file.content())
    return digest.hexdigest()


def _filed_digest(course: Course, assignment: str, student: str) -> str:
    notebook = course.notebook("submitted", student, assignment)
    return "link" if notebook.is_symlink() else digest_of(notebook)


def _read(course: Course, kind: str, assignment: str, student: str) -> dict[str, Any]:
    path = course.note_file(kind, assignment, student)
    return upgraded_note(json.loads(path.read_bytes())) if path.is_file() else {}


def _write(course: Course, kind: str, assignment: str, student: str, note: Any) -> None:
    paths.write_file(course.note_file(kind, assignment, student), json.dumps(asdict(note)).encode())
