"""Where the course's files are, in a checkout and in an installed wheel."""

import json
import os
import sys
import sysconfig
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
IN_CHECKOUT = (ROOT / "start.py").is_file()
NOTEBOOKS = ROOT / ("notebooks" if IN_CHECKOUT else "mrcourse_notebooks")
EXERCISES = NOTEBOOKS / "exercises"
WORKERS = ROOT / "workers"
# How to spell our commands in a message: start.py runs the package as a module.
COMMAND = "mrcourse" if Path(sys.argv[0]).stem == "mrcourse" else "python start.py"

DATA_VARIABLE = "MRCOURSE_DATA"
CACHE_VARIABLE = "MRCOURSE_CACHE"


def data_home() -> Path:
    """The folder for generated and downloaded files."""
    if chosen := os.environ.get(CACHE_VARIABLE):
        return Path(chosen).expanduser().resolve()
    return ROOT / "data" if IN_CHECKOUT else Path.home() / ".cache" / "mrcourse"


def put_scripts_on_path() -> None:
    """As activating the environment would. nbgrader, for one, calls `alembic` by name."""
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])


def lessons() -> list[Path]:
    return sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))


def exercise_sources() -> list[Path]:
    """In the order in which the course reaches them."""
    candidates = (folder / f"{folder.name}.ipynb" for folder in sorted(EXERCISES.iterdir()))
    return sorted(filter(Path.is_file, candidates), key=lesson_before)


def lesson_before(source: Path) -> str:
    """The number of the lesson that an assignment follows."""
    return json.loads(source.read_bytes())["metadata"]["mrcourse"]["after"]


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
