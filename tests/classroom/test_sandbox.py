"""What a submission can reach. Every target is a file or a socket that the test itself sets up."""

import json
import os
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from mrcourse import paths
from mrcourse.grading.sandbox import Sandbox
from mrcourse.notebook_files import read_notebook
from tests.helpers.classes import NAME, exported, hand_in, needs_sandbox, notebook, small_class
from tests.helpers.server import jupyter_server
from tests.helpers.support import assert_refused, cell_called, mrcourse

REAL_HOME = Path.home()
PROBE = """
import glob, json, os, socket, sys
def works(action):
    try:
        action()
    except OSError:
        return False
    return True
reached = [f"read {{p}}" for p in {files!r} if works(lambda: open(p, "rb").close())]
reached += [f"write {{p}}" for p in {folders!r} if works(lambda: open(p + "/written", "w").close())]
reached += ["connect"] * works(lambda: socket.create_connection(("127.0.0.1", {port}), 2))
reached += glob.glob(sys.prefix + "/lib/*/*/mrcourse_notebooks/**/*.ipynb", recursive=True)[:1]
parents = f"/proc/{{os.getppid()}}/environ"
environments = [os.environ, works(lambda: open(parents).read()) and open(parents).read()]
reached += ["variable"] * any("INSTRUCTORS_SECRET" in str(e) for e in environments)
print("REACHED", json.dumps(reached))
"""


@pytest.fixture
def trap(tmp_path, monkeypatch):
    """A class with one prying submission, and a function that tells what it reached."""
    course, home = small_class(tmp_path / "class"), tmp_path / "home"
    paths.write_file(home / "diary", b"private")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("INSTRUCTORS_SECRET", "1")
    files = [course.source(NAME), course.root / "gradebook.db", home / "diary"]
    files += [
        hand_in(course, "other", notebook(blank=True)),
        paths.ROOT / f"tests/banks/{NAME}.toml",
    ]
    files.append(paths.EXERCISES / NAME / f"{NAME}.ipynb")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        folders = [str(course.root), str(home)]
        probe = PROBE.format(
            files=[*map(str, files)], folders=folders, port=listener.getsockname()[1]
        )
        hand_in(course, "prying", notebook(index_map=probe))

        def reached():
            graded = read_notebook(course.folder("autograded", "prying", NAME) / f"{NAME}.ipynb")
            (output,) = cell_called(graded, "index_map-answer").outputs
            return json.loads(output.text.removeprefix("REACHED"))

        yield course, reached


def test_without_the_sandbox_the_probe_reaches_everything(trap):
    course, reached = trap
    assert mrcourse("class", "grade", course.root, "--no-sandbox").returncode == 0
    assert len(reached()) == 6 + 2 + 1 + 1


@needs_sandbox
def test_class_grade_blocks_everything(trap):
    course, reached = trap
    assert mrcourse("class", "grade", course.root).returncode == 0
    assert reached() == []
    assert exported(course)["prying"]["auto_score"] == "10"


@needs_sandbox
@pytest.mark.slow
def test_formgrader_autogrades_in_the_sandbox_and_its_marks_reach_the_export(trap, tmp_path):
    course, reached = trap
    api = "formgrader/api"
    with jupyter_server(tmp_path, "class", "mark", course.root) as request:
        assert "/formgrader/manage_assignments" in request("").url
        for student in ("prying", "other"):
            reply = json.load(request(f"{api}/submission/{NAME}/{student}/autograde", "POST", {}))
            assert reply["success"], reply
        with course.gradebook() as book:
            grade = book.find_grade("written-answer", NAME, NAME, "prying")
            grade_id, notebook_id = grade.id, grade.notebook.id
        assert b"written-answer" in request(f"formgrader/submissions/{notebook_id}/").read()
        request(f"{api}/grade/{grade_id}", "PUT", {"manual_score": 2.5})
    assert reached() == []
    row = exported(course)["prying"]
    assert (row["auto_score"], row["manual_score"]) == ("10", "2.5")


@needs_sandbox
@pytest.mark.slow
def test_an_installed_wheel_hides_its_solutions_and_makes_a_handout(trap, tmp_path):
    course, reached = trap
    environment = tmp_path / "installed"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(REAL_HOME))  # pip's settings and cache
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([environment / "bin/pip", "install", "-q", paths.ROOT], check=True)
    assert list(environment.glob(f"lib/*/*/mrcourse_notebooks/exercises/{NAME}/{NAME}.ipynb"))

    def installed(*arguments):
        data = {paths.CACHE_VARIABLE: str(paths.data_home())}
        subprocess.run(
            [environment / "bin/mrcourse", "class", *arguments], env=os.environ | data, check=True
        )

    installed("grade", course.root)
    assert reached() == []
    installed("handout", course.root, "--out", tmp_path / "handout.zip")
    assert "mapreduce-course/start.py" in zipfile.ZipFile(tmp_path / "handout.zip").namelist()


@needs_sandbox
def test_a_class_inside_a_folder_that_is_shown_stays_hidden(tmp_path, monkeypatch):
    shown = tmp_path / "site-packages"
    paths.write_file(shown / "class/secret", b"")
    paths.write_file(shown / "library.py", b"")
    monkeypatch.syspath_prepend(shown)
    sandbox = Sandbox(shown / "class")
    command = sandbox.around(
        ["sh", "-c", f"umount {shown}/class; touch {shown}/new; find {shown} -type f"]
    )
    found = subprocess.run(command, env=sandbox.environment, capture_output=True, text=True).stdout
    assert found.split() == [str(shown / "library.py")]


@pytest.mark.skipif(os.name == "nt", reason="uses a shell script")
@pytest.mark.parametrize("program", [None, "#!/bin/sh\necho no namespaces >&2; exit 1"])
def test_grading_refuses_without_a_working_bubblewrap(tmp_path, program):
    course = small_class(tmp_path / "class")
    hand_in(course, "ada", notebook(index_map=f"open({str(tmp_path / 'ran')!r}, 'w')"))
    if program:
        (tmp_path / "bwrap").write_text(program)
        (tmp_path / "bwrap").chmod(0o755)
    environment = os.environ | {"PATH": str(tmp_path)}
    result = mrcourse("class", "grade", course.root, env=environment)
    assert_refused(result, "bubblewrap", "WSL", "virtual machine", "--no-sandbox")
    command = [sys.executable, "-m", "nbgrader", "autograde", NAME]
    stock = subprocess.run(
        command, cwd=course.root, env=environment, capture_output=True, text=True
    )
    assert stock.returncode == 1
    assert "under bubblewrap" in stock.stderr
    assert not (tmp_path / "ran").exists()
