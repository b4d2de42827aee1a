"""Check a partial, a merge and a finish against the serial definition of their statistic."""

import copy
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from mrcourse.checks.answer import Answer
from mrcourse.checks.reading import Section
from mrcourse.checks.search import search
from mrcourse.checks.splits import Split, describe_split, varied_splits
from mrcourse.checks.suspects import Serial, Suspect, matching, usual_suspects
from mrcourse.checks.values import contrast, plain, same, show
from mrcourse.checks.verdict import Cause, NoCaseNeeded, Wrong, check

VALUES = (0, 1, 2, 3, 7, 10, -1, -5, 2.5, 100)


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
    return f"equal to serial on all {Job.on_lists(*functions).verify(cases)} splits tried."


@dataclass
class Job:
    map_all: Callable[[list[list[Any]]], list[Any]]  # partitions to partials
    merge: Answer
    finish: Callable[[Any], Any]
    serial: Serial
    suspects: list[Suspect] = field(default_factory=list)  # beside the usual ones
    columns: Sequence[str] = ()
    effort: int = 400
    one_partition_rule: str = "One partition is enough to show this, so merge is not at fault."
    reread: Section | None = None  # in place of the section on the broken law

    @classmethod
    def on_lists(
        cls, partial: Answer, merge: Answer, finish: Callable[[Any], Any], serial: Serial
    ) -> "Job":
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
        if not same(expected, actual):
            suspects = [*self.suspects, *usual_suspects(self.serial)]
            raise Wrong(
                "The result differs from the serial one.",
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
        return merged

    def _explain(self, split: Split, wrong: Wrong) -> None:
        wrong.case = describe_split(split, self.columns)
        if len(split.partitions) > 1:
            wrong.case.append(f"  merged as:    {split.formula()}")
        if not wrong.rule and len(split.partitions) == 1:
            wrong.rule, wrong.reread = self.one_partition_rule, self.reread or Section.AGGREGATES
        elif not wrong.rule:
            wrong.rule, section = broken_law(split)
            wrong.reread = self.reread or section
        if split.arrival or split.joins:
            wrong.causes = []  # no suspect makes this kind of mistake, so a match is chance


_IN_PLACE = Cause(
    "`+=`, `|=`, `update` and `extend` work in place. Build a new value, or copy first.",
    Section.PURITY,
)


def broken_law(split: Split) -> tuple[str, Section]:
    """A shrunk case keeps only the complications that it needs, so they name the law."""
    if split.has_empty_partition:
        return (
            "Identity. An empty partition must yield a partial that changes nothing when merged.",
            Section.IDENTITY,
        )
    if split.arrival:
        return (
            "Commutativity. These partials give the right result in order, but not in this one.",
            Section.COMMUTATIVITY,
        )
    if split.joins:
        return (
            "Associativity. These partials give the right result merged from the left, but not "
            "when grouped like this.",
            Section.ASSOCIATIVITY,
        )
    return (
        "The split rule. Merging two partials must give the partial of all their rows together.",
        Section.AGGREGATES,
    )
