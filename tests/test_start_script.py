"""start.py from nothing. This really installs, so it needs a package index."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from mrcourse import paths
from tests.helpers.support import wait_until

OFFLINE = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": ""}


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="kills a process group")
def test_a_failed_install_and_a_killed_one_are_finished_and_then_no_network_is_needed(tmp_path):
    clone = tmp_path / "the course"
    ignored = shutil.ignore_patterns(".*", "work", "data", "__pycache__")
    shutil.copytree(paths.ROOT, clone, ignore=ignored)
    command = [sys.executable, clone / "start.py", "--no-launch"]

    failed = subprocess.run(command, env=OFFLINE, capture_output=True, text=True)
    assert failed.returncode == 1
    assert "run the same command again" in failed.stderr

    killed = subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True)
    wait_until(lambda: list(clone.glob(".venv/lib/*/site-packages/pyarrow")), seconds=1200)
    os.killpg(killed.pid, signal.SIGKILL)
    killed.wait()

    finished = subprocess.run(command, capture_output=True, text=True)
    assert (finished.returncode, finished.stdout) == (0, ""), finished.stderr
    assert (clone / "work/notebooks/00_start_here.ipynb").is_file()
    assert len(list(clone.glob("data/*/*.parquet"))) == 2

    again = subprocess.run(command, env=OFFLINE, capture_output=True, text=True)
    assert again.returncode == 0
    assert "Installing" not in again.stderr
