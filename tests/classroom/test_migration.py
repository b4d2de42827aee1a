"""A class folder of format 1 opens whole."""

import csv
import itertools
import json
import re
import shutil
import zipfile

import pytest

from mrcourse import paths
from mrcourse.assignment_folder import read_hints
from mrcourse.classroom.attempts import Arrival, Sender
from mrcourse.classroom.course import Course
from mrcourse.classroom.handout import TOP, write_handout
from mrcourse.classroom.records import StudentRecord
from tests.helpers.classes import (
    FIXTURES,
    NAME,
    collect_files,
    decide,
    export_text,
    exported,
    feedback,
    grade_all,
    hand_in,
    mark,
    notebook,
    scores,
    small_class,
    unpacked,
)
from tests.helpers.killing import killed_at
from tests.helpers.support import mrcourse

TITLES = {
    "index_map": "Task 1. Where is each word?",
    "index_reduce": "Task 2. One entry of the index",
    "rides": "Task 3. Rides by occupation",
    "price": "Task 4. The price of a ride",
    "written": "Task 5. In your own words",
}


def old_export(name):
    """Read what 0.1.0 exported. Only the notes differ now: they call tasks by their titles."""
    text = (FIXTURES / name).read_text(encoding="utf-8")
    for task, title in TITLES.items():
        text = text.replace(f"{task}-answer", f'""{title}"" (answer)')
        text = text.replace(f"by hand: {task}", f"by hand: {title}")
    return text


EXPORT, TERM = old_export("class-format-1.csv"), old_export("term-format-1.csv")
AFTER = {
    "ada@example.org": ("graded", "12", "2"),
    "ben@example.org": ("missing", "", ""),
    "broken": ("review", "12", "2"),  # was unreadable
    "cy@example.org": ("missing", "", ""),
    "extended": ("graded", "12", "2"),
    "late": ("review", "12", "2"),  # was 0
    "reworded": ("review", "12", "2"),
}


@pytest.fixture
def term(tmp_path):
    return Course.open(unpacked("term-format-1", tmp_path / "term"))


@pytest.fixture
def course(tmp_path):
    return Course.open(unpacked("class-format-1", tmp_path / "old"))


def test_scores_marks_and_comments_are_the_same_before_and_after_grading(course):
    assert mrcourse("class", "export", course.root).stdout == EXPORT
    assert "Repeats are kept" in feedback(course, "ben_2")
    assert [grade_all(course)[0] for _ in range(2)] == [
        "5 to grade, 0 unchanged.",
        "0 to grade, 5 unchanged.",
    ]
    assert mrcourse("class", "export", course.root).stdout == EXPORT
    assert "Well put" in feedback(course, "ada_1")
    assert f"seed={course.seed()})" in course.source(NAME).read_text(encoding="utf-8")


def test_a_term_keeps_its_dates_marks_and_a_removed_assignment_and_gets_its_attempts_back(term):
    before = list(csv.DictReader(TERM.splitlines()))
    assert list(csv.DictReader(export_text(term).splitlines())) == before
    grade_all(term)
    assert {student: scores(term, student, NAME) for student in exported(term)} == AFTER
    assert scores(term, "late", "longest_word") == ("graded", "3", "0")
    for student in ("late", "broken", "reworded", "extended"):
        assert f"For {student}" in feedback(term, student)
    assert exported(term, NAME)["broken"]["note"].count("attempt") == 2  # and no doubt of the mark


def test_a_class_is_migrated_once_even_if_its_mark_is_lost(term):
    exported(term)
    decide(term, "accept", "reworded")
    mark(term, "late", 3)
    before = export_text(term)
    (term.root / paths.CLASS_MARK).unlink()
    assert export_text(Course.open(term.root)) == before


def test_a_source_that_is_broken_during_the_migration_costs_no_attempt(term):
    source = term.source(NAME)
    original = source.read_bytes()
    source.write_text("{")
    export_text(term)
    source.write_bytes(original)
    assert export_text(term) == TERM
    assert len(list(term.root.glob(f"attempts/{NAME}/late/*.ipynb"))) == 2


def test_an_id_that_was_made_up_for_a_canvas_sender_can_be_given_to_its_student(course):
    work = course.notebook("submitted", "ben_2", NAME).read_bytes()
    collect_files(course, {f"ben_LATE_2_20_{NAME}.ipynb": work}, "id,name\ns1,Benjamin Li\n")
    assert scores(course, "ben_2", NAME)[0] == "review"
    decide(course, "give_to", "ben_2", ["s1"])
    assert scores(course, "s1", NAME) == ("graded", "11.5", "")
    assert "ben_2" not in exported(course)


def test_group_work_that_went_to_the_wrong_student_moves_with_its_mark(term):
    sheet = "Identifier,Full name,Email address,Group\nParticipant 11,Ada Chen,ada@example.org,B\n"
    sheet += "Participant 12,Ben Okafor,ben@example.org,Team A\n"
    work = term.notebook("submitted", "ada@example.org", NAME).read_bytes()
    collect_files(term, {f"Team A_11_assignsubmission_file/{NAME}.ipynb": work}, sheet)
    assert scores(term, "ada@example.org", NAME)[0] == "missing"
    assert scores(term, "ben@example.org", NAME)[1:] == ("12", "2")


@pytest.mark.slow
def test_a_migration_that_is_killed_at_any_write_loses_nothing(term, tmp_path):
    def state(course):
        return export_text(course), (course.root / "nbgrader_config.py").read_bytes(), course.seed()

    expected = state(term)
    for write in itertools.count(step=5):
        root = unpacked("term-format-1", tmp_path / str(write))
        old = {file: file.read_bytes() for file in root.glob("[rs]*ed/**/*.ipynb")}
        with killed_at(write):
            export_text(Course.open(root))
            break
        assert state(Course.open(root)) == expected
        assert {file: file.read_bytes() for file in old} == old
    assert write > 50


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
    echo = "def index_reduce(_, names): return sorted({n for n in names if n[-1].isalpha()})"
    (new.root / paths.CLASS_MARK).write_text(json.dumps({"format": 3, "seed": 10**11 + 37}))
    hand_in(new, "ada", notebook(index_reduce=echo))
    grade_all(new)
    assert set(re.findall(r"\w\.(\d\d?)&#39;", feedback(new, "ada"))) == {"37"}


def test_a_record_that_calls_its_reasons_for_review_doubts_is_read():
    record = StudentRecord(identity_reviews={"folder:ada": "is not on the roster"})
    record.add("1", Arrival(Sender("folder", "ada"), "download", review_reasons=("odd",)))
    text = re.sub("identity_reviews|review_reasons", "doubts", json.dumps(record, default=vars))
    assert StudentRecord.from_json(json.loads(text)) == record
