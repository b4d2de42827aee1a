import json
import os
import shutil
import subprocess
import sys
import zipfile
from unittest.mock import patch

import nbformat
import pytest

from mrcourse import paths
from mrcourse.assignment_folder import files_in, read_hints
from mrcourse.authoring.recording import execute
from mrcourse.classroom import demo
from mrcourse.classroom.creation import new_course
from mrcourse.classroom.handout import TOP, write_handout
from mrcourse.errors import BadInput
from mrcourse.grading.assembly import assemble
from mrcourse.grading.submission import read_cells
from mrcourse.notebook_files import read_notebook
from tests.helpers.assignments import EXAMPLE
from tests.helpers.classes import (
    HAS_SANDBOX,
    NAME,
    exported,
    feedback,
    grade_all,
    hand_in,
    notebook,
    small_class,
)
from tests.helpers.server import jupyter_server
from tests.helpers.support import (
    EXHAUSTIVE,
    NO_JAVA,
    WITHOUT_SPARK,
    assert_refused,
    borrow_libraries,
    cell_called,
    mrcourse,
)


def handed_out(course, target):
    """Returns what the command printed."""
    said = []
    write_handout(course, target, 2, said.append)
    return "\n".join(said)


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    """A whole class, with the example assignment added, and its unpacked handout."""
    folder = tmp_path_factory.mktemp("handout")
    course = new_course(folder / "class")
    shutil.copytree(EXAMPLE.parent, course.root / "source" / EXAMPLE.stem)
    with patch.dict(os.environ, NO_JAVA):  # what needs Spark then goes out untried, and quickly
        handed_out(course, folder / "course.zip")
    zipfile.ZipFile(folder / "course.zip").extractall(folder)
    return course, folder / TOP


def test_each_class_has_a_private_seed(tmp_path):
    course = small_class(tmp_path / "class")
    assert course.seed() == course.seed() != small_class(tmp_path / "other").seed()
    with pytest.raises(BadInput, match="not empty"):
        new_course(course.root)


@pytest.mark.slow
def test_nothing_private_is_in_it(handout):
    course, unpacked = handout
    files = [path for path in unpacked.rglob("*") if path.is_file()]
    everything = " ".join(
        " ".join(path.read_text("utf-8") for path in files).replace("\\n", " ").split()
    )
    assert str(course.seed()) not in everything
    assert not {"bank.toml", "more_comments.txt"} & {path.name for path in files}
    assert not [path for path in files if "tests" in path.parts[len(unpacked.parts) :]]
    for name, source in course.sources().items():
        given = "\n".join(
            cell.source
            for cell in read_notebook(unpacked / f"notebooks/exercises/{name}/{name}.ipynb").cells
        )
        assert "HIDDEN" not in given
        for solution in demo.solutions(source).values():
            assert solution not in given
        for task in read_hints(source).values():
            for secret in (task["giveaway"], task["explanation"]):
                assert (
                    " ".join(json.dumps(secret)[1:-1].replace("\\n", " ").split()) not in everything
                )
            assert " ".join(json.dumps(task["hints"][0])[1:-1].split()) in everything


def as_a_student(unpacked, command):
    def run(*arguments):
        return subprocess.run(
            [*command, *map(str, arguments)], cwd=unpacked, capture_output=True, text=True
        )

    assert run("--no-launch").returncode == 0
    path = unpacked / f"work/notebooks/exercises/{NAME}/{NAME}.ipynb"
    assert "def index_map(document):" in path.read_text("utf-8")
    assert (unpacked / "work/notebooks/exercises/longest_word/comments.txt").is_file()
    assert (unpacked / "work/notebooks/glossary.md").is_file()
    for file in files_in(paths.ROOT / "mrcourse"):
        assert (unpacked / file.relative_to(paths.ROOT)).is_file() != ("classroom" in file.parts)
    assert run("check", NAME, "longest_word").returncode == 1
    nbformat.write(notebook(), path)
    assert run("check", NAME).returncode == 0
    own = demo.answered(EXAMPLE, demo.solutions(EXAMPLE))
    nbformat.write(own, unpacked / "work/notebooks/exercises/longest_word/longest_word.ipynb")
    assert "3 of 3" in run("check", "longest_word").stdout
    assert "Hint 2 of 2" in run("hint", NAME, 1, 2).stdout
    assert_refused(run("hint", NAME, 1, 3), "to level 2")
    assert_refused(run("solution", NAME, 1), "no solutions")


