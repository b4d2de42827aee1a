"""Each way in which a notebook could change unnoticed must fail `pytest --nbval`."""

import subprocess
import sys
from xml.etree import ElementTree

import nbformat
import pytest

from mrcourse import paths
from mrcourse.authoring.recording import record
from mrcourse.display.figures import bars
from tests.helpers.support import write_notebook

SETUP = """
import os, random, sys, multiprocessing
import pandas as pd
from mrcourse.display import figures, measured
changed = "CHANGED" in os.environ
"""
CRASH = """
child = multiprocessing.get_context("spawn").Process(target=int, args=["x" if changed else "1"])
child.start()
child.join()
"""
PLAIN_FIGURE = """
import matplotlib.pyplot as plt
plt.plot([1, 2])
plt.show()
"""
FIGURE = "figures.curves({'a': {1: 1, 2: %s, 3: 9}}, 'Title', 'x', 'y')"


def set_on(**fields):
    return lambda cell: cell.update(fields)


def swap_picture(cell):
    cell.outputs[0].data["image/png"] = bars({"a": 1}, "", "")._repr_mimebundle_()[0]["image/png"]


# name: (source, an edit after recording, what the failure says or None if it must pass)
CASES = {
    "steady": ("print(1)\n2", None, None),
    "steady figure": (FIGURE % "2", None, None),
    "semicolon": ("1 + 1;", None, None),
    "measured": ("measured('Time', [random.random(), 1e-9 * random.random()], 's')", None, None),
    "number": ("print(1 + changed)", None, "outputs differ"),
    "figure": (FIGURE % "2 + changed / 1000", None, "outputs differ"),
    "picture": (FIGURE % "2", swap_picture, "stored picture"),
    "plain figure": (PLAIN_FIGURE, None, "no digest"),
    "unrun": ("print(1)", set_on(execution_count=None, outputs=[]), "never run"),
    "crashed child": (CRASH, None, "A child process crashed"),
    "measured label": ("measured(f'Time for {1 + changed}', 0.5, 's')", None, "outputs differ"),
    "measured unit": ("measured('Time', 0.5, 'ms' if changed else 's')", None, "outputs differ"),
    "beside measured": ("measured('Time', 1)\nprint('n:', 1 + changed)", None, "outputs differ"),
    "hidden rows": ("pd.DataFrame({'a': [0] * 50 + [0 + changed] + [0] * 50})", None, "hides"),
    "warning": ("import warnings\nif changed: warnings.warn('new')", None, "outputs differ"),
    "skipped": ("# NBVAL_SKIP\nprint(1)", None, "skipped or ignored"),
    "ignored": ("print(1)", set_on(metadata={"tags": ["nbval-ignore-output"]}), "or ignored"),
}


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    """One notebook with a cell for each case: recorded, tampered with, and then checked."""
    folder = tmp_path_factory.mktemp("nbval")
    path = write_notebook(folder / "cases.ipynb", SETUP, *(case[0] for case in CASES.values()))
    record(path)
    notebook = nbformat.read(path, as_version=4)
    for cell, (_, edit, _) in zip(notebook.cells[1:], CASES.values(), strict=True):
        if edit:
            edit(cell)
    notebook.metadata.kernelspec.name = "not-installed"  # the plugin must use this Python anyway
    nbformat.write(notebook, path)
    (folder / "conftest.py").write_bytes((paths.ROOT / "conftest.py").read_bytes())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHANGED", "1")
        command = [sys.executable, "-m", "pytest", "--nbval", "--junitxml=report.xml", path.name]
        subprocess.run(command, cwd=folder, capture_output=True)
    cells = list(ElementTree.parse(folder / "report.xml").iter("testcase"))[1:]
    return dict(zip(CASES, cells, strict=True))


@pytest.mark.parametrize("name", CASES)
def test_verdict(verdicts, name):
    says = CASES[name][2]
    if says is None:
        assert [child.text for child in verdicts[name]] == []
    else:
        assert says in verdicts[name].findtext("failure", "it passed")
