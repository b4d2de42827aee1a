"""The self-study loop: the workspace, checking, hints and progress.

Every assignment imports this file, also under a grader, so it imports the rest only when asked.
"""

import os
from typing import Any

from mrcourse import paths


def hint(assignment: str, task: str | int | None = None, level: int = 1) -> None:
    """Print a hint for a task, or list the tasks. Level 1 is a nudge, and 3 nearly the answer."""
    if not being_graded():
        from mrcourse.study.guides import Guide, NotHandedOut

        try:
            guide, again = Guide(assignment), 'hint("{}", "{}", level={})'
        except NotHandedOut as error:  # lesson 00 must run before its assignment is released
            print(error, "Its hints will come with it.")
        else:
            print(guide.contents() if task is None else guide.hint(str(task), level, again))


def explain(assignment: str, task: str | int | None = None) -> None:
    """Print what a task was really about. Read it after you have passed."""
    if not being_graded():
        from mrcourse.study.guides import Guide

        guide = Guide(assignment)
        print(guide.contents() if task is None else guide.explanation(str(task)))


def solution(assignment: str, task: str | int | None = None) -> None:
    """Print the course's solution to a task. Your own answer is not touched."""
    if not being_graded():
        from mrcourse.study.guides import Guide

        guide = Guide(assignment)
        print(guide.contents() if task is None else guide.solution(str(task)))


def show_score(assignment: str) -> None:
    """Grade this notebook as `check` does, and say what to hand in."""
    if not being_graded():
        from mrcourse.study import score_cell

        score_cell.show(assignment)


def practice_checks(**parameters: Any) -> Any:
    """Return the tests of a practice problem. Saved problems call this, so it keeps its name."""
    from mrcourse.study.practice_session import PracticeChecks

    return PracticeChecks(parameters, being_graded())


def being_graded() -> bool:
    """Tell whether a grader runs this, where a hint must neither cost points nor be printed."""
    return paths.GRADING_VARIABLE in os.environ or "NBGRADER_EXECUTION" in os.environ
