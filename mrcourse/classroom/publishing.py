"""The assignments of a class: those in source/, and those that have left it with work on record."""

import shutil
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from mrcourse import paths, release
from mrcourse.assignment_folder import BANK, HINTS, PRIVATE, is_litter
from mrcourse.classroom import stored
from mrcourse.classroom.course import Course
from mrcourse.classroom.papers import Paper, Papers, with_texts
from mrcourse.engine.java import needs_spark
from mrcourse.errors import BadInput
from mrcourse.grading.tasks import Task, tasks_of
from mrcourse.notebook_files import grade_id, is_test
from mrcourse.points import totals


@dataclass
class Assignment:
    name: str
    outline: NotebookNode  # the source without its solutions, when it was last sound
    source: Path | None = None  # None if it cannot be graded now
    problem: str = ""  # why it must wait
    papers: Papers | None = None  # if it is an exam
    paper: Paper | None = None  # if it is one student's version of that

    def for_student(self, student: str) -> "Assignment":
        if not (paper := self.papers and self.papers.of(student)):
            return self
        return replace(self, outline=with_texts(self.outline, paper.texts), paper=paper)

    def result_name(self, attempt_id: str) -> str:
        """Name an attempt's result. The same file earns different points on different papers."""
        return f"{attempt_id}-{self.paper.id}" if self.paper else attempt_id

    @property
    def digest(self) -> str:
        return self.outline.metadata.get("digest", "")

    @cached_property
    def cells(self) -> dict[str, NotebookNode]:
        return {name: cell for cell in self.outline.cells if (name := grade_id(cell))}

    @cached_property
    def tests(self) -> set[str]:
        return {name for name, cell in self.cells.items() if is_test(cell)}

    @cached_property
    def points(self) -> dict[str, float]:
        """Give what each test, and each answer that a person marks, is worth."""
        marks = {name: cell.metadata.nbgrader for name, cell in self.cells.items()}
        return {n: m.get("points", 0) for n, m in marks.items() if m.get("grade") or m.get("task")}

    @cached_property
    def tasks(self) -> dict[str, Task]:
        return tasks_of(self.outline)

    @cached_property
    def titles(self) -> dict[str, str]:
        return {name: task.title for name, task in self.tasks.items()}

    @cached_property
    def totals(self) -> tuple[float, float]:
        return totals(self.outline.cells)


def assignments_of(course: Course) -> dict[str, Assignment]:
    """Publish what has changed. An assignment that cannot be published waits alone."""
    in_source = set(course.source_names())
    found = [_published_or_waiting(course, name) for name in in_source]
    found += [_removed(course, name) for name in _once_there(course) - in_source]
    for assignment in found:
        if "exam" in assignment.outline.metadata.get("mrcourse", {}):
            assignment.papers = Papers.load(course, assignment.name)

    def place(assignment: Assignment) -> tuple[str, str]:
        after = assignment.outline.metadata.get("mrcourse", {}).get("after")
        return after or paths.AFTER_ALL, assignment.name

    return {assignment.name: assignment for assignment in sorted(found, key=place)}


def publish(course: Course, source: Path) -> Assignment:
    """Do what `nbgrader generate_assignment` does, with our checks, if the source has changed."""
    name, digest = source.stem, source_digest(source)
    assignment = Assignment(name, _last_outline(course, name), source)
    if assignment.digest != digest or not course.folder("release", ".", name).exists():
        needs_spark(source)  # which names the cause if it is no notebook, or has an unknown need
        write_release(course, source)
        assignment.outline = release.processed(source, *release.STEPS_BEFORE_SAVING)
        save_outline(course, name, assignment.outline, digest)
    return assignment


def write_release(course: Course, source: Path) -> None:
    files = release.released(source) | release.checks_of(source)
    folder = course.folder("release", ".", source.stem)
    shutil.rmtree(folder, ignore_errors=True)  # a file may have been taken off the list
    for name, content in files.items():
        paths.write_file(folder / name, content)


def save_outline(course: Course, name: str, outline: NotebookNode, digest: str) -> None:
    outline.metadata["digest"] = digest
    stored.save(_outline_file(course, name), outline)


def source_digest(source: Path) -> str:
    """Hash all that can change a grade, which hints and the bank cannot."""
    folder = source.parent
    skipped = {source, folder / HINTS, folder / BANK, folder / PRIVATE}
    others = (path for path in sorted(folder.rglob("*")) if path not in skipped)
    return stored.digest_of(source, *(p for p in others if not is_litter(p.relative_to(folder))))


def _published_or_waiting(course: Course, name: str) -> Assignment:
    try:
        return publish(course, course.source(name))
    except BadInput as error:
        return Assignment(name, _last_outline(course, name), problem=str(error))


def _once_there(course: Course) -> set[str]:
    submitted = course.folder("submitted", ".", ".").glob("*/*/*.ipynb")
    names = {notebook.stem for notebook in submitted if notebook.stem == notebook.parent.name}
    return names | {outline.stem for outline in course.private.glob("published/*.ipynb")}


def _removed(course: Course, name: str) -> Assignment:
    assignment = Assignment(name, _last_outline(course, name))
    if assignment.cells:
        shutil.rmtree(course.folder("release", ".", name), ignore_errors=True)
    else:
        assignment.problem = f"It has work in submitted/, but no source. Put back source/{name}."
    return assignment


def _outline_file(course: Course, name: str) -> Path:
    return course.private / "published" / f"{name}.ipynb"


def _last_outline(course: Course, name: str) -> NotebookNode:
    outline = stored.load_cached(_outline_file(course, name), nbformat.v4.to_notebook_json)
    return outline or nbformat.v4.new_notebook()
