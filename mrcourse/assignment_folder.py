"""An assignment is one folder. This says what lies in it, and which of that students are given.

    NAME.ipynb              the nbgrader source
    checks.py or checks/    what its test cells call
    handout.txt             the other files that students get
    feedback/hints.toml     hints and explanations
    feedback/bank.toml      wrong and right answers, to test the checks

nbgrader's own commands release every file of a source, except those in a folder `feedback`.
"""

import re
import tomllib
from pathlib import Path
from typing import Any

from mrcourse import paths
from mrcourse.errors import BadInput
from mrcourse.notebook_files import read_notebook, students_text

PRIVATE = "feedback"
HINTS = f"{PRIVATE}/hints.toml"
SOLUTIONS = f"{PRIVATE}/solutions.toml"  # only in a handout, once they are released
BANK = f"{PRIVATE}/bank.toml"
LIST = "handout.txt"
CHECKS = ("checks.py", "checks")


def files_in(path: Path) -> list[Path]:
    """List the file itself or all that is in the folder, without what programs leave there."""
    found = (file for file in (path, *sorted(path.rglob("*"))) if file.is_file())
    return [file for file in found if not is_litter(file.relative_to(path))]


def is_litter(path: Path) -> bool:
    return any(part.startswith((".", "__pycache__")) for part in path.parts)


def check_files(source: Path) -> dict[str, Path]:
    """Find the checks, by their paths in the folder. A class of format 1 uses the course's own."""
    for folder in (source.parent, paths.EXERCISES / source.stem):
        found = (file for name in CHECKS for file in files_in(folder / name))
        if modules := {f.relative_to(folder).as_posix(): f for f in found if f.suffix == ".py"}:
            return modules
    return {}


def given_files(source: Path) -> list[Path]:
    """List what students get beside the notebook: all in handout.txt, or else all that it names."""
    listing = source.parent / LIST
    entries = _listed(listing) if listing.is_file() else _named_by_notebook(source)
    files = {file for entry in entries for file in files_in(entry)}
    return sorted(files - {source, listing, *check_files(source).values()})


def private_files(source: Path) -> list[Path]:
    """List the files that only the tests can read."""
    ours = {source, *(source.parent / name for name in (HINTS, BANK, LIST))}
    ours |= {*check_files(source).values(), *given_files(source)}
    return sorted(set(files_in(source.parent)) - ours)


def read_hints(source: Path) -> dict[str, Any]:
    """Read each task's title, hints, giveaway and explanation. All but the title are optional."""
    beside = source.parent.with_name(f"{source.stem}.hints.toml")
    is_format_1 = beside.exists() and not (source.parent / HINTS).exists()
    path = beside if is_format_1 else source.parent / HINTS
    tasks = read_toml(path)
    for name, task in tasks.items():
        hints = task.setdefault("hints", []) if isinstance(task, dict) else None
        if not isinstance(hints, list) or not isinstance(task.get("title"), str):
            raise BadInput(f"{path}: [{name}] needs a `title`, and its `hints` must be a list.")
        if is_format_1 and hints[2:]:  # there, the third hint was the giveaway
            task.update(hints=hints[:2], giveaway="\n\n".join(hints[2:]))
    return tasks


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise BadInput(f"{path} is not valid TOML in UTF-8: {error}") from error


def _listed(listing: Path) -> list[Path]:
    try:
        lines = [line.strip() for line in listing.read_text(encoding="utf-8-sig").splitlines()]
    except ValueError:
        raise BadInput(f"{listing} is not text in UTF-8. Save it as that.") from None
    names = [line.replace("\\", "/") for line in lines if line and not line.startswith("#")]
    for name in names:
        parts = Path(name).parts
        if not parts or parts[0].lower() == PRIVATE or Path(name).anchor or ".." in parts:
            raise BadInput(f"{listing} lists {name!r}, which cannot be handed out.")
        if not (listing.parent / name).exists():
            raise BadInput(f"{listing} lists {name!r}, and there is no such file beside it.")
    return [listing.parent / name for name in names]


def _named_by_notebook(source: Path) -> list[Path]:
    rest = [file for file in files_in(source.parent) if file != source]
    rest = [file for file in rest if not file.is_relative_to(source.parent / PRIVATE)]
    return named_in(students_text(read_notebook(source)), source.parent, rest)


def named_in(text: str, folder: Path, files: list[Path]) -> list[Path]:
    """List the files that the text, or a module of it, names in quotes, a link or an import."""
    named: list[Path] = []
    while new := [f for f in files if f not in named and _names(text, f.relative_to(folder))]:
        named += new
        text += "".join(file.read_text("utf-8", "replace") for file in new if file.suffix == ".py")
    return named


def _names(text: str, file: Path) -> bool:
    quoted = rf"""(["'`]|\]\()(\./)?{re.escape(file.as_posix())}["'`)#]"""
    module = re.escape(file.parts[0].removesuffix(".py"))
    imported = rf"^\s*(from|import) ([\w., ]*, *)?{module}\b"
    return bool(re.search(f"{quoted}|{imported}" if file.suffix == ".py" else quoted, text, re.M))
