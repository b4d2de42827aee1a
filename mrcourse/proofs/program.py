"""A start, a step, a merge and an invariant, as the prover has read them."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from mrcourse.proofs.symbolic import syntax, terms
from mrcourse.proofs.symbolic.interpreter import Interpreter
from mrcourse.proofs.symbolic.terms import Term, both, negated
from mrcourse.proofs.symbolic.values import (
    NONE,
    Function,
    Number,
    Sequence,
    Unsupported,
    Value,
    as_data,
    choose,
    constant,
    is_true,
    to_python,
)

RowType = type | tuple[type, ...]
MOST_WIDENINGS, MOST_NUMBERS = 12, 4


@dataclass
class Program:
    start: Value
    step: Value
    merge: Value
    invariant: Value | None
    values: RowType

    def any_row(self, name: str) -> Value:
        if isinstance(self.values, type):
            return Number(terms.symbol(name, self.values))
        sorts = enumerate(self.values)
        return Sequence(tuple(Number(terms.symbol(f"{name}.{n}", sort)) for n, sort in sorts))

    def fold(self, rows: list[Any]) -> Value:
        """Run the serial loop on real rows, in exact arithmetic."""
        partial = self.start
        for row in rows:
            partial = exactly(self.step, partial, known_row(row))
        return partial

    def has_invariant(self, partial: Value) -> Term:
        """Say when a partial has the invariant. One on which it raises an error does not."""
        if self.invariant is None:
            return True
        result = (run := Interpreter()).call(self.invariant, [partial], {})
        if isinstance(result, Sequence):
            raise Unsupported(
                "The invariant returns a tuple. Join its parts with `and`, not commas."
            )
        if result is NONE:
            raise Unsupported("The invariant gives None. It needs a `return`.")
        return both(negated(run.risks.any), is_true(result))

    def shape(self) -> Value:
        """Find the types that steps can give. A count stays whole, and a mean does not."""
        row, either_one = self.any_row("x"), terms.symbol("either", bool)
        partial = self.start
        for attempt in range(MOST_WIDENINGS):
            following = Interpreter().call(self.step, [partial, row], {})
            wider = any_like(choose(either_one, partial, following), "s")
            if attempt and _types(wider) == _types(partial):
                # A merge that drops the fields' names must not be followed by code that uses them.
                merged = Interpreter().call(self.merge, [wider, any_like(wider, "t")], {})
                return _with_shared_fields(wider, merged)
            partial = wider
        raise Unsupported("The partial grows with every row. It must keep one shape.")

    def numbers(self) -> list[int | Fraction]:
        """List the numbers in the code and their neighbours, since mistakes gather around them."""
        found = [n for part in (self.start, self.step, self.merge) for n in _numbers_in(part)]
        large = [n for n in dict.fromkeys(found) if not (-2 <= n <= 2 and n == int(n))]
        return [near for n in large[:MOST_NUMBERS] for near in (n, n + 1, n - 1, -n)]

    def field_names(self) -> tuple[str, ...]:
        """Take the start's names, or else those into which the step unpacks its partial."""
        if not isinstance(self.start, Sequence):
            return ()
        if self.start.fields or not isinstance(self.step, Function):
            return self.start.fields
        first = syntax.parameters(self.step.tree)[:1]
        for statement in syntax.body_of(self.step.tree):
            match statement:
                case ast.Assign([ast.Tuple(parts)], ast.Name(name)) if [name] == first:
                    return tuple(map(ast.unparse, parts))
        return ()


def any_like(value: Value, name: str) -> Value:
    """Make a value that stands for every one with the same types."""

    def maybe(condition: Term, what: str) -> Term:
        return False if condition is False else terms.symbol(f"{name} {what}", bool)

    if (value := as_data(value)).is_none is True:
        return NONE
    is_none = maybe(value.is_none, "is None")
    if isinstance(value, Sequence):
        items = (any_like(item, f"{name}.{n}") for n, item in enumerate(value.items))
        return replace(value, items=tuple(items), is_none=is_none)
    is_inf = maybe(value.is_inf, "is inf")
    is_minus_inf = both(negated(is_inf), maybe(value.is_minus_inf, "is -inf"))
    return Number(terms.symbol(name, terms.sort_of(value.term)), is_none, is_inf, is_minus_inf)


def exactly(function: Value, *args: Value) -> Value:
    """Call a function on known values."""
    result = (run := Interpreter()).call(function, list(args), {})
    if run.risks.found:
        raise Unsupported(f"{run.risks.found[0].what}.")
    return result


def symbols_in(value: Value) -> Iterator[Term]:
    """List the unknowns of a value that `any_like` has made."""
    conditions = [(value := as_data(value)).is_none]
    if isinstance(value, Number):
        conditions += [value.is_inf, value.is_minus_inf, value.term]
    yield from (term for term in conditions if not terms.is_known(term))
    for item in getattr(value, "items", ()):
        yield from symbols_in(item)


def known_row(row: Any) -> Value:
    return Sequence(tuple(map(constant, row))) if isinstance(row, tuple) else constant(row)


def _types(value: Value) -> Any:
    none = (value := as_data(value)).is_none
    kinds = none if isinstance(none, bool) else "maybe"
    if isinstance(value, Sequence):
        return kinds, value.fields, [_types(item) for item in value.items]
    return kinds, terms.sort_of(value.term), value.is_inf is False, value.is_minus_inf is False


def _with_shared_fields(value: Value, other: Value) -> Value:
    if not (isinstance(value, Sequence) and isinstance(other, Sequence)):
        return value
    shared = map(_with_shared_fields, value.items, other.items + value.items)
    return replace(
        value, items=tuple(shared), fields=value.fields if value.fields == other.fields else ()
    )


def _numbers_in(value: Value) -> Iterator[int | Fraction]:
    match value:
        case Number() if isinstance(number := to_python(value), int | Fraction):
            yield number
        case Sequence(items):
            yield from (number for item in items for number in _numbers_in(item))
        case Function(tree, outer_names, defaults):
            written = [constant(n.value) for n in ast.walk(tree) if isinstance(n, ast.Constant)]
            for part in [*written, *outer_names.values(), *defaults.values()]:
                yield from _numbers_in(part)
