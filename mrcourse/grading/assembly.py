"""The cells to run: structure and tests from the source, answers from the learner."""

import re
from collections import defaultdict
from dataclasses import dataclass

from nbformat import NotebookNode, v4

from mrcourse.grading.submission import Cell
from mrcourse.notebook_files import grade_id, is_answer

_HIDDEN = re.compile(r"^.*BEGIN HIDDEN TESTS(?s:.*?)END HIDDEN TESTS.*\n?", re.MULTILINE)


@dataclass
class Assembly:
    """An answer has the source's marks and the learner's text. An added cell has no marks."""

    cells: list[NotebookNode]
    not_found: list[str]  # the ids of answer cells that the learner's notebook lacks


def assemble(source: NotebookNode, submitted: list[Cell]) -> Assembly:
    """The source's cells in the source's order, so a test that was edited, moved or deleted still
    runs as written. A cell that the learner added stays behind the course cell that it followed.
    """
    originals = {name: cell for cell in source.cells if (name := grade_id(cell))}
    answers, added = _sorted_out(submitted, originals)
    cells = list(added[None])
    for name, original in originals.items():
        text = answers.get(name, "") if is_answer(original) else original.source
        cells += [_new_cell(original.cell_type, text, metadata=original.metadata), *added[name]]
    not_found = [
        name for name, cell in originals.items() if is_answer(cell) and name not in answers
    ]
    return Assembly(_set_up_first(cells), not_found)


def visible_part(code: str) -> str:
    return _HIDDEN.sub("", code).strip()


def _sorted_out(
    submitted: list[Cell], originals: dict[str, NotebookNode]
) -> tuple[dict[str, str], dict[str | None, list[NotebookNode]]]:
    """The learner's answers by id, and their other cells by the id of the cell before them."""
    by_text = {visible_part(c.source): name for name, c in originals.items() if not is_answer(c)}
    answers, added = {}, defaultdict(list)
    seen, previous = set(), None
    for cell in submitted:
        copy_of = by_text.get(cell.text.strip())
        name = cell.name if cell.name in originals else copy_of
        if name and name not in seen:
            seen.add(previous := name)
            if is_answer(originals[name]):
                answers[name] = cell.text
        elif cell.text.strip() and not copy_of:
            added[previous].append(_new_cell(cell.kind, cell.text))
    return answers, added


def _set_up_first(cells: list[NotebookNode]) -> list[NotebookNode]:
    """No code of the learner's runs before the course's own first cell."""
    first = next((c for c in cells if c.cell_type == "code" and grade_id(c)), None)
    if first is None or is_answer(first) or first.metadata.nbgrader.get("grade"):
        return cells
    at = cells.index(first)
    early = [cell for cell in cells[:at] if cell.cell_type == "code"]
    return [
        *(cell for cell in cells[:at] if cell.cell_type != "code"),
        first,
        *early,
        *cells[at + 1 :],
    ]


def _new_cell(kind: str, text: str, **fields: object) -> NotebookNode:
    return (v4.new_code_cell if kind == "code" else v4.new_markdown_cell)(text, **fields)