@pytest.mark.slow
def test_a_student_can_work_with_its_code(handout, tmp_path, monkeypatch):
    monkeypatch.setenv(paths.CACHE_VARIABLE, str(paths.data_home()))
    as_a_student(shutil.copytree(handout[1], tmp_path / "mine"), [sys.executable, "-m", "mrcourse"])


@pytest.mark.slow
def test_a_newer_handout_reaches_a_student_who_has_begun(tmp_path, monkeypatch):
    monkeypatch.setenv(paths.CACHE_VARIABLE, str(paths.data_home()))
    course, name = small_class(tmp_path / "class"), EXAMPLE.stem
    source = shutil.copytree(EXAMPLE.parent, course.root / "source" / name) / EXAMPLE.name
    path = tmp_path / TOP / f"work/notebooks/exercises/{name}/{name}.ipynb"

    def hand_out_and_start():
        handed_out(type(course).open(course.root), tmp_path / "course.zip")
        zipfile.ZipFile(tmp_path / "course.zip").extractall(tmp_path)
        start = [sys.executable, "-m", "mrcourse", "--no-launch"]
        subprocess.run(start, cwd=tmp_path / TOP, check=True)
        return read_notebook(path)

    theirs = hand_out_and_start()
    answer = cell_called(theirs, "length-answer").source = demo.solutions(source)["length-answer"]
    theirs.cells.insert(3, nbformat.v4.new_markdown_cell("my note"))
    nbformat.write(theirs, path)
    source.write_text(source.read_text("utf-8").replace("may be empty", "can be empty"), "utf-8")
    merged = hand_out_and_start()
    assert "can be empty" in cell_called(merged, "length-prompt").source
    assert [cell.source for cell in merged.cells[3:5]] == ["my note", answer]
    assert len(merged.cells) == len(theirs.cells)

    monkeypatch.setenv("PYTHONPATH", str(tmp_path / TOP))
    assert f"{name}: 3 of 3" in execute(path).cells[-1].outputs[0].data["text/plain"]
    graded = assemble(read_notebook(source), read_cells(path)).cells
    assert [cell.source for cell in graded if not cell.metadata] == ["my note"]

    monkeypatch.chdir(tmp_path / TOP)
    merged.cells[3].source = "my later note"
    with jupyter_server(tmp_path) as request:
        address = f"api/contents/{path.relative_to(tmp_path / TOP / 'work').as_posix()}"
        request(address, "PUT", {"type": "notebook", "content": merged}).close()
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(tmp_path / TOP)  # as Finder's Replace does
    source.write_text(source.read_text("utf-8").replace("can be empty", "might be empty"), "utf-8")
    back = hand_out_and_start()
    assert [cell.source for cell in back.cells[3:5]] == ["my later note", answer]
    assert "might be empty" in cell_called(back, "length-prompt").source


@pytest.mark.slow
def test_it_installs_by_itself(handout, tmp_path):
    mine = shutil.copytree(handout[1], tmp_path / "mine")
    if not EXHAUSTIVE:  # test_start_script.py installs the same libraries by the same script
        borrow_libraries(mine / ".venv")
    as_a_student(mine, [sys.executable, "start.py"])
    assert b"Successfully installed" in (mine / "install.log").read_bytes()


