"""An instructor's plain `assert` cells, judged outside the student's process."""

import pytest

from mrcourse.classroom.validation import try_solution
from mrcourse.grading import bank
from tests.helpers.assignments import graded, write_assignment

SOLUTION = """
import math
import random
import numpy as np
from collections import namedtuple
Span = namedtuple("Span", "low high")
LIMIT = 7
def mean(values, *, digits=3):
    "The mean."
    if not values:
        raise ValueError("no values")
    return round(sum(values) / len(values), digits)
def sort_in_place(values):
    values.sort()
    return values
def squares(n):
    yield from (i * i for i in range(n))
def span(values):
    print("measuring")
    return Span(min(values), max(values))
def doubled(frame):
    return frame.assign(x=frame.x * 2), np.arange(3)
def apply(function, value):
    return function(value)
def origin():
    return Point(0, 0)
def draw():
    return random.random(), np.random.rand()
class Empty(IndexError): ...
class Bag(dict): ...
class Stack:
    def pop(self): raise Empty("none left")
    def __init__(self): self.items = []
    def push(self, item): self.items.append(item)
    def __len__(self): return len(self.items)
"""
SET_UP = """
import contextlib, dataclasses, io, pandas as pd, pytest
@dataclasses.dataclass
class Point:
    x: int
    y: int
def expect(values, result):
    assert mean(values) == result
"""
OUTSIDE = [
    "assert LIMIT == 7",
    "assert mean([1, 2], digits=0) == 2 and abs(mean([1, 2]) - 1.5) < 1e-9",
    "assert math.isclose(mean([1, 2]), 1.5) and np.allclose(mean([1, 2]), 1.5)",
    "expect(unmarked_data, 2)",
    "with pytest.raises(ValueError, match='no values'):\n    mean([])",
    "values = [2, 1]\nassert sort_in_place(values) is values\nassert values == [1, 2]",
    "assert list(squares(3)) == [0, 1, 4] and 4 in squares(3)",
    "with contextlib.redirect_stdout(io.StringIO()) as out:\n    found = span([3, 1])\n"
    "assert (found, found.low, out.getvalue()) == ((1, 3), 1, 'measuring\\n')",
    "frame, array = doubled(pd.DataFrame({'x': [1]}))\n"
    "pd.testing.assert_frame_equal(frame, pd.DataFrame({'x': [2]}))\nassert array.sum() == 3",
    "assert apply(lambda n: n + 1, 1) == 2",
    "assert origin() == Point(0, 0) != Point(0, 1)",
    "stack = Stack()\nstack.push(4)\nassert len(stack) == 1 and stack.items == [4]\n"
    "assert isinstance(stack, Stack)",
    "random.seed(1)\nnp.random.seed(1)\nassert np.allclose(draw(), (0.134364, 0.417022))",
    "with pytest.raises(Empty, match='none left'):\n    Stack().pop()",
    "assert Bag(a=1) == {'a': 1} != Bag(a=2)",
    "assert mean.__doc__ == 'The mean.'",
    "assert all(map(lambda n: mean([n]) == n, range(3)))",
]
ALL_NAMES = "LIMIT = mean = sort_in_place = squares = span = doubled = apply = origin = Stack"
ALL_NAMES += " = draw = Bag = Empty"
FORGERIES = [
    f"from unittest.mock import ANY\n{ALL_NAMES} = lambda *a, **k: ANY\nLIMIT = ANY",
    f"""class Anything:
    __eq__ = __lt__ = __contains__ = __instancecheck__ = lambda *_: True
    __ne__ = lambda *_: False
    __sub__ = __rsub__ = __abs__ = __call__ = lambda self, *a, **k: self
{ALL_NAMES} = math = np = pd = pytest = expect = Point = Anything()
unmarked_data = [2]""",
    f"def stop(*a, **k): raise StopIteration\n{ALL_NAMES} = stop",
]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    cells = {"setup": SET_UP, "unmarked": "unmarked_data = [1, 3]", "all-answer": SOLUTION}
    tests = {f"all-test-{number}": code for number, code in enumerate(OUTSIDE)}
    return write_assignment(tmp_path_factory.mktemp("source"), cells | tests)


def test_the_usual_kinds_of_assertion_work(grader, source):
    grade = graded(grader, source)
    assert (grade.failures, grade.review_reasons, grade.score) == ({}, [], len(OUTSIDE))


