"""What students are given of a source."""

import json
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
from nbgrader import preprocessors

from mrcourse import paths
from mrcourse.assignment_folder import (
    HINTS,
    LIST,
    SOLUTIONS,
    check_files,
    files_in,
    given_files,
    named_in,
    read_hints,
)
from mrcourse.errors import BadInput
from mrcourse.leaks import refuse_leaks
from mrcourse.notebook_files import file_bytes, model_answers, read_notebook
from mrcourse.points import state_points


class StatePoints(preprocessors.NbGraderPreprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        state_points(nb.cells)
        return nb, resources


# Ours, then nbgrader's own for `generate_assignment`, which saves cells in its gradebook midway.
STEPS_BEFORE_SAVING = (
    StatePoints,
    preprocessors.LockCells,
    preprocessors.ClearSolutions,
    preprocessors.ClearOutput,
    preprocessors.CheckCellMetadata,
    preprocessors.ComputeChecksums,
)
STEPS_AFTER_SAVING = (
    preprocessors.ClearHiddenTests,
    preprocessors.ClearMarkScheme,
    preprocessors.ComputeChecksums,
)


def released(source: Path) -> dict[str, bytes]:
    """Return the notebook and the files that go with it, by their paths within its folder."""
    files = {f.relative_to(source.parent).as_posix(): f.read_bytes() for f in given_files(source)}
    if paths.is_released(source):
        return {source.name: source.read_bytes(), **files}
    refuse_leaks(source, nbformat.read(source, as_version=4), files | checks_of(source))
    notebook = processed(source, *STEPS_BEFORE_SAVING, *STEPS_AFTER_SAVING)
    return {source.name: file_bytes(notebook), **files}


def checks_of(source: Path) -> dict[str, bytes]:
    return {name: file.read_bytes() for name, file in check_files(source).items()}


def for_handout(
    source: Path, inside: Iterable[str], with_solutions: bool = False
) -> dict[str, bytes]:
    """Return the whole folder that a student's `check` and `hint` work from."""
    files = released(source)
    notebook = nbformat.reads(files.pop(source.name).decode(), as_version=4)
    marks = {"released": True, "python": list(sys.version_info[:2]), "inside": sorted(inside)}
    notebook.metadata.setdefault("mrcourse", {}).update(marks, with_solutions=with_solutions)
    parts = ("title", "hints", *(("giveaway", "explanation") if with_solutions else ()))
    hints = {n: {p: t[p] for p in parts if p in t} for n, t in read_hints(source).items()}
    ours = {LIST: "\n".join(files).encode(), HINTS: _as_toml(hints)}
    if with_solutions:
        ours[SOLUTIONS] = _as_toml({"answers": model_answers(read_notebook(source))})
    return {source.name: file_bytes(notebook), **files, **checks_of(source), **ours}


def _as_toml(tables: dict[str, dict[str, Any]]) -> bytes:
    """Write tables of texts and lists of texts, which are spelt alike in JSON and in TOML."""
    quoted, lines = partial(json.dumps, ensure_ascii=False), []
    for name, table in tables.items():
        lines += [f"[{quoted(name)}]", *(f"{quoted(k)} = {quoted(v)}" for k, v in table.items())]
    return "\n".join([*lines, ""]).encode()


def lesson_files(lessons: list[Path]) -> Iterator[tuple[str, bytes]]:
    """Yield these lessons without their outputs, and the files beside them that they name."""
    text = ""
    for lesson in lessons:
        notebook = processed(lesson, preprocessors.ClearOutput)
        text += "".join(f"{cell.source}\n" for cell in notebook.cells)
        yield f"notebooks/{lesson.name}", file_bytes(notebook)
    for folder in {lesson.parent for lesson in lessons}:
        others = [f for f in files_in(folder) if not f.is_relative_to(folder / "exercises")]
        for file in named_in(text, folder, [f for f in others if f.suffix != ".ipynb"]):
            yield f"notebooks/{file.relative_to(folder).as_posix()}", file.read_bytes()


def processed(path: Path, *steps: type, **resources: Any) -> nbformat.NotebookNode:
    notebook = nbformat.read(path, as_version=4)
    for step in steps:
        try:
            notebook, _ = step().preprocess(notebook, resources)
        except (RuntimeError, nbformat.ValidationError) as error:
            raise BadInput(f"nbgrader refuses {path}: {str(error).splitlines()[0]}") from error
    return notebook
