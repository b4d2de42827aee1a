"""Read notebooks, and find nbgrader's marks on cells."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from mrcourse.errors import BadInput

SCORE_CELL = "from mrcourse.study import show_score\n\nshow_score"  # and then its argument
_HIDDEN = re.compile(
    r"^.*BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)(?s:.*?)END \1.*\n?", re.MULTILINE
)
_CELL_IDS = re.compile(r"(?<![\w-])(\w+)-(?:answer|test|demo)\b[\w-]*(?:, \1-[\w-]+)*")
_MARK_SCHEME = re.compile(r"^.*BEGIN MARK SCHEME(?s:.*?)END MARK SCHEME.*\n?", re.MULTILINE)


def read_notebook(path: Path) -> NotebookNode:
    """Read without validating: a copied cell or odd metadata must not cost anyone their work."""
    try:
        notebook = nbformat.v4.to_notebook_json(json.loads(path.read_bytes()))
        for cell in notebook.cells:
            if not (isinstance(cell.source, str) and cell.cell_type):
                raise ValueError("a cell has no text")
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, AttributeError, KeyError, TypeError) as error:
        raise BadInput(
            f"{path} is not a whole Jupyter notebook ({error}). Save it again from JupyterLab, "
            "or take the last checkpoint from the .ipynb_checkpoints folder beside it."
        ) from error
    return notebook


def is_damaged(path: Path) -> bool:
    with suppress(BadInput):
        read_notebook(path)
        return False
    return path.exists()


def grade_id(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def is_answer(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("solution"))


def is_test(cell: NotebookNode) -> bool:
    is_graded = bool(cell.metadata.get("nbgrader", {}).get("grade"))
    return is_graded and cell.cell_type == "code" and not is_answer(cell)


def task_of(cell_id: str) -> str:
    """Name the task of an id such as TASK-answer or TASK-test-PROPERTY."""
    return cell_id.partition("-")[0]


def with_titles(sentence: str, titles: Mapping[str, str]) -> str:
    """Call cells by their task's title, since nobody sees their ids in JupyterLab."""

    def titled(ids: re.Match[str]) -> str:
        task = ids[1]
        parts = ", ".join(id_.removeprefix(f"{task}-") for id_ in ids[0].split(", "))
        return f'"{titles[task]}" ({parts})' if titles.get(task, task) != task else ids[0]

    return _CELL_IDS.sub(titled, sentence)


def answer_functions(source: NotebookNode) -> set[str]:
    return functions_in("\n".join(cell.source for cell in source.cells if is_answer(cell)))


def functions_in(code: str) -> set[str]:
    return set(re.findall(r"^def (\w+)", code, re.MULTILINE))


def file_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()


def visible_part(code: str) -> str:
    return _HIDDEN.sub("", code).strip()


def students_text(source: NotebookNode) -> str:
    """Join what students can read of the cells. An answer with no markers is replaced whole."""
    shown = (c for c in source.cells if not is_answer(c) or "BEGIN SOLUTION" in c.source)
    return "\n".join(visible_part(cell.source) for cell in shown) + "\n"


def model_answers(source: NotebookNode) -> dict[str, str]:
    """Return each task's solution as a student may read it, with no mark scheme."""
    by_task: dict[str, list[str]] = {}
    for cell in filter(is_answer, source.cells):
        text = without_markers(_MARK_SCHEME.sub("", cell.source))
        by_task.setdefault(task_of(grade_id(cell) or ""), []).append(text)
    return {task: "\n\n".join(texts) for task, texts in by_task.items()}


def without_markers(solution: str) -> str:
    lines = solution.splitlines()
    return "\n".join(
        line for line in lines if not line.endswith(("BEGIN SOLUTION", "END SOLUTION"))
    )
