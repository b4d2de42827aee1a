"""Ask what is odd about the partial on which a step failed. The answer belongs in the invariant."""

import itertools
import math
import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from mrcourse.proofs import rows
from mrcourse.proofs.program import Program, exactly, known_row
from mrcourse.proofs.showing import show
from mrcourse.proofs.symbolic.values import Unsupported, Value, to_python

MOST_PARTIALS, MOST_ROWS = 400, 9
Items = dict[str, Any]


class Trait(NamedTuple):
    """Something that is so of an item, such as that `tail` is greater than `best`."""

    name: str
    wording: str
    test: Callable[[Any, Any], bool]
    other: Any  # a value, or the name of another item

    def holds(self, items: Items) -> bool:
        with suppress(KeyError, TypeError):  # there is None in that place
            other = items[self.other] if isinstance(self.other, str) else self.other
            return self.test(items[self.name], other)
        return False

    def __str__(self) -> str:
        return f"{self.wording}{self.other if isinstance(self.other, str) else show(self.other)}"


def real_partials(program: Program) -> list[tuple[rows.Rows, Value]]:
    """Fold short lists of rows, shortest first, and keep one list for each partial."""
    values = rows.values_to_try(program.values, program.numbers())
    found: list[tuple[rows.Rows, Value]] = [([], program.start)]
    seen = {repr(to_python(program.start))}
    for before, partial in found:  # which grows meanwhile
        for value in values if len(before) < MOST_ROWS and len(found) < MOST_PARTIALS else ():
            with suppress(Unsupported):
                following = exactly(program.step, partial, known_row(value))
                if (key := repr(to_python(following))) not in seen:
                    seen.add(key)
                    found.append(([*before, value], following))
    return found


def question(suspects: list[Any], real: list[Any], names: tuple[str, ...]) -> str:
    """Find a trait, or else two, that a suspect has and no real partial has."""
    real_items = [_items(partial, names) for partial in real]
    traits = [list(_traits(_items(partial, names))) for partial in suspects]
    where = {
        trait: {n for n, items in enumerate(real_items) if trait.holds(items)}
        for trait in itertools.chain(*traits)
    }
    for trait, partials in where.items():
        if not partials:
            return f"Can {trait.name} be {trait}?"
    for a, b in itertools.chain(*(itertools.combinations(own, 2) for own in traits)):
        if not where[a] & where[b]:
            return f"Can {b.name} be {b} while {a.name} is {a}?"
    return ""


def _items(partial: Any, names: tuple[str, ...], whole: str = "") -> Items:
    """Name each number of a partial, also in the tuples inside it."""
    if not isinstance(partial, tuple | list):
        return {whole or "the partial": partial}
    items: Items = {}
    for n, item in enumerate(partial):
        place = f"item {n} of {whole}" if whole else f"item {n}"
        items |= _items(item, (), f"`{names[n]}`" if len(names) == len(partial) else place)
    return items


def _traits(items: Items) -> Iterator[Trait]:
    """Yield the plainest traits first: one item's value, and then how two items compare."""
    numbers = {name: v for name, v in items.items() if v is not None and not isinstance(v, bool)}
    yield from (Trait(name, "", _are_alike, value) for name, value in items.items())
    for a, b in itertools.permutations(numbers, 2):
        if numbers[a] > numbers[b]:
            yield Trait(a, "greater than ", operator.gt, b)
    for name, value in numbers.items():
        if value > 1:
            yield Trait(name, "as high as ", operator.ge, value)
        elif value < -1:
            yield Trait(name, "as low as ", operator.le, value)
    for a, b in itertools.combinations(numbers, 2):
        if numbers[a] == numbers[b]:
            yield Trait(a, "equal to ", operator.eq, b)


def _are_alike(a: Any, b: Any) -> bool:
    """Ordinary numbers are alike if they have the same sign."""
    if {a, b} & {None, math.inf, -math.inf}:
        return a == b
    return (a > 0, a < 0) == (b > 0, b < 0)
