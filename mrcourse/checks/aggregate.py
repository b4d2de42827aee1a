"""Check a partial, a merge and a finish against the serial definition of their statistic."""

import copy
import functools
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from mrcourse.checks import wrong_steps
from mrcourse.checks.answer import Answer
from mrcourse.checks.current import current, meanwhile
from mrcourse.checks.failure import CheckFailed, InputIndependentFailure, Mistake, first
from mrcourse.checks.lesson_sections import Section
from mrcourse.checks.mistakes import Serial, usual_mistakes
from mrcourse.checks.running import check
from mrcourse.checks.runs import Run, calls_of
from mrcourse.checks.search import rows_of, search
from mrcourse.checks.splits import Split, describe_split, varied_splits
from mrcourse.checks.values import contrast, plain, same, show

VALUES = (0, 1, 2, 3, 5, 7, 10, -1, -5, 2.5, 100)


@check
def check_aggregate(
    partial: Answer,
    merge: Answer,
    finish: Answer,
    *,
    serial: Answer,
    values: Iterable[Any] = VALUES,
    keep_order: bool = False,
    seed: int = 0,
) -> str:
    """Try to make partial, merge and finish disagree with `serial`, and explain if they do.

    `partial` and `serial` take a list of rows, drawn from `values`. A partition may be empty,
    but the data as a whole never is. Partials are merged in any grouping, and in any order
    unless `keep_order` is set.
    """
    if not (values := list(values)):
        raise InputIndependentFailure("`values` is empty, so there is nothing to make rows of.")
    roles = {"partial": partial, "merge": merge, "finish": finish, "serial": serial}
    partial, merge, finish, serial = (Answer.in_role(*pair) for pair in roles.items())
    serial.is_reference = True
    cases = list(varied_splits(values, 300, seed))
    if keep_order:
        cases = [replace(case, arrival=()) for case in cases]
    Aggregate(partial, merge, finish, serial).verify(cases)
    return f"equal to serial on all {len(cases)} splits tried."


