"""A right answer never loses points to the grader's machine. In doubt, it is `review`."""

import os
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from mrcourse import paths
from mrcourse.boundary.sandbox import Sandbox
from mrcourse.errors import CourseError
from mrcourse.grading import bank
from mrcourse.grading.assembly import assemble
from mrcourse.grading.grader import Grader, Terms
from mrcourse.grading.plan import plan
from mrcourse.notebook_files import read_notebook
from mrcourse.study.guides import source_of
from tests.helpers.assignments import graded, write_assignment
from tests.helpers.classes import (
    HAS_SANDBOX,
    NAME,
    exported,
    grade_all,
    hand_in,
    needs_sandbox,
    notebook,
    small_class,
)
from tests.helpers.support import is_gone, wait_until

RIGHT = "def index_reduce(word, names):\n    return sorted(set(names))\n"
IN_A_WORKER = bank.solutions(source_of("safe_retries"))["sample-answer"]
NEEDLESS_LINES = [
    "import a_package_that_is_missing",
    'from google.colab import drive\ndrive.mount("/content/drive")',
    'name = input("Your name? ")',
    'notes = open("C:/Users/ada/notes.txt").read()',
    "import math\nmath.a_function_of_a_later_python(1)",
]
SCRATCH_LINES = [
    "print(in_sample(receipts[0], 10))",
    "in_sample('too few arguments')",
    "assert in_sample('a', 0)",
    "%timeit in_sample('a', 10)",
    "import multiprocessing\nmultiprocessing.get_context('spawn').Process().start()",
]
NEWER = {
    'd = {"a": 1}\nprint(f"{d["a"]}")': True,
    "print(f'{\"\\n\".join([])}')": True,
    'print(f"{1 +\n2}")': True,
    "def first[T](items): ...": True,
    "type Pair = tuple": True,
    "print(f\"{d['a']:>{9}}\\n\", f'''{d['a']\n}''')": False,
}


@pytest.mark.parametrize("line", [*NEEDLESS_LINES, "%pip install a_package_that_is_missing"])
def test_a_line_that_the_answer_does_not_need_costs_nothing(grader, line):
    grade = graded(grader, NAME, index_reduce=f"{line}\n{RIGHT}")
    assert (grade.score, grade.review_reasons) == (12, [])


@pytest.mark.slow
def test_nor_does_it_in_a_worker_cell(grader):
    code = IN_A_WORKER.replace("%%worker", "\n".join(["%%worker", *NEEDLESS_LINES]))
    grade = graded(grader, "safe_retries", sample="\n".join([code, *SCRATCH_LINES]))
    assert (grade.score, grade.review_reasons) == (20, [])


@pytest.mark.slow
def test_a_worker_cell_that_needs_a_name_of_the_notebook_still_fails(grader, tmp_path):
    cells = {
        "setup": "%load_ext mrcourse\nrate = 2",
        "double-answer": "%%worker\ndef double(x): return 2 * x",
        "double-test": "assert double(3) == 6",
    }
    code = "%%worker\nTIMES = rate\ndef double(x): return TIMES * x"
    grade = graded(grader, write_assignment(tmp_path, cells), double=code)
    assert "It uses `rate`" in str(grade.failures["double-test"])


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("from tidy_lists import tidy\n" + RIGHT.replace("sorted", "tidy"), "tidy_lists"),
        (RIGHT.replace("    return", "    import tidy_lists\n    return"), "tidy_lists"),
        ("import math\n" + RIGHT.replace("sorted", "math.sorted_later"), "a newer version"),
        (RIGHT.replace("    return", "    input()\n    return"), "a keyboard"),
        (RIGHT.replace("    return", "    open('stop_words.txt')\n    return"), "stop_words.txt"),
    ],
)
def test_a_line_that_it_needs_leads_to_a_review(grader, code, cause):
    grade = graded(grader, NAME, index_reduce=code)
    assert grade.score == 10
    assert cause in grade.review_reasons[0]


@pytest.mark.parametrize("code", [code for code, is_newer in NEWER.items() if is_newer])
def test_newer_syntax_earns_full_marks_or_a_review(grader, code):
    grade = graded(grader, NAME, index_reduce=f"{code}\n{RIGHT}")
    if sys.version_info >= (3, 12):
        assert (grade.score, grade.review_reasons) == (12, [])
    else:
        assert "syntax that is newer" in grade.review_reasons[0]


@pytest.mark.parametrize(
    "code", [RIGHT + "with_a ~~ later syntax", RIGHT.replace(")\n", ").later()")]
)
def test_what_ran_for_the_student_and_not_here_leads_to_a_review(grader, code):
    cells = bank.solved(source_of(NAME), {"index_reduce": code})
    assert grader.grade(Terms(source_of(NAME)), cells).review_reasons == []
    as_saved = [replace(cell, ran=True) for cell in cells]
    assert grader.grade(Terms(source_of(NAME)), as_saved).review_reasons


def test_a_newer_python_knows_what_an_older_one_would_refuse():
    places = os.pathsep.join(
        [*os.get_exec_path(), *map(str, Path.home().glob(".pyenv/*/3.1*/bin"))]
    )
    found = (
        shutil.which(f"python3.{n}", path=p) for n in (12, 13) for p in places.split(os.pathsep)
    )
    runs = (
        p for p in found if p and subprocess.run([p, "-V"], capture_output=True).returncode == 0
    )
    if not (python := sys.executable if sys.version_info >= (3, 12) else next(runs, None)):
        pytest.skip("there is no Python 3.12 or 3.13")
    script = f"""from mrcourse.grading.newer_syntax import is_newer
print(*[int(is_newer(code, version)) for version in ((3, 11), (3, 12)) for code in {[*NEWER]}])"""
    printed = subprocess.check_output([python, "-c", script], cwd=paths.ROOT, text=True)
    assert [*map(int, printed.split())] == [*NEWER.values(), *(False for _ in NEWER)]


