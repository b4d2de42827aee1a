"""Find a case on which an answer fails, shrink it until it is easy to read, and name the cause.

The cases are seeded, so neither the clock nor chance can change a grade.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from mrcourse.checks.current import current
from mrcourse.checks.diagnosis import diagnosed
from mrcourse.checks.failure import CheckFailed, InputIndependentFailure, Mistake
from mrcourse.checks.splits import Split
from mrcourse.checks.values import plain, same

Examine = Callable[[Split], Any]  # raises CheckFailed, or may return the result that passed
Explain = Callable[[Split, CheckFailed, list[Mistake]], CheckFailed]
MOST_COMPARED = 60
MOST_ROWS_TRIED = 400_000  # some mistakes show only on large data, and shrinking that takes long


def search(
    cases: Iterable[Split], examine: Examine, explain: Explain, mistakes: Sequence[Mistake] = ()
) -> int:
    """Examine every case and return their number, or raise for the smallest failure found.

    `explain` is given that case, its failure, and the mistakes that are confirmed.
    """
    cases = list(cases)
    for case in cases:
        try:
            examine(case)
        except CheckFailed as first:
            if isinstance(first, InputIndependentFailure) or not current.is_explaining:
                raise
            shrinker = _Shrinker(examine, case, first)
            break
    else:
        return len(cases)
    smallest, failure = shrinker.shrink()
    failure = explain(smallest, failure, shrinker.confirmed(mistakes, cases))
    raise diagnosed(failure, lambda: examine(smallest))


def rows_of(cases: Iterable[Split]) -> list[Any]:
    return list({repr(row): row for case in cases for row in case.rows[:MOST_COMPARED]}.values())


def reproduces(mistake: Mistake, case: Split, result: object) -> bool | None:
    """Does making the mistake give this result? None if it cannot be made on this case."""
    if mistake.gives and result is not NotImplemented:
        with suppress(Exception):
            given = mistake.gives(case)
            return None if given is NotImplemented else same(plain(given), result)
    return None


class _Shrinker:
    def __init__(self, examine: Examine, case: Split, failure: CheckFailed) -> None:
        self._examine, self._headline = examine, failure.finding.headline
        self._best, self._failure, self._rows_tried = case, failure, 0
        self._failures: dict[str, CheckFailed | None] = {repr(case): failure}
        self._failed, self._passed = [(case, failure.result)], list[tuple[Split, Any]]()

    def shrink(self) -> tuple[Split, CheckFailed]:
        """Simplify the case until every complication left is needed, which tells the law broken."""
        while found := next(self._failing(self._best.simpler()), None):
            self._best, self._failure = found
            if self._rows_tried > MOST_ROWS_TRIED:
                break
        return self._best, self._failure

    def confirmed(self, mistakes: Sequence[Mistake], cases: list[Split]) -> list[Mistake]:
        """Keep the mistakes that foretell the other results too. On a tiny case many look alike."""
        fitting = [m for m in mistakes if reproduces(m, self._best, self._failure.result)]
        alike = [case for case in cases if fitting and case.is_no_harder_than(self._best)]
        list(self._failing(alike[:: 1 + len(alike) // MOST_COMPARED]))
        return [m for m in fitting if self._foretells([f for f in mistakes if f == m])]

    def _foretells(self, forms: list[Mistake]) -> bool:
        """One cause may take several forms, and then each result must fit one of them."""

        def fits(results: list[tuple[Split, Any]]) -> Iterator[set[bool | None]]:
            for case, result in results:
                if case.is_no_harder_than(self._best):
                    yield {reproduces(form, case, result) for form in forms}

        explains_failures = all(True in fit for fit in fits(self._failed))
        return explains_failures and all(fit != {False} for fit in fits(self._passed))

    def _failing(self, cases: Iterable[Split]) -> Iterator[tuple[Split, CheckFailed]]:
        """Yield those that fail in the way that the first case did."""
        for case in cases:
            if repr(case) not in self._failures:
                self._failures[repr(case)] = self._failure_of(case)
            if failure := self._failures[repr(case)]:
                yield case, failure

    def _failure_of(self, case: Split) -> CheckFailed | None:
        self._rows_tried += len(case)
        try:
            self._passed.append((case, self._examine(case)))
        except CheckFailed as failure:
            if failure.finding.headline == self._headline:
                self._failed.append((case, failure.result))
                return failure
        return None
