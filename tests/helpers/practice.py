"""Answer practice problems, in this process or in their files."""

import io
from contextlib import redirect_stdout

import nbformat

from mrcourse.checks import CheckFailed, Claim
from mrcourse.practice.parameters import problem_of
from tests.helpers.support import cell_called

QUESTION = {
    "format": 1,
    "topic": "job",
    "seed": 1,
    "lesson": 7,
    "form": "job",
    "statistic": "mean",
    "field": "tip",
    "limit": 200,
    "key": "zone",
    "filter": "minutes",
    "comparison": "at least",
    "threshold": 10,
    "missing": "skip",
}
CLASSIFY = QUESTION | {"form": "classify", "key": None, "filter": "tip"}
PREDICT = {
    "format": 1,
    "topic": "predict",
    "seed": 1,
    "lesson": 7,
    "form": "predict",
    "mapper": "pickups",
    "comparison": "at least",
    "threshold": 2,
    "reducers": 2,
    "passes": 1,
    "salts": 1,
    "faults": {},
    "trips": [
        [["park", "zoo", 2], ["park", "zoo", 3], ["pier", "zoo", 1]],
        [["park", "zoo", 4], ["mall", "zoo", 2]],
    ],
}


def solution_of(parameters):
    return problem_of(parameters).solution


def findings(parameters, code):
    """Yield the finding of each test that the code fails. An absent function is a stub."""
    names = {"__name__": "__main__", "Claim": Claim}
    exec(code, names)
    for test in problem_of(parameters).tests.values():
        try:
            with redirect_stdout(io.StringIO()):
                test.check(*(names.get(name, _stub) for name in test.arguments.split(", ")))
        except CheckFailed as failure:
            yield failure.finding


def first_finding(parameters, code):
    return next(findings(parameters, code), None)


def answer(path, code=None):
    """Put this code, or the solution, into a saved problem."""
    notebook = nbformat.read(path, 4)
    code = code or solution_of(notebook.metadata.mrcourse.practice)
    cell_called(notebook, "practice-answer").source = code
    nbformat.write(notebook, path)
    return path


def _stub(*_):
    raise NotImplementedError
