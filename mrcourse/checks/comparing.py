"""Hold an answer against a plain definition, case by case."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from mrcourse.checks.failure import CheckFailed, Mistake, first
from mrcourse.checks.search import search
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

    def examine(case: Split) -> Any:
        actual, expected = plain(answer(case)), plain(definition(case))
        if not same(expected, actual):
            headline = "The result is not what the task asks for."
            raise CheckFailed(headline, *contrast(expected, actual), rule=rule, result=actual)
        return actual

    def explain(case: Split, failure: CheckFailed, confirmed: list[Mistake]) -> CheckFailed:
        lines = describe_split(case, legend, partitioned=is_partitioned)
        return failure.completed(input=lines, section=section, cause=first(confirmed))

    search(cases, examine, explain, mistakes)
