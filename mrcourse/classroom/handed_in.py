"""The files of a folder or a zip. Nothing is unpacked, and no name is ever used as a path."""

import io
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath

from mrcourse.grading.submission import MOST_BYTES, Unreadable, too_large

TIMESTAMP = "timestamp.txt"
SECRET = "submission_secret.txt"  # by which nbgrader's exchange addresses feedback
MOST_DEPTH = 3  # of zips inside zips
MOST_INSIDE = 500  # notebooks and zips within one student's zips
MOST_BYTES_INSIDE = 4 * MOST_BYTES
_REPEATED_NAME = re.compile(r"[-(](\d\d?)\)?\.(?:ipynb|zip)", re.IGNORECASE)
_CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", TIMESTAMP, SECRET)
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


@dataclass(frozen=True)
class HandedIn:
    """One file, which is read only on demand."""

    path: PurePosixPath
    size: int
    read: Callable[[], bytes]
    refusal: str | None = None  # why it must not be read
    upload: int = 0  # Canvas numbers its uploads in order
    changed: datetime | None = None  # known only in a live exchange
    is_stray: bool = False  # whomever its name points to

    def content(self) -> bytes:
        if self.refusal:
            raise Unreadable(self.refusal)
        if self.size > MOST_BYTES:
            raise too_large()
        try:
            return self.read()
        except OSError as error:
            raise Unreadable(f"cannot be read: {error.strerror}") from None

    def text(self) -> str:
        """Read a short note, or say why that cannot be done."""
        try:
            return self.content()[:10_000].decode("utf-8-sig", "replace").strip()
        except Unreadable as error:
            return f"{self.path.name} {error}"

    @property
    def is_clutter(self) -> bool:
        return not self.refusal and any(p.startswith(".") or p in _CLUTTER for p in self.path.parts)

    @property
    def top(self) -> str:
        """Return the first part of its path, with any accent joined on: macOS stores it apart."""
        return unicodedata.normalize("NFC", self.path.parts[0]) if self.path.parts else "."

    @property
    def repeat(self) -> int:
        """Read the (1) or -1 that a browser or a learning system adds to a used name."""
        again = _REPEATED_NAME.search(str(self.path))
        return int(again[1]) if again else 0

    @property
    def is_zip(self) -> bool:
        return self.path.suffix.lower() == ".zip"


def files_in_folder(folder: Path) -> list[HandedIn]:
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


def files_in_zip(archive: zipfile.ZipFile) -> list[HandedIn]:
    return [_from_zip(archive, entry) for entry in archive.infolist() if not entry.is_dir()]


def files_inside(file: HandedIn) -> list[HandedIn]:
    """List a zip that is itself one of the files."""
    try:
        return files_in_zip(zipfile.ZipFile(io.BytesIO(file.content())))
    except _BAD_ZIP as error:
        raise Unreadable(f"cannot be read as a zip file ({error})") from None


def with_zips_opened(files: list[HandedIn]) -> Iterator[HandedIn]:
    """Put what may be a notebook in the place of its zip. A zip that fails carries the reason."""
    waiting, number, size = [(file, 0) for file in files], 0, 0
    for file, depth in waiting:  # which grows
        if not file.is_zip or file.is_clutter:
            yield file
            continue
        try:
            inside = [f for f in files_inside(file) if _may_hold_a_notebook(f)]
            number, size = number + len(inside), size + sum(f.size for f in inside)
            if depth == MOST_DEPTH or number > MOST_INSIDE or size > MOST_BYTES_INSIDE:
                raise Unreadable(
                    f"holds over {MOST_INSIDE} notebooks, {MOST_BYTES_INSIDE // 2**20} MB of them, "
                    f"or {MOST_DEPTH} levels of zips"
                )
        except Unreadable as error:
            yield replace(file, refusal=str(error))
            continue
        waiting += [
            (replace(f, path=file.path / f.path, upload=file.upload), depth + 1) for f in inside
        ]
        if not inside:
            yield file


def _may_hold_a_notebook(file: HandedIn) -> bool:
    is_named_so = file.is_zip or ".ipynb" in file.path.name.lower()
    return is_named_so and not file.is_clutter and not file.path.is_absolute()


def _from_zip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> HandedIn:
    path, refusal = PurePosixPath(entry.filename.replace("\\", "/")), None
    if path.is_absolute() or ".." in path.parts or not path.parts:
        refusal = "points outside its folder, which is refused"
    elif stat.S_ISLNK(entry.external_attr >> 16):
        refusal = "is a link, which is refused"
    elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        refusal = "is packed by a method whose output cannot be limited; unpack the zip first"
    return HandedIn(path, entry.file_size, partial(_unpacked, archive, entry), refusal)


def _unpacked(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size)  # no more than was declared, whatever is there
    except _BAD_ZIP as error:
        raise Unreadable(f"is damaged or encrypted inside the zip ({error})") from None
