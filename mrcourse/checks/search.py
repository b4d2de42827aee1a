"""Find a case on which an answer fails, shrink it until it is easy to read, and name the cause.

The cases are seeded, so neither the clock nor chance can change a grade.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from mrcourse.checks.failure import CheckFailed, InputIndependentFailure, Mistake
from mrcourse.checks.splits import Split
from mrcourse.checks.values import plain, same

Examine = Callable[[Split], None]  # raises CheckFailed
Explain = Callable[[Split, CheckFailed, list[Mistake]], CheckFailed]
BELIEVED_FROM = 0.85  # the share of like failures that a mistake must explain
MOST_COMPARED = 60


def search(
    cases: Iterable[Split], examine: Examine, explain: Explain, mistakes: Sequence[Mistake] = ()
) -> int:
    """Examine every case and return their number, or raise for the smallest failure found.

    `explain` is given that case, its failure, and the mistakes that fit, the likeliest first.
    """
    cases = list(cases)
    for case in cases:
        try:
            examine(case)
        except InputIndependentFailure:
            raise
        except CheckFailed as first:
            shrinker = _Shrinker(examine, case, first)
            smallest, failure = shrinker.shrink()
            raise explain(smallest, failure, shrinker.confirmed(mistakes, cases)) from None
    return len(cases)


def reproduces(mistake: Mistake, case: Split, result: object) -> bool | None:
    """Does making the mistake give this result? None if it cannot be made on this case."""
    if mistake.gives and result is not NotImplemented:
        with suppress(Exception):
            return same(plain(mistake.gives(case)), result)
    return None


class _Shrinker:
    def __init__(self, examine: Examine, case: Split, failure: CheckFailed) -> None:
        self._examine, self._headline = examine, failure.finding.headline
        self._best, self._failure = case, failure
        self._failures: dict[str, CheckFailed | None] = {repr(case): failure}

    def shrink(self) -> tuple[Split, CheckFailed]:
        """Afterwards every complication left is needed, which tells which law broke."""
        while found := next(self._failing(self._best.simpler()), None):
            self._best, self._failure = found
        return self._best, self._failure

    def confirmed(self, mistakes: Sequence[Mistake], cases: list[Split]) -> list[Mistake]:
        """On a tiny case many mistakes look alike. Keep those that fit other failures too."""
        fitting = [m for m in mistakes if reproduces(m, self._best, self._failure.result)]
        if not fitting:
            return []
        alike = [case for case in cases if case.is_no_harder_than(self._best)]
        failures = list(self._failing(alike[:MOST_COMPARED]))

        def fits(mistake: Mistake) -> int:
            forms = [form for form in mistakes if form == mistake]  # one cause, several ways
            return sum(any(reproduces(m, c, f.result) for m in forms) for c, f in failures)

        believed = [m for m in fitting if fits(m) >= BELIEVED_FROM * len(failures)]
        return sorted(believed, key=fits, reverse=True)

    def _failing(self, cases: Iterable[Split]) -> Iterator[tuple[Split, CheckFailed]]:
        """Yield those that fail in the way that the first case did."""
        for case in cases:
            if repr(case) not in self._failures:
                self._failures[repr(case)] = self._failure_of(case)
            if failure := self._failures[repr(case)]:
                yield case, failure

    def _failure_of(self, case: Split) -> CheckFailed | None:
        try:
            self._examine(case)
        except CheckFailed as failure:
            return failure if failure.finding.headline == self._headline else None
        return None
