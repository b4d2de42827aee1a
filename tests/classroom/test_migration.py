"""A class folder of format 1 opens whole."""

import json
import shutil
import zipfile

import pytest

from mrcourse import paths
from mrcourse.assignment_folder import read_hints
from mrcourse.classroom.course import Course
from mrcourse.classroom.handout import TOP, write_handout
from mrcourse.classroom.notes import GradingNote
from tests.helpers.classes import (
    FIXTURES,
    NAME,
    feedback,
    grade_all,
    hand_in,
    notebook,
    small_class,
    unpacked,
)
from tests.helpers.support import mrcourse

EXPORT = (FIXTURES / "class-format-1.csv").read_text(encoding="utf-8")


@pytest.fixture
def course(tmp_path):
    return Course.open(unpacked("class-format-1", tmp_path / "old"))


def test_scores_marks_and_comments_are_the_same_before_and_after_grading(course):
    assert mrcourse("class", "export", course.root).stdout == EXPORT
    assert "Repeats are kept" in str(*GradingNote.load(course, NAME, "ben_2").findings.values())
    assert [grade_all(course)[0] for _ in range(2)] == [
        "6 to grade, 0 unchanged.",
        "0 to grade, 6 unchanged.",
    ]
    assert mrcourse("class", "export", course.root).stdout == EXPORT
    assert "Well put" in feedback(course, "ada_1")
    assert f"seed={course.seed()})" in course.source(NAME).read_text(encoding="utf-8")


def test_an_interrupted_migration_is_finished(course):
    before = (mark := course.root / paths.CLASS_MARK).read_bytes()
    seed, config = course.seed(), (course.root / "nbgrader_config.py").read_bytes()
    mark.write_bytes(before)
    assert (Course.open(course.root).seed(), json.loads(mark.read_bytes())["format"]) == (seed, 2)
    assert (course.root / "nbgrader_config.py").read_bytes() == config


@pytest.mark.slow
def test_its_handout_has_the_checks_and_the_files_and_no_third_hint(course, tmp_path):
    write_handout(course, tmp_path / "course.zip", 2, print)
    zipfile.ZipFile(tmp_path / "course.zip").extractall(tmp_path)
    exercises = tmp_path / TOP / "notebooks/exercises"
    assert (exercises / NAME / "checks/index.py").is_file()
    assert (exercises / "longest_word/comments.txt").is_file()
    task = read_hints(exercises / NAME / f"{NAME}.ipynb")["index_reduce"]
    assert (set(task), len(task["hints"])) == ({"title", "hints"}, 2)


@pytest.mark.slow
def test_an_assignment_copied_into_a_new_class_takes_that_classes_seed(course, tmp_path):
    new = small_class(tmp_path / "new", names=["sketches"])
    shutil.copytree(course.source(NAME).parent, new.root / "source" / NAME)
    # A file's name ends in the last digits of the seed, so this passes on the public one alone.
    echo = "def index_reduce(_, names): return sorted({n for n in names if n[:-4].isalpha()})"
    (new.root / paths.CLASS_MARK).write_text(json.dumps({"format": 2, "seed": 10**11 + 37}))
    hand_in(new, "ada", notebook(index_reduce=echo))
    grade_all(new)
    assert "37.txt" in feedback(new, "ada")
    assert f"{course.seed() % 100}.txt" not in feedback(new, "ada").replace("37.txt", "")
