"""Put back the course's version of a file or of one task, and keep a copy of the learner's."""

from pathlib import Path

from nbformat import NotebookNode, v4

from mrcourse import paths
from mrcourse.errors import BadInput, suggestion
from mrcourse.notebook_files import grade_id, is_damaged, read_notebook, task_of
from mrcourse.study import scores
from mrcourse.study.backups import newest_copy
from mrcourse.study.guides import Guide
from mrcourse.study.location import exercise_path, route
from mrcourse.study.merging import merge
from mrcourse.study.record import WorkspaceRecord
from mrcourse.study.recovery import recover
from mrcourse.study.rewriting import keep_copy, rewrite
from mrcourse.study.student_version import student_files
from mrcourse.study.versions import given_versions

_OURS = (paths.NOTEBOOKS, paths.WORKERS)


def reset(root: Path, wanted: str, task: str | None = None) -> str:
    """Restore a file or a task, and say what was done. A damaged notebook is recovered instead."""
    record, files = WorkspaceRecord.load(root), dict(student_files())
    name = _file_called(wanted, list(files))
    path, latest = root / name, files[name]
    if task and name != exercise_path(path.stem):
        raise BadInput(f"{path.name} is not an assignment, so it has no tasks.")
    task = task and Guide(path.stem).named(task)
    if name in route() and is_damaged(path):
        return f"{recover(root, path, v4.reads(latest))} It was not reset."
    if task and path.exists():
        what = f"{Guide(path.stem).title(task)}, in {path},"
        kept = _restore_task(root, path, v4.reads(latest), task)
    else:
        what = str(path)
        kept = keep_copy(root, path) if path.exists() and path.read_bytes() != latest else None
        paths.write_file(path, latest)
    scores.forget(root, path.stem, task)
    record.note_given(name, latest)
    record.save(root)
    return f"{what} is as new." + (f" Your version, as last saved, is in {kept}." if kept else "")


def mend(root: Path, wanted: str) -> str:
    """Recover a damaged notebook or put back a missing one, and leave a whole one alone."""
    name = _file_called(wanted, route())
    path, ours = root / name, v4.reads(dict(student_files())[name])
    if path.exists() and not is_damaged(path):
        raise BadInput(f"{name} is not damaged, so it was left as it is.")
    if path.exists() or newest_copy(root, path):
        return recover(root, path, ours)
    return reset(root, name)


def refuse_namesake(root: Path, wanted: str) -> None:
    """Refuse a name that may mean a file nearby, outside the workspace."""
    stem = Path(wanted).stem
    near = [wanted, f"{stem}.ipynb", f"{stem}/{stem}.ipynb", f"exercises/{stem}/{stem}.ipynb"]
    for path in (Path(name).resolve() for name in [*near, *(f"notebooks/{name}" for name in near)]):
        if path.is_file() and not any(map(path.is_relative_to, (root, *_OURS))):
            raise BadInput(
                f"{path} is not in the workspace {root}, so nothing was reset. To reset that "
                "workspace's copy, name it with --workspace."
            )


def _restore_task(root: Path, path: Path, ours: NotebookNode, task: str) -> Path | None:
    theirs = read_notebook(path)
    keys = {key for cell in ours.cells if (key := grade_id(cell)) and task_of(key) == task}
    merged = merge(theirs, ours, given_versions(theirs, ours, path.name), restore=keys)
    # A pasted copy of the answer would still be graded in its place.
    merged.cells = [
        cell for cell in merged.cells if grade_id(cell) not in keys or cell in ours.cells
    ]
    return None if merged == theirs else rewrite(root, path, merged)


def _file_called(wanted: str, names: list[str]) -> str:
    if wanted in names:
        return wanted
    notebooks_last = sorted(names, key=lambda name: name.endswith(".ipynb"))
    by_stem = {Path(name).stem: name for name in notebooks_last}  # so that NAME.csv never wins
    for stem, name in by_stem.items():
        if stem.startswith(f"{wanted}_") and wanted.isdigit():  # a lesson's number
            return name
    if Path(wanted).stem not in by_stem:
        raise BadInput(f"The course has no file {wanted!r}. {suggestion(wanted, by_stem)}")
    return by_stem[Path(wanted).stem]
