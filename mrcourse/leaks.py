"""Refuse a source whose solution would reach students."""

import difflib
import re
from contextlib import suppress
from pathlib import Path

from nbformat import NotebookNode, v4

from mrcourse.errors import BadInput
from mrcourse.notebook_files import (
    answer_functions,
    functions_in,
    grade_id,
    is_answer,
    read_notebook,
    visible_part,
)

REGIONS = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
MARKERS = [f"{edge} {region}" for region in REGIONS for edge in ("BEGIN", "END")]
SHORTEST_SECRET = 25  # characters; `return left + right` may stand anywhere
_SOLUTION = re.compile(r"BEGIN SOLUTION.*\n((?s:.*?))^.*END SOLUTION", re.MULTILINE)


def refuse_leaks(source: Path, notebook: NotebookNode, files: dict[str, bytes]) -> None:
    """Refuse a solution in another cell, or in one of the files that go out with the notebook."""
    _refuse_odd_markers(source, notebook)
    answers, secrets = answer_functions(notebook), _secrets(notebook)
    for number, cell in enumerate(notebook.cells, start=1):
        if is_answer(cell):
            continue
        sign = _copy_in(visible_part(cell.source), secrets)
        if cell.cell_type == "code" and not grade_id(cell):
            sign = sign or _definition_in(cell.source, answers)
        if sign:
            raise BadInput(f"{source}, cell {number}, {sign}, and would be handed out as it is.")
    for name, content in files.items():
        text = content.decode(errors="ignore")
        if sign := _sign_in_file(Path(name), text, answers) or _copy_in(text, secrets):
            raise BadInput(f"{source.parent / name} {sign}, and would be handed out as it is.")


def refuse_leaks_in_lessons(files: dict[str, bytes], sources: list[Path]) -> None:
    """Refuse lessons, or files that go with them, that hold a solution of these sources."""
    secrets: dict[str, str] = {}
    for source in sources:
        with suppress(BadInput):  # a draft may be in any state
            secrets |= {
                s: f"{source.stem} ({c})" for s, c in _secrets(read_notebook(source)).items()
            }
    for name, content in files.items():
        text = content.decode(errors="ignore")
        cells = v4.reads(text).cells if name.endswith(".ipynb") else []
        text = "\n".join(cell.source for cell in cells) if cells else text
        is_marked = any(map(is_answer, cells)) or any(marker in text for marker in MARKERS)
        if sign := "is marked as having solutions" if is_marked else _copy_in(text, secrets):
            raise BadInput(f"Among the lessons, {Path(name).name} {sign}, and would be handed out.")


def _secrets(notebook: NotebookNode) -> dict[str, str]:
    """Map each solution's text, without its spacing, to its cell."""
    return {
        squeezed: grade_id(cell) or ""
        for cell in filter(is_answer, notebook.cells)
        for solution in _SOLUTION.findall(cell.source) or [cell.source]
        if len(squeezed := "".join(solution.split())) >= SHORTEST_SECRET
    }


def _copy_in(text: str, secrets: dict[str, str]) -> str | None:
    squeezed = "".join(text.split())
    cell = next((cell for secret, cell in secrets.items() if secret in squeezed), None)
    return f"repeats a solution of {cell}" if cell else None


def _definition_in(code: str, answers: set[str]) -> str | None:
    defined = answers & functions_in(code)
    return f"defines `{min(defined)}`, which students are to write" if defined else None


def _sign_in_file(path: Path, text: str, answers: set[str]) -> str | None:
    is_code = path.suffix.lower() in (".py", ".ipynb")
    if re.search("solution|answer|marking", path.name, re.IGNORECASE):
        return "is named like a solution"
    has_near_marker = is_code and any(map(_marker_like, text.splitlines()))
    if has_near_marker or any(marker in text for marker in MARKERS):
        return "holds solution or hidden-test markers"
    return _definition_in(text.replace('"def ', "\ndef "), answers) if is_code else None


def _refuse_odd_markers(source: Path, notebook: NotebookNode) -> None:
    """Refuse a misspelt or unpaired marker, since nbgrader would release what lies inside."""
    for number, cell in enumerate(notebook.cells, start=1):
        for line in cell.source.splitlines():
            if (meant := _marker_like(line)) and meant not in line:
                raise BadInput(f"{source}, cell {number}: write {line.strip()!r} as '### {meant}'.")
        for region in REGIONS:
            if cell.source.count(f"BEGIN {region}") != cell.source.count(f"END {region}"):
                raise BadInput(f"{source}, cell {number}: BEGIN and END {region} do not pair up.")


def _marker_like(line: str) -> str | None:
    """Find the marker that a line of nothing but a few words was probably meant to be."""
    if not (words := re.fullmatch(r"\s*[#=<!-]+([\w\s-]{8,24})[#=>:.!\s-]*", line)):
        return None
    text = " ".join(re.split(r"[\s_-]+", words[1].upper())).strip()
    text = re.sub(r"^START\b", "BEGIN", re.sub(r"^STOP\b", "END", text)).replace(" OF ", " ")
    text = re.sub(r"^(.*) (BEGIN|END)S?$", r"\2 \1", text)
    near = difflib.get_close_matches(text, MARKERS, n=1, cutoff=0.85)
    return near[0] if near else None
