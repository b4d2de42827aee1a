"""What `%load_ext mrcourse` does to a notebook's kernel."""

import os
import sys
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

from mrcourse import paths
from mrcourse.engine import pickling, worker_magic
from mrcourse.study.record import WorkspaceRecord


def prepare(shell: InteractiveShell) -> None:
    _follow_workspace(Path.cwd().parent)
    worker_magic.register(shell)
    pickling.guard_multiprocessing()
    # `%reset` and `%run` delete this name, without which no process can be spawned.
    shell.events.register("pre_run_cell", lambda _: shell.user_ns.setdefault("__spec__", None))


def _follow_workspace(root: Path) -> None:
    """Give a lesson the `workers` beside its folder, and the data chosen at the last start.

    Exercises lie two folders deeper, so they import the course's `workers`, as grading does.
    """
    if not WorkspaceRecord.exists(root):
        return
    sys.path.insert(0, str(root))
    if not os.environ.get(paths.DATA_VARIABLE):
        os.environ[paths.DATA_VARIABLE] = WorkspaceRecord.load(root).data or ""