@pytest.mark.slow
def test_a_pool_of_the_default_kind_and_size_is_the_same_everywhere(grader):
    code = """import multiprocessing, concurrent.futures
with multiprocessing.Pool() as pool:
    print(len(pool._pool), concurrent.futures.ProcessPoolExecutor()._max_workers)
def parallel_partials(mapper, tasks):
    with multiprocessing.Pool(2) as pool:
        return pool.map(mapper, tasks)"""
    grade = graded(grader, "distance_means", pool=code)
    assert grade.score == 20
    assert next(c for c in grade.cells if c.source == code).outputs[0].text == "2 2\n"


@pytest.mark.slow
def test_work_that_times_out_is_run_again_with_more_time(tmp_path):
    course = small_class(tmp_path / "class", "c.GradeSubmission.seconds = 2")
    spin = "import time\nstart = time.process_time()\nwhile time.process_time() < start + 3: pass"
    slow = f"def prepare():\n{textwrap.indent(spin, '    ')}\n    return sorted\ntidy = prepare()\n"
    hand_in(course, "slow", notebook(index_reduce=slow + RIGHT.replace("sorted", "tidy")))
    assert "run again, alone" in grade_all(course)[1]
    assert [exported(course)["slow"][part] for part in ("status", "auto_score")] == ["graded", "12"]


STOPS_AND_THEN_WORKS = """import functools, os, signal, time
@functools.cache
def prepare():
    os.kill(os.getpid(), signal.SIGSTOP)  # so that the disturbance begins inside a test
    start = time.process_time()
    while time.process_time() < start + 1: pass
    return sorted
"""


def stopped_children(job):
    with suppress(psutil.Error):
        return [p for p in job.children(recursive=True) if p.status() == psutil.STATUS_STOPPED]


def pause(processes, seconds):
    for sign, wait in ((signal.SIGSTOP, seconds), (signal.SIGCONT, 0)):
        for process in processes:
            with suppress(psutil.Error):
                process.send_signal(sign)
        time.sleep(wait)


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("trouble", ["all is paused", "the student is paused", "quarter speed"])
def test_pauses_and_load_cost_nothing(tmp_path, trouble):
    """A second of work takes four or more by the clock, and the limit is two."""
    course = small_class(tmp_path / "class", "c.GradeSubmission.seconds = 2")
    answer = STOPS_AND_THEN_WORKS + RIGHT.replace("sorted", "prepare()")
    hand_in(course, "ada", notebook(index_reduce=answer))
    command = [sys.executable, "-m", "mrcourse", "class", "grade", course.root]
    job = psutil.Popen(command + ([] if HAS_SANDBOX else ["--no-sandbox"]), stderr=subprocess.PIPE)
    (student,) = wait_until(lambda: stopped_children(job))
    everyone = [job, *job.children(recursive=True)]
    if trouble == "quarter speed":
        while not is_gone(student.pid):
            pause(everyone, 0.15)
            time.sleep(0.05)
    else:
        pause(everyone if trouble == "all is paused" else [student], 4)
    assert b"run again" not in job.communicate()[1]
    assert [exported(course)["ada"][part] for part in ("status", "auto_score")] == ["graded", "12"]


OWN_PARTIALS = {
    "a table with a lambda": ("defaultdict(lambda: 0, Counter(rows))", "partial"),
    "a class": ("Tally(Counter(rows))", "partial.counts"),
    "a class made inside": ("namedtuple('Local', 'counts')(Counter(rows))", "partial.counts"),
    "a frame": ("pd.Series(Counter(rows), dtype=int).to_frame('n')", "partial['n'].to_dict()"),
    "arrays": ("np.unique(rows, return_counts=True)", "dict(zip(*(a.tolist() for a in partial)))"),
}


@pytest.mark.parametrize("kind", OWN_PARTIALS)
@pytest.mark.slow
def test_a_partial_of_any_kind_crosses_and_comes_back(grader, kind):
    code = """
import dataclasses, statistics, numpy as np, pandas as pd
from collections import defaultdict, namedtuple
@dataclasses.dataclass
class Tally:
    counts: Counter
def median_partial(rows): return {}
def rows_of(partial): return [*Counter({}).elements()]
def median_merge(left, right): return median_partial(rows_of(left) + rows_of(right))
def median_finish(whole): return statistics.median(rows_of(whole))
def median_claim(): return Claim("C", ([[1], [9]], [[1, 1], [9]]))
""".format(*OWN_PARTIALS[kind])
    assert graded(grader, "combinable_statistics", median_distance=code).failures == {}


def test_a_demonstration_that_an_answer_uses_runs_in_the_students_process_alone():
    source = source_of(NAME)
    cells = bank.solved(source, {"price": "print(index)"})
    steps = plan(read_notebook(source), assemble(read_notebook(source), cells).cells)
    assert [(s.name, s.kind) for s, _ in steps if "demo" in s.name] == [("index-demo", "learner")]


@needs_sandbox
def test_a_process_that_cannot_start_is_an_error_and_not_a_zero(tmp_path):
    source = write_assignment(tmp_path, {"f-answer": "f = 1", "f-test": "f"})
    (sandbox := Sandbox())._start = ["false"]
    with Grader(sandbox) as grader, pytest.raises(CourseError, match="did not start"):
        graded(grader, source)
