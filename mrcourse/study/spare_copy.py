"""A copy of a handout's workspace in the home, since a newer handout may replace the whole folder.

Each new workspace gets a copy of its own, so a fresh start never overwrites earlier work.
"""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mrcourse import paths
from mrcourse.study.location import is_workspace
from mrcourse.study.record import RECORD, WorkspaceRecord

# In the course folder, beside work/. It outlives a deleted workspace, but not a replaced folder.
TOKEN = ".workspace-token"
ORIGIN = ".origin"  # in a copy: the path of its workspace
MAX_BYTES, MAX_FILES = 1_000_000, 1000  # for what is not a notebook: more than that is data


def bring_back(root: Path) -> str | None:
    """Restore the class's latest lost work into a course folder that is new, and say so."""
    copies = _copies_of_class(root)
    if not copies or is_workspace(root) or (paths.ROOT / TOKEN).exists():
        return None
    found = copies.glob("*") if os.access(copies, os.R_OK) else []
    lost = (copy for copy in found if WorkspaceRecord.exists(copy) and _is_lost(copy))
    if not (copy := max(lost, key=_last_change, default=None)):
        return None
    for name in _own_files(copy):
        if not (root / name).exists():
            _copy_file(copy / name, root / name)
    return (
        f"This course folder is new, so your work has been brought back from {copy}. That copy "
        "has your notebooks and small files, but no data. To start afresh instead, delete "
        f"{root} and start again."
    )


def begin(root: Path, is_new: bool) -> str | None:
    """Copy a workspace that is being started. Return a warning if that cannot be done."""
    try:
        if _copies_of_class(root) and (is_new or not (paths.ROOT / TOKEN).exists()):
            paths.write_file(paths.ROOT / TOKEN, secrets.token_hex(8).encode())
        _update(root)
    except OSError as error:
        return (
            f"No spare copy of your work can be kept in {paths.spare_copies()} ({error.strerror}). "
            f"Copy {root} elsewhere before you replace or delete the course folder."
        )
    return None


def update(root: Path) -> None:
    """Call this after each save, which must not fail for want of a copy."""
    with suppress(OSError):
        _update(root)


def _update(root: Path) -> None:
    if not (copies := _copies_of_class(root)) or not WorkspaceRecord.exists(root):
        return
    # The path counts too, as a duplicate of the course folder has the same token.
    key = (paths.ROOT / TOKEN).read_bytes() + bytes(root)
    copy, names = copies / hashlib.sha256(key).hexdigest()[:12], _own_files(root)
    paths.spare_copies().mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (copy / ORIGIN).exists():
        paths.write_file(copy / ORIGIN, bytes(root))
    for name in names:
        if _version(root / name) != _version(copy / name):
            _copy_file(root / name, copy / name)
    for name in set(_own_files(copy)) - set(names):
        if not (root / name).exists():
            (copy / name).unlink()


def _is_lost(copy: Path) -> bool:
    """Work that still lies in another folder needs no rescue, and may be somebody else's."""
    origin = copy / ORIGIN
    return not (origin.exists() and is_workspace(Path(os.fsdecode(origin.read_bytes()))))


def _copies_of_class(root: Path) -> Path | None:
    """Return the folder of this class's copies, if `root` is the workspace inside a handout."""
    id_file = paths.ROOT / paths.CLASS_ID
    if root != paths.ROOT / "work" or not id_file.is_file():
        return None
    return paths.spare_copies() / hashlib.sha256(id_file.read_bytes()).hexdigest()[:12]


def _own_files(root: Path) -> list[Path]:
    """List what is copied. The record is last, so that only a finished copy has one."""
    files = sorted(_files_in(root), key=lambda file: (len(file.parts), file))
    notebooks = [file for file in files if file.suffix == ".ipynb"]
    others = [file for file in files if file.suffix not in (".ipynb", ".parquet")]
    small = [file for file in others if file.stat().st_size <= MAX_BYTES][:MAX_FILES]
    return sorted((file.relative_to(root) for file in notebooks + small), key=RECORD.__eq__)


def _files_in(root: Path) -> Iterator[Path]:
    """Yield the readable files, but for hidden ones, caches and Python environments."""
    for folder, folders, files in os.walk(root):
        if "pyvenv.cfg" in files:
            folders.clear()
            continue
        folders[:] = [f for f in folders if f == ".mrcourse" or not f.startswith((".", "__"))]
        shown = (Path(folder, name) for name in files if not name.startswith("."))
        yield from (file for file in shown if file.is_file() and os.access(file, os.R_OK))


def _last_change(copy: Path) -> float:
    """Leave out .mrcourse/, which changes even if the student only looks."""
    theirs = (copy / name for name in _own_files(copy) if name.parts[0] != ".mrcourse")
    return max((file.stat().st_mtime for file in theirs), default=0)


def _version(file: Path) -> tuple[int, int] | None:
    return (file.stat().st_size, file.stat().st_mtime_ns) if file.exists() else None


def _copy_file(source: Path, target: Path) -> None:
    with paths.writing(target) as scratch:
        shutil.copy2(source, scratch)
