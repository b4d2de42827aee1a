"""Hold an answer against a plain definition, case by case."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from mrcourse.checks.failure import CheckFailed, Mistake, first
from mrcourse.checks.search import reproduces, search
from mrcourse.checks.splits import Split, describe_split
from mrcourse.checks.values import contrast, plain, same

OfCase = Callable[[Split], Any]


def compare(
    cases: Iterable[Split],
    answer: OfCase,
    definition: OfCase,
    *,
    rule: str,
    section: str = "",
    mistakes: Sequence[Mistake] = (),
    legend: str = "",
) -> None:
    """Raise for the smallest case on which the two differ. `legend` says what a row shows."""
    cases = list(cases)
    is_partitioned = any(len(case.partitions) > 1 for case in cases)
    passed: list[tuple[Split, Any]] = []

    def examine(case: Split) -> None:
        actual, expected = plain(answer(case)), plain(definition(case))
        if not same(expected, actual):
            headline = "The result is not what the task asks for."
            raise CheckFailed(headline, *contrast(expected, actual), rule=rule, result=actual)
        passed.append((case, actual))

    def contradicted_by_passed_case(mistake: Mistake) -> bool:
        forms = [form for form in mistakes if form == mistake]
        return all(any(reproduces(m, *case) is False for case in passed) for m in forms)

    def explain(case: Split, failure: CheckFailed, fitting: list[Mistake]) -> CheckFailed:
        return failure.completed(
            input=describe_split(case, legend, partitioned=is_partitioned),
            section=section,
            cause=first([m for m in fitting if not contradicted_by_passed_case(m)]),
        )

    search(cases, examine, explain, mistakes)
