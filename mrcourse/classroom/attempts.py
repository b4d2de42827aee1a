"""Of all the files that one student handed in, choose the one to grade."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode

from mrcourse.grading.submission import (
    MOST_BYTES,
    STUB,
    Cell,
    Unreadable,
    parse_cells,
    recognise,
    too_large,
)

_REPEATED_NAME = re.compile(r"[-(](\d+)\)?\.ipynb", re.I)
TIMESTAMP = "timestamp.txt"
_CLUTTER = ("__MACOSX", "__pycache__", TIMESTAMP)


@dataclass(frozen=True)
class HandedIn:
    """One file. It is read only on demand, and its name is never used as a path."""

    path: PurePosixPath
    size: int
    read: Callable[[], bytes]
    refusal: str | None = None  # why it must not be read
    upload: int = 0  # Canvas numbers its uploads in order

    def content(self) -> bytes:
        if self.refusal:
            raise Unreadable(self.refusal)
        if self.size > MOST_BYTES:
            raise too_large()
        try:
            return self.read()
        except OSError as error:
            raise Unreadable(f"cannot be read: {error.strerror}") from None

    @property
    def is_clutter(self) -> bool:
        return not self.refusal and any(p.startswith(".") or p in _CLUTTER for p in self.path.parts)

    @property
    def attempt(self) -> tuple[int, int]:
        """Later attempts sort higher: a browser or an LMS adds (1) or -1 to a repeated name."""
        again = _REPEATED_NAME.search(self.path.name)
        return self.upload, int(again[1]) if again else 0


@dataclass
class Choice:
    file: HandedIn | None = None
    cells: list[Cell] = field(default_factory=list)
    problem: str | None = None  # why there is nothing to grade
    review_reasons: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)  # links and the like, beside the attempt
    passed_over: dict[PurePosixPath, str] = field(default_factory=dict)


def choose(
    files: Iterable[HandedIn], assignment: str, sources: Mapping[str, NotebookNode]
) -> Choice:
    """Choose the latest attempt, even if it is unreadable: an older one is not what they meant."""
    choice = Choice()
    attempts: list[tuple[HandedIn, list[Cell] | Unreadable]] = []
    for file in files:
        found = _as_attempt(file, assignment, sources)
        if isinstance(found, str):
            choice.passed_over[file.path] = found
            if file.refusal:
                choice.refused.append(f"{file.path} {file.refusal}")
        else:
            attempts.append((file, found))
    if not attempts:
        reasons = [f"{path.name} ({why})" for path, why in choice.passed_over.items()]
        choice.problem = (
            f"no notebook of this assignment was handed in: {', '.join(reasons[:5]) or 'no files'}"
        )
        return choice

    def rank(attempt: tuple[HandedIn, list[Cell] | Unreadable]) -> tuple[object, ...]:
        file, cells = attempt
        return (
            file.attempt,
            isinstance(cells, list),
            file.path.name == f"{assignment}.ipynb",
            file.path,
        )

    *earlier, (choice.file, latest) = sorted(attempts, key=rank)
    for file, cells in earlier:
        choice.passed_over[file.path] = file.refusal or "an earlier attempt"
        if file.attempt == choice.file.attempt and cells != latest and not file.refusal:
            choice.passed_over[file.path] = "another version"
            choice.review_reasons.append(
                f"graded {choice.file.path.name}, but {file.path} may be the later one"
            )
        elif _gaps(cells) < _gaps(latest) < math.inf:
            choice.review_reasons.append(
                f"graded the latest attempt, but {file.path} is more complete"
            )
    if isinstance(latest, Unreadable):
        choice.problem = f"{choice.file.path.name} {latest}"
    else:
        choice.cells = latest
    return choice


def _gaps(cells: list[Cell] | Unreadable) -> float:
    if isinstance(cells, Unreadable):
        return math.inf
    return sum(cell.text.count(STUB) for cell in cells)


def files_in(folder: Path) -> list[HandedIn]:
    """List everything under a folder, and follow no link."""
    found, waiting = [], [folder]
    while waiting:
        path = waiting.pop()
        text = path.relative_to(folder).as_posix() if path != folder else path.name
        name = PurePosixPath(text.encode(errors="backslashreplace").decode())  # it may be no text
        if path.is_symlink() or path.parent.is_symlink() or not (path.is_dir() or path.is_file()):
            found.append(HandedIn(name, 0, bytes, "is a link or a device, which is refused"))
        elif path.is_dir():
            waiting += path.iterdir()
        else:
            found.append(HandedIn(name, path.stat().st_size, path.read_bytes))
    return sorted(found, key=lambda file: file.path)


def _as_attempt(
    file: HandedIn, assignment: str, sources: Mapping[str, NotebookNode]
) -> list[Cell] | Unreadable | str:
    """Return its cells, or why they cannot be read, or why it is no attempt at this assignment."""
    if file.is_clutter:
        return "a hidden or helper file"
    name = file.path.name
    try:
        cells = parse_cells(file.content())
    except Unreadable as error:
        is_another = any(other in name for other in sources) and assignment not in name
        if (
            ".ipynb" in name.lower()
            and not name.lower().endswith((".zip", ".pdf", ".html"))
            and not is_another
        ):
            return Unreadable(str(error))  # a copy, which holds on to no traceback
        return file.refusal or "not a notebook"
    theirs = recognise(cells, name, sources)
    if theirs == assignment:
        return cells
    return f"a notebook of {theirs}" if theirs else "a notebook of no assignment"
