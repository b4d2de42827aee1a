"""Open a zip or a folder of submissions, and tell whose each file is.

The name patterns follow Canvas's lib/content_zipper.rb and Moodle's
mod/assign/classes/downloader.php.
"""

import re
import stat
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from mrcourse.classroom.attempts import HandedIn, files_in
from mrcourse.errors import BadInput
from mrcourse.grading.submission import MOST_BYTES, Unreadable

MOST_FILES = 50_000
MOST_UNPACKED = 4 * 2**30
CANVAS = re.compile(
    r"(?:(?P<name>\w*?)_)??(?P<late>LATE_)?(?P<user>\d+|anon_[a-zA-Z0-9]+)_"
    r"(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<user>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")


@dataclass(frozen=True)
class Sender:
    name: str
    canvas_id: str | None = None
    moodle_id: str | None = None  # differs from one assignment to the next
    late: bool = False


@contextmanager
def opened(download: Path) -> Iterator[list[HandedIn]]:
    """Nothing is unpacked: a file is read when it is wanted, and never written under its name."""
    if download.is_dir():
        yield _within_limits(download, files_in(download.resolve()))
        return
    try:
        archive = zipfile.ZipFile(download, metadata_encoding="utf-8")
    except (zipfile.BadZipFile, UnicodeDecodeError) as error:
        raise BadInput(
            f"{download} cannot be read as a zip file ({error}). Download it again, or unpack it "
            "and name the folder."
        ) from error
    with archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        yield _within_limits(download, [_from_zip(archive, entry) for entry in entries])


def by_sender(
    files: list[HandedIn], assignment: str
) -> tuple[dict[Sender, list[HandedIn]], list[HandedIn]]:
    """Return each sender's files, and the files of nobody that we can name."""
    real = [file.path.parts for file in files if not file.is_clutter and not file.refusal]
    wrapped = _has_wrapper(real, assignment)
    groups: dict[Sender, list[HandedIn]] = defaultdict(list)
    strays: list[HandedIn] = []
    for file in files:
        sender, own = _sender_of(file, file.path.parts[wrapped:])
        (groups[sender] if sender else strays).append(own)
    return groups, strays


def _within_limits(download: Path, files: list[HandedIn]) -> list[HandedIn]:
    # One oversized file is refused by itself, and must not cost the others their turn.
    unpacked = sum(file.size for file in files if file.size <= MOST_BYTES)
    if len(files) > MOST_FILES or unpacked > MOST_UNPACKED:
        raise BadInput(
            f"{download} holds {len(files):,} files of {unpacked / 2**30:.1f} GB, and the limits "
            f"are {MOST_FILES:,} and {MOST_UNPACKED // 2**30} GB. Collect it in parts."
        )
    return files


def _from_zip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> HandedIn:
    path, refusal = PurePosixPath(entry.filename.replace("\\", "/")), None
    if path.is_absolute() or ".." in path.parts:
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
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Unreadable(f"is damaged or encrypted inside the zip ({error})") from None


def _has_wrapper(paths: list[tuple[str, ...]], assignment: str) -> bool:
    """Is everything inside one folder that is not itself a student's?"""
    if len({parts[0] for parts in paths}) != 1 or any(len(parts) < 2 for parts in paths):
        return False
    inner = {parts[1] for parts in paths}
    if MOODLE.fullmatch(paths[0][0]) or inner & {assignment, "notebooks", "work"}:
        return False
    from_an_lms = any(CANVAS.fullmatch(name) or MOODLE.fullmatch(name) for name in inner)
    folders = {parts[1] for parts in paths if len(parts) > 2}
    return from_an_lms or len(folders) > 1 or paths[0][0].lower() in ("submissions", "submitted")


def _sender_of(file: HandedIn, parts: tuple[str, ...]) -> tuple[Sender | None, HandedIn]:
    """Who sent it, and the file under the name that they gave it."""
    top = unicodedata.normalize("NFC", parts[0]) if parts else "."
    if top.startswith((".", "/", "__MACOSX")):
        return None, file
    if moodle := MOODLE.fullmatch(top):
        own = PurePosixPath(moodle["file"], *parts[1:])
        return Sender(moodle["name"], moodle_id=moodle["user"]), replace(file, path=own)
    if len(parts) > 1:
        return Sender(top), replace(file, path=PurePosixPath(*parts[1:]))
    if canvas := CANVAS.fullmatch(top):
        sender = Sender(canvas["name"] or "", canvas["user"], late=bool(canvas["late"]))
        own = PurePosixPath(canvas["file"] or top)
        return sender, replace(file, path=own, upload=int(canvas["upload"] or 0))
    return None, file
