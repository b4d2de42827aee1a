"""Nothing is lost, and nothing old is passed on."""

import io
import os
import re
import signal
import subprocess
import sys

import nbformat
import pytest

from mrcourse.classroom.class_record import refresh
from mrcourse.classroom.returning.grades import Request, write_totals
from mrcourse.notebook_files import read_notebook
from mrcourse.study.guides import source_of
from tests.helpers.classes import (
    FULL,
    HAS_SANDBOX,
    NAME,
    TENTH_A_DAY,
    as_bytes,
    decide,
    due,
    exported,
    feedback,
    grade_all,
    hand_in,
    mark,
    notebook,
    small_class,
)
from tests.helpers.support import cell_called, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def course(tmp_path):
    """Ada has full automatic points, and her written answer has been marked."""
    course = small_class(tmp_path / "class", 'c.LateSubmissionPlugin.penalty_method = "zero"')
    hand_in(course, "ada", notebook())
    grade_all(course)
    with course.gradebook() as book:
        grade = book.find_grade("written-answer", NAME, NAME, "ada")
        grade.manual_score, grade.needs_manual_grade = 2, False
        book.find_comment("written-answer", NAME, NAME, "ada").manual_comment = "Well put"
        book.db.commit()
    return course


def ada(course):
    row = exported(course)["ada"]
    return row["status"], row["auto_score"], row["manual_score"]


def correct_a_test(course, text, points=2):
    source = read_notebook(course.source(NAME))
    test = cell_called(source, "index_map-test-pairs")
    test.source, test.metadata.nbgrader.points = text, points
    nbformat.write(source, course.source(NAME))


def test_a_changed_answer_is_flagged_until_a_person_has_looked(course):
    hand_in(course, "ada", notebook(written="Something else."))
    grade_all(course)
    correct_a_test(course, "pass")
    grade_all(course)
    assert ada(course) == ("review", str(FULL), "2")
    assert "changed after it was marked" in exported(course)["ada"]["note"]
    with course.gradebook() as book:
        book.find_submission_notebook(NAME, NAME, "ada").flagged = False
        book.db.commit()
    correct_a_test(course, "pass  # again")
    grade_all(course)
    assert ada(course) == ("graded", str(FULL), "2")


@pytest.mark.parametrize(
    ("test", "status", "points"),
    [("False", "graded", 15), ("0.5", "graded", 15), ("assert False", "review", 10)],
)
def test_a_corrected_test_keeps_marks_and_only_raising_counts(course, test, status, points):
    correct_a_test(course, test, points=5)
    grade_all(course)
    assert ada(course) == (status, str(points), "2")
    assert exported(course)["ada"]["auto_max"] == "15"


def test_a_failed_hidden_assertion_does_not_show_its_source(course):
    correct_a_test(
        course, "### BEGIN HIDDEN TESTS\nassert 'secret' == 1, 'Try again'\n### END HIDDEN TESTS"
    )
    grade_all(course)
    assert "AssertionError: Try again" in feedback(course, "ada")
    assert "secret" not in feedback(course, "ada")


def gradebook_content(course):
    with course.gradebook() as book:
        return sorted(
            (s.student_id, n.flagged, g.name, g.auto_score, g.manual_score, g.needs_manual_grade)
            for s in book.assignment_submissions(NAME)
            for n in s.notebooks
            for g in n.grades
        )