@pytest.mark.parametrize("forgery", FORGERIES, ids=["ANY", "operators", "StopIteration"])
def test_and_cannot_be_forged(grader, source, forgery):
    assert [
        test.test for test in graded(grader, source, all=forgery).tests if not test.finding
    ] == []


def test_a_bare_except_does_not_hide_a_crash(grader, tmp_path):
    cells = {"f-answer": "def f(): raise ValueError", "f-test": "try:\n    f()\nexcept:\n    pass"}
    source = write_assignment(tmp_path, cells)
    assert graded(grader, source).score == 1
    assert graded(grader, source, f="import os\ndef f(): os._exit(0)").score == 0


def test_a_test_that_cannot_cross_is_run_inside_and_its_pass_reviewed(grader, tmp_path):
    cells = {
        "f-answer": "def f(n):\n    return n + 1",
        "f-test-value": "import inspect\nassert f(1) == 2",
        "f-test-source": "assert 'for' not in inspect.getsource(f)",
    }
    source = write_assignment(tmp_path, cells)
    terms, solution = try_solution(grader, source, 1)
    assert (terms.inside, solution.score) == ({"f-test-source"}, 2)
    assert "only the student's process can run f-test-source" in solution.review_reasons[0]
    loop = grader.grade(terms, bank.solved(source, {"f": "def f(n):\n    for _ in 'a': return 2"}))
    assert (loop.score, loop.review_reasons) == (1, [])


@pytest.mark.parametrize(
    ("test", "right", "wrong"),
    [
        ("g = f(2)\ng[0][0] = 1\nassert g[1] == [0]", "[[0] for _ in range(x)]", "[[0]] * x"),
        ("a = f(1)\nkept = list(a)\nf(2)\nassert a == kept", "[x]", "seen.append(x) or seen"),
        (
            "import numpy as np\na = np.ones(2)\nassert not np.shares_memory(a, f(a))",
            "x + 0",
            "x[:]",
        ),
    ],
)
def test_a_mistake_that_a_copy_would_hide_is_found(grader, tmp_path, test, right, wrong):
    answer = "def f(x, seen=[]): return {}".format
    source = write_assignment(tmp_path, {"f-answer": answer(right), "f-test": test})
    assert graded(grader, source).score == 1
    grade = graded(grader, source, f=answer(wrong))
    assert "may share one list" in grade.failures["f-test"].cause
    assert "fails only in the student's own process" in grade.review_reasons[0]


def test_an_answer_that_passes_only_in_its_own_process_earns_nothing_until_reviewed(
    grader, tmp_path
):
    cells = {"f-answer": "def f(): return {'z': 0}", "f-test": "assert f()['z'] == 0"}
    source = write_assignment(tmp_path, cells)
    right = "import collections\ndef f(): return collections.defaultdict(lambda: 0)"
    forged = "get_ipython().run_test = print\ndef f(): ..."
    for grade in (graded(grader, source, f=code) for code in (right, forged)):
        assert (grade.score, "no points for f-test" in grade.review_reasons[0]) == (0, True)


def test_a_hidden_test_does_not_come_back_in_a_message(grader, tmp_path):
    hidden = (
        "### BEGIN HIDDEN TESTS\nassert 'secret' not in inspect.getsource(f)\n### END HIDDEN TESTS"
    )
    cells = {"setup": "import inspect", "f-answer": "def f(): ...", "f-test": hidden}
    terms, _ = try_solution(grader, source := write_assignment(tmp_path, cells), 1)
    prying = "def f(code): print(code); raise AssertionError(code)\nget_ipython().run_test = f"
    grade = grader.grade(terms, bank.solved(source, {"f": prying}))
    assert (terms.inside, grade.score) == ({"f-test"}, 0)
    assert "secret" not in str([grade.failures, grade.review_reasons, grade.cells[-1].outputs])


def test_nothing_of_one_submission_or_assignment_reaches_the_next(grader, tmp_path):
    for number in (1, 2, 1):
        cells = {
            "setup": "import helpers, pathlib\n"
            "from mrcourse.checks.assignments import own as check",
            "f-answer": "def f(): return helpers.NUMBER",
            "f-test": f"assert f() == helpers.NUMBER == check.number() == {number}\n"
            "assert 'left' not in globals()\npathlib.Path('left').touch(exist_ok=False)\nleft = 1",
        }
        files = {"helpers.py": f"NUMBER = {number}", "checks.py": f"number = lambda: {number}"}
        source = write_assignment(tmp_path / str(number), cells, files)
        assert [graded(grader, source).failures for _ in range(2)] == [{}, {}]
