"""Find the notebooks that `check` was asked about, and grade them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mrcourse import paths
from mrcourse.datasets import practice_trips
from mrcourse.errors import BadInput
from mrcourse.grading.execution import Limits
from mrcourse.grading.scoring import Grade, grade
from mrcourse.grading.submission import Cell, Unreadable, read_cells, recognise
from mrcourse.notebook_files import read_notebook
from mrcourse.study import progress
from mrcourse.study.guides import source_of
from mrcourse.study.location import exercise_path, find_workspace
from mrcourse.study.record import WorkspaceRecord


@dataclass(frozen=True)
class Work:
    path: Path
    cells: list[Cell]
    assignment: str


def locate(names: list[str], workspace: Path | None) -> list[Work]:
    """Each name is a file or an assignment. No name means every assignment."""
    found = []
    for name in names or [source.stem for source in paths.exercise_sources()]:
        path = Path(name)
        if not path.is_file() and path.parent == Path():
            path = find_workspace(workspace) / exercise_path(source_of(name).stem)
        cells = _read(path)
        found.append(Work(path.resolve(), cells, _recognise(path, cells)))
    return found


def check(work: Work, timeout: float, say: Callable[[str], None]) -> tuple[Grade, set[str]]:
    """The grade, and the tasks that pass for the first time. The learner's file is only read."""
    practice_trips()  # now, so that making them never counts against a cell's time
    result = grade(source_of(work.assignment), work.cells, Limits(timeout), say)
    for root in work.path.parents:
        if WorkspaceRecord.exists(root) and work.path == root / exercise_path(work.assignment):
            return result, progress.remember(root, result, work.cells)
    return result, result.passed_tasks


def _read(path: Path) -> list[Cell]:
    try:
        return read_cells(path)
    except Unreadable as error:
        raise BadInput(
            f"{path} {error}. Save it again from JupyterLab, or take the last checkpoint from the "
            ".ipynb_checkpoints folder beside it."
        ) from None


def _recognise(path: Path, cells: list[Cell]) -> str:
    sources = {source.stem: read_notebook(source) for source in paths.exercise_sources()}
    if assignment := recognise(cells, path.name, sources):
        return assignment
    raise BadInput(f"{path} is not one of the assignments: {', '.join(sources)}.")
