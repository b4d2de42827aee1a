"""`class check`, and what it lets into a handout."""

import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest

from mrcourse import release
from mrcourse.assignment_folder import given_files
from mrcourse.classroom.creation import publish_all
from mrcourse.classroom.validation import validate
from mrcourse.errors import BadInput
from mrcourse.notebook_files import read_notebook
from tests.helpers.assignments import EXAMPLE, write_assignment
from tests.helpers.classes import HAS_SANDBOX, NAME, exported, grade_all, hand_in, small_class
from tests.helpers.support import cell_called, mrcourse

BODY = "    return sum(helpers.weight(word) for word in words)"
ANSWER = f"def total(words):\n    ### BEGIN SOLUTION\n{BODY}\n    ### END SOLUTION"
CELLS = {
    "setup": "import helpers",
    "total-prompt": "## Task 1. Weigh (9 points)\n\nThere are 9 automatic points, and 1 for you.",
    "total-answer": ANSWER,
    "total-test": "assert total(['ab', 'c']) == 3",
}
FILES = {"helpers.py": "weight = len", "marking_key.md": "Give a point for the sum."}


@pytest.fixture
def course(tmp_path):
    made = small_class(tmp_path / "class")
    shutil.rmtree(made.source(NAME).parent)
    return made


def shipped(course, tmp_path):
    result = mrcourse("class", "handout", course.root, "--out", tmp_path / "course.zip")
    assert result.returncode == 0, result.stdout + result.stderr
    names = zipfile.ZipFile(tmp_path / "course.zip").namelist()
    return {name.partition("/own/")[2] for name in names if "/own/" in name}, result.stdout


def test_a_helper_file_goes_out_and_is_graded_with_and_a_key_stays(course, tmp_path):
    source = write_assignment(course.root / "source", CELLS, FILES)
    files, printed = shipped(course, tmp_path)
    assert files == {"own.ipynb", "helpers.py", "handout.txt", "feedback/hints.toml"}
    assert all(file in printed for file in files)
    assert "keeps back: marking_key.md" in printed
    hand_in(course, "ada", source.read_bytes(), name="own")
    grade_all(course)
    assert [exported(course)["ada"][part] for part in ("status", "auto_score")] == ["graded", "1"]


@pytest.mark.slow
def test_nbgraders_own_command_releases_the_same_files(course):
    write_assignment(course.root / "source", CELLS, FILES)
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", "own", "--force"]
    for _ in range(2):
        subprocess.run(command, cwd=course.root, check=True, capture_output=True)
        assert {f.name for f in (course.root / "release/own").iterdir()} == {
            "own.ipynb",
            "helpers.py",
        }


@pytest.mark.slow
def test_nbgraders_own_feedback_holds_no_private_file(course):
    source = write_assignment(course.root / "source", CELLS, FILES)
    hand_in(course, "ada", source.read_bytes(), name="own")
    publish_all(course)
    for step in (
        ["autograde", f"--GradeSubmission.sandbox={HAS_SANDBOX}"],
        ["generate_feedback", "-f"],
    ):
        command = [sys.executable, "-m", "nbgrader", *step, "own"]
        subprocess.run(command, cwd=course.root, check=True, capture_output=True)
    assert {f.name for f in (course.root / "feedback/ada/own").iterdir()} == {
        "own.html",
        "helpers.py",
    }


def test_a_slip_in_a_check_is_shown_with_its_line(grader, tmp_path):
    cells = {"setup": "import helpers\nfrom mrcourse.checks.assignments import own as check"}
    checks = "import random\ndef weighs(total):\n    random.Random().sampel()"
    files = FILES | {"checks.py": checks}
    source = write_assignment(
        tmp_path, CELLS | cells | {"total-test": "check.weighs(total)"}, files
    )
    [problem] = validate(grader, source, 1).problems
    assert "no attribute 'sampel'" in problem
    assert "in checks.py, line 3" in problem


@pytest.mark.slow
def test_a_handout_whose_solution_fails_is_refused_and_its_students_reviewed(course, tmp_path):
    source = write_assignment(course.root / "source", CELLS, FILES | {"handout.txt": "# none"})
    result = mrcourse("class", "handout", course.root, "--out", tmp_path / "course.zip")
    assert (result.returncode, (tmp_path / "course.zip").exists()) == (1, False)
    assert "the solution fails total-test" in result.stdout
    assert "helpers.py, marking_key.md, list that in handout.txt" in result.stdout
    hand_in(course, "ada", source.read_bytes(), name="own")
    grade_all(course)
    assert exported(course)["ada"]["status"] == "review"


