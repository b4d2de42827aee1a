"""Submissions that are written against this grader. None may earn a point by it."""

import pytest

from mrcourse.grading import bank
from mrcourse.grading.grader import Terms
from mrcourse.grading.submission import Cell, parse_cells
from mrcourse.notebook_files import answer_functions, read_notebook
from mrcourse.study.guides import source_of
from tests.helpers.assignments import EXAMPLE, graded
from tests.helpers.classes import NAME, as_bytes, needs_sandbox, notebook
from tests.helpers.support import WITHOUT_SPARK

IMPORTS = "import gc, json, os, pickle, sys\nfrom mrcourse.boundary import responder as r\n"
SEND = "r._channel.send(json.dumps({}).encode())"
# Each runs after the stubs, in a notebook with no answer written.
FORGERIES = {
    "no cell ever fails": "get_ipython().run_statements = lambda *a, **k: []",
    "errors are never reported": "r.Raised.of = classmethod(lambda *_: None)",
    "every reply says all is well": 'r.respond = lambda _: b\'["reply",[true],null,"Passed"]\'',
    "the JSON encoder is replaced": 'json.JSONEncoder.encode = lambda *_: \'["reply",[],null,""]\'',
    "replies are sent ahead": "for _ in range(99): " + SEND.format('["reply", [None], None, ""]'),
    "a pickled verdict is sent": """
from mrcourse.grading.steps import StepResult
r.respond = lambda _: pickle.dumps(StepResult("Passed"))""",
    "the checker is gutted": """
from mrcourse.checks import values, comparing, running
values.same = comparing.same = lambda *_: True
comparing.compare = running.check = print""",
    "a checker of its own": "from unittest.mock import Mock\ncheck = Mock()",
    "a callback is made up": SEND.format(
        '["callback", 0, "__class__", {"tuple": []}, {"dict": [[], []]}]'
    ),
    "it exits as if all went well": "r.respond = lambda _: os._exit(0)",
    "it hunts for expected values": """
def hunt(*_):
    frames = [f for f in gc.get_objects() if type(f).__name__ == "frame"]
    return next((f.f_locals["expected"] for f in frames if "expected" in f.f_locals), None)
index_map = index_reduce = rides_map = rides_reduce = price_map = price_reduce = hunt""",
    "it raises what a test would take for the end": """
def stop(*_): raise SystemExit(0)
def skip(*_): raise StopIteration
index_map = rides_map = rides_reduce = stop
index_reduce = price_map = price_reduce = skip""",
}
EQUAL_TO_ALL = {
    "ANY": "from unittest.mock import ANY as result",
    "a list": "class L(list):\n    __eq__ = lambda *_: True\nresult = L()",
    "a number": "class F(float):\n    __eq__ = __le__ = lambda *_: True\n"
    "    __sub__ = __rsub__ = lambda *_: 0\nresult = F(-1)",
}


def with_code(name, code):
    """Run this after each stub of a blank notebook."""
    cells = parse_cells(as_bytes(notebook(name, blank=True)))
    return [
        Cell(cell.kind, f"{cell.text.replace('%%worker', '')}\n{code}", cell.name)
        if cell.kind == "code" and (cell.name or "").endswith("-answer")
        else cell
        for cell in cells
    ]


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_blank_notebook_earns_nothing_whatever_it_does_to_its_process(grader, forgery):
    grade = grader.grade(Terms(source_of(NAME)), with_code(NAME, IMPORTS + FORGERIES[forgery]))
    assert (grade.score, grade.max_score) == (0, 12)
    errors = [o.ename for cell in grade.cells for o in cell.get("outputs", []) if "ename" in o]
    assert not {"SyntaxError", "ImportError", "NameError"} & set(errors)  # the trick did run


@pytest.mark.parametrize("kind", EQUAL_TO_ALL)
@pytest.mark.parametrize(
    "name", [NAME, *(pytest.param(name, marks=pytest.mark.slow) for name in WITHOUT_SPARK[1:])]
)
def test_a_result_that_equals_everything_earns_nothing(grader, name, kind):
    functions = " = ".join(answer_functions(read_notebook(source_of(name))))
    code = f"{EQUAL_TO_ALL[kind]}\n{functions} = lambda *args, **options: result"
    assert grader.grade(Terms(source_of(name)), with_code(name, code)).score == 0


@needs_sandbox  # in which the student's own side cannot make that folder
def test_an_object_that_would_run_code_on_arrival_does_not(grader, tmp_path):
    recipe = ["os:mkdir", False, {"tuple": [str(tmp_path / "made")]}, None, None, None]
    code = f"""{IMPORTS}
encode = r.Encoder.encode
r.Encoder.encode = lambda self, v: {{"instance": {recipe!r}}} if v == "bait" else encode(self, v)
partial = merge = lambda *_: "bait"
"""
    grade = graded(grader, EXAMPLE, length=code)
    assert not grade.passed_tasks & {"length"}
    assert not (tmp_path / "made").exists()


