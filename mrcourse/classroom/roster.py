"""Read a roster, and put its students into the gradebook."""

import re
import unicodedata
from collections import Counter
from contextlib import suppress
from pathlib import Path

from nbgrader.api import Gradebook

from mrcourse.errors import BadInput
from mrcourse.files.columns import NoSuchColumn, folded
from mrcourse.files.csv_file import CsvFile

Row = dict[str, str]
# Each field, and the headings under which nbgrader, Canvas and Moodle export it, the best first.
HEADINGS = {
    "id": ("id", "student_id", "username", "email address", "email", "id number", "name"),
    "name": ("name", "full name", "student"),
    "first_name": ("first_name", "first name"),
    "last_name": ("last_name", "last name", "surname"),
    "email": ("email", "email address"),
    "lms_user_id": ("lms_user_id", "canvas_id"),
    "moodle_id": ("moodle_id", "identifier"),
}
NOT_PEOPLE = ("Points Possible", "Student, Test")  # rows of Canvas's export
UNUSABLE_IN_ID = re.compile(r"^\.|[/\\\x00-\x1f]")


def read_roster(path: Path) -> list[Row]:
    headings, students = _headings(path), []
    for values in CsvFile(path, list(headings.values())).rows():
        tidy = (" ".join(unicodedata.normalize("NFC", value).split()) for value in values)
        row = {field: value for field, value in zip(headings, tidy, strict=True) if value}
        if row and row.get("name") not in NOT_PEOPLE:
            students.append(_checked(path, row))
    for student, times in Counter(student["id"].casefold() for student in students).items():
        if times > 1:
            raise BadInput(f"{path} lists {student!r} {times} times. Give each an id of their own.")
    return students


def enrol(book: Gradebook, roster: list[Row]) -> dict[str, str]:
    """Enrol the roster's students, and return them by their Moodle numbers if it has those.

    Someone who was collected before there was a roster keeps the id that they were given then.
    """
    ids = {student.id for student in book.students}
    by_canvas_id = {s.lms_user_id: s.id for s in book.students if s.lms_user_id}
    by_name = {letters(earlier): earlier for earlier in ids - {row["id"] for row in roster}}
    names = [letters(row.get("first_name", "") + row.get("last_name", "")) for row in roster]
    by_moodle_id = {}
    for row, name in zip(roster, names, strict=True):
        student = row["id"]
        if student not in ids:
            earlier = by_name.get(name) if names.count(name) == 1 else None
            student = by_canvas_id.get(row.get("lms_user_id", student)) or earlier or student
        book.update_or_create_student(
            student, **{k: row[k] for k in row.keys() - {"id", "moodle_id"}}
        )
        if number := re.search(r"\d+", row.get("moodle_id", "")):  # as in "Participant 11"
            by_moodle_id[number[0]] = student
    return by_moodle_id


def letters(name: str) -> str:
    """Canvas strips spaces and punctuation from names."""
    return re.sub(r"[\W_]", "", name.casefold())


def _headings(path: Path) -> dict[str, str]:
    for heading in HEADINGS["id"]:
        with suppress(NoSuchColumn):
            names = set(map(folded, CsvFile(path, [heading]).names))
            break
    else:
        raise BadInput(f"{path} needs a column called id, with one row for each student.")
    found = {f: next((h for h in options if h in names), None) for f, options in HEADINGS.items()}
    if {"student", "id", "section"} <= names:  # Canvas's own export
        found["lms_user_id"] = "id"
    return {field: heading for field, heading in found.items() if heading}


def _checked(path: Path, row: Row) -> Row:
    student = row.get("id", "")
    if not student or len(student.encode()) > 128 or UNUSABLE_IN_ID.search(student):
        raise BadInput(
            f"{path}: the row {list(row.values())} has no usable id. An id names a folder, so it "
            "cannot be empty, start with a dot or hold a slash."
        )
    for field in row.keys() & {"id", "lms_user_id"}:
        row[field] = re.sub(r"^(\d+)\.0$", r"\1", row[field])  # as a spreadsheet may save it
    if (name := row.pop("name", None)) and "last_name" not in row:
        last, comma, first = name.partition(",")
        first, _, last = (first, "", last) if comma else name.rpartition(" ")
        row |= {"first_name": first.strip(), "last_name": last.strip()}
    return row
