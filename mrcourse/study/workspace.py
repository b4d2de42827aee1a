"""Make and update the learner's copy of the course, and never lose a change of theirs."""

from dataclasses import dataclass, field
from pathlib import Path

from nbformat import v4

from mrcourse import paths
from mrcourse.errors import BadInput
from mrcourse.notebook_files import is_damaged, read_notebook
from mrcourse.study import scores, spare_copy
from mrcourse.study.backups import newest_copy, renamed_to
from mrcourse.study.location import is_workspace, route
from mrcourse.study.merging import merge, notes_in
from mrcourse.study.record import WorkspaceRecord
from mrcourse.study.recovery import recover
from mrcourse.study.rewriting import rewrite
from mrcourse.study.student_version import student_files
from mrcourse.study.versions import given_versions, versions_in


@dataclass
class Changes:
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  # changed on both sides, and not a notebook
    removed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on what the learner should look at


def refresh(root: Path, data: Path | None) -> Changes:
    """Make the workspace, or bring it up to date."""
    _refuse_course_folder(root)
    is_new, brought_back = not is_workspace(root), spare_copy.bring_back(root)
    record, files, notebooks = WorkspaceRecord.load(root), dict(student_files()), route()
    changes = Changes(removed=_remove_retired(root, record, files))
    for name, latest in files.items():
        theirs = _content(root / name)
        if name in notebooks and (renamed := renamed_to(root / name)):
            changes.notes.append(  # a second file would part from the one that they work in
                f"You have renamed {Path(name).name} to {renamed.name}. It gets no updates, and "
                "no score in the course map, until you choose Rename back there."
            )
        elif theirs is None and name in notebooks and newest_copy(root, root / name):
            changes.notes.append(recover(root, root / name, v4.reads(latest)))
        elif theirs is None or theirs == latest or record.gave(name, theirs):
            if theirs != latest:
                paths.write_file(root / name, latest)
                (changes.added if theirs is None else changes.updated).append(name)
        elif name in notebooks:
            _update_notebook(root, name, latest, changes)
        elif not record.gave(name, latest):
            changes.outdated.append(name)
            continue
        record.note_given(name, latest)
    record.data = str(data) if data else None
    record.save(root)
    changes.notes += filter(None, [brought_back, spare_copy.begin(root, is_new)])
    return changes


def _update_notebook(root: Path, name: str, latest: bytes, changes: Changes) -> None:
    path, ours = root / name, v4.reads(latest)
    if is_damaged(path):
        changes.notes.append(recover(root, path, ours))
        return
    theirs = read_notebook(path)
    given = given_versions(theirs, ours, path.name)
    if list(given.items()) == list(versions_in(ours).items()):
        return
    merged = merge(theirs, ours, given)
    with scores.carried_over(root, path):
        rewrite(root, path, merged)
    changes.updated.append(name)
    if count := notes_in(merged):
        changes.notes.append(
            f"In {path.name}, the course has changed {count} of the cells that you had changed. "
            "Yours are kept, each with the new version shown below it."
        )


def _remove_retired(root: Path, record: WorkspaceRecord, files: dict[str, bytes]) -> list[str]:
    """Delete the files that the course no longer has, unless the learner changed them."""
    retired = [name for name in record.given if name not in files and (root / name).is_file()]
    unchanged = [name for name in retired if record.gave(name, (root / name).read_bytes())]
    for name in unchanged:
        (root / name).unlink()
        del record.given[name]
    return unchanged


def _refuse_course_folder(root: Path) -> None:
    own_folders = (paths.NOTEBOOKS, paths.WORKERS, paths.ROOT / "mrcourse")
    if root == paths.ROOT or any(map(root.is_relative_to, own_folders)):
        raise BadInput(f"{root} is part of the course itself. Name another folder, such as work.")


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
