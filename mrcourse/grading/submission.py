"""Read a learner's notebook, however it was saved, and tell which assignment it is."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from mrcourse.errors import BadInput
from mrcourse.notebook_files import answer_functions, functions_in, grade_id

MOST_BYTES = 100 * 2**20  # outputs included; real ones are well under 1 MB
STUB = "raise NotImplementedError()"  # what nbgrader leaves in place of a solution
MOST_CELLS = 1000
MOST_CHARACTERS = 2_000_000  # of code and text


@dataclass(frozen=True)
class Cell:
    """All that is taken from a learner's cell. No tag or other mark can affect a grade."""

    kind: str
    text: str
    name: str | None = None  # its nbgrader id
    # Whether it ran without an error for the learner, which can only lead to a review.
    ran: bool = field(default=False, compare=False)


class Unreadable(BadInput):
    """The message says why, and follows the file's name."""


def parse_cells(content: bytes) -> list[Cell]:
    if len(content) > MOST_BYTES:
        raise too_large()
    try:
        cells = [_cell(cell) for cell in json.loads(content)["cells"]]
    except (ValueError, RecursionError) as error:
        raise Unreadable(
            f"is not a whole Jupyter notebook: it is cut off, or not JSON ({error})"
        ) from None
    except (KeyError, TypeError, AttributeError):
        raise Unreadable("is JSON, but not a Jupyter notebook of format 4") from None
    if len(cells) > MOST_CELLS or sum(len(cell.text) for cell in cells) > MOST_CHARACTERS:
        raise Unreadable(f"has over {MOST_CELLS:,} cells or {MOST_CHARACTERS:,} characters of text")
    return cells


def read_cells(path: Path) -> list[Cell]:
    with path.open("rb") as file:
        return parse_cells(file.read(MOST_BYTES + 1))


def too_large() -> Unreadable:
    return Unreadable(f"is larger than {MOST_BYTES // 2**20} MB")


def recognise(cells: list[Cell], file_name: str, sources: Mapping[str, NotebookNode]) -> str | None:
    """Name its assignment by its cells' ids, or else its functions, or else its file name."""
    ids = {name: set(map(grade_id, source.cells)) for name, source in sources.items()}
    theirs = {cell.name for cell in cells if cell.name}
    shares = {
        name: len(theirs & own.difference(*(ids[other] for other in ids if other != name)))
        for name, own in ids.items()
    }
    if any(shares.values()):
        return max(shares, key=shares.__getitem__)
    defined = functions_in("\n".join(cell.text for cell in cells))
    for name, source in sources.items():
        wanted = answer_functions(source)
        if wanted and 2 * len(wanted & defined) >= len(wanted):
            return name
    return max((name for name in sources if name in file_name), key=len, default=None)


def _cell(cell: dict[str, Any]) -> Cell:
    text = "".join(cell.get("source") or "").encode(errors="replace").decode()
    name: Any = cell
    for key in ("metadata", "nbgrader", "grade_id"):
        name = name.get(key) if isinstance(name, dict) else None
    kind = "code" if cell["cell_type"] == "code" else "markdown"
    return Cell(
        kind, text.replace("\r\n", "\n"), name if isinstance(name, str) else None, _ran(cell)
    )


def _ran(cell: dict[str, Any]) -> bool:
    outputs = cell.get("outputs")
    if not cell.get("execution_count") or not isinstance(outputs, list):
        return False
    return not any(isinstance(output, dict) and "ename" in output for output in outputs)
