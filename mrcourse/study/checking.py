"""Find the notebooks that `check` was asked about, and grade them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mrcourse import paths
from mrcourse.boundary.child import Limits
from mrcourse.boundary.sandbox import NoSandbox, Sandbox
from mrcourse.errors import BadInput
from mrcourse.grading.grader import Grader, Terms
from mrcourse.grading.names import as_python
from mrcourse.grading.newer_syntax import OLDEST, is_newer
from mrcourse.grading.review import Review
from mrcourse.grading.scoring import Grade
from mrcourse.grading.submission import Cell, Unreadable, read_cells, recognise
from mrcourse.notebook_files import is_damaged, read_notebook
from mrcourse.practice.notebook import parameters_in
from mrcourse.practice.parameters import Parameters, name_of
from mrcourse.study import practice_grading, scores
from mrcourse.study.guides import source_of
from mrcourse.study.location import PRACTICE, exercise_path, find_workspace, workspace_around


@dataclass(frozen=True)
class Work:
    path: Path
    cells: list[Cell]
    assignment: str
    practice: Parameters | None = None  # if it is a practice problem


def locate(names: list[str], workspace: Path | None) -> list[Path]:
    """Find each file, assignment or practice problem. No name means every assignment."""
    found, assignments = [], [source.stem for source in paths.exercise_sources()]
    if not (names or assignments):
        raise BadInput("Your handout has no assignment yet, so there is nothing to check.")
    for name in names or assignments:
        path = Path(name)
        if not path.is_file() and path.parent == Path():
            root = find_workspace(workspace)
            path = root / PRACTICE / f"{path.stem}.ipynb"
            if path.stem in assignments or not path.is_file():
                path = root / exercise_path(source_of(name).stem)
        found.append(path.resolve())
    return found


def practice_in(path: Path) -> Parameters | None:
    """Return the parameters of a practice problem's file, or None for an assignment's."""
    is_assignment = any(path.stem == source.stem for source in paths.exercise_sources())
    return None if is_assignment else read_work(path).practice


def read_work(path: Path) -> Work:
    try:
        cells = read_cells(path)
    except Unreadable as error:
        raise BadInput(f"{path} {error}. {_way_on(path)}") from None
    except FileNotFoundError:
        raise BadInput(f"There is no file {path}.") from None
    if parameters := parameters_in(path, cells):
        return Work(path, cells, name_of(parameters), parameters)
    return Work(path, cells, _recognise(path, cells))


def grader_for(works: list[Work], timeout: float, say: Callable[[str], None]) -> Grader:
    """Use the sandbox where there is one. Without it, a class's submissions are never run."""
    classes = [root for work in works for root in classes_around(work.path)]
    try:
        return Grader(Sandbox(classes), Limits(timeout))
    except NoSandbox as error:
        if classes:
            raise BadInput(f"{classes[0]} is a class folder. {error}") from None
    for work in works:
        if not (workspace_of(work.path) or _practice_workspace(work.path)):
            say(f"There is no sandbox here, so {work.path} can do whatever you can do.")
    return Grader(limits=Limits(timeout))


def check(work: Work, grader: Grader, say: Callable[[str], None]) -> tuple[Grade, set[str]]:
    """Return the grade, and the tasks that pass for the first time. The file is only read."""
    if work.practice:
        grade = practice_grading.grade(work.practice, work.cells, grader, say)
        if root := _practice_workspace(work.path):
            practice_grading.remember(root, work.practice, grade)
        return grade, grade.passed_tasks
    source = source_of(work.assignment)
    marks = paths.our_metadata(source)
    grade = grader.grade(Terms(source, inside=frozenset(marks.get("inside", ()))), work.cells, say)
    too_new = _too_new(work.cells, tuple(marks.get("python", OLDEST)))
    grade.reviews += [Review("machine", sentence) for sentence in too_new]
    if work.assignment == work.path.stem and (root := workspace_of(work.path)):
        return grade, scores.remember(root, grade, work.cells)
    return grade, grade.passed_tasks


def _too_new(cells: list[Cell], version: tuple[int, int]) -> list[str]:
    return [
        f"{cell.name or 'an added cell'} uses syntax that Python {version[0]}.{version[1]} lacks, "
        "and a grader may run that. Inside an f-string's braces, use the other kind of quote"
        for cell in cells
        if cell.kind == "code" and is_newer(as_python(cell.text), version)
    ]


def classes_around(path: Path) -> list[Path]:
    return list(filter(_is_class, path.parents))


def workspace_of(path: Path) -> Path | None:
    """Name the workspace whose own copy of an assignment this is. Any other file has none."""
    root = workspace_around(path.parent)
    return root if root and path == root / exercise_path(path.stem) else None


def _practice_workspace(path: Path) -> Path | None:
    root = workspace_around(path.parent)
    return root if root and path.parent == root / PRACTICE else None


def _is_class(folder: Path) -> bool:
    is_nbgraders = (folder / "nbgrader_config.py").exists() and (folder / "submitted").is_dir()
    return is_nbgraders or (folder / paths.CLASS_MARK).exists()


def _way_on(path: Path) -> str:
    if workspace_of(path) and is_damaged(path):
        return (
            "To rebuild it from what can still be read and from its newest copy, choose Recover in "
            f"the course map, or run `{paths.COMMAND} reset {path.stem}`."
        )
    return (
        "Save it again from JupyterLab, or take the last checkpoint from the .ipynb_checkpoints "
        "folder beside it."
    )


def _recognise(path: Path, cells: list[Cell]) -> str:
    sources = {source.stem: read_notebook(source) for source in paths.exercise_sources()}
    if assignment := recognise(cells, path.name, sources):
        return assignment
    raise BadInput(f"{path} is not one of the assignments: {', '.join(sources)}.")
