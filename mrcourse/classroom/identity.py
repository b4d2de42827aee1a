"""Tell which student sent a file. Two people are never taken for one."""

import json
from collections import defaultdict
from typing import Any

from nbgrader.api import Gradebook

from mrcourse import paths
from mrcourse.classroom.course import Course
from mrcourse.classroom.downloads import Sender
from mrcourse.classroom.roster import UNUSABLE_IN_ID, letters


class Identities:
    """Moodle numbers people afresh in each assignment, so those that we have met are kept."""

    def __init__(
        self, course: Course, assignment: str, book: Gradebook, senders: list[Sender]
    ) -> None:
        self._book, self._students = book, list(book.students)
        self._file = course.note_file("senders", ".", assignment)
        met = {path: json.loads(path.read_bytes()) for path in self._file.parent.glob("*.json")}
        self._moodle: dict[str, dict[str, str]] = defaultdict(dict, met.get(self._file, {}))
        numbers = defaultdict(set, {name: set(known) for name, known in self._moodle.items()})
        for sender in senders:
            numbers[sender.name].add(sender.canvas_id or sender.moodle_id or "")
        everywhere = [numbers, *met.values()]
        self._shared_names = {
            name for known in everywhere for name in known if len(known[name]) > 1
        }

    def identify(
        self, sender: Sender, by_moodle_id: dict[str, str], has_roster: bool
    ) -> tuple[str, list[str]]:
        """Return the student's id, and any reasons for a review. Add a new one to the gradebook."""
        number, review_reasons = sender.moodle_id or "", []
        named = self._by_name(sender)
        is_shared = len(named) > 1 or sender.name in self._shared_names
        student = by_moodle_id.get(number) or self._by_id(sender, is_shared)
        if not student and named and not is_shared:
            student = named[0]
        if not student:
            student = self._moodle[sender.name].get(number) or _new_id(sender, is_shared)
            if is_shared and (named or number):
                review_reasons.append(
                    f"several students are called {sender.name}; check whose this is"
                )
            elif has_roster:
                review_reasons.append("is not on the roster")
        canvas_id = {"lms_user_id": sender.canvas_id} if sender.canvas_id else {}
        self._book.update_or_create_student(student, **canvas_id)
        if number:
            self._moodle[sender.name][number] = student
            paths.write_file(self._file, json.dumps(self._moodle).encode())
        return student, review_reasons

    def _by_id(self, sender: Sender, is_shared: bool) -> str | None:
        if sender.canvas_id:
            found = (s for s in self._students if sender.canvas_id in (s.lms_user_id, s.id))
        else:
            name = None if is_shared else sender.name.casefold()
            found = (
                s for s in self._students if name in (s.id.casefold(), (s.email or "").casefold())
            )
        return next((student.id for student in found), None)

    def _by_name(self, sender: Sender) -> list[str]:
        """A student with a Canvas id of their own is not this sender, whatever their name."""
        candidates = (s for s in self._students if not (sender.canvas_id and s.lms_user_id))
        return [student.id for student in candidates if letters(sender.name) in _spellings(student)]


def _new_id(sender: Sender, is_shared: bool) -> str:
    """It is also the name of their folder."""
    parts = [sender.name, sender.canvas_id, sender.moodle_id if is_shared else None]
    name = UNUSABLE_IN_ID.sub("_", "_".join(filter(None, parts)))
    return name.encode(errors="replace")[:200].decode(errors="ignore")[:128]


def _spellings(student: Any) -> set[str]:
    first, last = student.first_name or "", student.last_name or ""
    return {letters(first + last), letters(last + first)} - {""}
