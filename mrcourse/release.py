"""What students are given of a source, and the checks that no solution slips through."""

import difflib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbgrader import preprocessors

from mrcourse import paths
from mrcourse.errors import BadInput
from mrcourse.notebook_files import answer_functions, file_bytes, functions_in

# nbgrader's own steps for `generate_assignment`. It saves cells in its gradebook between them.
STEPS_BEFORE_SAVING = (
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
REGIONS = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
MARKERS = [f"{edge} {region}" for region in REGIONS for edge in ("BEGIN", "END")]


def released(source: Path) -> dict[str, bytes]:
    """The assignment's files as students get them, by their paths within its folder."""
    files = {
        file.relative_to(source.parent).as_posix(): file.read_bytes()
        for path in paths.files_beside(source)
        for file in (path, *path.rglob("[!.]*"))
        if file.is_file()
    }
    if paths.is_released(source):
        return {source.name: source.read_bytes(), **files}
    notebook = nbformat.read(source, as_version=4)
    _refuse_odd_markers(source, notebook)
    for name, content in files.items():
        _refuse_solution_file(source.parent / name, content, answer_functions(notebook))
    return {
        source.name: file_bytes(processed(source, *STEPS_BEFORE_SAVING, *STEPS_AFTER_SAVING)),
        **files,
    }


def lesson_files() -> Iterator[tuple[str, bytes]]:
    """The lessons without their outputs, and the reference pages, by their paths."""
    for lesson in paths.lessons():
        yield f"notebooks/{lesson.name}", file_bytes(processed(lesson, preprocessors.ClearOutput))
    for page in paths.reference_pages():
        yield f"notebooks/{page.name}", page.read_bytes()


def processed(path: Path, *steps: type, **resources: Any) -> nbformat.NotebookNode:
    notebook = nbformat.read(path, as_version=4)
    for step in steps:
        try:
            notebook, _ = step().preprocess(notebook, resources)
        except (RuntimeError, nbformat.ValidationError) as error:
            raise BadInput(f"nbgrader refuses {path}: {str(error).splitlines()[0]}") from error
    return notebook


def _refuse_odd_markers(source: Path, notebook: nbformat.NotebookNode) -> None:
    """nbgrader passes over a marker that it does not know, and releases what lies inside."""
    for number, cell in enumerate(notebook.cells, start=1):
        for line in cell.source.splitlines():
            if (meant := _marker_like(line)) and meant not in line:
                raise BadInput(f"{source}, cell {number}: write {line.strip()!r} as '### {meant}'.")
        for region in REGIONS:
            if cell.source.count(f"BEGIN {region}") != cell.source.count(f"END {region}"):
                raise BadInput(f"{source}, cell {number}: BEGIN and END {region} do not pair up.")


def _marker_like(line: str) -> str | None:
    """The marker that a line of nothing but a few words was probably meant to be."""
    if not (words := re.fullmatch(r"\s*[#=<!-]+([\w\s-]{8,24})[#=>:.!\s-]*", line)):
        return None
    text = " ".join(re.split(r"[\s_-]+", words[1].upper())).strip()
    text = re.sub(r"^START\b", "BEGIN", re.sub(r"^STOP\b", "END", text)).replace(" OF ", " ")
    text = re.sub(r"^(.*) (BEGIN|END)S?$", r"\2 \1", text)
    near = difflib.get_close_matches(text, MARKERS, n=1, cutoff=0.85)
    return near[0] if near else None


def _refuse_solution_file(path: Path, content: bytes, answers: set[str]) -> None:
    """nbgrader releases other files as they are."""
    text = content.decode(errors="ignore")
    is_code = path.suffix.lower() in (".py", ".ipynb")
    if re.search("solution|answer", path.name, re.IGNORECASE):
        sign = "is named like a solution"
    elif any(marker in text for marker in MARKERS) or (
        is_code and any(map(_marker_like, text.splitlines()))
    ):
        sign = "holds solution or hidden-test markers"
    elif is_code and (defined := answers & functions_in(text.replace('"def ', "\ndef "))):
        sign = f"defines `{min(defined)}`, which students are to write"
    else:
        return
    raise BadInput(f"{path} {sign}, and would be handed out as it is. Move it out of that folder.")
