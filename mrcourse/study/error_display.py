"""Have a kernel give advice when a cell fails, or when a test does not end."""

import os
import threading
from types import TracebackType
from typing import Any

from IPython.display import Markdown, display

from mrcourse import paths
from mrcourse.study import being_graded

LONG = 20  # seconds; few tests take so long
STILL_RUNNING = "Still running. If your code may be in an endless loop, press **■** in the toolbar."
_worked: set[str] = set()  # the cells that have run without an error
_timers: list[threading.Timer] = []


def install(shell: Any) -> None:
    if not being_graded() and hasattr(shell, "kernel"):
        shell.set_custom_exc((Exception, KeyboardInterrupt), _show_error)
        shell.events.register("pre_run_cell", _before_cell)
        shell.events.register("post_run_cell", _after_cell)


def _before_cell(cell: Any) -> None:
    if cell.raw_cell.startswith("check.") and paths.SESSION_VARIABLE in os.environ:
        _timers.append(threading.Timer(LONG, display, [Markdown(STILL_RUNNING)]))
        _timers[-1].start()


def _after_cell(result: Any) -> None:
    while _timers:
        _timers.pop().cancel()
    if result and result.success:
        _worked.add(result.info.raw_cell.strip())


def _show_error(
    shell: Any, kind: type, error: Any, trace: TracebackType, tb_offset: int | None = None
) -> None:
    """Show advice. The cell still fails, so Run All stops and nbgrader gives no points."""
    from mrcourse.study.advice import advise  # slow to import, and most kernels never need it

    code = shell.history_manager.input_hist_raw[-1].strip()
    line = advise(error, code, shell.user_ns, worked_before=code in _worked)
    if line and kind.__name__ == "UsageError":  # IPython prints only such an error's message
        error = kind(line)
    elif line:
        error._render_traceback_ = lambda: [line]
    shell.showtraceback((kind, error, trace), tb_offset=tb_offset, running_compiled_code=True)
