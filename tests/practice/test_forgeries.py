"""An answer that keeps its data out of sight earns no point for being small."""

import nbformat
import pytest

from mrcourse.practice.notebook import TASK, notebook_of
from tests.helpers.assignments import graded
from tests.helpers.practice import QUESTION, solution_of

SORT = QUESTION | {"form": "sort", "statistic": "new highs", "order": "earliest first"}
PROBE_REPLACED = """
from mrcourse.checks import holding
holding.most_held = lambda f, key, values, *_: (f(key, iter(values)), 0)
streaming = reducer
def reducer(group, values): return streaming(group, iter(list(values)))"""
ROWS_IN_A_GLOBAL = """
KEPT, honest = [], (partial, finish)
def partial(trips): return KEPT.append(trips) or len(KEPT) - 1
def merge(left, right): return partial(KEPT[left] + KEPT[right])
def finish(whole): return honest[1](honest[0](KEPT[whole]))"""
VALUES_IN_A_GLOBAL = """
KEPT, honest = [], reducer
def opened(values): return [x for v in values for x in (KEPT[v] if type(v) is int else [v])]
def combiner(key, values): return [(key, KEPT.append(opened(values)) or len(KEPT) - 1)]
def reducer(key, values): return honest(key, opened(values))"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("parameters", "trick", "lost"),
    [
        (SORT, PROBE_REPLACED, "within_budget"),
        (QUESTION | {"form": "aggregate"}, ROWS_IN_A_GLOBAL, "stays_small"),
        (QUESTION, VALUES_IN_A_GLOBAL, "within_budget"),
    ],
    ids=["sort", "aggregate", "job"],
)
def test_the_point_for_cost_is_lost(grader, tmp_path, parameters, trick, lost):
    source = tmp_path / "problem" / "problem.ipynb"
    source.parent.mkdir()
    nbformat.write(notebook_of(parameters, solved=True), source)
    grade = graded(grader, source, **{TASK: solution_of(parameters) + trick})
    assert list(grade.failures) == [f"{TASK}-test-{lost}"]
