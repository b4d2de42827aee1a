"""The roster, and matching whoever sent a file to a student in the gradebook."""

import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook

from mrcourse.classroom.downloads import Sender
from mrcourse.datasets.columns import NoSuchColumn, folded
from mrcourse.datasets.csv_file import CsvFile
from mrcourse.errors import BadInput

# Each gradebook field, and the headings under which nbgrader, Canvas and Moodle export it.
HEADINGS = {
    "id": ("id", "student_id", "username", "student", "full name", "name"),
    "name": ("name", "full name", "student"),
    "first_name": ("first_name", "first name"),
    "last_name": ("last_name", "last name", "surname"),
    "email": ("email", "email address"),
    "lms_user_id": ("lms_user_id", "canvas_id"),
}
_UNUSABLE = re.compile(r"^\.|[/\\\x00-\x1f]")


def read_roster(path: Path) -> list[dict[str, str]]:
    headings = _headings(path)
    students = []
    for values in CsvFile(path, list(headings.values())).rows():
        tidy = (" ".join(unicodedata.normalize("NFC", value).split()) for value in values)
        row = {field: value for field, value in zip(headings, tidy, strict=True) if value}
        if row and row.get("name") != "Points Possible":  # Canvas puts such a row on top
            students.append(_checked(path, row))
    for student, times in Counter(student["id"].casefold() for student in students).items():
        if times > 1:
            raise BadInput(f"{path} lists {student!r} {times} times. Give each an id of their own.")
    return students


def enrol(book: Gradebook, roster: list[dict[str, str]]) -> None:
    """Someone who was collected before there was a roster keeps the id they were given then."""
    by_canvas_id = {s.lms_user_id: s.id for s in book.students if s.lms_user_id}
    ids = {student.id for student in book.students}
    by_name = {} if not roster else Directory(book).by_own_name(ids - {row["id"] for row in roster})
    names = Counter(_letters(_full_name(row)) for row in roster)
    for row in roster:
        fields, name = dict(row), _letters(_full_name(row))
        student = fields.pop("id")
        if student not in ids:
            earlier = by_name.get(name) if names[name] == 1 else None
            student = by_canvas_id.get(fields.get("lms_user_id", student)) or earlier or student
        book.update_or_create_student(student, **fields)


class Directory:
    def __init__(self, book: Gradebook) -> None:
        self._students = list(book.students)

    def by_own_name(self, ids: set[str]) -> dict[str, str]:
        """Students who have only an id, as Moodle's senders do, by the letters of that id."""
        return {_letters(s.id): s.id for s in self._students if s.id in ids and not s.last_name}

    def find(self, sender: Sender) -> list[str]:
        """The students that a sender could be. An id beats a name."""
        if sender.canvas_id:
            if found := self._where(lambda s: sender.canvas_id in (s.lms_user_id, s.id)):
                return found
        elif found := self._where(
            lambda s: sender.name.casefold() in (s.id.casefold(), (s.email or "").casefold())
        ):
            return found
        name = _letters(sender.name)
        # A student with a Canvas id of their own is not this sender, whatever their name.
        return self._where(
            lambda s: name in _spellings(s) and not (sender.canvas_id and s.lms_user_id)
        )

    def _where(self, test: Any) -> list[str]:
        return [student.id for student in self._students if test(student)]


def new_id(sender: Sender, *, has_namesake: bool) -> str:
    """An id for someone who is not in the gradebook. It is also the name of their folder."""
    parts = [sender.name, sender.canvas_id, sender.moodle_id if has_namesake else None]
    name = _UNUSABLE.sub("_", "_".join(filter(None, parts)))
    return name.encode(errors="replace")[:200].decode(errors="ignore")[:128]


def _headings(path: Path) -> dict[str, str]:
    for heading in HEADINGS["id"]:
        try:
            names = set(map(folded, CsvFile(path, [heading]).names))
            break
        except NoSuchColumn:
            continue
    else:
        raise BadInput(f"{path} needs a column called id, with one row for each student.")
    found = {f: next((h for h in options if h in names), None) for f, options in HEADINGS.items()}
    return {field: heading for field, heading in found.items() if heading}


def _checked(path: Path, row: dict[str, str]) -> dict[str, str]:
    student = row.get("id", "")
    if not student or len(student.encode()) > 128 or _UNUSABLE.search(student):
        raise BadInput(
            f"{path}: the row {list(row.values())} has no usable id. An id names a folder, so it "
            "cannot be empty, start with a dot or hold a slash."
        )
    row["id"] = re.sub(r"^(\d+)\.0$", r"\1", student)  # as a spreadsheet may save it
    if (name := row.pop("name", None)) and "last_name" not in row:
        last, comma, first = name.partition(",")
        first, _, last = (first, "", last) if comma else name.rpartition(" ")
        row |= {"first_name": first.strip(), "last_name": last.strip()}
    return row


def _full_name(row: dict[str, str]) -> str:
    return row.get("first_name", "") + row.get("last_name", "")


def _spellings(student: Any) -> set[str]:
    first, last = student.first_name or "", student.last_name or ""
    return {_letters(first + last), _letters(last + first)} - {""}


def _letters(name: str) -> str:
    """Canvas strips spaces and punctuation from names, and puts the last name first."""
    return re.sub(r"[\W_]", "", name.casefold())
