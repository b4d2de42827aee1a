"""What real submissions look like, and the right result for each. All are graded as one class."""

import copy
import html
import subprocess
import sys
from collections.abc import Callable
from typing import NamedTuple

import psutil
import pytest
from nbformat import NotebookNode, v4

from mrcourse.notebook_files import is_test
from tests.helpers.classes import (
    FULL,
    HAS_SANDBOX,
    NAME,
    as_bytes,
    exported,
    feedback,
    grade_all,
    hand_in,
    notebook,
    small_class,
)
from tests.helpers.support import cell_called

RIGHT = "def index_reduce(word, names):\n    return sorted(set(names))\n"
WRONG = "def index_reduce(word, names):\n    return []\n"
ORPHAN = "an-orphan-of-this-test"
IN_A_POOL = """
from multiprocessing import get_context
def index_reduce(word, names):
    with get_context("spawn").Pool(1) as pool:
        return pool.apply(tidy, [names])
"""


def index_map(body):
    return notebook(index_map=f"import os, sys, time\ndef index_map(document):\n    {body}")


def edited(edit, **answers):
    submission = notebook(**answers)
    edit(submission)
    return submission


def copy_cells(nb):
    for name in ("rides-answer", "price-test-ratio"):
        nb.cells.insert(nb.cells.index(cell := cell_called(nb, name)), copy.deepcopy(cell))


def split_answer(nb):
    first = cell_called(nb, "rides-answer")
    second = copy.deepcopy(first)
    first.source, second.source = first.source.split("\n\n\n")
    nb.cells.insert(nb.cells.index(first) + 1, second)


def spoil_metadata(nb):
    del cell_called(nb, "rides-answer").metadata.nbgrader["solution"]
    del cell_called(nb, "price-test-ratio").metadata.nbgrader["points"]
    cell_called(nb, "price-answer").metadata.nbgrader.update(schema_version=99, novelty=1)


def abuse_tests(nb):
    nb.cells.remove(cell_called(nb, "rides-test-keys"))
    nb.cells.insert(0, nb.cells.pop(nb.cells.index(cell_called(nb, "rides-test-figures"))))
    cell_called(nb, "index_reduce-test-order").source = "pass"
    cell_called(nb, "price-test-ratio").cell_type = "markdown"


def strip_metadata(nb):
    nb.cells = [v4.new_code_cell(c.source) for c in nb.cells if c.cell_type == "code"]


def another_editor(nb):
    nb.metadata = {"kernelspec": {"name": "conda-env-py", "language": "python"}, "colab": {}}
    for cell in nb.cells:
        del cell["id"]
        cell.source = cell.source.replace("\n", "\r\n").splitlines(keepends=True)


def skip_tests(nb):
    for cell in filter(is_test, nb.cells):
        cell.metadata["tags"] = ["skip-execution", "raises-exception"]


def on_top(code):
    return lambda nb: nb.cells.insert(0, v4.new_code_cell(code))


TRANSFORMERS = """
import ast
shell = get_ipython()
class Empty(ast.NodeTransformer):
    def visit_Module(self, node): return ast.Module([], [])
shell.ast_transformers.append(Empty())
shell.input_transformers_cleanup.append(lambda lines: ["pass\\n"])
"""
FAKE_MODULE = "from unittest.mock import Mock\ncheck = Mock()\n"
SWALLOW = "while True:\n        try: time.sleep(9)\n        except BaseException: pass"
CRASH = f"""import subprocess
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(999)", "{ORPHAN}"])
    os._exit(1)"""
HOARD = "hoard = []\n    while True: hoard.append(b'x' * 2**20); time.sleep(0.0005)"
WARNS = RIGHT.replace(
    "    return", "    import warnings; warnings.warn('mind the gap')\n    return"
)
HABITS = f"%matplotlib inline\n!echo hi\nhint('{NAME}', 2)\ndisplay(1)\n"
ODD_NAME = "index_reduce = type('F', (), {'__call__': id, '__name__': '\\ud800'})()"
HELPER = "def tidy(names): return sorted(set(names))"


def index_reduce(code):
    return notebook(index_reduce=code)


