"""Answers with known verdicts: the solution, the stub, and those in an assignment's bank."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mrcourse.assignment_folder import BANK, read_toml
from mrcourse.errors import BadInput
from mrcourse.grading.scoring import Grade
from mrcourse.grading.submission import Cell
from mrcourse.notebook_files import grade_id, is_answer, read_notebook, task_of, without_markers

Entry = dict[str, Any]
NEEDED = {"wrong": ("name", "task", "says"), "right": ("name", "cells")}


def solutions(source: Path) -> dict[str, str]:
    cells = filter(is_answer, read_notebook(source).cells)
    return {grade_id(cell) or "": without_markers(cell.source) for cell in cells}


def solved(source: Path, changes: Mapping[str, str] | None = None) -> list[Cell]:
    """Hand in the solution, with other code for these tasks."""
    answers = solutions(source) | {f"{task}-answer": code for task, code in (changes or {}).items()}
    return [
        Cell(cell.cell_type, answers.get(grade_id(cell) or "", cell.source), grade_id(cell))
        for cell in read_notebook(source).cells
    ]


def read_bank(source: Path) -> dict[str, list[Entry]]:
    stored = read_toml(path := source.parent / BANK)
    bank = {kind: stored.get(kind, []) for kind in NEEDED}
    for kind, keys in NEEDED.items():
        for entry in bank[kind]:
            if not isinstance(entry, dict) or not entry.keys() >= set(keys):
                raise BadInput(f"{path}: each [[{kind}]] needs {', '.join(keys)}.")
            for task in entry["cells"] if kind == "right" else [entry["task"]]:
                if f"{task}-answer" not in solutions(source):
                    raise BadInput(f"{path}: there is no cell {task}-answer.")
    return bank


def wrong_answer(source: Path, entry: Entry) -> list[Cell]:
    """Take the entry's `code` or else the solution, and apply its `edit`: old, new, old, new…"""
    code = entry.get("code") or solutions(source)[f"{entry['task']}-answer"]
    edits = entry.get("edit", [])
    for old, new in zip(edits[::2], edits[1::2], strict=False):
        if old not in code:
            raise BadInput(
                f"{source.parent / BANK}, {entry['name']!r}: there is no {old!r} to edit."
            )
        code = code.replace(old, new)
    return solved(source, {entry["task"]: code})


def misjudged(entry: Entry, grade: Grade) -> str | None:
    """Say what is amiss with the grade of a wrong answer, if anything is."""
    if not grade.failures:
        return "it earns every point"
    if others := set(map(task_of, grade.failures)) - {entry["task"]}:
        return f"it also loses points in {', '.join(sorted(others))}"
    finding = next(iter(grade.failures.values()))
    if entry["says"] not in " ".join(str(finding).split()):
        return f"its diagnosis does not say {entry['says']!r}:\n{finding}"
    return None