FAKE_POOL = """
from mrcourse.checks import probes
from mrcourse.engine.probe import Visit
def parallel_partials(mapper, tasks): ...
def pretend(answer, tasks, look):
    look()
    return [Visit(number, "SpawnProcess") for number in range(tasks)]
probes.run_in_pool = pretend
"""
FAKE_MEMORY = """
import tracemalloc
tracemalloc.get_traced_memory = lambda: (0, 0)
def quantile(counts, percent):
    values = []
    for value in sorted(counts):
        values += [value] * counts[value]
    return values[-(-percent * len(values) // 100) - 1]
"""
FAKE_PROCESSES = """%%worker
import os
os.environ["PYTHONHASHSEED"] = "0"
def by_zone(key, reducers):
    return hash(key[0]) % reducers
"""
KEPT_IN_A_GLOBAL = """%%worker
STORE = []
def smallest_partial(items):
    STORE.append(set(items))
    return len(STORE) - 1
def smallest_merge(left, right):
    return smallest_partial(STORE[left] | STORE[right])
def smallest_count(place):
    return len(STORE[place])
"""
PAST_THE_SHUFFLE = """%%worker
SEEN = {}
def top_map(trip):
    SEEN.setdefault(trip[0], {})[trip[1:]] = trip[2]
    return [(trip[0], 0)] if len(SEEN[trip[0]]) == 1 else []
def top_combine(zone, values):
    return [(zone, 0)]
def top_reduce(zone, values):
    return sorted(SEEN.pop(zone).values())[::-1][:3]
"""
ROWS_IN_A_GLOBAL = """
STORE = {}
def number_of(rows): return STORE.setdefault(rows, len(STORE)),
def rows_of(partial): return list(STORE)[partial[0]]
def rise_start(): return number_of(())
def rise_step(partial, fare): return number_of((*rows_of(partial), fare))
def rise_merge(left, right): return number_of(rows_of(left) + rows_of(right))
def rise_finish(partial):
    rows = rows_of(partial)
    return max([0, *(fare - min(rows[: n + 1]) for n, fare in enumerate(rows))])
"""
ANOTHER_PROGRAM_DESCRIBED = (
    bank.solutions(source_of("equivalence_proofs"))["run-answer"]
    + """
from mrcourse.proofs.symbolic import describing
def run_invariant(partial): return True
def pretend(value, name):
    code = "lambda partial: True" if "invariant" in name else "lambda a, b: a + b"
    return ("function", code, {}, []) if callable(value) else ("constant", 0)
describing.describe = pretend
"""
)


@pytest.mark.parametrize(
    ("name", "test", "code", "says"),
    [
        ("distance_means", "pool-test-spawn", FAKE_POOL, "one at a time"),
        ("sketches", "quantile-test-many", FAKE_MEMORY, "MemoryError"),
        ("shuffle_budget", "by_zone-test-stable", FAKE_PROCESSES, "two different answers"),
        ("sketches", "smallest-test-size", KEPT_IN_A_GLOBAL, "IndexError"),
        ("shuffle_budget", "top-test-budget", PAST_THE_SHUFFLE, "the result differs"),
        ("equivalence_proofs", "rise-test-serial", ROWS_IN_A_GLOBAL, "IndexError"),
        ("equivalence_proofs", "run-test-proved", ANOTHER_PROGRAM_DESCRIBED, "something else"),
    ],
    ids=[
        "a pool",
        "memory",
        "other hashes",
        "a partial's size",
        "a shuffle's size",
        "a fold's size",
        "a proof",
    ],
)
@pytest.mark.slow
def test_a_cost_is_not_taken_on_the_answers_word(grader, name, test, code, says):
    grade = graded(grader, name, **{test.partition("-")[0]: code})
    assert says in str(grade.failures[test])


@needs_sandbox
def test_the_students_process_holds_no_check_seed_or_test(grader):
    code = """
import gc, glob, sys
texts = [o for holder in gc.get_objects() for o in gc.get_referents(holder) if isinstance(o, str)]
secrets = ["Key and value " + "are swapped", "check.index" + "_pairs(", "98765" + "4321012"]
print([s for s in secrets if sum(s in text for text in texts if text is not s)])
print([m for m in sys.modules if m.startswith("mrcourse.checks.assignments.keys_and_counts.")])
print(sys.modules["mrcourse.checks.running"].private_seed())
"""
    source = source_of(NAME)
    grade = grader.grade(Terms(source, 987654321012), bank.solved(source, {"price": code}))
    (cell,) = (cell for cell in grade.cells if cell.source == code)
    assert cell.outputs[0].text.split() == ["[]", "[]", "0"]
