"""The other places where a notebook's cells may be, when its own file is damaged or gone."""

from collections.abc import Iterable
from pathlib import Path

from mrcourse import paths
from mrcourse.notebook_files import is_answer, is_damaged, read_notebook


def back_up(root: Path, path: Path) -> None:
    """Call this after each save. JupyterLab renews its own checkpoint only on Ctrl+S."""
    paths.write_file(_backup(root, path), path.read_bytes())


def newest_copy(root: Path, path: Path) -> tuple[Path, str] | None:
    """Return the newest whole copy, and what to call it."""
    checkpoint = path.parent / ".ipynb_checkpoints" / f"{path.stem}-checkpoint.ipynb"
    copies = {checkpoint: "its checkpoint", _backup(root, path): "its last automatic save"}
    if path.exists():
        copies |= {f: f"saved/{f.name}" for f in root.glob(f"saved/{path.stem}-*.ipynb")}
    newest = _newest(filter(_is_whole, copies))
    return (newest, copies[newest]) if newest else None


def renamed_to(path: Path) -> Path | None:
    """Find another notebook with answer cells in an assignment's folder, if its own is gone."""
    if path.exists() or path.parent.name != path.stem:
        return None
    others = filter(_is_whole, path.parent.glob("*.ipynb"))
    return _newest(f for f in others if any(map(is_answer, read_notebook(f).cells)))


def _backup(root: Path, path: Path) -> Path:
    return root / ".mrcourse" / "backups" / path.name


def _is_whole(file: Path) -> bool:
    return file.is_file() and not is_damaged(file)


def _newest(files: Iterable[Path]) -> Path | None:
    return max(files, key=lambda file: file.stat().st_mtime_ns, default=None)
