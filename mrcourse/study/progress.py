"""How far the learner has come. Scores are kept as `check` last found them."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from mrcourse import paths
from mrcourse.errors import BadInput
from mrcourse.grading.scoring import Grade
from mrcourse.grading.submission import Cell, read_cells
from mrcourse.notebook_files import read_notebook
from mrcourse.study.location import exercise_path


def remember(root: Path, grade: Grade, cells: list[Cell]) -> set[str]:
    """Store a result. Returns the tasks that did not pass the time before."""
    earlier = _last_check(root, grade.assignment).get("passed", [])
    result = {
        "score": grade.score,
        "max_score": grade.max_score,
        "passed": sorted(grade.passed_tasks),
        "code": _code_digest(cells),
    }
    paths.write_file(_score_file(root, grade.assignment), json.dumps(result).encode())
    return grade.passed_tasks - set(earlier)


def forget(root: Path, assignment: str) -> None:
    _score_file(root, assignment).unlink(missing_ok=True)


def overview(root: Path) -> str:
    """List lessons and assignments, in the order in which to take them."""
    lines = []
    follows = {source: paths.lesson_before(source) for source in paths.exercise_sources()}
    for lesson in paths.lessons():
        lines.append(f"{lesson.stem:<32}{_status(root / 'notebooks' / lesson.name)}")
        for source, number in follows.items():
            if lesson.name.startswith(number):
                lines.append(
                    f"   {source.stem:<29}{_status(root / exercise_path(source.stem), root)}"
                )
    return "\n".join(lines)


def _status(path: Path, root: Path | None = None) -> str:
    try:
        if root:
            return _score(_last_check(root, path.stem), read_cells(path))
        return _cells_run(read_notebook(path))
    except (BadInput, OSError):
        return f"missing or unreadable; try `{paths.COMMAND} reset {path.stem}`"


def _cells_run(lesson: NotebookNode) -> str:
    cells = [cell for cell in lesson.cells if cell.cell_type == "code" and cell.source.strip()]
    done = sum(cell.get("execution_count") is not None for cell in cells)
    return f"{done} of {len(cells)} cells run" if done else "not started"


def _score(last: dict[str, Any], cells: list[Cell]) -> str:
    if not last:
        return "not checked yet"
    stale = "" if last["code"] == _code_digest(cells) else ", and edited since that check"
    return f"{last['score']:g} of {last['max_score']:g} points{stale}"


def _last_check(root: Path, assignment: str) -> dict[str, Any]:
    with suppress(FileNotFoundError, ValueError):  # the next check simply writes it again
        return json.loads(_score_file(root, assignment).read_bytes())
    return {}


def _score_file(root: Path, assignment: str) -> Path:
    return root / ".mrcourse" / "scores" / f"{assignment}.json"


def _code_digest(cells: list[Cell]) -> str:
    code = [cell.text for cell in cells if cell.kind == "code"]
    return hashlib.sha256(json.dumps(code).encode()).hexdigest()
