"""Work out a formula as a term for the solver, with nothing known about its rows."""

import itertools
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from mrcourse.proofs.symbolic import terms
from mrcourse.proofs.symbolic.terms import Term, either, negated
from mrcourse.proofs.written.meaning import Meaning, Numbers, Rows, are_equal
from mrcourse.proofs.written.notation import (
    ZERO,
    Index,
    Unreadable,
)
from mrcourse.proofs.written.theorem import Theorem

MOST_CALLS = 300
TOO_MUCH = "Too much happens at once here. Use fewer partitions and shorter lines."


class OnUnknownRows(Meaning):
    """Gives a call that is not worked out an unknown result, the same for equal arguments."""

    def __init__(self, theorem: Theorem, unfolded: set[str]) -> None:
        super().__init__(theorem, unfolded)
        self.totals: dict[Index, Numbers] = {}
        self.rows: dict[Rows, None] = {}  # in the order in which they were met
        self._calls: dict[tuple[Any, ...], tuple[Numbers, Numbers]] = {}

    def total(self, index: Index) -> Numbers:
        if index not in self.totals:
            width = len(self.value(self.theorem.first_total, {"k": ZERO}))
            self.totals[index] = _unknowns(f"T({index})", width)
        return self.totals[index]

    def other_call(self, name: str, args: list[Any]) -> Numbers:
        rows = tuple(arg for arg in args if isinstance(arg, Rows))
        numbers = tuple(n for arg in args if not isinstance(arg, Rows) for n in arg)
        self.rows |= dict.fromkeys(rows)
        key = (name, rows, *(n if terms.is_known(n) else f"#{n.get_id()}" for n in numbers))
        if len(self._calls) > MOST_CALLS:
            raise Unreadable(TOO_MUCH)
        if key not in self._calls:
            is_defined = name in self.theorem.defined
            width = len(OnUnknownRows(self.theorem, set()).unfold(name, args)) if is_defined else 1
            self._calls[key] = numbers, _unknowns(f"{name} {len(self._calls)}", width)
        return self._calls[key][1]

    def equal_calls(self) -> Iterator[Term]:
        for (a, (args, result)), (b, (others, other)) in itertools.combinations(
            self._calls.items(), 2
        ):
            if a[:2] == b[:2]:
                yield either(negated(are_equal(args, others)), are_equal(result, other))


def _unknowns(name: str, width: int) -> Numbers:
    return tuple(terms.symbol(f"{name}[{n}]", Fraction) for n in range(width))
