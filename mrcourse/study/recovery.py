"""Rebuild a damaged or missing notebook from what can be read of it, and from its newest copy."""

import itertools
import json
import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from nbformat import NotebookNode, from_dict, v4

from mrcourse import paths
from mrcourse.notebook_files import file_bytes, is_answer, read_notebook
from mrcourse.study import scores
from mrcourse.study.backups import back_up, newest_copy
from mrcourse.study.merging import interleaved, merge
from mrcourse.study.rewriting import keep_copy
from mrcourse.study.versions import digest, given_versions, key_of, versions_in

Cells = dict[tuple[str, int], NotebookNode]
_CELL_START = re.compile(r'\{\s*"(?:attachments|cell_type|execution_count|id|metadata)"')
_OPEN_SOURCE = re.compile(r'"source":\s*\[((?:\s*"(?:[^"\\]|\\.)*",?)+)')
CUT_OFF = "\n\nThis much could be read of a cell that was cut off:\n\n````\n{}\n````"


def recover(root: Path, path: Path, ours: NotebookNode) -> str:
    """Write a whole notebook, and say what was done, also in a note at its top."""
    text = path.read_bytes().decode(errors="replace") if path.exists() else ""
    copy, copy_name = newest_copy(root, path) or (None, "any copy")
    readable = _by_key(_whole_cells(text))
    rebuilt = _rebuilt(readable, read_notebook(copy) if copy else v4.new_notebook(), ours, path)
    account = f"{path.name} was missing, and has been put back from {copy_name}."
    if path.exists():
        kept = keep_copy(root, path).name
        rest = f"the rest came from {copy_name}" if copy else "there was no copy with the rest"
        account = (
            f"{path.name} was damaged, and is kept as saved/{kept}. Of its cells, {len(readable)} "
            f"could still be read, and {rest}."
        )
    if copy:
        account += f" That copy is of {time.ctime(copy.stat().st_mtime)}."
        keep_copy(root, copy)  # the next save may overwrite it
    if blank := [key_of(c) for c in filter(is_answer, ours.cells) if _holds(rebuilt, c)]:
        account += f" These answers are blank: {', '.join(blank)}."
    rebuilt.cells.insert(0, _note(account, _cut_off_source(text), rebuilt))
    paths.write_file(path, file_bytes(rebuilt))
    back_up(root, path)
    scores.forget_if_outdated(root, path)
    return account


def _rebuilt(readable: Cells, theirs: NotebookNode, ours: NotebookNode, path: Path) -> NotebookNode:
    """Take each cell from the damaged file, or else from the copy, or else from the course."""
    earlier = _by_key(theirs.cells)
    cells = earlier | readable
    theirs.cells = [cells[key] for key in interleaved(list(readable), list(earlier))]
    given, present = given_versions(theirs, ours, path.name), {key for key, _ in cells}
    return merge(theirs, ours, {key: given[key] for key in given if key in present})


def _holds(notebook: NotebookNode, cell: NotebookNode) -> bool:
    return versions_in(notebook).get(key_of(cell)) == digest(cell)


def _note(account: str, cut_off: str, rebuilt: NotebookNode) -> NotebookNode:
    is_elsewhere = any(cut_off in cell.source for cell in rebuilt.cells)
    text = f"**Recovered.** {account} Look your work over, and then delete this note."
    return v4.new_markdown_cell(text + ("" if is_elsewhere else CUT_OFF.format(cut_off)))


def _by_key(cells: Iterable[NotebookNode]) -> Cells:
    """Key the cells, with a number for each pasted copy of one."""
    copies: dict[str, Iterator[int]] = defaultdict(itertools.count)
    return {(key_of(cell), next(copies[key_of(cell)])): cell for cell in cells}


def _whole_cells(text: str) -> Iterator[NotebookNode]:
    decoder, end = json.JSONDecoder(), 0
    for start in (match.start() for match in _CELL_START.finditer(text)):
        with suppress(ValueError, KeyError, TypeError):
            if start >= end:
                cell, end = decoder.raw_decode(text, start)
                cell |= {"source": "".join(cell["source"]), "cell_type": cell["cell_type"]}
                yield from_dict({"metadata": {}} | cell)


def _cut_off_source(text: str) -> str:
    """Return the whole lines of the last text that the file begins, whether or not it ends."""
    match = _OPEN_SOURCE.match(text, max(0, text.rfind('"source":')))
    with suppress(ValueError):
        return "".join(json.loads(f"[{match[1].rstrip(',')}]")).rstrip() if match else ""
    return ""
