"""One assignment's feedback, named for bulk upload to the system that the work came from."""

import io
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

from mrcourse import paths
from mrcourse.classroom.class_record import ClassRecord
from mrcourse.classroom.course import Say
from mrcourse.classroom.grade_rows import GradeRow
from mrcourse.classroom.lms.recipient import Recipient
from mrcourse.classroom.lms.systems import BY_NAME
from mrcourse.classroom.pages.as_notebook import as_notebook
from mrcourse.classroom.pages.feedback import feedback_page, graded_cells, page_of
from mrcourse.classroom.returning.recipients import listed, recipient, rows_of
from mrcourse.errors import BadInput

_WITHOUT_A_SYSTEM = (
    "The work came from no learning system, so there is a folder for each student. To return it "
    "through nbgrader's exchange, run `nbgrader release_feedback` instead."
)


def write_feedback(record: ClassRecord, name: str, target: Path, say: Say) -> int:
    """Return the number of students who have feedback that the zip cannot bring to them."""
    rows = [row for row in rows_of(record, name) if row.attempts]
    students = {row.student: recipient(record, row) for row in rows}
    system, by_file = _system_of(list(students.values())), defaultdict(list)
    for row in rows:
        own = f"{row.student}/{name}.html"
        by_file[BY_NAME[system].feedback_name(students[row.student]) if system else own].append(row)
    left = {row.student: "no hand-in of theirs there can take it" for row in by_file.pop("", [])}
    for file, group in list(by_file.items()):
        if why := _why_not_one_file(group):
            left |= {row.student: why for row in by_file.pop(file)}
    if not by_file:
        raise BadInput(
            f"No student's feedback can go back to {system.title()}, as {min(left.values())}. "
            "If the work was collected by version 0.1.0, collect it again."
        )
    with (
        paths.writing(target) as scratch,
        zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as out,
    ):
        for file, group in by_file.items():
            out.writestr(file, _content(record, file, group))
    for student, why in left.items():
        say(f"{student} is left out, as {why}. Send them {page_of(record.course, student, name)}")
    sent = [row for group in by_file.values() for row in group if row.points]
    if unfinished := [row.student for row in sent if row.manual_score is None or row.reviews]:
        say(f"Not marked yet, or still to be reviewed, as their pages say: {listed(unfinished)}.")
    way_on = BY_NAME[system].HOW_TO_RETURN if system else _WITHOUT_A_SYSTEM
    say(f"Wrote {target}, with {len(by_file)} files{system and f' for {system.title()}'}. {way_on}")
    return len(left)


def _system_of(students: list[Recipient]) -> str:
    """Name the system from which most students' work came, if any did."""
    used = Counter(system for who in students for system in BY_NAME if who.latest(system))
    return used.most_common(1)[0][0] if used else ""


def _why_not_one_file(group: list[GradeRow]) -> str:
    """Say why these students cannot share one file, which each of them would see."""
    first = group[0]
    if {row.student for row in group} - {first.student, *first.group}:
        return "their hand-in is shared with another student, who is in no group of theirs"
    if any(_grade(row) != _grade(first) for row in group):
        return "the members of their group, who would all see it, have different marks or dates"
    return ""


def _grade(row: GradeRow) -> object:
    return row.points, row.marks.values, row.due, [one.attempt.id for one in row.attempts]


def _content(record: ClassRecord, file: str, group: list[GradeRow]) -> bytes:
    people = (record.records.people[row.student] for row in group)
    who, row = ", ".join(person.name or person.id for person in people), group[0]
    page = feedback_page(record.course, row, graded_cells(record.course, row), who)
    if not file.endswith(".zip"):
        return as_notebook(page) if file.endswith(".ipynb") else page
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("feedback.html", page)
    return packed.getvalue()
