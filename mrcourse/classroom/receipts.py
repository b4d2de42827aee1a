"""What collection found out about one student's work, and when it was handed in."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime

from mrcourse.classroom.attempts import TIMESTAMP, HandedIn
from mrcourse.classroom.course import Course, digest_of
from mrcourse.grading.submission import Unreadable


@dataclass
class Receipt:
    collected: str = ""  # digest of the file as it came
    upload: int = 0
    late: bool = False
    filed: str = ""  # digest of the file in submitted/, to which the rest applies
    problem: str | None = None
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, course: Course, assignment: str, student: str) -> "Receipt":
        receipt = cls(**course.read_note("collected", assignment, student))
        if receipt.filed != _filed_digest(course, assignment, student):  # mended by the instructor
            return cls(receipt.collected, receipt.upload, receipt.late)
        return receipt

    def save(self, course: Course, assignment: str, student: str) -> None:
        self.filed = _filed_digest(course, assignment, student)
        course.write_note("collected", assignment, student, asdict(self))


def time_among(files: Iterable[HandedIn], doubts: list[str]) -> datetime | None:
    """The time in timestamp.txt, in UTC. nbgrader's own reader takes -0800 for 800 seconds."""
    for file in files:
        if file.path.name == TIMESTAMP and not file.upload:
            try:
                text = file.content().decode("utf-8-sig").strip()
                time = datetime.fromisoformat(re.sub(r"\s+(UTC$|(?=[+-]))", "", text))
                return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
            except (ValueError, OverflowError, Unreadable):
                doubts.append(f"its {TIMESTAMP} holds no time like 2030-01-31 20:00:00 -0800")
    return None


def time_as_saved(time: datetime) -> bytes:
    return f"{time} UTC".encode()


def _filed_digest(course: Course, assignment: str, student: str) -> str:
    notebook = course.notebook("submitted", student, assignment)
    return "link" if notebook.is_symlink() else digest_of(notebook)
