"""Take onto the record what people have changed in the gradebook since we last wrote to it."""

from collections import defaultdict
from typing import Any

from mrcourse.classroom.gradebook import STUDENT_COLUMNS, WHOLE, Entry
from mrcourse.classroom.marks import MarksShown
from mrcourse.classroom.people import Person
from mrcourse.classroom.records import Marks, Records, StudentRecord, Values
from mrcourse.notebook_files import task_of

GIVEN_BY_PEOPLE = ("manual_score", "extra_credit", "manual_comment")


def marks_by_task(values: Values) -> dict[str, Values]:
    """Pick out what a person has given, for each task that has any of it."""
    found: dict[str, Values] = defaultdict(dict)
    for cell, columns in values.items():
        names = (name for name in GIVEN_BY_PEOPLE if columns.get(name) not in (None, ""))
        if given := {name: columns[name] for name in names}:
            found[task_of(cell)][cell] = given
    return dict(found)


def as_written(values: Values, attempt_id: str, reviews: list[str], shown: MarksShown) -> Any:
    """Describe an entry, so that `take_entry` can tell what a person has done to it since."""
    extension = values[WHOLE]["extension"]
    return {
        "attempt": attempt_id,
        "marks": marks_by_task(values),
        "borrowed": sorted(shown.borrowed),
        "outdated": sorted(shown.outdated),
        "to_mark": sorted(cell for cell in values if values[cell].get("needs_manual_grade")),
        "reviews": reviews,
        "extension": extension.total_seconds() if extension else 0,
    }


def take_entry(
    record: StudentRecord, entry: Entry, written: Any, attempt_id: str, points: dict[str, float]
) -> None:
    """Take what differs from `written`. `attempt_id` is for an entry that we never wrote."""
    now = as_written(entry.values, attempt_id, [], MarksShown())
    written = written or now | {"marks": {}, "extension": 0}
    # Formgrader's Resolve button, or the same score again, says that an old mark still holds.
    resolved = set(written["to_mark"]) - set(now["to_mark"])
    for task in sorted(now["marks"].keys() | written["marks"].keys()):
        values = now["marks"].get(task, {})
        if values != written["marks"].get(task, {}) or task in map(task_of, resolved):
            before, marks = (
                Marks("", task, written["marks"].get(task, {})),
                Marks(written["attempt"], task, values),
            )
            scored = (c for c in values if c in resolved or marks.score(c) != before.score(c))
            marks.out_of = {cell: points[cell] for cell in scored if cell in points}
            record.mark(marks)
    if now["extension"] != written["extension"]:
        record.extension, record.extra_seconds = "", now["extension"]
    if bool(entry.values[WHOLE]["flagged"]) != bool(written["reviews"]):
        record.is_flagged = not written["reviews"]
        record.accepted = sorted({*record.accepted, *written["reviews"]})


def fill_gaps(record: StudentRecord, entry: Entry, written: Any) -> None:
    """Take from a gradebook that went back in time only the tasks of which we have no marks."""
    known = {marks.task for marks in record.marks} | set(written["borrowed"] if written else ())
    for task, values in marks_by_task(entry.values).items():
        if task not in known:
            record.mark(Marks(written["attempt"] if written else "", task, values))


def catch_up(record: StudentRecord, written: Any) -> None:
    """Give a record that went back in time, or was deleted, what we had written from it."""
    tasks = written["marks"].keys() | {marks.task for marks in record.marks}
    for task in sorted(tasks - set(written["borrowed"])):
        attempt_id = "" if task in written["outdated"] else written["attempt"]
        record.mark(Marks(attempt_id, task, written["marks"].get(task, {})))
    record.extension, record.extra_seconds = "", written["extension"]


def note_points(record: StudentRecord, points: dict[str, float]) -> None:
    """Take a score that does not say what it is out of as given out of these points."""
    for marks in record.marks:
        for cell in points:
            if marks.score(cell) is not None:
                marks.out_of.setdefault(cell, points[cell])


def take_students(records: Records, students: dict[str, Any], written: dict[str, Any]) -> None:
    for student, columns in students.items():
        if columns != written.get(student):
            vars(records.people.setdefault(student, Person(student))).update(columns)
    for student in written.keys() - students.keys():
        records.people.pop(student, None)


def student_columns(person: Person) -> dict[str, str]:
    return {name: getattr(person, name) for name in STUDENT_COLUMNS}