@pytest.mark.parametrize(
    ("cell", "old", "new"),
    [
        ("index_map-test-pairs", "HIDDEN TESTS", "HIDDEN TEST"),
        ("index_map-test-pairs", "HIDDEN TESTS", "hidden tests"),
        ("index_map-test-pairs", "HIDDEN TESTS", "HIDEN TESTS"),
        ("index_map-test-pairs", "HIDDEN TESTS", "HIDDEN_TESTS"),
        ("index_map-test-pairs", "### BEGIN HIDDEN TESTS\n", ""),
        ("index_map-test-pairs", "BEGIN", "START"),
        ("rides-answer", "SOLUTION", "SOLUTOIN"),
        ("rides-answer", "BEGIN SOLUTION", "SOLUTION BEGINS"),
        ("setup", "customers =", "### BEGIN SOLUTION\n### END SOLUTION\ncustomers ="),
    ],
)
def test_a_source_with_bad_markers_is_refused(tmp_path, cell, old, new):
    course = small_class(tmp_path / "class")
    source = read_notebook(course.source(NAME))
    cell_called(
        source, "index_map-test-pairs"
    ).source += "\n### BEGIN HIDDEN TESTS\n### END HIDDEN TESTS"
    cell_called(source, cell).source = cell_called(source, cell).source.replace(old, new)
    nbformat.write(source, course.source(NAME))
    with pytest.raises(BadInput, match=f"{NAME}.ipynb"):
        handed_out(course, tmp_path / "course.zip")
    assert not (tmp_path / "course.zip").exists()


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("helper.py", "### BEGIN SOLUTION\nx = 1\n### END SOLUTION"),
        ("lib/helper.py", "def index_reduce(word, names): ..."),
        ("Solutions.txt", "42"),
        ("old.ipynb", json.dumps(notebook(), indent=1)),
    ],
)
def test_another_file_with_a_solution_is_refused(tmp_path, file, content):
    course = small_class(tmp_path / "class")
    paths.write_file(course.source(NAME).parent / file, content.encode())
    (course.source(NAME).parent / "handout.txt").write_text(file)
    with pytest.raises(BadInput, match="would be handed out"):
        handed_out(course, tmp_path / "course.zip")


def test_an_assignment_of_ones_own_is_graded(tmp_path):
    course, name = small_class(tmp_path / "class"), EXAMPLE.stem
    shutil.copytree(EXAMPLE.parent, course.root / "source" / name)
    right = demo.solutions(course.source(name))
    wrong = {
        cell: code.replace("words_of(comment)", "comment.split()") for cell, code in right.items()
    }
    for student, answers in {"right": right, "wrong": wrong, "blank": {}}.items():
        hand_in(course, student, demo.answered(course.source(name), answers), name=name)
    grade_all(course)
    assert {s: row["auto_score"] for s, row in exported(course).items()} == {
        "right": "3",
        "wrong": "1",
        "blank": "0",
    }
    assert "A comma was counted" in feedback(course, "wrong", name)


@pytest.mark.slow
def test_the_demonstration_from_nothing_to_grades(tmp_path):
    assert mrcourse("class", "demo", tmp_path / "c").returncode == 0
    for student in () if EXHAUSTIVE else ("sample-pasted", "sample-half-done"):
        for folder in (tmp_path / "c/submitted" / student).iterdir():
            if folder.name != NAME:  # they hold only answers that sample-complete has too
                shutil.rmtree(folder)
    assert (
        mrcourse(
            "class", "grade", tmp_path / "c", *([] if HAS_SANDBOX else ["--no-sandbox"])
        ).returncode
        == 0
    )
    header, *lines = mrcourse("class", "export", tmp_path / "c").stdout.splitlines()
    assert header == "student,assignment,status,auto_score,auto_max,manual_score,manual_max,note"
    rows = [line.split(",") for line in lines]
    assert {row[2] for row in rows} == {"graded", "review", "unreadable", "missing"}
    assert [row[3] == row[4] for row in rows if row[0] == "sample-complete"] == [
        True for _ in WITHOUT_SPARK
    ]
    assert all(0 < float(row[3]) < float(row[4]) for row in rows if row[0] == "sample-mistaken")