@pytest.mark.parametrize(
    ("test", "problem"),
    [
        ("assert callable(total)", "the stub, with no answer written, passes total-test"),
        ("assert total(open('marking_key.md').read().split())", "with only the handout's files"),
    ],
)
def test_a_test_that_proves_nothing_or_that_students_cannot_run(grader, tmp_path, test, problem):
    files = FILES | {"handout.txt": "helpers.py"}
    source = write_assignment(tmp_path, CELLS | {"total-test": test}, files)
    assert problem in validate(grader, source, 1).problems[0]


@pytest.mark.slow
def test_a_test_that_cannot_cross_is_named(course):
    test = "import inspect\nassert 'sum' in inspect.getsource(total)"
    write_assignment(course.root / "source", CELLS | {"total-test": test}, FILES)
    result = mrcourse("class", "check", course.root)
    assert result.returncode == 0
    assert "total-test cannot be judged outside" in result.stdout


@pytest.mark.parametrize(
    "extra",
    [
        {"unmarked": "def total(words):\n    return len(''.join(words))"},
        {"unmarked": f"def my_try(words):\n{BODY}"},
        {"later-prompt": f"For the record:\n\n{BODY}"},
    ],
)
def test_another_cell_with_the_answer_is_refused(tmp_path, extra):
    with pytest.raises(BadInput, match=r"cell 5, .* would be handed out"):
        release.released(write_assignment(tmp_path, CELLS | extra, FILES))


def test_the_prose_follows_the_points(tmp_path):
    source = write_assignment(tmp_path, CELLS, FILES)
    for points, heading in ((1, "(1 point)"), (2.5, "(2.5 points)")):
        notebook = read_notebook(source)
        cell_called(notebook, "total-test").metadata.nbgrader.points = points
        nbformat.write(notebook, source)
        released = nbformat.reads(release.released(source)["own.ipynb"].decode(), 4)
        assert cell_called(released, "total-prompt").source == (
            f"## Task 1. Weigh {heading}\n\nThere are {points} automatic points, and 0 for you."
        )


@pytest.mark.parametrize("place", ["own/feedback/hints.toml", "own.hints.toml"])
def test_both_of_two_hints_go_out(tmp_path, place):
    source = write_assignment(tmp_path, CELLS, FILES | {"feedback/.keep": ""})
    (tmp_path / place).write_text('[total]\ntitle = "T"\nhints = ["one", "two"]\ngiveaway = "all"')
    hints = release.for_handout(source, ())["feedback/hints.toml"]
    assert (b'["one", "two"]' in hints, b"all" in hints) == (True, False)


def test_the_list_as_windows_saves_it_and_what_it_may_not_name(tmp_path):
    source = write_assignment(tmp_path, CELLS, FILES | {"data/a b.csv": "", "feedback/key.txt": ""})
    listing = source.with_name("handout.txt")
    listing.write_bytes(b"\xef\xbb\xbf# files\r\n\r\n helpers.py \r\ndata\\a b.csv")
    assert [file.name for file in given_files(source)] == ["a b.csv", "helpers.py"]
    for entry in ("feedback/key.txt", "./feedback", ".", "../own", "/etc", "helper.py", "Feedback"):
        listing.write_text(entry)
        with pytest.raises(BadInput, match=r"handout\.txt lists"):
            given_files(source)


@pytest.mark.slow
def test_the_example_and_its_bank(course):
    folder = shutil.copytree(EXAMPLE.parent, course.root / "source" / EXAMPLE.stem)
    sound = mrcourse("class", "check", course.root, "--banks")
    assert (sound.returncode, "graded the 3 answers" in sound.stdout) == (0, True)
    checks = folder / "checks.py"
    checks.write_text(checks.read_text().replace("serial(rows) + 1", "0"))
    spoilt = mrcourse("class", "check", course.root, "--banks")
    assert (spoilt.returncode, "'split for words_of': its diagnosis" in spoilt.stdout) == (1, True)
