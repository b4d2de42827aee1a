"""The self-study loop: the workspace, checking, hints and progress."""

import os

from mrcourse import paths


def hint(assignment: str, task: str | int, level: int = 1) -> None:
    """Print a hint for a task. Level 1 is a nudge, and level 3 is nearly the answer."""
    if not _being_graded():
        from mrcourse.study.guides import Guide

        print(Guide(assignment).hint(str(task), level, 'hint("{}", "{}", level={})'))


def explain(assignment: str, task: str | int) -> None:
    """Print what a task was really about. Read it after you have passed."""
    if not _being_graded():
        from mrcourse.study.guides import Guide

        print(Guide(assignment).explanation(str(task)))


def _being_graded() -> bool:
    """A grader's sandbox has no hints, and a call left in an answer cell must not cost points."""
    return paths.GRADING_VARIABLE in os.environ
