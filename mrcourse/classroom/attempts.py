"""What a student has handed in, and in which order."""

from contextlib import suppress
from dataclasses import astuple, dataclass, field
from datetime import UTC, datetime
from typing import Any

from mrcourse.classroom.deadlines import Deadlines
from mrcourse.classroom.times import UnclearTime

BY_HAND = "submitted/"  # the system and the source of work that was put there by other means


@dataclass(frozen=True)
class Sender:
    """Whom a download names. That may be a student or a group."""

    system: str
    name: str
    number: str = ""  # the system's own. Moodle's differs from one assignment to the next
    login: str = ""  # a user name or a student number
    group: str = ""  # where the system names that as well

    @property
    def key(self) -> str:
        return ":".join(astuple(self))

    def key_with(self, attempt_id: str) -> str:
        return f"{self.key} {attempt_id}"


@dataclass(frozen=True)
class Arrival:
    """One way in which a file reached the class."""

    sender: Sender
    source: str  # the download's name
    file: str = ""
    time: str = ""  # as it was given, so that correcting the class's zone corrects it too
    late: bool | None = None  # if the system says
    is_draft: bool = False
    excuse: str = ""  # the system's words, if it says that this is early or has an extension
    upload: int = 0
    batch: str = ""  # the same for files that were handed in together
    step: int = 0  # its place in the batch
    secret: str = ""
    address: str = ""  # what the name of a file must start with, to go back to this hand-in
    problem: str = ""  # why it cannot be graded
    review_reasons: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass
class Attempt:
    """One version of the work, however often it arrived."""

    id: str  # a digest of the file
    arrivals: list[Arrival] = field(default_factory=list)
    set_time: str = ""  # by the instructor, which overrides the arrivals'

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Attempt":
        return cls(stored["id"], list(map(_arrival, stored["arrivals"])), stored["set_time"])

    @property
    def problem(self) -> str:
        return min(arrival.problem for arrival in self.arrivals)

    @property
    def times_as_given(self) -> list[str]:
        timed = [a for a in self.arrivals if a.time and (self.is_draft or not a.is_draft)]
        return [self.set_time] if self.set_time else [arrival.time for arrival in timed]

    @property
    def is_draft(self) -> bool:
        """Tell whether it is only a draft. An arrival with no time cannot say that it is not."""
        is_submitted = any(arrival.time and not arrival.is_draft for arrival in self.arrivals)
        return any(arrival.is_draft for arrival in self.arrivals) and not is_submitted

    def times(self, deadlines: Deadlines) -> list[datetime]:
        """List the times that can be read. The first sets its lateness, and the last its place."""
        found = []
        for text in self.times_as_given:
            with suppress(UnclearTime):
                found.append(deadlines.read(text))
        return sorted(found)

    @property
    def marked_late_by(self) -> str:
        """Name the system that calls it late, unless the same file also came on time."""
        if self.set_time or any(arrival.late is False for arrival in self.arrivals):
            return ""
        return next(
            ("canvas" if a.upload else a.sender.system for a in self.arrivals if a.late), ""
        )


def is_before(one: Attempt, other: Attempt, deadlines: Deadlines) -> bool:
    """Tell whether there is evidence that `other` is the later. The order of collecting is none."""
    shared = {a.batch for a in one.arrivals} & {a.batch for a in other.arrivals}
    for ours, theirs in zip(
        _evidence(one, deadlines, shared), _evidence(other, deadlines, shared), strict=True
    ):
        if ours is not None and theirs is not None and ours != theirs:
            return ours < theirs
    return False


def in_order(attempts: list[Attempt], deadlines: Deadlines) -> list[Attempt]:
    """Sort from the earliest. Where the evidence ends, the files' digests settle it."""

    def place(attempt: Attempt) -> tuple[int, datetime, str]:
        earlier = sum(is_before(other, attempt, deadlines) for other in attempts)
        last = max(attempt.times(deadlines), default=datetime.min.replace(tzinfo=UTC))
        return earlier, last, attempt.id

    return sorted(attempts, key=place) if len(attempts) > 1 else attempts


def _evidence(attempt: Attempt, deadlines: Deadlines, batches: set[str]) -> tuple[Any, ...]:
    """Return its highest upload number, time, and step in one of these batches."""
    return (
        max(arrival.upload for arrival in attempt.arrivals) or None,
        max(attempt.times(deadlines), default=None),
        max((a.step for a in attempt.arrivals if a.batch in batches), default=None),
    )


def _arrival(stored: dict[str, Any]) -> Arrival:
    if "doubts" in stored:  # format 3 has both spellings
        stored["review_reasons"] = stored.pop("doubts")
    stored.update({name: tuple(stored[name]) for name in ("review_reasons", "notes")})
    stored["sender"] = Sender(**stored["sender"])
    return Arrival(**stored)
