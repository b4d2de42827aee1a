"""Commands for people who work on the course itself."""

import subprocess
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit

from mrcourse import paths
from mrcourse.errors import BadInput

# nbval needs all of a notebook's cells in one process, which is what loadscope gives.
# conftest.py says how many processes "auto" is. A later option overrides one of these.
PYTEST_OPTIONS = ("--nbval", "-m", "not slow", "--numprocesses=auto", "--dist=loadscope")


def test(context: Context) -> None:
    """Run the tests and check every notebook cell, in parallel. Other arguments go to pytest."""
    _need_checkout()
    command = [sys.executable, "-m", "pytest", *PYTEST_OPTIONS, *context.args]
    raise Exit(1 if subprocess.call(command, cwd=paths.ROOT) else 0)


def record(notebooks: Annotated[list[Path] | None, Argument()] = None) -> None:
    """Run notebooks (default: all of the course's) and store their outputs."""
    from mrcourse.authoring import recording

    _need_checkout()
    for path in notebooks or paths.lessons() + paths.exercise_sources():
        print(f"Recording {path.name}", file=sys.stderr)
        recording.record(path.resolve())


def _need_checkout() -> None:
    if not (paths.ROOT / "conftest.py").is_file() or not paths.IN_CHECKOUT:
        raise BadInput("This command needs the course's repository. Clone it and run it there.")
