"""Read a notebook, and find nbgrader's marks on its cells."""

import json
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from mrcourse.errors import BadInput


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


def grade_id(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def is_answer(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("solution"))


def is_test(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("grade")) and not is_answer(cell)


def task_of(cell_id: str) -> str:
    """Ids are TASK-answer, TASK-test-PROPERTY and so on."""
    return cell_id.partition("-")[0]
