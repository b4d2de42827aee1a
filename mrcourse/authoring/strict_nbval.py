"""Make pytest fail the changed notebooks that stock nbval would pass.

nbval has no hooks, so this sets attributes of its objects. test_strict_nbval.py has a case that
fails for each one that nbval stops using.
"""

import functools
import importlib
import math
import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pytest
from nbval.plugin import IPyNbCell

from mrcourse import paths
from mrcourse.authoring import cell_rules
from mrcourse.display.measure import MEASURED_NUMBERS
from mrcourse.engine.java import missing_for_spark, needs_spark

CHILD_OUTPUT = pytest.StashKey[Path]()
# Child processes inherit the kernel's file descriptors 1 and 2. The kernel's own prints and
# warnings travel another way, so whatever lands in this file came from elsewhere.
REDIRECT = """
with open({path!r}, "ab") as _log:
    __import__("os").dup2(_log.fileno(), 1)
    __import__("os").dup2(_log.fileno(), 2)
"""


def search_limited_to(seconds: float) -> str:
    """Return a line of code that sets how long the checker may look for a faulty line."""
    patch = '__import__("unittest.mock").mock.patch'
    return f'{patch}("mrcourse.checks.mending.MOST_SECONDS", float("{seconds}")).start();'


def pytest_configure(config: pytest.Config) -> None:
    os.environ.pop(paths.DATA_VARIABLE, None)  # outputs are stored for the practice data
    config.option.nbval_current_env = True  # not some other kernel that is called python3
    importlib.import_module("matplotlib.font_manager")  # may print a notice on its first use


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Iterator[None]:
    if not isinstance(item, IPyNbCell):
        return (yield)
    cell: Any = item
    if CHILD_OUTPUT not in cell.parent.stash:
        _prepare(cell.parent)
    # A figure's HTML form holds its pixels, and a score's its path. Both differ between machines.
    cell.compare_outputs = functools.partial(_compare_text_forms, cell)
    log = cell.parent.stash[CHILD_OUTPUT]
    log.write_bytes(b"")
    yield  # run the cell in any case, since later cells need what it defines
    if printed := log.read_text(encoding="utf-8", errors="replace"):
        cell.raise_cell_error("A child process crashed or printed", printed)
    if problems := list(cell_rules.problems(cell.cell, cell.options)):
        cell.raise_cell_error(" ".join(problems))
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[Any]) -> None:
    missing = None if os.environ.get("MRCOURSE_NEED_SPARK") else missing_for_spark()
    notebooks = {item.path for item in items if isinstance(item, IPyNbCell)}
    with_spark = set(filter(needs_spark, notebooks))
    for item in items:
        is_cell = isinstance(item, IPyNbCell)
        if missing and (item.get_closest_marker("spark") or item.path in with_spark):
            item.add_marker(pytest.mark.skip(reason=missing))
        if is_cell and item.options["skip"]:
            # A skip would pass in silence. An ignored cell is run, and then refused.
            item.options.update(skip=False, check=False)


def _prepare(notebook: Any) -> None:
    # nbval otherwise takes patterns only from a file named on the command line.
    notebook.sanitize_patterns[MEASURED_NUMBERS] = "MEASURED"
    folder = TemporaryDirectory(ignore_cleanup_errors=True)
    notebook.addfinalizer(folder.cleanup)
    notebook.stash[CHILD_OUTPUT] = log = Path(folder.name) / "children.log"
    client = notebook.kernel.kc  # nbval's own wrapper cannot run code silently
    client.execute_interactive(REDIRECT.format(path=str(log)), silent=True)
    # A stored failure names the line at fault, and a slow machine must find it too.
    client.execute_interactive(search_limited_to(math.inf), silent=True)
    # IPython honours a trailing semicolon only in cells that it keeps in its history.
    notebook.kernel.execute_cell_input = functools.partial(client.execute, stop_on_error=False)


def _compare_text_forms(cell: Any, fresh: list[Any], stored: list[Any]) -> bool:
    def text_only(output: Any) -> Any:
        if not (cell_rules.is_figure(output) or paths.LAID_OUT in output.get("metadata", {})):
            return output
        return type(output)(output, data={"text/plain": output.data.get("text/plain")})

    return IPyNbCell.compare_outputs(cell, [*map(text_only, fresh)], [*map(text_only, stored)])
