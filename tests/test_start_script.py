"""start.py. The slow tests run pip, so they need a package index."""

import ast
import json
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

import nbformat
import pytest

import start
from mrcourse import paths
from tests.helpers.classes import HAS_SANDBOX, NAME, notebook
from tests.helpers.support import compile_only_what_is_used, wait_until, write_notebook

OFFLINE = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": ""}
ASCII_LOCALE = {"LC_ALL": "C"}
POOL = """from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from mrcourse.paths import lessons
with ProcessPoolExecutor(1, get_context("spawn")) as pool:
    assert pool.submit(lessons).result() == lessons()"""
IN_SANDBOX = "from mrcourse.boundary.sandbox import Sandbox; Sandbox()"  # it imports the course

posix_only = pytest.mark.skipif(os.name == "nt", reason="uses process groups and POSIX folders")


def run(*command, exits=0, **options):
    result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert result.returncode == exits, result.stderr
    return result


def copy_of_the_course(target):
    ignored = shutil.ignore_patterns(".*", "work", "data", "__pycache__", "install.log")
    return shutil.copytree(paths.ROOT, target, ignore=ignored)


def assert_everything_imports_the_course(clone):
    options = {"cwd": clone / "work", "env": os.environ | ASCII_LOCALE}
    python, command = clone / ".venv/bin/python", clone / ".venv/bin/mrcourse"
    in_a_kernel = write_notebook(clone.parent / "pool.ipynb", "%load_ext mrcourse", POOL)
    run(python, "-m", "nbconvert", "--execute", "--inplace", in_a_kernel, **options)
    nbformat.write(notebook(), clone / f"work/notebooks/exercises/{NAME}/{NAME}.ipynb")
    (result,) = json.loads(run(command, "check", NAME, "--json", **options).stdout)
    assert result["score"] == result["max_score"]
    if HAS_SANDBOX:
        run(python, "-c", IN_SANDBOX, **options)


@pytest.mark.slow
@posix_only
def test_an_install_survives_no_network_a_kill_a_move_and_the_loss_of_its_pth_file(
    tmp_path, monkeypatch
):
    compile_only_what_is_used(monkeypatch)
    clone = copy_of_the_course(tmp_path / "le cours d'été")
    command = [sys.executable, clone / "start.py", "--no-launch"]

    failed = run(*command, env=OFFLINE, exits=1)
    for words in ("No matching distribution", str(clone / "install.log"), "Connect to the network"):
        assert words in failed.stderr

    killed = subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True)
    wait_until(lambda: list(clone.glob(".venv/lib/*/site-packages/pyarrow")), seconds=1200)
    os.killpg(killed.pid, signal.SIGKILL)
    killed.wait()

    finished = run(*command)
    assert finished.stdout == ""
    assert len(finished.stderr.splitlines()) < 15
    assert "installing the libraries ." in finished.stderr
    assert b"Successfully installed" in (clone / "install.log").read_bytes()
    assert (clone / "work/notebooks/00_start_here.ipynb").is_file()
    assert len(list(clone.glob("data/*/*.parquet"))) == 2

    run(clone / ".venv/bin/python", "-m", "pip", "install", "-e", clone)  # as for an extra
    assert "Installing" not in run(*command, env=OFFLINE | ASCII_LOCALE).stderr

    moved = clone.rename(tmp_path / "déplacé")
    run(sys.executable, moved / "start.py", "--no-launch", env=os.environ | ASCII_LOCALE)
    assert list(moved.glob(".venv/lib/*/site-packages/*mrcourse.pth")) == []
    assert_everything_imports_the_course(moved)


@pytest.mark.slow
def test_a_library_without_a_wheel_is_not_compiled_and_the_network_is_not_blamed(tmp_path):
    shutil.copy(paths.ROOT / "start.py", tmp_path)
    source = tmp_path / "source"
    paths.write_file(source / "pyproject.toml", b"[build-system]\nrequires = ['a-compiler']")
    shutil.make_archive(tmp_path / "links/pyarrow-999", "gztar", tmp_path, source.name)
    (tmp_path / "pyproject.toml").write_text(
        '[project]\nname = "mrcourse"\nversion = "1"\ndependencies = ["pyarrow==999"]\n'
        '[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n'
        '[tool.hatch.build]\ndev-mode-dirs = ["."]'
    )
    links = os.environ | {"PIP_FIND_LINKS": (tmp_path / "links").as_uri()}
    failed = run(sys.executable, tmp_path / "start.py", env=links, exits=1)
    assert "No matching distribution found for pyarrow==999" in failed.stderr
    assert "A library is not made for Python" in failed.stderr.splitlines()[-1]


@posix_only
@pytest.mark.parametrize("pth_file", ["skipped", "misread"])
def test_an_environment_with_only_a_pth_file_is_mended_without_pip(tmp_path, pth_file):
    clone = tmp_path / "café"
    paths.write_file(clone / "mrcourse/__init__.py", b"")
    paths.write_file(clone / "mrcourse/__main__.py", b"import workers; print(workers.FILE)")
    paths.write_file(clone / "workers/__init__.py", b"FILE = __file__")
    paths.write_file(clone / "pyproject.toml", b"")
    shutil.copy(paths.ROOT / "start.py", clone)
    venv.create(clone / ".venv", symlinks=True)
    mark_as_installed = "import start; start.STATE.write_text(start.wanted_state())"
    run(sys.executable, "-c", mark_as_installed, cwd=clone)
    if pth_file == "misread":
        (packages,) = clone.glob(".venv/lib/*/site-packages")
        (packages / "_mrcourse.pth").write_bytes(os.fsencode(clone))

    started = run(sys.executable, clone / "start.py", env=OFFLINE | ASCII_LOCALE)
    assert Path(started.stdout.strip()) == clone / "workers/__init__.py"


@pytest.mark.parametrize(
    ("platform", "version", "advice"),
    [
        ("win-arm64", (3, 13), "Install the x64 Python"),
        ("win32", (3, 11), "Install the x64 Python"),
        ("win-amd64", (3, 17), "too new"),
        ("macosx-10.9-universal2", (3, 13), "macOS 12"),
    ],
)
def test_the_advice_for_a_missing_wheel_fits_the_computer(platform, version, advice):
    assert advice in start.remedy_for_no_wheel(platform, version)


@pytest.mark.parametrize(
    ("log", "advice"),
    [
        ("Retrying (Retry(total=0, ...\nNo matching distribution found for pyarrow", "network"),
        ("Retrying (Retry(total=4, ...\nNo matching distribution found for pyarrow", "not made"),
        ("ERROR: ResolutionImpossible", "not made"),
        ("OSError: [Errno 28] No space left on device", "Mend the cause"),
    ],
)
def test_the_remedy_follows_from_the_log(log, advice):
    assert advice in start.remedy(log)


def test_an_old_python_can_read_far_enough_to_be_told_so():
    ast.parse((paths.ROOT / "start.py").read_bytes(), feature_version=(3, 7))
    pretend = "import runpy, sys; sys.version_info = (3, 10); runpy.run_path('start.py')"
    refused = run(sys.executable, "-c", pretend, cwd=paths.ROOT, exits=1)
    assert "needs Python 3.11" in refused.stderr
