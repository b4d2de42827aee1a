"""Start next year's class from this year's: its edits and settings, and nothing of its students."""

import shutil
from pathlib import Path

from mrcourse.classroom import settings
from mrcourse.classroom.course import Course
from mrcourse.classroom.lessons import LESSONS
from mrcourse.classroom.releases import Releases
from mrcourse.errors import BadInput

_LITTER = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints")


def copy_material(old: Course, root: Path) -> None:
    """Copy the settings, the plugins beside them, the sources and the lessons into a new class."""
    for file in old.root.glob("*.py"):
        shutil.copy(file, root)
    new = Course.open(root)
    _refuse_shared_storage(old, new)
    shutil.copytree(old.folder("source", ".", "."), new.folder("source", ".", "."), ignore=_LITTER)
    if (old.root / LESSONS).is_dir():
        shutil.copytree(old.root / LESSONS, root / LESSONS, ignore=_LITTER)
    Releases().save(new)  # or a first handout would have last year's drafts


def _refuse_shared_storage(old: Course, new: Course) -> None:
    steps = ("source", "submitted", "autograded", "feedback")
    is_shared = any(old.folder(step, ".", ".") == new.folder(step, ".", ".") for step in steps)
    if is_shared or old.db_url == new.db_url:
        raise BadInput(
            f"{old.root / settings.CONFIG} names a fixed folder or database, which the two classes "
            "would share. Make it relative to that file, as in a new class, and try again."
        )