@dataclass
class Aggregate:
    """Three answers, and how to judge them. A subclass may change the first three methods."""

    partial: Answer
    merge: Answer
    finish: Answer
    serial: Serial
    mistakes: list[Mistake] = field(default_factory=list)  # beside the usual ones
    legend: str = ""
    one_partition_rule: str = (
        "With one partition and no merge, finishing the partial must give the result."
    )
    headline: str = "The result differs from the serial one."
    laws_taught: bool = True  # before lesson 05, a message must not use their names
    is_estimate: bool = False  # so that different data may rightly share a partial

    def partials(self, partitions: list[list[Any]]) -> list[Any]:
        return self.partial.map(copy.deepcopy(rows) for rows in partitions)

    def results(self, wholes: list[Any]) -> list[Any]:
        return self.finish.map(wholes)

    def apply_tolerance(self, expected: Any, actual: Any) -> Any:
        """For an estimate, return the truth in its place if it is near enough."""
        return actual

    def verify(self, cases: Iterable[Split]) -> None:
        """Try all the cases together, which takes few messages. Only a failure is searched for."""
        cases = list(cases)
        try:
            self._examine(*cases)
        except CheckFailed as failure:
            if isinstance(failure, InputIndependentFailure) or not current.is_explaining:
                raise
            mistakes = [*self.mistakes, *usual_mistakes(self.serial, self._keeps_results(cases))]
            search(cases, self._examine, functools.partial(self._explain, cases), mistakes)
            raise  # no case fails by itself, so the answer remembers earlier calls

    def wholes(self, *splits: Split) -> list[Any]:
        """Return, for each split, the one partial that is left after all its merges."""
        partials = iter(self.partials([rows for split in splits for rows in split.partitions]))
        waiting = [s.in_arrival_order([next(partials) for _ in s.partitions]) for s in splits]
        places = [split.merge_places() for split in splits]
        for turn in range(max(map(len, places))):
            due = [(w, p[turn]) for w, p in zip(waiting, places, strict=True) if turn < len(p)]
            merged = self._merge_each([(row[at], row[at + 1]) for row, at in due])
            for (row, at), partial in zip(due, merged, strict=True):
                row[at : at + 2] = [partial]
        return [row[0] for row in waiting]

    def result_elsewhere(self, whole: Any, one_row: Any) -> Any:
        """Finish a partial whose size is judged, so that all that it needs must be in it."""
        partial, merge, finish = (a.elsewhere() for a in (self.partial, self.merge, self.finish))
        twin = replace(self, partial=partial, merge=merge, finish=finish)
        with meanwhile(calls=None):
            twin.wholes(Split([[one_row], [one_row]]))  # so that it knows their lambdas and classes
        return plain(twin.results([whole])[0])

    def is_right(self, whole: Any, rows: list[Any]) -> bool:
        try:
            self._judged(rows, self.results([whole])[0])
        except CheckFailed:
            return False
        return True

    def _examine(self, *splits: Split) -> Any:
        results = zip(splits, self.results(self.wholes(*splits)), strict=True)
        return [self._judged(split.rows, result) for split, result in results][-1]

    def _judged(self, rows: list[Any], result: Any) -> Any:
        expected = plain(self.serial(copy.deepcopy(rows)))
        actual = self.apply_tolerance(expected, plain(result))
        if not same(expected, actual):
            raise CheckFailed(self.headline, *contrast(expected, actual), result=actual)
        return actual

    def _keeps_results(self, cases: list[Split]) -> bool:
        """Is each partial its partition's finished result, with nothing more?"""
        partitions = [case.rows for case in cases[:20]]
        try:
            partials = plain(self.partials(partitions))
        except CheckFailed:
            return False
        return same([plain(self.serial(copy.deepcopy(rows))) for rows in partitions], partials)

    def _merge_each(self, pairs: list[tuple[Any, Any]]) -> list[Any]:
        befores = [plain(pair) for pair in pairs]
        outcomes = self.merge.each_with_inputs(pairs)
        for before, (_, after) in zip(befores, outcomes, strict=True):
            if not same(before, plain(after)):
                raise CheckFailed(
                    f"`{self.merge.name}` changed a partial that it was given.",
                    expected=f"its inputs still to be {show(list(before))}",
                    got=show(list(plain(after))),
                    rule="A merge must leave its inputs alone, because a partial may be used "
                    "again.",
                    cause=_IN_PLACE,
                )
        return [merged for merged, _ in outcomes]

    def _joins_tuples(self, split: Split) -> bool:
        try:
            left, right = self.partials(split.in_arrival_order(split.partitions)[:2])
            [both] = self.partials([split.rows])
            # Tuples of one length are fields. Others may rightly go end to end.
            lengths = {len(p) if isinstance(p, tuple) else 0 for p in (left, right, both)}
            are_fields = len(lengths) == 1 and min(lengths) > 1
            return are_fields and same(plain(self.merge(left, right)), plain(left + right))
        except CheckFailed:
            return False

    def _explain(
        self, cases: list[Split], split: Split, failure: CheckFailed, confirmed: list[Mistake]
    ) -> CheckFailed:
        calls = calls_of(lambda: self._examine(split))
        if failure.call or failure.result is not NotImplemented:
            failure.run = Run(calls, wrong_steps.in_aggregate(self, split, calls, rows_of(cases)))
        else:
            failure.run = Run(calls)  # such a failure names its function itself
        lines = describe_split(split, self.legend)
        if len(split.partitions) == 1:
            rule = self.one_partition_rule
            section = Section.AGGREGATES if self.laws_taught else Section.PARTIALS
        else:
            law, rule, section = _broken_law(split)
            rule = f"{law}. {rule}" if self.laws_taught else rule
            section = section if self.laws_taught else Section.MERGING
        failure = failure.completed(input=lines, rule=rule, section=section)
        # No known mistake is about order or grouping, so there a match would be chance.
        if not (split.arrival or split.joins):
            is_joined = len(split.partitions) > 1 and self._joins_tuples(split)
            failure = failure.revised(cause=_JOINED_TUPLES if is_joined else None)
            failure = failure.completed(cause=first(confirmed))
        is_ahead = not self.laws_taught and failure.finding.section in _LESSON_ON_LAWS
        return failure.revised(section=section) if is_ahead else failure


_LESSON_ON_LAWS = (Section.AGGREGATES, Section.IDENTITY, Section.PURITY, Section.WITNESS)
_JOINED_TUPLES = Mistake("`+` puts two tuples end to end. Merge them item by item.")
_IN_PLACE = Mistake(
    "It works in place, as `+=`, `|=`, `update` and `extend` do. Build a new value, or copy first, "
    "with all that it holds.",
    section=Section.PURITY,
)


def _broken_law(split: Split) -> tuple[str, str, Section]:
    """Name the law from the complications that a shrunk case has kept."""
    if split.has_empty_partition:
        rule = "An empty partition must yield a partial that changes nothing when merged."
        return "Identity", rule, Section.IDENTITY
    if split.arrival:
        rule = "The order of the partials must not matter, and here it does."
        return "Commutativity", rule, Section.COMMUTATIVITY
    if split.joins:
        rule = "The grouping of the merges must not matter, and here it does."
        return "Associativity", rule, Section.ASSOCIATIVITY
    rule = "Merging two partials must give the partial of all their rows together."
    return "The split rule", rule, Section.AGGREGATES
