"""Define `%%worker`, which turns a notebook cell into a module that new processes can import.

The module is named after its content. An edit therefore makes a new module, and the notebook
and its pool can never disagree about which version of a function is meant.
"""

import atexit
import builtins
import hashlib
import importlib
import shutil
import symtable
import sys
import tempfile
from collections.abc import Iterator
from multiprocessing.process import BaseProcess
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

from IPython.core.interactiveshell import InteractiveShell

from mrcourse.engine.pickling import CELL_MODULE_PREFIX, is_learners
from mrcourse.errors import CourseError

MAGIC = "%%worker"


class WorkerCellError(CourseError):
    """The cell cannot stand alone as a module."""


def register(shell: Any) -> None:
    # Outside the course's folders, so that no answer is ever left beside a notebook.
    folder = Path(tempfile.mkdtemp(prefix="mrcourse-cells-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    sys.path.append(str(folder))  # a spawned process is given its parent's sys.path

    def worker(line: str, cell: str) -> None:
        """Make this cell's functions importable by spawned processes."""
        _run_as_module(cell, folder, shell)

    shell.register_magic_function(worker, "cell", "worker")
    # IPython reads a %%worker in mid-cell as the line magic "%worker".
    shell.register_magic_function(_explain_misplaced, "line", "%worker")
    shell.input_transformers_cleanup.append(_move_magic_to_first_line)


def _move_magic_to_first_line(lines: list[str]) -> list[str]:
    """Move %%worker above any comments, since IPython looks for it on the first line only."""
    for index, line in enumerate(lines):
        if line.split()[:1] == [MAGIC]:
            return [line, *lines[:index], *lines[index + 1 :]]
        if line.strip() and not line.lstrip().startswith("#"):
            break
    return lines


def _explain_misplaced(line: str) -> None:
    raise WorkerCellError(f"{MAGIC} must come before all code. Move it to the cell's first line.")


def _refuse_to_start(process: BaseProcess) -> None:
    raise WorkerCellError(
        f"Every new process runs this {MAGIC} cell again, so it must not start any itself. "
        "Move the pool to the next cell."
    )


def _run_as_module(cell: str, folder: Path, shell: InteractiveShell) -> None:
    source = f"# {MAGIC}\n{cell}"  # keeps the line numbers of the cell
    name = CELL_MODULE_PREFIX + hashlib.sha256(source.encode()).hexdigest()[:12]
    (folder / f"{name}.py").write_text(source, encoding="utf-8")
    importlib.invalidate_caches()
    try:
        # Every kind of pool starts its processes with this method, and none has a hook for it.
        with patch.object(BaseProcess, "start", _refuse_to_start):
            module = importlib.import_module(name)
    except SyntaxError as error:
        raise WorkerCellError(
            f"Line {error.lineno} of this cell is not valid Python: {error.msg}\n"
            f"    {(error.text or '').strip()}"
        ) from None
    except NameError as error:
        if error.name is None:
            raise
        advice = "If that line only tries a function out, move it to the next cell."
        raise _missing_names([error.name], shell.user_ns, advice) from None
    used = set(_global_names(symtable.symtable(source, name, "exec")))
    if missing := sorted(used - set(vars(module)) - set(vars(builtins))):
        raise _missing_names(missing, shell.user_ns)
    shell.push({key: value for key, value in vars(module).items() if not key.startswith("__")})


def _global_names(scope: symtable.SymbolTable) -> Iterator[str]:
    """Yield every global that a function of the cell reads, and does not set itself."""
    for inner in scope.get_children():
        for symbol in inner.get_symbols():
            name = symbol.get_name()
            if symbol.is_global() and not symbol.is_assigned() and not name.startswith("__"):
                yield name
        yield from _global_names(inner)


def _missing_names(names: list[str], notebook: dict[str, Any], *advice: str) -> WorkerCellError:
    lines = [f"A {MAGIC} cell runs in new processes, which see nothing else of the notebook."]
    lines += [f"It uses `{name}`: {_remedy(name, notebook)}" for name in names]
    return WorkerCellError("\n".join([*lines, *advice]))


def _remedy(name: str, notebook: dict[str, Any]) -> str:
    if name not in notebook:
        return "check the spelling, or import or define it in this cell."
    value = notebook[name]
    if isinstance(value, ModuleType):
        alias = "" if value.__name__ == name else f" as {name}"
        return f"add `import {value.__name__}{alias}` to this cell."
    module = getattr(value, "__module__", None) or "__main__"
    if not is_learners(module) and hasattr(sys.modules.get(module), name):
        return f"add `from {module} import {name}` to this cell."
    return "define it in this cell, or pass it in as part of the task."
