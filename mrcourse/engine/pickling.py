"""Refuse to send a process any code that it could not import.

A pickle holds a function's module and name, never its body. A new process cannot import a
notebook, so a plain `Pool` that is given a cell's function waits for ever.
"""

import sys
from multiprocessing.reduction import ForkingPickler
from types import FunctionType
from typing import Any

from mrcourse.errors import CourseError

CELL_MODULE_PREFIX = "worker_cell_"  # of the modules that %%worker makes


class NotImportable(CourseError):
    """A function or class exists in this process only."""


def is_learners(module: str) -> bool:
    """Is this the name of the notebook itself, or of one of its %%worker cells?"""
    return module == "__main__" or module.startswith(CELL_MODULE_PREFIX)


def pack(message: object) -> bytes:
    """Pickle `message` for another process."""
    return bytes(_ImportCheckingPickler.dumps(message))


def guard_multiprocessing() -> None:
    """Make the pools of `multiprocessing` refuse such code too, instead of hanging."""
    # A pool takes no pickler of ours. Whatever it sends goes through this undocumented class.
    ForkingPickler.reducer_override = _ImportCheckingPickler.reducer_override  # type: ignore[assignment]


class _ImportCheckingPickler(ForkingPickler):  # which, unlike Pickler, can send pipes
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, FunctionType | type) and (reason := _why_not_importable(value)):
            raise NotImportable(
                f"`{value.__name__}` {reason}, so a new process cannot import it.\n"
                "Define it with `def` or `class` at the top level of a cell whose first line is "
                "%%worker, or of a module in `workers`."
            )
        return NotImplemented  # pickle it in the usual way


def _why_not_importable(code: FunctionType | type) -> str | None:
    if code.__name__ == "<lambda>":
        return "has no name"
    if "<locals>" in code.__qualname__:
        return "was defined inside another function"
    if code.__module__ == "__main__" and not hasattr(sys.modules["__main__"], "__file__"):
        return "was defined in a plain notebook cell"
    return None
