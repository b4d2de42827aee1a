"""A feedback page for each student, and one report on the class. Both open offline."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2
from nbformat import NotebookNode

from mrcourse import paths
from mrcourse.classroom.course import Course
from mrcourse.classroom.creation import TEMPLATES
from mrcourse.classroom.grade_rows import GradeRow, grade_rows
from mrcourse.notebook_files import grade_id, is_answer, is_test, read_notebook, task_of

REPORT = "report.html"
BANDS = 5
_PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, undefined=jinja2.StrictUndefined
)
_PAGES.filters["points"] = lambda number: f"{number:g}"


@dataclass
class Overview:
    """Running totals for one assignment."""

    statuses: Counter[str] = field(default_factory=Counter)
    bands: Counter[int] = field(default_factory=Counter)
    earned: dict[str, list[float]] = field(default_factory=lambda: defaultdict(lambda: [0, 0]))
    diagnoses: Counter[tuple[str, str]] = field(default_factory=Counter)
    to_review: list[tuple[str, str, str]] = field(default_factory=list)
    unmarked: int = 0
    half_marked: set[str] = field(default_factory=set)  # tasks whose figures would mislead

    def add(self, row: GradeRow) -> None:
        self.statuses[row.status] += 1
        if row.status != "graded":
            self.to_review.append((row.student, row.status, "; ".join(row.notes)))
        if row.auto_score is None:
            return
        self.unmarked += row.manual_score is None
        self.bands[min(BANDS - 1, int(BANDS * row.auto_score / (row.auto_max or 1)))] += 1
        for name, mark in row.marks.items():
            if mark.score is None:
                self.half_marked.add(task_of(name))
            elif mark.out_of:
                self.earned[task_of(name)][0] += mark.score
                self.earned[task_of(name)][1] += mark.out_of
        # A student counts once for a diagnosis, however many tests gave it.
        self.diagnoses.update(
            sorted({(task_of(test), found.diagnosis[:300]) for test, found in row.findings.items()})
        )

    def hardest_first(self) -> list[tuple[float, str]]:
        shares = ((score / out_of, task) for task, (score, out_of) in self.earned.items())
        return sorted((share, task) for share, task in shares if task not in self.half_marked)


def write_pages(course: Course) -> Counter[str]:
    """Returns how many rows have each status."""
    overviews: dict[str, Overview] = defaultdict(Overview)
    for row in grade_rows(course):
        overviews[row.assignment].add(row)
        page = course.folder("feedback", row.student, row.assignment) / f"{row.assignment}.html"
        if row.status == "missing":
            page.unlink(missing_ok=True)
        else:
            _write(page, "feedback.html", row=row, cells=_cells_to_show(course, row))
    _write(course.root / REPORT, REPORT, overviews=overviews, bands=BANDS)
    return sum((overview.statuses for overview in overviews.values()), Counter())


def _cells_to_show(course: Course, row: GradeRow) -> list[dict[str, Any]]:
    """List the student's own cells and the tests' verdicts, but never the source of a test."""
    if row.problem:
        return []
    copy = course.notebook("autograded", row.student, row.assignment)
    shown = []
    for cell in read_notebook(copy).cells if copy.is_file() else ():
        name = grade_id(cell)
        is_theirs = not name or is_answer(cell)
        if is_theirs or name in row.marks:
            shown.append(
                {
                    "name": name,
                    "is_answer": is_answer(cell),
                    "text": cell.source if is_theirs else None,
                    "output": _output(cell),
                    "finding": row.findings.get(name or ""),
                    "mark": row.marks.get(name or ""),
                    "comment": row.comments.get(name or ""),
                }
            )
    return shown


def _output(cell: NotebookNode) -> str:
    """Join what a cell printed and raised. A test's error is shown as its finding instead."""
    outputs = cell.get("outputs", [])
    printed = "".join(output.get("text", "") for output in outputs).splitlines()
    errors = [line for output in outputs for line in output.get("traceback", [])]
    return "\n".join(dict.fromkeys(printed) if is_test(cell) else printed + errors)


def _write(path: Path, template: str, **values: Any) -> None:
    paths.write_file(path, _PAGES.get_template(template).render(values).encode(errors="replace"))
