import ast
import subprocess
import sys

import pytest

from mrcourse import paths
from mrcourse.authoring.lint import lint_notebook
from tests.helpers.support import write_notebook

# A module may import from its own part, and from any layer below.
LAYERS = [
    {"__init__", "__main__"},
    {"cli", "kernel"},
    {"study", "classroom", "authoring"},
    {"grading", "checks", "display", "summary"},
    {"engine", "datasets"},
    {"release", "files"},
    {"notebook_files"},
    {"paths"},
    {"errors", "capped_text", "plain_text", "summary_worker"},
]


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    depth = {part: level for level, layer in enumerate(LAYERS) for part in layer}
    for path in (paths.ROOT / "mrcourse").rglob("*.py"):
        own = path.relative_to(paths.ROOT / "mrcourse").parts[0].removesuffix(".py")
        parts = {name.split(".")[1] for name in imported_by(path) if name.startswith("mrcourse.")}
        assert {part for part in parts - {own} if depth[part] <= depth[own]} == set(), path


def test_workers_stand_alone():
    assert list(imported_by(paths.WORKERS / "__init__.py")) == []
    for path in paths.WORKERS.glob("*.py"):
        assert not any(name.startswith("mrcourse") for name in imported_by(path)), path


def test_the_summary_worker_stands_alone():
    for path in (paths.ROOT / "mrcourse" / "summary_worker").glob("*.py"):
        ours = [name for name in imported_by(path) if name.startswith(("mrcourse", "workers"))]
        assert all(name.startswith("mrcourse.summary_worker.") for name in ours), path


def test_a_spawned_process_imports_nothing_heavy_on_our_account():
    code = "import sys, mrcourse.cli, mrcourse.engine.child; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", "pandas", "typer", "IPython"}.isdisjoint(loaded)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cells", "clean"),
    [
        (["%%worker\ndef f(x):\n    return x", "f(1)"], True),
        (["%%worker\nimport os"], False),
        (["%%worker\ndef f(x):\n    return x", "g(1)"], False),
    ],
)
def test_worker_cells_are_linted(tmp_path, cells, clean):
    pytest.importorskip("ruff")
    assert lint_notebook(write_notebook(tmp_path / "cells.ipynb", *cells)) == clean
