"""Which answer went to which marker, and what they gave it. This is part of the class's record."""

import secrets
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from mrcourse.classroom import stored
from mrcourse.classroom.assistants.questions import Question
from mrcourse.classroom.course import Course
from mrcourse.classroom.people import letters


class Entered(NamedTuple):
    """The score and the comment of one cell, as the gradebook has them."""

    score: float | None = None
    comment: str = ""


@dataclass
class Mark:
    """What one marker gave one answer."""

    time: int  # of their last change to it, so that the order of importing cannot matter
    points: float | None  # None if it is not marked
    ticks: list[float]  # 0, 0.5 or 1 for each criterion
    comment: str
    reused: dict[str, dict[str, Any]]  # the text and the time of each reusable comment
    is_overruled: bool = False


@dataclass
class SharedAnswer:
    student: str  # for a group, one of its members
    attempt: str
    cell: str
    out_of: float  # these two are what the page showed
    criteria: list[str]
    own: Entered  # what the instructor has given it
    expected: list[Entered]  # what we left on record: two values while a write is under way
    markers: list[str] = field(default_factory=list)
    marks: dict[str, Mark] = field(default_factory=dict)  # by marker
    may_keep_rubric: bool = False  # though the assignment's has changed

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "SharedAnswer":
        values["own"] = Entered(*values["own"])
        values["expected"] = [Entered(*entered) for entered in values["expected"]]
        values["marks"] = {marker: Mark(**mark) for marker, mark in values["marks"].items()}
        return cls(**values)

    @property
    def standing(self) -> dict[str, Mark]:
        """List the marks that have points, and that the instructor has not decided against."""
        given = sorted(self.marks.items())
        return {name: m for name, m in given if m.points is not None and not m.is_overruled}

    @property
    def is_in_conflict(self) -> bool:
        return len({self.own.score, *(m.points for m in self.standing.values())} - {None}) > 1

    @property
    def is_struck_out(self) -> bool:
        """Tell whether the instructor has taken its mark away, and given none."""
        was_marked = any(mark.is_overruled for mark in self.marks.values())
        return was_marked and not self.standing and self.own.score is None

    def fits(self, question: Question) -> bool:
        return (self.out_of, tuple(self.criteria)) == (question.out_of, question.criteria)

    def is_marked_by(self, marker: str) -> bool:
        return marker in self.marks and self.marks[marker].points is not None

    def take(self, marker: str, mark: Mark) -> str:
        """Keep the marker's latest word, and say which kind this was."""
        old = self.marks.get(marker)
        if old and old.time >= mark.time:
            return "as before" if replace(old, is_overruled=False) == mark else "out of date"
        # New words for the same points do not reopen what the instructor has settled.
        is_settled = bool(old and old.is_overruled and old.points == mark.points)
        self.marks[marker] = replace(mark, is_overruled=is_settled)
        if mark.points is None:
            return "taken back" if old and old.points is not None else "without points"
        if old and old.points is not None:
            return "with the same points" if old.points == mark.points else "changed"
        return "new"

    def notice(self, now: Entered) -> None:
        """Take whatever we did not write as the instructor's word on the marks imported so far."""
        if now not in self.expected:
            last = self.expected[-1]
            if now.score is not None or last.score is not None:
                self.overrule()
            is_our_text_left = now.score is None and now.comment == last.comment
            self.own = Entered(None, self.own.comment) if is_our_text_left else now
        self.expected = [now]

    def overrule(self, but: str = "") -> None:
        for marker, mark in self.standing.items():
            mark.is_overruled = marker != but


@dataclass
class Ledger:
    # Random, like the answers' tokens. It tells this class's files and saved work from another's.
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    markers: list[str] = field(default_factory=list)
    answers: dict[str, SharedAnswer] = field(default_factory=dict)  # by token

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Ledger":
        answers = {token: SharedAnswer.from_json(a) for token, a in values["answers"].items()}
        return cls(values["id"], values["markers"], answers)

    def spelling(self, marker: str) -> str:
        """Take `Ann` for the `ann` of an earlier command."""
        return next((known for known in self.markers if letters(known) == letters(marker)), marker)


def load_ledger(course: Course, name: str) -> Ledger:
    if_deleted = "imported marks then stay, but the pages that are out can no longer be imported."
    return stored.load(_file(course, name), Ledger.from_json, if_deleted) or Ledger()


def save_ledger(course: Course, name: str, ledger: Ledger) -> None:
    stored.save(_file(course, name), ledger)


def _file(course: Course, name: str) -> Path:
    return course.root / "attempts" / name / "assistants.json"
