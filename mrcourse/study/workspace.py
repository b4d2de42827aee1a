"""Make and update the learner's copy of the course, and never lose a change of theirs."""

import hashlib
import itertools
from dataclasses import dataclass, field
from pathlib import Path

from mrcourse import paths
from mrcourse.errors import BadInput, suggestion
from mrcourse.study.record import WorkspaceRecord
from mrcourse.study.student_version import student_files


@dataclass
class Changes:
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  # changed by the learner and by the course
    removed: list[str] = field(default_factory=list)


def refresh(root: Path, data: Path | None) -> Changes:
    """Make the workspace, or bring it up to date."""
    _refuse_course_folder(root)
    record, files = WorkspaceRecord.load(root), dict(student_files())
    changes = Changes(removed=_remove_retired(root, record, files))
    for name, content in files.items():
        theirs = _file_digest(root / name)
        given, latest = record.given.get(name), _digest(content)
        if theirs not in (None, given, latest):
            if given != latest:
                changes.outdated.append(name)
            continue
        if theirs != latest:
            paths.write_file(root / name, content)
            (changes.updated if theirs else changes.added).append(name)
        record.given[name] = latest
    record.data = str(data) if data else None
    record.save(root)
    return changes


def _remove_retired(root: Path, record: WorkspaceRecord, files: dict[str, bytes]) -> list[str]:
    """Delete the files that the course no longer has, unless the learner changed them."""
    retired = [name for name in record.given if name not in files]
    unchanged = [name for name in retired if _file_digest(root / name) == record.given[name]]
    for name in unchanged:
        (root / name).unlink()
        del record.given[name]
    return unchanged


def reset(root: Path, wanted: str) -> tuple[Path, Path | None]:
    """Put back the course's version of one file. Returns it, and the copy kept of theirs."""
    files = dict(student_files())
    name = _file_called(wanted, list(files))
    target, kept = root / name, None
    if target.exists() and target.read_bytes() != files[name]:
        kept = _unused_name(root / "saved" / target.name)
        paths.write_file(kept, target.read_bytes())
    paths.write_file(target, files[name])
    record = WorkspaceRecord.load(root)
    record.given[name] = _digest(files[name])
    record.save(root)
    return target, kept


def _file_called(wanted: str, names: list[str]) -> str:
    by_stem = {Path(name).stem: name for name in names}
    for stem, name in by_stem.items():
        if stem.startswith(f"{wanted}_") and wanted.isdigit():  # a lesson's number
            return name
    if Path(wanted).stem not in by_stem:
        raise BadInput(f"The course has no file {wanted!r}. {suggestion(wanted, by_stem)}")
    return by_stem[Path(wanted).stem]


def _unused_name(path: Path) -> Path:
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(1))
    return next(candidate for candidate in numbered if not candidate.exists())


def _refuse_course_folder(root: Path) -> None:
    own_folders = (paths.NOTEBOOKS, paths.WORKERS, paths.ROOT / "mrcourse")
    if root == paths.ROOT or any(map(root.is_relative_to, own_folders)):
        raise BadInput(f"{root} is part of the course itself. Name another folder, such as work.")


def _file_digest(path: Path) -> str | None:
    return _digest(path.read_bytes()) if path.is_file() else None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
