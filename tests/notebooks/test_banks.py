"""The checks, tested on each assignment's bank: through the boundary, and as in a notebook."""

import math
import re
import shutil

import nbformat
import pytest

from mrcourse import paths
from mrcourse.authoring.strict_nbval import search_limited_to
from mrcourse.checks.mending import MOST_SECONDS
from mrcourse.grading import bank
from mrcourse.grading.grader import Terms
from mrcourse.notebook_files import grade_id, is_answer, is_test, read_notebook, task_of
from mrcourse.study.guides import source_of
from tests.helpers.assignments import write_assignment
from tests.helpers.classes import new_grader
from tests.helpers.kernel import real_kernel
from tests.helpers.reach import tasks_within_reach
from tests.helpers.support import (
    ASSIGNMENTS,
    EACH_ASSIGNMENT,
    EXHAUSTIVE,
    WITHOUT_SPARK,
    cell_called,
)

BANKS = {name: bank.read_bank(source_of(name)) for name in ASSIGNMENTS}
NO_SEARCH = -1  # seconds for finding a faulty line: what the slowest of machines would get done


def answers(kind):
    """The quick tests take the first wrong one of each assignment, and the slow ones the rest."""
    return [
        pytest.param(
            name, entry, id=f"{name}: {entry['name']}", marks=pytest.mark.slow if n else ()
        )
        for name in WITHOUT_SPARK
        for n, entry in enumerate(BANKS[name][kind])
    ]


def needs_search(entry):
    """Its line must be found, however long that takes on this machine."""
    return "Look at" in entry["says"]


@pytest.fixture(scope="module")
def grader():
    """One of this file's own, since its examiner keeps the last limit on the search."""
    with new_grader() as own:
        yield own


@pytest.fixture(scope="module")
def source_for(tmp_path_factory):
    """Rewrite a copy of a source, with only the tests that an answer can affect."""
    copies = shutil.copytree(paths.EXERCISES, tmp_path_factory.mktemp("banks") / "exercises")

    def rewrite(name, submitted, seconds=MOST_SECONDS, is_whole=False):
        notebook = read_notebook(source_of(name))
        if not (is_whole or EXHAUSTIVE):
            tasks = tasks_within_reach(source_of(name), submitted)
            notebook.cells = [c for c in notebook.cells if not is_test(c) or task_of(c.id) in tasks]
        cell_called(notebook, "setup").source += f"\n{search_limited_to(seconds)}"
        nbformat.write(notebook, path := copies / name / f"{name}.ipynb")
        return path

    return rewrite


@pytest.mark.parametrize(
    ("task", "code", "reached"),
    [
        ("a", "import math\ndef a(): return 2", "abc"),  # c calls b, which calls a
        ("b", "def b(:", "bc"),
        ("c", "def c(): return 2", "c"),
        ("c", "def c(): return 2\nmax = 0", "cd"),
        ("c", "from cmath import pi\ndef c(): return 2", "ce"),
    ],
)
def test_a_task_that_uses_a_changed_name_is_within_reach(tmp_path, task, code, reached):
    solutions = {"a": "1", "b": "a()", "c": "b()", "d": "max(1, 2)", "e": "pi"}
    cells = {"setup": "from math import pi"}
    for name, value in solutions.items():
        cells |= {f"{name}-answer": f"def {name}(): return {value}", f"{name}-test": f"{name}()"}
    source = write_assignment(tmp_path, cells)
    assert tasks_within_reach(source, bank.solved(source, {task: code})) == set(reached)


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_bank_is_large_enough_and_covers_every_task(name):
    assert len(BANKS[name]["wrong"]) >= 8
    assert len(BANKS[name]["right"]) >= 3
    tests = filter(is_test, read_notebook(source_of(name)).cells)
    assert {entry["task"] for entry in BANKS[name]["wrong"]} == {task_of(t.id) for t in tests}


@pytest.mark.parametrize(("name", "entry"), answers("wrong"))
def test_a_mistake_is_diagnosed_and_costs_its_own_task_only(grader, source_for, name, entry):
    submitted = bank.wrong_answer(source_of(name), entry)
    is_last = entry == BANKS[name]["wrong"][-1]  # so that each assignment is once graded whole
    for seconds in (MOST_SECONDS, math.inf):  # a search to the end can take a minute
        source = source_for(name, submitted, seconds, is_whole=is_last)
        grade = grader.grade(Terms(source), bank.wrong_answer(source, entry))
        if not (needs_search(entry) and bank.misjudged(entry, grade)):
            break
    assert bank.misjudged(entry, grade) is None
    assert grade.review_reasons == []
    taught = read_notebook(source_of(name)).metadata.mrcourse.after
    for message in map(str, grade.failures.values()):
        assert len(message.splitlines()) <= 40, message
        assert "site-packages" not in message
        assert max(re.findall(r"lesson\s+(\d\d)", message), default="") <= taught, message


@pytest.mark.slow
def test_the_limit_on_the_search_reaches_the_examiner(grader, source_for):
    name = "safe_retries"
    entry = next(filter(needs_search, BANKS[name]["wrong"]))
    source = source_for(name, bank.wrong_answer(source_of(name), entry), NO_SEARCH)
    grade = grader.grade(Terms(source), bank.wrong_answer(source, entry))
    assert bank.misjudged(entry, grade).startswith("its diagnosis does not say 'Look at")


@pytest.mark.parametrize("seed", [2004, 987_654_321_012])
@pytest.mark.slow
@pytest.mark.parametrize(("name", "entry"), answers("right"))
def test_a_right_answer_gets_full_marks_whatever_the_seed(grader, source_for, name, entry, seed):
    source = source_for(name, bank.solved(source_of(name), entry["cells"]))
    grade = grader.grade(Terms(source, seed), bank.solved(source, entry["cells"]))
    assert (grade.failures, grade.review_reasons) == ({}, [])
    assert grade.score > 0


@pytest.mark.slow
@pytest.mark.parametrize("name", EACH_ASSIGNMENT)
def test_a_notebook_gives_the_same_verdicts(name, tmp_path):
    source = source_of(name)
    cells = [cell for cell in read_notebook(source).cells if cell.cell_type == "code"]

    def errors(run, submitted, tasks):
        answers = {cell.name: cell.text for cell in submitted}
        run("%reset -f")
        for cell in cells:
            is_run = (
                is_answer(cell)
                or cell.id.endswith(("setup", "-given", "spark-demo"))
                or (is_test(cell) and task_of(cell.id) in tasks)
            )
            if is_run and (error := run(answers[grade_id(cell)])):
                return " ".join(error.message.split())
        return ""

    with real_kernel(tmp_path) as run:
        for entry in BANKS[name]["right"]:
            assert errors(run, bank.solved(source, entry["cells"]), entry["cells"]) == ""
        for entry in BANKS[name]["wrong"]:
            assert run(search_limited_to(math.inf if needs_search(entry) else NO_SEARCH)) is None
            found = errors(run, bank.wrong_answer(source, entry), [entry["task"]])
            assert entry["says"] in found, entry["name"]
