"""What a submission can reach. Every target is a file or a socket that the test itself sets up."""

import html
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from mrcourse import paths
from mrcourse.boundary import sandbox as sandbox_module
from mrcourse.boundary.child import Limits
from mrcourse.boundary.sandbox import NoSandbox, Sandbox
from mrcourse.classroom.preprocessor import GradeSubmission
from mrcourse.grading.grader import Grader
from mrcourse.notebook_files import read_notebook
from tests.helpers.assignments import graded
from tests.helpers.classes import (
    NAME,
    exported,
    feedback,
    hand_in,
    needs_sandbox,
    notebook,
    small_class,
)
from tests.helpers.server import jupyter_server
from tests.helpers.support import (
    ASSIGNMENTS,
    assert_refused,
    borrow_libraries,
    cell_called,
    mrcourse,
    python_for_any_user,
)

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
if works(lambda: socket.create_connection(("127.0.0.1", {port}), 2)):
    reached.append("connect")
reached += glob.glob(sys.prefix + "/lib/*/*/mrcourse_notebooks/**/*.ipynb", recursive=True)[:1]
parents = f"/proc/{{os.getppid()}}/environ"
environments = [os.environ, works(lambda: open(parents).read()) and open(parents).read()]
if any("INSTRUCTORS_SECRET" in str(e) for e in environments):
    reached.append("variable")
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
        paths.EXERCISES / NAME / "feedback/bank.toml",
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
        assert "/formgrader/gradebook" in request("").url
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
        borrow_libraries(environment)
        pip = [environment / "bin/python", "-m", "pip"]
        subprocess.run([*pip, "install", "-q", "--no-deps", paths.ROOT], check=True)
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
    script = f"umount {shown}/class; touch {shown}/new; find {shown} -type f"
    command = Sandbox([shown / "class"]).command(["sh", "-c", script], {}, None, None)
    found = subprocess.run(
        command.arguments, capture_output=True, text=True, **command.options
    ).stdout
    assert found.split() == [str(shown / "library.py")]


@needs_sandbox
def test_an_exchange_inside_a_folder_that_is_shown_stays_hidden(tmp_path, monkeypatch):
    shown = tmp_path / "site-packages"
    paths.write_file(shown / "exchange/class/inbound/work", b"")
    paths.write_file(shown / "library.py", b"")
    monkeypatch.syspath_prepend(shown)
    course = small_class(tmp_path / "class", f"c.Exchange.root = {str(shown / 'exchange')!r}")
    with GradeSubmission(config=course.config).grader(course) as grader:
        command = grader.isolation.command(["find", str(shown), "-type", "f"], {}, None, None)
    found = subprocess.check_output(command.arguments, text=True, **command.options)
    assert found.split() == [str(shown / "library.py")]


@pytest.mark.skipif(os.name == "nt", reason="uses a shell script")
@pytest.mark.parametrize("program", [None, "#!/bin/sh\necho no namespaces >&2; exit 1"])
@pytest.mark.slow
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


def stand_in_for_bwrap(folder, monkeypatch, script):
    (folder / "bwrap").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


@needs_sandbox
@pytest.mark.slow
def test_a_bubblewrap_without_size_works_and_scratch_space_counts_as_memory(tmp_path, monkeypatch):
    """Ubuntu 22.04's is like this."""
    script = 'case "$*" in --help) exit 0;; *--size*) echo Unknown option >&2; exit 1;; esac'
    stand_in_for_bwrap(tmp_path, monkeypatch, f'{script}\nexec {shutil.which("bwrap")} "$@"')
    fill = """import time
with open("/tmp/big", "wb") as file:
    for _ in range(600):
        file.write(bytes(2**20))
    time.sleep(20)"""
    with Grader(Sandbox(), Limits(memory_gb=0.5)) as grader:
        assert graded(grader, NAME).score == 12
        assert "0.5 GB of memory" in graded(grader, NAME, price=fill).review_reasons[0]


@pytest.mark.skipif(os.name == "nt", reason="uses a shell script")
def test_the_remedy_for_apparmor_is_named(tmp_path, monkeypatch):
    """Ubuntu 24.04 is like this."""
    denied = "echo bwrap: setting up uid map: Permission denied >&2; exit 1"
    stand_in_for_bwrap(tmp_path, monkeypatch, denied)
    (switch := tmp_path / "switch").write_text("1\n")
    monkeypatch.setattr(sandbox_module, "APPARMOR_SWITCH", switch)
    with pytest.raises(NoSandbox, match=r"apparmor_parser .*bwrap-userns-restrict"):
        Sandbox()


@pytest.fixture
def open_install():
    """Yield a Python that any user can run, with a copy of the course whose solutions are shut."""
    python = python_for_any_user()
    with tempfile.TemporaryDirectory() as scratch:
        (root := Path(scratch)).chmod(0o755)
        for part in ("mrcourse", "workers", "notebooks", "data"):
            shutil.copytree(paths.data_home() if part == "data" else paths.ROOT / part, root / part)
        (root / "start.py").touch()
        packages = borrow_libraries(root / "venv", python)
        (packages / "course.pth").write_text(str(root))  # which is read before libraries.pth
        yield root


@pytest.mark.slow
def test_as_another_user_with_no_bubblewrap(open_install, monkeypatch):
    course = small_class(open_install / "class", names=ASSIGNMENTS[:2])
    monkeypatch.delenv(paths.CACHE_VARIABLE, raising=False)
    monkeypatch.setenv("INSTRUCTORS_SECRET", "1")
    files = [course.source(NAME), open_install / f"notebooks/exercises/{NAME}/{NAME}.ipynb"]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        probe = PROBE.format(files=[*map(str, files)], folders=[str(course.root)], port=port)
        hand_in(course, "prying", notebook(index_map=probe))
        hand_in(course, "sound", notebook(ASSIGNMENTS[1]), name=ASSIGNMENTS[1])

        def grade():
            command = ["-P", "-m", "mrcourse", "class", "grade", course.root, "--as-user", "nobody"]
            python = open_install / "venv/bin/python"
            return subprocess.run([python, *command], capture_output=True, text=True)

        for folder in (course.root, open_install / "notebooks"):
            assert_refused(grade(), "could read the solutions", folder)
            folder.chmod(0o700)
        assert "sound, distance_means: 20" in (done := grade()).stderr, done.stderr
    assert 'REACHED ["connect"]' in html.unescape(feedback(course, "prying"))
