"""Find this assignment's notebooks among a student's files."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from mrcourse.classroom.handed_in import HandedIn, files_in_folder, with_zips_opened
from mrcourse.grading.submission import Cell, Unreadable, parse_cells, recognise

MOST_GRADED = 3  # since all must fit into one run's time


@dataclass
class Upload:
    notebooks: dict[str, list[Cell]] = field(default_factory=dict)  # by file, the latest first
    passed_over: list[str] = field(default_factory=list)  # a sentence for each other file
    has_too_many: bool = False


def read_upload(folder: Path, assignment: str, outlines: Mapping[str, NotebookNode]) -> Upload:
    upload = Upload()
    files = (file for file in with_zips_opened(files_in_folder(folder)) if not file.is_clutter)
    for file in sorted(files, key=_likeliest_first):
        try:
            cells = _notebook(file, assignment, outlines)
        except Unreadable as error:
            upload.passed_over.append(f"{file.path} {error}.")
            continue
        if cells in upload.notebooks.values():
            continue
        if len(upload.notebooks) < MOST_GRADED:
            upload.notebooks[str(file.path)] = cells
        else:
            upload.has_too_many = True
            upload.passed_over.append(f"{file.path} is one too many: {MOST_GRADED} are graded.")
    return upload


def _likeliest_first(file: HandedIn) -> tuple[bool, int]:
    return file.path.suffix.lower() != ".ipynb", -file.repeat


def _notebook(file: HandedIn, assignment: str, outlines: Mapping[str, NotebookNode]) -> list[Cell]:
    content = file.content()
    if file.is_zip:
        raise Unreadable("is a zip with no notebook in it")
    try:
        cells = parse_cells(content)
    except Unreadable:
        if file.path.suffix.lower() == ".ipynb":
            raise
        raise Unreadable("is not a notebook") from None
    if (theirs := recognise(cells, file.path.name, outlines)) != assignment:
        raise Unreadable(f"is a notebook of {theirs or 'no assignment'}")
    return cells
