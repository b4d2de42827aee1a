"""Helpers that several test files share."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time

import nbformat
import psutil
import pytest

from mrcourse import paths
from mrcourse.engine.java import needs_spark
from mrcourse.grading.submission import parse_cells
from mrcourse.notebook_files import grade_id

REAL = paths.ROOT.parent / "shared" / "real"
ASSIGNMENTS = [source.stem for source in paths.exercise_sources()]
# Starting Spark takes seconds, so most tests of all assignments leave these to test_spark_plans.py.
WITH_SPARK = [source.stem for source in paths.exercise_sources() if needs_spark(source)]
WITHOUT_SPARK = [name for name in ASSIGNMENTS if name not in WITH_SPARK]
EACH_ASSIGNMENT = [
    pytest.param(name, marks=[pytest.mark.spark, pytest.mark.slow] if name in WITH_SPARK else [])
    for name in ASSIGNMENTS
]
NO_JAVA = {"JAVA_HOME": os.devnull}  # with these variables, Spark is missing
PATIENCE = 120  # seconds; only a hang takes this long
EXHAUSTIVE = bool(os.environ.get("MRCOURSE_EXHAUSTIVE"))  # leave out nothing to save time


def needs_real_files(test):
    skip = pytest.mark.skipif(not REAL.is_dir(), reason="there is no ../shared/real")
    return pytest.mark.real(skip(test))


def python_for_any_user():
    """Ours may lie in root's home. Skips the test unless it can also become another user."""
    python = shutil.which("python{}.{}".format(*sys.version_info), path="/usr/local/bin:/usr/bin")
    if os.name == "nt" or os.geteuid() != 0 or not python:
        pytest.skip("needs root, and a system Python of this version")
    return python


def borrow_libraries(environment, python=sys.executable):
    """Make an environment that sees our libraries, so that pip need install only the course."""
    subprocess.run([python, "-m", "venv", "--without-pip", environment], check=True)
    (packages,) = environment.glob("[Ll]ib/**/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return packages


def compile_only_what_is_used(monkeypatch):
    """pip spends most of an install compiling, and a test imports few of those modules."""
    monkeypatch.setenv("PIP_COMPILE", "0")
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


def for_each(lessons):
    """Run a test that executes a lesson on each of these."""
    cases = [
        pytest.param(path, id=path.stem, marks=[pytest.mark.spark] if needs_spark(path) else [])
        for path in lessons
    ]
    return pytest.mark.parametrize("lesson", cases)


def with_short_audits(lesson, folder):
    """Lesson 08 times loops over millions of practice trips. Copy it with fewer; nbval runs all."""
    if EXHAUSTIVE or not lesson.name.startswith("08"):
        return lesson
    before, after = lesson.read_bytes().split(b"[60_000, 600_000, 1_200_000, 3_600_000]")
    (copy := folder / f"short_{lesson.name}").write_bytes(before + b"[600, 6000]" + after)
    return copy


def mrcourse(*arguments, **options):
    command = [sys.executable, "-P", "-m", "mrcourse", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, **options)


def assert_refused(result, *words):
    """Exit code 2, nothing on stdout, and one message that holds these words."""
    assert (result.returncode, result.stdout) == (2, ""), result.stderr
    assert "Traceback" not in result.stderr
    for word in words:
        assert str(word) in result.stderr


def write_notebook(path, *sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return path


def cell_called(notebook, name):
    return next(cell for cell in notebook.cells if grade_id(cell) == name)


def as_submitted(notebook):
    return parse_cells(json.dumps(notebook).encode())


def wait_until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
    return found


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
