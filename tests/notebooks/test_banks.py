"""The graders, tested on banks of wrong and right answers.

A wrong answer replaces one task's cell with `code`, or applies `edit` (old, new, old, new...)
to the solution. `says` must be in its diagnosis. A right answer replaces any number of cells.
"""

import tomllib
from pathlib import Path

import pytest

from mrcourse.grading.assembly import assemble
from mrcourse.grading.execution import CellRunner, Limits
from mrcourse.grading.scoring import Grade, run_cells
from mrcourse.notebook_files import grade_id, read_notebook, task_of
from mrcourse.study.guides import source_of
from tests.helpers.support import ASSIGNMENTS, PATIENCE, as_submitted, cell_called

BANKS = {
    name: tomllib.loads(
        (Path(__file__).parent.parent / "banks" / f"{name}.toml").read_text("utf-8")
    )
    for name in ASSIGNMENTS
}


@pytest.fixture(scope="module")
def kernel():
    """One serves every answer, since starting it takes longer than most checks."""
    with CellRunner(Limits(PATIENCE)) as runner:
        yield runner


def answers(kind):
    return [
        pytest.param(name, answer, id=f"{name}: {answer['name']}")
        for name, bank in BANKS.items()
        for answer in bank[kind]
    ]


def one_for_each_task(kind):
    """The quick tests take these, and the slow ones take all."""
    cases = {(case.values[0], case.values[1].get("task")): case for case in answers(kind)[::-1]}
    return list(cases.values())[::-1]


def wrong_cell(name, answer):
    code = (
        answer.get("code")
        or cell_called(read_notebook(source_of(name)), f"{answer['task']}-answer").source
    )
    edits = answer.get("edit", [])
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in code
        code = code.replace(old, new)
    return {answer["task"]: code}


def failures(kernel, name, cells, only=None, seed=2004):
    source, submitted = read_notebook(source_of(name)), read_notebook(source_of(name))
    for cell in source.cells:
        cell.source = cell.source.replace("seed=2004", f"seed={seed}")
    for task, code in cells.items():
        cell_called(submitted, f"{task}-answer").source = code
    wanted = [
        cell
        for cell in assemble(source, as_submitted(submitted)).cells
        if not grade_id(cell).endswith("-demo")
        and (only is None or task_of(grade_id(cell)) in ("setup", only))
    ]
    kernel.run("learner", "%reset -f")
    result = Grade(name)
    run_cells(kernel, wanted, result, print)
    assert result.tests
    assert not result.doubts
    return result.failures


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_bank_is_large_enough_and_covers_every_task(name):
    assert len(BANKS[name]["wrong"]) >= 8
    assert len(BANKS[name]["right"]) >= 3
    ids = [cell.id for cell in read_notebook(source_of(name)).cells if "-test-" in cell.id]
    assert {answer["task"] for answer in BANKS[name]["wrong"]} == set(map(task_of, ids))


@pytest.mark.parametrize(("name", "answer"), one_for_each_task("wrong"))
def test_a_wrong_answer_loses_points_and_is_diagnosed(kernel, name, answer):
    assert_diagnosed(failures(kernel, name, wrong_cell(name, answer), only=answer["task"]), answer)


def assert_diagnosed(failed, answer):
    assert failed, "it got full marks"
    assert answer["says"] in " ".join(failed[0].message.split()), failed[0].message
    for result in failed:
        assert len(result.message.splitlines()) <= 18, result.message
        assert "site-packages" not in result.message


@pytest.mark.parametrize(("name", "answer"), one_for_each_task("right"))
def test_a_right_answer_gets_full_marks(kernel, name, answer):
    assert [result.message for result in failures(kernel, name, answer["cells"])] == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", [2004, 987_654_321_012])
@pytest.mark.parametrize(("name", "answer"), answers("right"))
def test_every_right_answer_passes_whatever_the_seed(kernel, name, answer, seed):
    assert failures(kernel, name, answer["cells"], seed=seed) == []


@pytest.mark.slow
@pytest.mark.parametrize(("name", "answer"), answers("wrong"))
def test_every_mistake_is_diagnosed_and_costs_its_own_task_only(kernel, name, answer):
    failed = failures(kernel, name, wrong_cell(name, answer))
    assert_diagnosed(failed, answer)
    assert {result.task for result in failed} == {answer["task"]}
