"""Find the notebooks that `check` was asked about, and grade them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from mrcourse import paths
from mrcourse.datasets import practice_trips
from mrcourse.errors import BadInput
from mrcourse.grading import Grade, grade
from mrcourse.notebook_files import grade_id, read_notebook
from mrcourse.study import progress
from mrcourse.study.guides import source_of
from mrcourse.study.location import exercise_path, find_workspace
from mrcourse.study.record import WorkspaceRecord


@dataclass(frozen=True)
class Work:
    path: Path
    notebook: NotebookNode
    assignment: str


def locate(names: list[str], workspace: Path | None) -> list[Work]:
    """Each name is a file or an assignment. No name means every assignment."""
    found = []
    for name in names or [source.stem for source in paths.exercise_sources()]:
        path = Path(name)
        if not path.is_file() and path.parent == Path():
            path = find_workspace(workspace) / exercise_path(source_of(name).stem)
        notebook = read_notebook(path)
        found.append(Work(path.resolve(), notebook, _recognise(path, notebook)))
    return found


def check(work: Work, timeout: float, say: Callable[[str], None]) -> tuple[Grade, set[str]]:
    """The grade, and the tasks that pass for the first time. The learner's file is only read."""
    practice_trips()  # now, so that making them never counts against a cell's time
    source = read_notebook(source_of(work.assignment))
    result = grade(work.assignment, source, work.notebook, timeout, say)
    for root in work.path.parents:
        if WorkspaceRecord.exists(root) and work.path == root / exercise_path(work.assignment):
            return result, progress.remember(root, result, work.notebook)
    return result, result.passed_tasks


def _recognise(path: Path, notebook: NotebookNode) -> str:
    """By the ids of its cells, so that a renamed copy works, or else by its name."""
    theirs = set(map(grade_id, notebook.cells))
    ids = {s.stem: set(map(grade_id, read_notebook(s).cells)) for s in paths.exercise_sources()}
    for name, own in ids.items():
        others = set().union(*(ids[other] for other in ids if other != name))
        if theirs & (own - others):
            return name
    for name in ids:
        if path.stem.startswith(name):
            return name
    raise BadInput(f"{path} is not one of the assignments: {', '.join(ids)}.")
