"""An IPython shell that stands in for a Jupyter kernel, and carries on after a line that fails."""

import ast
import itertools
import traceback
from collections.abc import Callable, Container
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from mrcourse.engine.pickling import CELL_MODULE_PREFIX
from mrcourse.engine.worker_magic import MAGIC, WorkerCellError
from mrcourse.grading.names import as_python

SETTINGS = {"HistoryManager": {"enabled": False}, "InteractiveShell": {"colors": "nocolor"}}


def shell() -> "Shell":
    return Shell.instance() if Shell.initialized() else Shell.instance(config=Config(SETTINGS))


class Shell(InteractiveShell):
    def run_statements(
        self, code: str, skip: Container[int] = (), reached: Callable[[int], None] = lambda _: None
    ) -> list[BaseException]:
        """Run a cell and return its errors. An answer need not suffer for the line before it."""
        self._skip, self._reached, self._numbers = skip, reached, itertools.count()
        self._errors: list[BaseException] = []
        while code:
            known = len(self._errors)
            if error := self.run_cell(code, store_history=True).error_before_exec:
                self._errors.append(error)
            code = _worker_cell_to_retry(self._errors[-1]) if self._errors[known:] else ""
        return self._errors

    def run_test(self, code: str) -> None:
        """Run a cell that passes by raising nothing."""
        exec(compile(self.transform_cell(code), "<test>", "exec"), self.user_ns)

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """IPython calls this for each statement of a cell, and stops if it returns True."""
        if (number := next(self._numbers)) not in self._skip:
            self._reached(number)
            if await super().run_code(code_obj, result, async_=async_) and result:
                self._errors.append(result.error_in_exec)
        return False

    def enable_gui(self, gui: Any = None) -> None:
        """Do nothing. `%matplotlib inline` asks for this, and there is no screen."""

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Errors are returned, and not printed."""

    showsyntaxerror = showtraceback


def _worker_cell_to_retry(error: BaseException) -> str:
    """Return a failed %%worker cell without the statement at fault, or "" for any other error.

    Such a cell runs whole or not at all, so it must be run again in order to carry on.
    """
    if isinstance(error, WorkerCellError) and error.__context__:
        error = error.__context__
    if isinstance(error, SyntaxError) and (module := _worker_module(error.filename or "")):
        python = as_python(module)  # in which a line such as `%time f()` is blanked out
        return _as_cell(python) if python != module else ""
    for frame in traceback.extract_tb(error.__traceback__):
        if frame.name == "<module>" and (module := _worker_module(frame.filename)):
            return _without_statement(module, frame.lineno or 0)
    return ""


def _worker_module(file: str) -> str:
    """Read the file, if it is the module that a %%worker cell has become."""
    is_worker = Path(file).name.startswith(CELL_MODULE_PREFIX)
    return Path(file).read_text(encoding="utf-8") if is_worker else ""


def _without_statement(module: str, line: int) -> str:
    lines = module.split("\n")
    for statement in ast.parse(module).body:
        first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        if first <= line <= (last := statement.end_lineno or first):
            lines[first - 1 : last] = ["#"] * (last - first + 1)
            return _as_cell("\n".join(lines))
    return ""


def _as_cell(module: str) -> str:
    return "\n".join([MAGIC, *module.split("\n")[1:]])
