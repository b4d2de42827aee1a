"""Check a partial, a merge and a finish against the serial definition of their statistic."""

import copy
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from mrcourse.checks.answer import Answer
from mrcourse.checks.reading import Cause, Section
from mrcourse.checks.search import search
from mrcourse.checks.splits import Split, describe_split, varied_splits
from mrcourse.checks.suspects import Serial, Suspect, matching, usual_suspects
from mrcourse.checks.values import contrast, plain, same, show
from mrcourse.checks.verdict import NoCaseNeeded, Wrong, check

VALUES = (0, 1, 2, 3, 5, 7, 10, -1, -5, 2.5, 100)


@check
def check_aggregate(
    partial: Callable[[list[Any]], Any],
    merge: Callable[[Any, Any], Any],
    finish: Callable[[Any], Any],
    *,
    serial: Serial,
    values: Iterable[Any] = VALUES,
    keep_order: bool = False,
) -> str:
    """Try to make partial, merge and finish disagree with `serial`, and explain if they do.

    `partial` and `serial` take a list of rows, drawn from `values`. A partition may be empty,
    but the data as a whole never is. Partials are merged in any grouping, and in any order
    unless `keep_order` is set.
    """
    if not (values := list(values)):
        raise NoCaseNeeded("`values` is empty, so there is nothing to make rows of.")
    functions = (Answer(function, own_work=False) for function in (partial, merge, finish, serial))
    cases = varied_splits(values, 300, seed=0)
    if keep_order:
        cases = (replace(case, arrival=()) for case in cases)
    return f"equal to serial on all {Aggregate.on_lists(*functions).verify(cases)} splits tried."


@dataclass
class Aggregate:
    map_all: Callable[[list[list[Any]]], list[Any]]  # partitions to partials
    merge: Answer
    finish: Callable[[Any], Any]
    serial: Serial
    suspects: list[Suspect] = field(default_factory=list)  # beside the usual ones
    legend: str = ""
    effort: int = 400
    one_partition_rule: str = (
        "With one partition and no merge, finishing the partial must give the result."
    )
    headline: str = "The result differs from the serial one."
    laws_taught: bool = True  # before lesson 05, a message must not use their names
    # For an estimate: given the truth and the result, it returns the truth if that is near enough.
    forgive: Callable[[Any, Any], Any] = lambda expected, actual: actual
    _tuples_joined: set[bool] = field(default_factory=set)  # did merge put them end to end?

    @classmethod
    def on_lists(
        cls, partial: Answer, merge: Answer, finish: Callable[[Any], Any], serial: Serial
    ) -> "Aggregate":
        def map_all(partitions: list[list[Any]]) -> list[Any]:
            return [partial(copy.deepcopy(rows)) for rows in partitions]

        return cls(map_all, merge, finish, serial)

    def verify(self, cases: Iterable[Split]) -> int:
        return search(cases, self.examine, self._explain, self.effort)

    def whole(self, split: Split) -> Any:
        """The one partial that is left after all merges."""
        return split.merged(self.map_all(split.partitions), self._careful_merge)

    def examine(self, split: Split) -> None:
        actual = plain(self.finish(self.whole(split)))
        expected = plain(self.serial(copy.deepcopy(split.rows)))
        actual = self.forgive(expected, actual)
        if not same(expected, actual):
            suspects = [*self.suspects, *usual_suspects(self.serial)]
            raise Wrong(
                self.headline,
                *contrast(expected, actual),
                causes=matching(suspects, split, actual),
            )

    def _careful_merge(self, left: Any, right: Any) -> Any:
        before = plain([left, right])
        merged = self.merge(left, right)
        if not same(before, plain([left, right])):
            raise Wrong(
                f"`{self.merge.name}` changed a partial that it was given.",
                expected=f"its inputs still to be {show(before)}",
                got=show(plain([left, right])),
                rule="A merge must leave its inputs alone, because a partial may be used again.",
                causes=[_IN_PLACE],
            )
        if isinstance(left, tuple) and isinstance(right, tuple):
            self._tuples_joined.add(same(plain(merged), before[0] + before[1]))
        return merged

    def _explain(self, split: Split, wrong: Wrong) -> None:
        wrong.case = describe_split(split, self.legend)
        if len(split.partitions) > 1:
            wrong.case.append(f"  merged as:    {split.formula()}")
        if not wrong.rule and len(split.partitions) == 1:
            wrong.rule = self.one_partition_rule
            wrong.reread = Section.AGGREGATES if self.laws_taught else Section.PARTIALS
        elif not wrong.rule:
            law, rule, section = _broken_law(split)
            wrong.rule = f"{law}. {rule}" if self.laws_taught else rule
            wrong.reread = section if self.laws_taught else Section.MERGING
        if self._tuples_joined == {True} and len(split.partitions) > 1:
            wrong.causes = [_JOINED_TUPLES]
        if split.arrival or split.joins:
            wrong.causes = []  # no suspect makes this kind of mistake, so a match is chance


_JOINED_TUPLES = Cause("`+` puts two tuples end to end. Merge them item by item.")
_IN_PLACE = Cause(
    "`+=`, `|=`, `update` and `extend` work in place. Build a new value, or copy first.",
    Section.PURITY,
)


def _broken_law(split: Split) -> tuple[str, str, Section]:
    """A shrunk case keeps only the complications that it needs, so they name the law."""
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
