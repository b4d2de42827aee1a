"""Merge the course's version of a notebook ("ours") into the learner's copy ("theirs"), by cell."""

import copy
import re
import uuid
from collections.abc import Collection
from typing import TypeVar

from nbformat import NotebookNode, v4

from mrcourse.study.versions import Versions, digest, key_of, stamp, versions_in

Key = TypeVar("Key")
Blocks = dict[str, list[NotebookNode]]  # each course cell, with the cells added after it
TOP = ""  # the key of the cells above the first of ours
NOTE = (
    "**The course has a newer version of the cell above.** You had changed that cell, so yours "
    "was kept. Take what you need from this one, and then delete it.\n\n{fence}{language}\n"
    "{source}\n{fence}"
)


def merge(
    theirs: NotebookNode, ours: NotebookNode, given: Versions, restore: Collection[str] = ()
) -> NotebookNode:
    """Keep every change of theirs, except to the cells in `restore`, and take every one of ours."""
    latest, versions = {key_of(cell): cell for cell in ours.cells}, versions_in(ours)
    blocks = _blocks(theirs.cells, versions | given)
    order = _order(list(blocks), [TOP, *latest], list(given))
    for key in order[1:]:
        if key in restore:
            blocks[key] = [latest[key], *_without_notes(blocks.get(key, [])[1:], key)]
        elif key in blocks:
            blocks[key] = _merged(blocks[key], latest.get(key), given.get(key))
        else:  # it is new, or they deleted it
            blocks[key] = [] if given.get(key) == versions[key] else [latest[key]]
    merged = copy.deepcopy(ours)
    merged.cells = [cell for key in order for cell in blocks[key]]
    merged.metadata.update({k: v for k, v in theirs.metadata.items() if k != "mrcourse"})
    merged.nbformat_minor = v4.nbformat_minor
    for cell in merged.cells:  # as that format demands
        cell.setdefault("id", uuid.uuid4().hex)
    stamp(merged, versions)
    return merged


def notes_in(notebook: NotebookNode) -> int:
    """Count the places where a newer version of ours is shown below a cell of theirs."""
    return sum("newer" in cell.metadata.get("mrcourse", {}) for cell in notebook.cells)


def interleaved(first: list[Key], second: list[Key]) -> list[Key]:
    """Add to `first` what only `second` has, each behind the item that it follows there."""
    order, place = list(first), 0
    for key in second:
        if key not in order:
            order.insert(place, key)
        place = order.index(key) + 1
    return order


def _blocks(cells: list[NotebookNode], known: Versions) -> Blocks:
    """Group cells under the course's, known by id or by text. A second copy counts as added."""
    present = {name for cell in cells for name in (key_of(cell), cell.get("id"))}
    by_text = {version: key for key, version in known.items() if key not in present}
    blocks: Blocks = {TOP: []}
    current = TOP
    for cell in cells:
        names = (key_of(cell), cell.get("id"), by_text.get(digest(cell)))
        key = next((name for name in names if name in known), None)
        if key and key not in blocks:
            current = key
        blocks.setdefault(current, []).append(cell)
    return blocks


def _order(theirs: list[str], ours: list[str], given: list[str]) -> list[str]:
    """Keep their order, unless we have moved a cell."""
    we_moved = [key for key in given if key in ours] != [key for key in ours if key in given]
    return interleaved(ours, theirs) if we_moved else interleaved(theirs, ours)


def _merged(
    block: list[NotebookNode], ours: NotebookNode | None, given: str | None
) -> list[NotebookNode]:
    theirs, *added = block
    if ours is None:
        return added if digest(theirs) == given else block
    if digest(ours) in (given, digest(theirs)):
        return [_with_our_marks(theirs, ours), *added]
    added = _without_notes(added, key_of(ours))
    if digest(theirs) == given:
        return [ours, *added]
    return [_with_our_marks(theirs, ours), _note(ours), *added]


def _with_our_marks(theirs: NotebookNode, ours: NotebookNode) -> NotebookNode:
    """Give their cell our metadata, since points may change, and an editor may drop the marks."""
    cell = copy.deepcopy(theirs)
    cell.metadata.update(ours.metadata)
    return cell


def _note(ours: NotebookNode) -> NotebookNode:
    """Show our cell as text, so that it can never run in place of theirs."""
    fence = "`" * max([2, *map(len, re.findall("`+", ours.source))]) + "`"
    language = "python" if ours.cell_type == "code" else ""
    note = v4.new_markdown_cell(NOTE.format(fence=fence, language=language, source=ours.source))
    note.metadata["mrcourse"] = {"newer": key_of(ours), "digest": digest(note)}
    return note


def _without_notes(cells: list[NotebookNode], key: str) -> list[NotebookNode]:
    """Drop our earlier note on this cell, unless they wrote in it."""
    return [c for c in cells if c.metadata.get("mrcourse") != {"newer": key, "digest": digest(c)}]
