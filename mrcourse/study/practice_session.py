"""The `check` of a practice notebook. It runs the problem's tests, and notes their verdicts."""

import functools
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from mrcourse.checks import CheckFailed
from mrcourse.practice.parameters import Parameters, name_of, problem_of
from mrcourse.practice.wording import python
from mrcourse.study import practice_results
from mrcourse.study.location import workspace_around


class PracticeChecks:
    def __init__(self, parameters: Parameters, is_graded: bool) -> None:
        self._parameters, self._problem = parameters, problem_of(parameters)
        self._is_graded = is_graded
        self._root = None if is_graded else workspace_around(Path.cwd())
        for name in self._problem.tests:
            setattr(self, name, functools.partial(self._run, name))

    def show_solution(self) -> None:
        """Show one solution. Your own answer is not touched."""
        if not self._is_graded:
            from IPython.display import Markdown, display

            display(Markdown(f"{python(self._problem.solution)}\n\n{self._problem.explanation}"))

    def _run(self, test: str, *answers: Callable[..., Any]) -> None:
        try:
            self._problem.tests[test].check(*answers)
        except CheckFailed as failure:
            if not practice_results.is_unwritten(failure.finding):
                self._remember(test, passed=False)
            raise
        self._remember(test, passed=True)

    def _remember(self, test: str, passed: bool) -> None:
        tests = dict.fromkeys(self._problem.tests) | {test: passed}
        if self._root:
            with suppress(OSError):  # a full disk must not look like a wrong answer
                name, topic = name_of(self._parameters), self._parameters["topic"]
                practice_results.remember(self._root, name, topic, tests)