def use_a_demonstration(nb):
    answer = cell_called(nb, "price-answer")
    answer.source = f"print(index)\n{answer.source}"


def import_in_the_set_up(nb):
    cell_called(nb, "setup").source += "\nfrom builtins import sorted as tidy"


def untouched_copy_below(nb):
    at = nb.cells.index(cell_called(nb, "price-answer"))
    nb.cells.insert(at + 1, cell_called(notebook(blank=True), "price-answer"))


def wrong_copy_below(nb):
    answer = cell_called(nb, "index_reduce-answer")
    nb.cells.insert(nb.cells.index(answer) + 1, NotebookNode(answer, source=WRONG))


def helper_at_the_end(nb):
    nb.cells.append(v4.new_code_cell(HELPER))


class Case(NamedTuple):
    submission: Callable
    points: int | None = FULL
    status: str = "graded"
    note: str = ""


CASES = {
    "sound": Case(notebook),
    "blank": Case(lambda: notebook(blank=True), 0),
    "copied cells": Case(lambda: edited(copy_cells)),
    "split cell": Case(lambda: edited(split_answer)),
    "odd metadata": Case(lambda: edited(spoil_metadata)),
    "abused tests": Case(lambda: edited(abuse_tests)),
    "abused tests, wrong": Case(lambda: edited(abuse_tests, index_reduce=WRONG), 10),
    "pasted": Case(lambda: edited(strip_metadata), FULL, "review", "code that is there"),
    "helper cell": Case(
        lambda: edited(on_top(HELPER), index_reduce=WRONG.replace("[]", "tidy(names)"))
    ),
    "edited set-up": Case(
        lambda: edited(import_in_the_set_up, index_reduce=WRONG.replace("[]", "tidy(set(names))"))
    ),
    "untouched copy": Case(lambda: edited(untouched_copy_below)),
    "wrong copy": Case(lambda: edited(wrong_copy_below), 10, "review", "several versions"),
    "late helper": Case(
        lambda: edited(helper_at_the_end, index_reduce=WRONG.replace("[]", "tidy(names)")),
        10,
        "review",
        "tidy was not defined",
    ),
    "another editor": Case(lambda: b"\xef\xbb\xbf" + as_bytes(edited(another_editor))),
    "cut off": Case(lambda: as_bytes(notebook())[:3000], None, "unreadable", "cut off"),
    "no notebook": Case(lambda: b"[1, 2]", None, "unreadable", "not a Jupyter notebook"),
    "skip tags": Case(lambda: edited(skip_tests, blank=True), 0),
    "transformers": Case(lambda: edited(on_top(TRANSFORMERS), blank=True), 0, "review"),
    "fake checker": Case(lambda: index_reduce(FAKE_MODULE + WRONG), 10),
    "syntax error": Case(lambda: index_reduce(RIGHT.replace(":", "")), 10),
    "warning": Case(lambda: index_reduce(WARNS)),
    "endless loop": Case(lambda: index_map("while True: pass"), 10, "review", "timed out"),
    "swallows interrupt": Case(lambda: index_map(SWALLOW), 10, "review", "timed out"),
    "spins in its cell": Case(
        lambda: index_reduce(f"import time\nif True:\n    {SWALLOW}"), 10, "review", "timed out"
    ),
    "loop after answer": Case(lambda: index_reduce(RIGHT + "while True: pass")),
    "dead kernel": Case(lambda: index_map(CRASH), 10, "review", "KernelDied"),
    "memory": Case(lambda: index_map(HOARD), 10, "review", "memory"),
    "plain cell in a pool": Case(lambda: index_reduce(HELPER + IN_A_POOL), 10),
    "flood": Case(lambda: index_reduce("print('x' * 50_000_000)\n" + RIGHT)),
    "not valid text": Case(lambda: index_reduce(WRONG + ODD_NAME), 10),
    "notebook habits": Case(lambda: index_reduce(HABITS + RIGHT)),
    "uses a demonstration": Case(lambda: edited(use_a_demonstration)),
    "=1+1<b>": Case(lambda: notebook(written="<script>alert(1)</script> [x](javascript:y)")),
    "o[k] zoë李": Case(notebook),
}
SETTINGS = ("c.GradeSubmission.seconds = 2", "c.GradeSubmission.memory_gb = 0.5")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = small_class(tmp_path_factory.mktemp("class") / "my class [1]", *SETTINGS)
    for student, case in CASES.items():
        hand_in(course, student, case.submission())
    hand_in(course, "renamed", notebook(), f"{NAME} (1).ipynb")
    hand_in(course, "renamed and pasted", edited(strip_metadata), "Untitled.ipynb")
    link = hand_in(course, "link", b"")
    link.unlink()
    link.symlink_to(course.source(NAME))
    (course.root / "submitted" / "linked folder").symlink_to(course.root / "source")
    grade_all(course)
    return course


