"""%%worker and the guard on plain pools, in a real kernel."""

import os

import pytest

from tests.helpers.kernel import real_kernel

IN_A_POOL = """
from multiprocessing import get_context
with get_context("spawn").Pool(1) as pool:
    result = pool.map(f, [3])
"""


@pytest.fixture(scope="module")
def one_kernel(tmp_path_factory):
    with real_kernel(tmp_path_factory.mktemp("notebook")) as kernel:
        yield kernel


@pytest.fixture
def kernel(one_kernel):
    one_kernel("%reset -f\n%load_ext mrcourse")
    return one_kernel


def run(kernel, *cells):
    """The error of the last cell. All the others must succeed."""
    *errors, last = (kernel(cell) for cell in cells)
    assert not any(errors), errors
    return last


def test_an_edit_reaches_the_notebook_and_a_pool_that_is_already_warm(kernel):
    assert not run(
        kernel,
        "%%worker\ndef f(x): return x + 1",
        "from multiprocessing import get_context\npool = get_context('spawn').Pool(1)",
        "assert pool.map(f, [3]) == [4]",
        "%%worker\ndef f(x): return x + 2",
        "with pool: assert pool.map(f, [3]) == [f(3)] == [5]",
    )


@pytest.mark.parametrize("above", ["# my answer\n", "\n\n", "# one\n\n  # two\n"])
def test_comments_may_stand_above_the_magic(kernel, above):
    cell = f"{above}%%worker\ndef f(x): return x * 2"
    assert not run(kernel, cell, IN_A_POOL, "assert result == [6]")


def test_code_above_the_magic_is_explained(kernel):
    error = run(kernel, "import math\n%%worker\ndef f(x): return x")
    assert "Move it to the cell's first line" in error.message


@pytest.mark.parametrize(
    ("before", "body", "advice"),
    [
        ("import pandas as pd", "def f(x): return pd.Series(x)", "add `import pandas as pd`"),
        ("from workers.taxi import read_partition", "def f(x): return read_partition(x)",
         "add `from workers.taxi import read_partition`"),
        ("LIMIT = 3", "def f(xs): return [x for x in xs if x > LIMIT]", "`LIMIT`: define it in"),
        ("LIMIT = 3", "TWICE = 2 * LIMIT", "`LIMIT`: define it in"),
        ("def helper(): pass", "def f(x): return helper()", "`helper`: define it in"),
        ("tasks = [1]", "def f(x): return x\nf(tasks[0])", "move it to the next cell"),
        ("", "def f(x): return x" + IN_A_POOL, "Move the pool to the next cell"),
        ("", "def f(x): return lenn(x)", "`lenn`: check the spelling"),
        ("", "def f(x):\n    return (", "Line 3 of this cell"),
    ],
)  # fmt: skip
def test_a_cell_that_cannot_stand_alone_says_what_to_do(kernel, before, body, advice):
    assert advice in run(kernel, before, f"%%worker\n{body}").message


def test_classes_star_imports_and_other_alphabets_work(kernel):
    cell = """%%worker
from dataclasses import dataclass
from math import *

@dataclass
class Größe:
    value: float

def f(x):
    return Größe(sqrt(x * x))
"""
    assert not run(kernel, cell, IN_A_POOL, "assert result == [Größe(3.0)]")


@pytest.mark.parametrize(
    "use",
    [
        IN_A_POOL,
        "from mrcourse.engine import map_tasks\nmap_tasks(f, [1])",
        "import functools\nf = functools.partial(f)" + IN_A_POOL,
        "import multiprocessing\nmultiprocessing.get_context('spawn').Process(target=f).start()",
    ],
)
def test_a_function_from_a_plain_cell_is_refused_and_leaves_no_process(kernel, use):
    error = run(kernel, "def f(x): return x", use)
    assert error.kind == "NotImportable"
    assert "%%worker" in error.message
    assert not run(kernel, "import multiprocessing\nassert not multiprocessing.active_children()")


def test_no_module_is_left_beside_the_notebook(kernel):
    assert not run(kernel, "%%worker\ndef f(x): return x", "import os\nassert not os.listdir()")


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_the_stop_button_ends_a_job_and_the_kernel_carries_on(kernel):
    """Jupyter's interrupt is a SIGINT to the kernel's whole process group."""
    job = """
import multiprocessing, os, signal, threading, time
from mrcourse.engine import map_tasks
threading.Timer(0.3, os.killpg, [os.getpgrp(), signal.SIGINT]).start()
map_tasks(time.sleep, [3600] * 4, workers=2)"""
    assert run(kernel, job).kind == "Interrupted"
    assert not run(kernel, "assert not multiprocessing.active_children()")
