"""Write the grades as CSV."""

import csv
from collections.abc import Iterable
from typing import TextIO

from mrcourse.classroom.grade_rows import GradeRow
from mrcourse.plain_text import escape_formula

COLUMNS = "student,assignment,status,auto_score,auto_max,manual_score,manual_max,note"


def write_grades(rows: Iterable[GradeRow], out: TextIO) -> None:
    lines = [_line(row) for row in rows]  # all first: an error must not leave half a file
    csv.writer(out, lineterminator="\n").writerows([COLUMNS.split(","), *lines])


def _line(row: GradeRow) -> list[str]:
    numbers = (row.auto_score, row.auto_max, row.manual_score, row.manual_max)
    shown = ["" if number is None else f"{number:.10g}" for number in numbers]
    return [
        escape_formula(row.student),
        escape_formula(row.assignment),
        row.status,
        *shown,
        escape_formula("; ".join(row.notes)),
    ]