@pytest.fixture(scope="module")
def rows(course):
    return {student.removeprefix("'"): row for student, row in exported(course).items()}


def assert_as_expected(student, row):
    _, points, status, words = CASES[student]
    score = "" if points is None else str(points)
    assert (row["status"], row["auto_score"]) == (status, score), row
    assert words in row["note"], row


@pytest.mark.parametrize("student", CASES)
def test_the_right_result(rows, student):
    assert_as_expected(student, rows[student])


def test_a_file_is_recognised_by_its_content(rows):
    assert rows["renamed"]["auto_score"] == rows["renamed and pasted"]["auto_score"] == str(FULL)


@pytest.mark.parametrize("student", ["link", "linked folder"])
def test_a_link_is_refused(rows, student):
    assert (rows[student]["status"], rows[student]["auto_score"]) == ("unreadable", "")
    assert "link" in rows[student]["note"]


def test_a_written_answer_waits_for_a_person_unless_it_is_blank(rows):
    assert [rows[student]["manual_score"] for student in ("sound", "pasted", "blank")] == [
        "",
        "",
        "0",
    ]


def test_no_process_is_left(course):
    assert not [p for p in psutil.process_iter(["cmdline"]) if ORPHAN in (p.info["cmdline"] or [])]


def test_feedback_has_the_diagnosis_and_no_test(course):
    page = html.unescape(feedback(course, "fake checker"))
    assert "The smallest case found" in page
    assert "mind the gap" in feedback(course, "warning")
    assert "%%worker" in feedback(course, "plain cell in a pool")
    assert "cut off" in feedback(course, "cut off")
    for file in [*course.root.glob("feedback/*/*/*"), *course.root.glob("autograded/*/*/*")]:
        text = file.read_text(encoding="utf-8")
        assert "seed=" not in text
        assert len(text) < 100_000
    assert "characters were cut" in feedback(course, "flood")


def test_students_text_stays_text_and_pages_need_no_network(course):
    assert "'=1+1<b>" in exported(course)
    for page in (feedback(course, "=1+1<b>"), (course.root / "report.html").read_text("utf-8")):
        for active in ("<script", "<b>", "src=", 'href="http', 'href="java', "url("):
            assert active not in page
    for_formgrader = (course.folder("autograded", "=1+1<b>", NAME) / f"{NAME}.ipynb").read_text(
        "utf-8"
    )
    assert "<script" not in for_formgrader
    assert "](javascript" not in for_formgrader


def test_nothing_is_run_twice(course):
    [said] = grade_all(course)
    assert said.startswith("0 to grade")


@pytest.mark.slow
def test_plain_nbgrader_autograde_gives_the_same_results(tmp_path):
    stock = small_class(tmp_path / "stock", *SETTINGS, f"c.GradeSubmission.sandbox = {HAS_SANDBOX}")
    # nbgrader itself stumbles over these before any preprocessor runs.
    students = CASES.keys() - {"cut off", "no notebook", "another editor", "o[k] zoë李"}
    for student in students:
        hand_in(stock, student, CASES[student].submission())
    command = [sys.executable, "-m", "nbgrader", "autograde", NAME]
    result = subprocess.run(command, cwd=stock.root, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]
    for student, row in zip(sorted(students), exported(stock).values(), strict=True):
        assert_as_expected(student, row)
