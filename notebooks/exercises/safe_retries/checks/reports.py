"""Checks for the coordinator's total."""

import random
from collections.abc import Sequence
from functools import partial
from typing import Any

from mrcourse.checks import (
    Answer,
    CheckFailed,
    Function,
    Mistake,
    Section,
    Split,
    check,
    check_case,
    compare,
    contrast,
    plain,
    same,
    show,
    varied_splits,
)

Report = tuple[int, int, int]
PARTIALS = (100, 100, 0)  # two tasks may find the same, and a task may find nothing
REPORTS = [(task, attempt, PARTIALS[task]) for task in range(3) for attempt in range(3)]


@check
def total_counts_tasks_once(total_of: Answer, seed: int) -> str:
    _verify(total_of, [case for case in _cases(seed) if _definition(case.rows) is not None])
    for tasks in (1, 14):
        check_case(partial(_verify_many, total_of, tasks, seed, None))
    return "each task is counted once, whichever of its attempts report."


@check
def total_waits_for_every_task(total_of: Answer, seed: int) -> str:
    _verify(total_of, [Split([[]]), *_cases(seed)])
    if not same(0, total := plain(total_of([(0, 0, 0)], 1))):
        raise CheckFailed(
            "One task has reported a count of 0, so the total is known.", "0", show(total)
        )
    for silent in (0, 7, 13):
        check_case(partial(_verify_many, total_of, 14, seed, silent))
    return "there is no total until every task has reported."


def _verify_many(answer: Answer, tasks: int, seed: int, silent: int | None) -> None:
    """Try large counts and late attempts. The `silent` task has not reported."""
    counts = [1_000_003 * (task + 1) for task in range(tasks)]
    attempts = [(task, 3 * task + n) for task in range(tasks) for n in range(1 + task % 4)]
    reports = [(task, attempt, counts[task]) for task, attempt in attempts if task != silent]
    random.Random(seed).shuffle(reports)
    expected = sum(counts) if silent is None else None
    if not same(expected, total := plain(answer(reports, tasks))):
        which = "all have reported" if silent is None else f"task {silent} has not reported"
        raise CheckFailed(f"Of {tasks} task(s), {which}.", *contrast(expected, total))


def _cases(seed: int) -> list[Split]:
    some = [case.rows for case in varied_splits(REPORTS, 40, seed, most=1)]
    completed = [rows + REPORTS[len(rows) % 3 :: 3][::-1] for rows in some]
    return [Split([list(dict.fromkeys(rows))]) for rows in some + completed]


def _definition(reports: Sequence[Report]) -> int | None:
    return sum(PARTIALS) if {task for task, _, _ in reports} == {0, 1, 2} else None


def _verify(answer: Answer, cases: list[Split]) -> None:
    def if_complete(total: Function) -> Function:
        return lambda reports: None if _definition(reports) is None else total(reports)

    def so_far(reports: Sequence[Report]) -> Any:
        return sum(PARTIALS[task] for task in {task for task, _, _ in reports})

    def unless_zero(reports: Sequence[Report]) -> Any:
        """Every case has a 0, so try whether the answer can do without."""
        return None if plain(answer([(0, 0, 5)], 1)) == 5 else NotImplemented

    compare(
        cases,
        lambda reports: answer(list(reports), 3),
        _definition,
        rule="With tasks = 3, add up one partial for each of tasks 0, 1 and 2, or return None if "
        "one of them has not reported.",
        section=Section.ONE_ATTEMPT,
        mistakes=[
            Mistake(
                "Two attempts at one task are both added.",
                if_complete(lambda rs: sum(r[2] for r in rs)),
            ),
            Mistake(
                "Duplicates are told by their partial, but two tasks may find the same.",
                if_complete(lambda reports: sum({report[2] for report in reports})),
            ),
            Mistake("A task is missing, and a total without it would be too low.", so_far),
            Mistake(
                "Reports were counted in place of tasks.",
                lambda reports: so_far(reports) if len(reports) >= 3 else None,
            ),
            Mistake(
                "Attempt 0 may never report. Take whichever attempt does.",
                lambda reports: _definition([report for report in reports if report[1] == 0]),
            ),
            Mistake("A partial of 0 is taken for no report.", unless_zero),
        ],
        legend="each report as (task, attempt, partial)",
    )
