import ast
import graphlib
import subprocess
import sys
from importlib.util import resolve_name

import pytest

from mrcourse import paths
from mrcourse.authoring.lint import lint_notebook
from tests.helpers.support import write_notebook

# A module may import from its own part, and from any layer below.
LAYERS = [
    {"__init__", "__main__"},
    {"cli", "kernel"},
    {"lab"},
    {"study", "classroom", "authoring"},
    {"practice"},
    {"grading"},
    {"checks", "display", "summary"},
    {"boundary", "cluster"},
    {"engine", "datasets", "proofs"},
    {"summary_worker"},
    {"release", "files"},
    {"assignment_folder", "leaks", "points"},
    {"notebook_files"},
    {"paths"},
    {"errors", "finding", "capped_text", "plain_text"},
]


def runtime_nodes(node):
    """Walk the tree, leaving out what stands under `if TYPE_CHECKING`."""
    yield node
    for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in node.orelse if for_types else ast.iter_child_nodes(node):
        yield from runtime_nodes(child)


def imported_by(path, root=paths.ROOT, walk=ast.walk):
    package = ".".join(path.parent.relative_to(root).parts)
    for node in walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def import_cycle(root):
    """Return the modules of one cycle, or an empty list if there is none."""
    modules = {
        ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): path
        for package in ("mrcourse", "workers")
        for path in (root / package).rglob("*.py")
    }
    graph = {
        module: {
            name if name in modules else name.rpartition(".")[0]
            for name in imported_by(path, root, runtime_nodes)
        }
        for module, path in modules.items()
    }
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return []


def test_there_is_no_import_cycle():
    assert import_cycle(paths.ROOT) == []


@pytest.mark.parametrize(
    ("source", "is_cycle"),
    [
        ("import workers.a", True),
        ("from workers import a", True),
        ("from .a import name", True),
        ("from workers import name", True),  # through __init__.py
        ("def f():\n    from workers.a import name", True),
        ("if TYPE_CHECKING:\n    from workers.a import name", False),
    ],
)
def test_a_cycle_is_found_however_it_is_spelt(tmp_path, source, is_cycle):
    (package := tmp_path / "workers").mkdir()
    (package / "__init__.py").write_text("from workers.a import name")
    (package / "a.py").write_text("from workers.b import name")
    (package / "b.py").write_text(source)
    assert bool(import_cycle(tmp_path)) == is_cycle


def test_imports_run_one_way():
    depth = {part: level for level, layer in enumerate(LAYERS) for part in layer}
    for path in (paths.ROOT / "mrcourse").rglob("*.py"):
        own = path.relative_to(paths.ROOT / "mrcourse").parts[0].removesuffix(".py")
        parts = {name.split(".")[1] for name in imported_by(path) if name.startswith("mrcourse.")}
        assert {part for part in parts - {own} if depth[part] <= depth[own]} == set(), path


def test_the_assignments_use_only_what_the_manual_offers_to_any_instructor():
    pages = [paths.ROOT / "docs" / name for name in ("authoring.md", "simulator.md")]
    manual = "".join(page.read_text(encoding="utf-8") for page in pages)
    modules = [*paths.EXERCISES.glob("*/checks/*.py"), *paths.ROOT.glob("docs/*/*/checks.py")]
    ours = {name for path in modules for name in imported_by(path) if name.startswith("mrcourse.c")}
    assert len(ours) > 30
    assert sorted(name for name in ours if f"`{name.rpartition('.')[2]}" not in manual) == []


def test_workers_stand_alone():
    assert list(imported_by(paths.WORKERS / "__init__.py")) == []
    for path in paths.WORKERS.glob("*.py"):
        assert not any(name.startswith("mrcourse") for name in imported_by(path)), path


def test_the_summary_worker_stands_alone():
    """A cluster is sent these two packages, and may have nothing else of ours."""
    code = (
        "import sys, mrcourse.summary_worker.task, mrcourse.summary_worker.csv_reader;"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    parts = {name.split(".")[1] for name in loaded if name.startswith("mrcourse.")}
    assert parts == {"summary_worker", "files"}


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