KILLS = [  # each comes after this line of progress
    ("12 to grade", "SIGKILL"),
    (r"\[1/|0 to grade", "SIGKILL"),
    (r"\[2/|[01] to grade", "SIGINT"),
    (r"\[(\d+)/\1\]|0 to grade", "SIGKILL"),  # all is graded, and the gradebook is next
]


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_killing_class_grade_again_and_again_gives_the_same_gradebook(tmp_path):
    calm, killed = small_class(tmp_path / "calm"), small_class(tmp_path / "killed")
    work = {
        f"s{n}": as_bytes(notebook(written=str(n), **[{}, {"price": ""}, {"blank": True}][n % 3]))
        for n in range(12)
    }
    for student, content in work.items():
        hand_in(calm, student, content)
        hand_in(killed, student, content)
    grade_all(calm)
    command = [sys.executable, "-m", "mrcourse", "class", "grade", killed.root, "--jobs=2"]
    command += [] if HAS_SANDBOX else ["--no-sandbox"]
    for progress, sign in KILLS:
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as job:
            assert any(re.match(progress, line) for line in job.stderr)
            job.send_signal(getattr(signal, sign))
            job.wait()
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as job:
        wait_until(lambda: any(killed.root.glob("feedback/*/*/*")))
        job.kill()
    subprocess.run(command, check=True, capture_output=True)
    assert gradebook_content(killed) == gradebook_content(calm)
    assert exported(killed) == exported(calm)
    for student, content in work.items():
        assert [f.read_bytes() for f in killed.folder("submitted", student, NAME).iterdir()] == [
            content
        ]


def add_task_cell(course, points):
    marks = {"grade_id": "essay", "task": True, "points": points, "schema_version": 3}
    marks |= {"grade": False, "solution": False, "locked": True}
    source = read_notebook(source_of(NAME))
    source.cells.append(nbformat.v4.new_markdown_cell("Discuss.", metadata={"nbgrader": marks}))
    nbformat.write(source, course.source(NAME))


def test_a_total_has_the_marks_so_far_and_is_the_same_everywhere(tmp_path):
    course = small_class(tmp_path / "class", TENTH_A_DAY)
    add_task_cell(course, 5)
    hand_in(course, "ada", notebook())
    hand_in(course, "ada", b"2030-01-02 10:00", "timestamp.txt")
    due(course, "2030-01-01")
    grade_all(course)
    mark(course, "ada", 3)
    out = io.StringIO()
    write_totals(refresh(course, print), Request("canvas", NAME, unmarked="zero"), out, print)
    assert out.getvalue().endswith(",13\n")  # 12 and 3, less a tenth of 20
    assert re.search(r"Total so far</td>\s*<td[^>]*>13 of 20", feedback(course, "ada"))


def test_a_task_cell_is_flagged_when_its_answer_changes_or_its_points_drop(tmp_path):
    course = small_class(tmp_path / "class")

    def answer(text):
        submission = notebook(blank=True)
        submission.cells.insert(1, nbformat.v4.new_markdown_cell(text))
        hand_in(course, "ada", submission)
        grade_all(course)

    add_task_cell(course, 4)
    answer("First thoughts")
    with course.gradebook() as book:
        book.find_grade("essay", NAME, NAME, "ada").manual_score = 3
        book.db.commit()
    assert ada(course) == ("graded", "0", "3")
    add_task_cell(course, 2)
    grade_all(course)
    assert "above its maximum" in exported(course)["ada"]["note"]
    answer("Second thoughts")
    assert "marked by hand: essay" in exported(course)["ada"]["note"]


def test_a_mark_is_reviewed_when_its_question_is_worth_other_points(course):
    def status(points=None):
        if points:
            source = read_notebook(course.source(NAME))
            cell_called(source, "written-answer").metadata.nbgrader.points = points
            nbformat.write(source, course.source(NAME))
        return refresh(course, print).row(NAME, "ada").status

    assert status(points=6) == "review"
    with course.gradebook() as book:
        book.find_comment("written-answer", NAME, NAME, "ada").manual_comment = "Only words."
        book.db.commit()
    assert status() == "review"
    assert status(points=3) == "graded"
    for points in (6, 8):  # another mark ends it, and so does the same one again
        assert status(points) == "review"
        mark(course, "ada", 4)
        assert status() == "graded"
    assert status(points=5) == "review"
    grade_all(course)
    assert "given out of 8, and it is now worth 5" in decide(course, "accept", "ada")[0]
    assert ada(course) == ("graded", str(FULL), "4")
    assert status(points=10) == "review"
    mark(course, "ada", 0)
    assert status(points=3) == "graded"
