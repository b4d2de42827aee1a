"""What a workspace remembers of each assignment: its last check, and the learner's own marks."""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from mrcourse import paths
from mrcourse.grading.scoring import Grade
from mrcourse.grading.submission import Cell, read_cells


def remember(root: Path, grade: Grade, cells: list[Cell]) -> set[str]:
    """Store a result. Returns the tasks that did not pass the time before."""
    earlier = last_check(root, grade.assignment).get("passed", [])
    result = {
        "score": grade.score,
        "max_score": grade.max_score,
        "passed": sorted(grade.passed_tasks),
        "code": code_digest(cells),
        "wrong": sorted({t.task for t in grade.tests if t.finding and not t.is_unwritten}),
        "time": time.time(),
    }
    _store(root, "scores", grade.assignment, result)
    return grade.passed_tasks - set(earlier)


def last_check(root: Path, assignment: str) -> dict[str, Any]:
    return _load(root, "scores", assignment)


def mistakes(root: Path, assignment: str) -> tuple[bool, float]:
    """Say whether the last check failed an answer that had been written, and when that was."""
    last = last_check(root, assignment)
    if last and "wrong" not in last:  # an older release could not tell a blank from a mistake
        return 0 < last["score"] < last["max_score"], 1
    return bool(last.get("wrong")), last.get("time", 0)


def own_marks(root: Path, assignment: str) -> dict[str, list[int]]:
    """Return, for each written task that they have marked, the rubric's points that they ticked."""
    return _load(root, "marks", assignment)


def mark(root: Path, assignment: str, task: str, ticked: list[int]) -> None:
    _store(root, "marks", assignment, own_marks(root, assignment) | {task: ticked})


def forget(root: Path, assignment: str, task: str | None) -> None:
    """Forget all, or that one task passed. Its points stay in the score until the next check."""
    if not task:
        for kind in ("scores", "marks"):
            _file(root, kind, assignment).unlink(missing_ok=True)
        return
    if last := last_check(root, assignment):
        _store(root, "scores", assignment, last | {"passed": sorted({*last["passed"]} - {task})})
    if (marks := own_marks(root, assignment)).pop(task, None) is not None:
        _store(root, "marks", assignment, marks)


def forget_if_outdated(root: Path, notebook: Path) -> None:
    if not _is_current(root, notebook):
        _file(root, "scores", notebook.stem).unlink(missing_ok=True)


@contextmanager
def carried_over(root: Path, notebook: Path) -> Iterator[None]:
    """Keep an update by the course from counting as an edit since the last check."""
    last, is_current = last_check(root, notebook.stem), _is_current(root, notebook)
    yield
    if is_current:
        _store(root, "scores", notebook.stem, last | {"code": code_digest(read_cells(notebook))})


def code_digest(cells: list[Cell]) -> str:
    code = [cell.text for cell in cells if cell.kind == "code"]
    return hashlib.sha256(json.dumps(code).encode()).hexdigest()


def _is_current(root: Path, notebook: Path) -> bool:
    last = last_check(root, notebook.stem)
    return bool(last) and last["code"] == code_digest(read_cells(notebook))


def _load(root: Path, kind: str, assignment: str) -> dict[str, Any]:
    with suppress(FileNotFoundError, ValueError):  # the next check simply writes it again
        return json.loads(_file(root, kind, assignment).read_bytes())
    return {}


def _store(root: Path, kind: str, assignment: str, content: dict[str, Any]) -> None:
    paths.write_file(_file(root, kind, assignment), json.dumps(content).encode())


def _file(root: Path, kind: str, assignment: str) -> Path:
    return root / ".mrcourse" / kind / f"{assignment}.json"
