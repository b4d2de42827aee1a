"""Find the course's files, in a checkout or in a wheel, and write a file in one step."""

import json
import os
import sys
import sysconfig
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from mrcourse.errors import BadInput

ROOT = Path(__file__).resolve().parent.parent
IN_CHECKOUT = (ROOT / "start.py").is_file()
NOTEBOOKS = ROOT / ("notebooks" if IN_CHECKOUT else "mrcourse_notebooks")
IS_HANDOUT = not (ROOT / "mrcourse" / "classroom").is_dir()
EXERCISES = NOTEBOOKS / "exercises"
PROJECT_FILES = ROOT if IN_CHECKOUT else NOTEBOOKS / "project"  # start.py and its companions
WORKERS = ROOT / "workers"
OPEN_VARIABLE = "MRCOURSE_OPEN"  # within the JupyterLab that `start` opens, its workspace
# How to spell our commands in a message: start.py runs the package as a module.
_IS_ON_PATH = Path(sys.argv[0]).stem == "mrcourse" or OPEN_VARIABLE in os.environ
COMMAND = "mrcourse" if _IS_ON_PATH else "python start.py"
LAID_OUT = "mrcourse-laid-out"  # in the metadata of an output whose text form tells all
AFTER_ALL = "99"  # in place of a lesson's number
CLASS_MARK = Path(".mrcourse") / "class.json"  # within a class folder
CLASS_ID = "mrcourse/class_id.txt"  # within a handout

DATA_VARIABLE = "MRCOURSE_DATA"
CACHE_VARIABLE = "MRCOURSE_CACHE"
SPARE_VARIABLE = "MRCOURSE_SPARE_COPIES"
SESSION_VARIABLE = "JPY_SESSION_NAME"  # Jupyter's server gives a kernel its notebook's path
GRADING_VARIABLE = "MRCOURSE_GRADING"  # set while a notebook is being graded


def data_home() -> Path:
    """Return the folder for generated and downloaded files."""
    if chosen := os.environ.get(CACHE_VARIABLE):
        return Path(chosen).expanduser().resolve()
    return ROOT / "data" if in_writable_checkout() else user_cache()


def writable_data_home() -> Path:
    """Return the folder for what one user adds. On a hub, all share a read-only `data_home`."""
    shared = data_home()
    return user_cache() if shared.exists() and not os.access(shared, os.W_OK) else shared


def user_cache() -> Path:
    return Path.home() / ".cache" / "mrcourse"


def spare_copies() -> Path:
    """Return the folder for copies of handouts' workspaces. A cache would be cleaned out."""
    return Path(os.environ.get(SPARE_VARIABLE) or "~/.mrcourse-copies").expanduser()


def default_workspace() -> Path:
    """Return the folder for the learner's own notebooks, when they name none."""
    if in_writable_checkout():
        return ROOT / "work"
    return Path.home() / "mapreduce-work" if IN_CHECKOUT else Path.cwd() / "work"


def in_writable_checkout() -> bool:
    """Tell a learner's own copy from a wheel, and from one install that many users share."""
    return IN_CHECKOUT and os.access(ROOT, os.W_OK)


def put_scripts_on_path() -> None:
    """Put this environment's programs on the path. nbgrader calls `alembic` by name."""
    folders = dict.fromkeys([sysconfig.get_path("scripts"), *os.get_exec_path()])
    os.environ["PATH"] = os.pathsep.join(folders)


def lessons(folder: Path = NOTEBOOKS) -> list[Path]:
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


def reference_pages() -> list[Path]:
    return sorted(NOTEBOOKS.glob("*.md"))


def code_files() -> list[Path]:
    patterns = [
        "workers/*.py",
        *(f"mrcourse/**/*.{s}" for s in ("py", "html", "json", "js", "css")),
    ]
    return sorted(file for pattern in patterns for file in ROOT.glob(pattern))


def exercise_sources(parent: Path = EXERCISES) -> list[Path]:
    """List the assignments in the order in which the course reaches them."""
    candidates = (folder / f"{folder.name}.ipynb" for folder in sorted(parent.glob("*")))
    return sorted(filter(Path.is_file, candidates), key=lesson_before)


def lesson_before(source: Path) -> str:
    """Return the number of the lesson that an assignment follows. An instructor's own come last."""
    return our_metadata(source).get("after") or AFTER_ALL


def is_released(source: Path) -> bool:
    """Tell whether this is a handout's source, which has already lost its solutions."""
    return our_metadata(source).get("released", False)


def is_exam(source: Path) -> bool:
    """Tell whether it is an exam. One that cannot be read is not: its next reader will say why."""
    with suppress(BadInput, OSError):
        return "exam" in our_metadata(source)
    return False


def refuse_unless_zip(target: Path) -> None:
    if target.suffix.lower() != ".zip":
        raise BadInput(f"{target} must end in .zip.")


def our_metadata(source: Path) -> dict[str, Any]:
    try:
        return json.loads(source.read_bytes()).get("metadata", {}).get("mrcourse", {})
    except ValueError as error:
        raise BadInput(f"{source} is not a whole Jupyter notebook ({error}).") from error


@contextmanager
def writing(target: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `target` in one step, so no reader sees half a file."""
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{target.name}.{uuid.uuid4().hex}.part")
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def write_file(target: Path, content: bytes) -> None:
    with writing(target) as scratch:
        scratch.write_bytes(content)
