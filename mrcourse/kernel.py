"""What `%load_ext mrcourse` does to a notebook's kernel, and what `start` has done before it."""

import os
import sys
from pathlib import Path
from typing import Any

from mrcourse import paths
from mrcourse.study import error_display
from mrcourse.study.location import PRACTICE, is_workspace
from mrcourse.study.record import WorkspaceRecord


def load_ipython_extension(shell: Any) -> None:
    """Give a lesson the `workers` beside its folder, and any notebook advice on its errors.

    Exercises and practice problems import the course's `workers`, as grading does.
    """
    if (root := _lessons_workspace()) and str(root) not in sys.path:
        sys.path.insert(0, str(root))
    error_display.install(shell)


def prepare(shell: Any) -> None:
    if "worker" in shell.magics_manager.magics["cell"]:  # the first cell is being run again
        return
    load_ipython_extension(shell)
    from mrcourse.engine import pickling, worker_magic  # only now, since it imports `workers`

    if (root := _lessons_workspace()) and not os.environ.get(paths.DATA_VARIABLE):
        os.environ[paths.DATA_VARIABLE] = WorkspaceRecord.load(root).data or ""
    worker_magic.register(shell)
    pickling.guard_multiprocessing()
    shell.events.register("pre_run_cell", lambda _: _before_cell(shell))


def _lessons_workspace() -> Path | None:
    root = Path.cwd().parent
    return root if is_workspace(root) and Path.cwd().name != PRACTICE else None


def _before_cell(shell: Any) -> None:
    # `%reset` and `%run` delete this name, without which no process can be spawned.
    shell.user_ns.setdefault("__spec__", None)
    # IPython would answer a second `%load_ext` with advice that a learner has no use for.
    shell.extension_manager.loaded.discard("mrcourse")
