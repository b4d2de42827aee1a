"""Look for a sign that no merge at all can work, because the partial forgets too much."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from mrcourse.proofs import rows
from mrcourse.proofs.program import Program, exactly, known_row
from mrcourse.proofs.rows import Rows
from mrcourse.proofs.symbolic.values import Unsupported, Value, to_python

Fold = Callable[..., Value]  # takes the rows as its arguments
MOST_LISTS, MOST_PAIRS, MOST_LEFTS = 250, 40, 7


class Witness(NamedTuple):
    """Two right partitions with the same partial, which give different results after `left`."""

    left: Rows
    rights: tuple[Rows, Rows]
    results: tuple[Any, Any]


def find_witness(program: Program, left: Rows) -> Witness | None:
    """Look for a witness, first after `left`, where the merge is known to go wrong."""

    @cache  # most lists are an earlier one and one row more
    def fold(*rows: Any) -> Value:
        if not rows:
            return program.start
        return exactly(program.step, fold(*rows[:-1]), known_row(rows[-1]))

    lists = list(itertools.islice(_short_lists(program), MOST_LISTS))
    with suppress(Unsupported, RecursionError):
        for one, other in itertools.islice(_with_equal_partials(fold, lists), MOST_PAIRS):
            for before in [left[:8], *lists[1:MOST_LEFTS]]:
                first, second = (to_python(fold(*before, *right)) for right in (one, other))
                if first != second:
                    return Witness(before, (one, other), (first, second))
    return None


def _short_lists(program: Program) -> Iterator[Rows]:
    values = rows.values_to_try(program.values, program.numbers())
    for length in range(7):
        choices = values[: rows.MOST_VALUES if length == 1 else 4]
        yield from map(list, itertools.product(choices, repeat=length))


def _with_equal_partials(fold: Fold, lists: list[Rows]) -> Iterator[tuple[Rows, Rows]]:
    shortest: dict[str, Rows] = {}
    for each in lists:
        if (first := shortest.setdefault(repr(to_python(fold(*each))), each)) is not each:
            yield first, each
