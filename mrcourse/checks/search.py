"""Find a case on which an answer fails, and shrink it until it is easy to read.

The verdict rests on our own seeded cases, so neither the clock nor a new release of Hypothesis
can change a grade. Hypothesis comes in after a failure, to look for a smaller one.
"""

import random
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress

from mrcourse.checks.reading import Cause
from mrcourse.checks.splits import Split
from mrcourse.checks.verdict import NoCaseNeeded, Wrong

Examine = Callable[[Split], None]  # raises Wrong
BELIEVED_FROM = 0.85  # the share of failures that a likely cause must explain


def search(
    cases: Iterable[Split],
    examine: Examine,
    explain: Callable[[Split, Wrong], None],
    effort: int = 400,
) -> int:
    """Examine every case and return their number, or raise for the smallest failure found.

    `explain` adds the final case to its finding. `effort` is how many cases Hypothesis may try.
    """
    cases = list(cases)
    for case in cases:
        try:
            examine(case)
        except NoCaseNeeded:
            raise
        except Wrong as first:
            shrinker = _Shrinker(examine, case, first, effort)
            smallest, wrong = shrinker.shrink()
            wrong.causes = shrinker.confirmed(wrong.causes, cases)
            explain(smallest, wrong)
            raise wrong from None
    return len(cases)


class _OutOfEffort(BaseException):
    """Not an Exception, so that it passes straight through Hypothesis."""


class _Shrinker:
    def __init__(self, examine: Examine, case: Split, wrong: Wrong, effort: int) -> None:
        self._examine, self._first, self._best, self._effort = examine, wrong, case, effort
        self._findings: dict[str, Wrong | None] = {repr(case): wrong}

    def shrink(self) -> tuple[Split, Wrong]:
        rows = self._best.rows
        self._drop_complications()
        if len(self._best.rows) > 1:
            with suppress(_OutOfEffort):
                self._ask_hypothesis(rows)
            self._drop_complications()
        wrong = self._findings[repr(self._best)]
        assert wrong is not None
        return self._best, wrong

    def confirmed(self, causes: list[Cause], cases: list[Split]) -> list[Cause]:
        """On a tiny case many mistakes look alike. Keep those that fit other failures too."""
        alike = [case for case in cases if case.is_no_harder_than(self._best)] if causes else []
        failures = [self._findings[repr(case)] for case in filter(self._fails, alike[:60])]
        fits = Counter(cause for wrong in failures if wrong for cause in set(wrong.causes))
        believed = [cause for cause in causes if fits[cause] >= BELIEVED_FROM * len(failures)]
        return sorted(believed, key=lambda cause: -fits[cause])

    def _fails(self, case: Split) -> bool:
        """Does it fail in the way that the first case did?"""
        if repr(case) not in self._findings:
            self._findings[repr(case)] = None
            try:
                self._examine(case)
            except Wrong as wrong:
                if wrong.headline == self._first.headline:
                    self._findings[repr(case)] = wrong
        return self._findings[repr(case)] is not None

    def _drop_complications(self) -> None:
        """Afterwards every complication left is needed, which tells which law broke."""
        while simpler := next(filter(self._fails, self._best.simpler()), None):
            self._best = simpler

    def _ask_hypothesis(self, rows: list[object]) -> None:
        import hypothesis  # slow to import, and needed only now
        from hypothesis import strategies as st

        by_text = {repr(row): row for row in rows}
        simplest_first = [by_text[text] for text in sorted(by_text, key=lambda t: (len(t), t))]
        partition = st.lists(
            st.sampled_from(simplest_first),
            min_size=0 if self._best.has_empty_partition else 1,
            max_size=max(map(len, self._best.partitions)),
        )
        partitions = st.lists(partition, min_size=1, max_size=len(self._best.partitions))
        plan = st.just(self._best.arrival), st.just(self._best.joins)
        cases = st.builds(Split, partitions.filter(any), *plan)
        settings = hypothesis.settings(max_examples=self._effort, database=None, deadline=None)
        # Hypothesis keeps caches, which do not belong beside the learner's notebook.
        with tempfile.TemporaryDirectory() as home, suppress(hypothesis.errors.HypothesisException):
            hypothesis.configuration.set_hypothesis_home_dir(home)
            hypothesis.find(cases, self._try, settings=settings, random=random.Random(0))

    def _try(self, case: Split) -> bool:
        self._effort -= repr(case) not in self._findings
        if self._effort < 0:
            raise _OutOfEffort
        failed = self._fails(case)
        if failed and case.size() < self._best.size():
            self._best = case
        return failed
