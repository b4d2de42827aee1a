"""The values that the prover's Python computes with. Each stands for many real ones."""

import ast
import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from mrcourse.proofs.symbolic.terms import Term, apply, both, either, if_else, negated, sort_of

MOST_BITS = 4000  # of a known number
MOST_ITEMS = 100


class Unsupported(Exception):
    """The prover cannot follow this code. The message says which, as a whole sentence."""


@dataclass(frozen=True, eq=False)
class Number:
    """A number or a boolean. Where one of the three conditions holds, it is that instead."""

    term: Term
    is_none: Term = False
    is_inf: Term = False
    is_minus_inf: Term = False

    def __post_init__(self) -> None:
        is_exact = isinstance(self.term, int | Fraction)
        if is_exact and max(map(int.bit_length, self.term.as_integer_ratio())) > MOST_BITS:
            raise Unsupported("A number has grown to over a thousand digits.")

    @property
    def is_finite(self) -> Term:
        return negated(either(self.is_inf, self.is_minus_inf))


@dataclass(frozen=True, eq=False)
class Sequence:
    """A tuple, a named tuple, or a list that nothing changes."""

    items: tuple["Value", ...]
    kind: type = tuple
    fields: tuple[str, ...] = ()
    is_none: Term = False

    def __post_init__(self) -> None:
        if len(self.items) > MOST_ITEMS:
            raise Unsupported(f"A tuple has over {MOST_ITEMS} items.")


@dataclass(frozen=True, eq=False)
class Function:
    tree: ast.FunctionDef | ast.Lambda
    outer_names: dict[str, "Value"]
    defaults: dict[str, "Value"]


@dataclass(frozen=True)
class Builtin:
    name: str


@dataclass(frozen=True, eq=False)
class NamedTupleClass:
    fields: tuple[str, ...]
    defaults: dict[str, "Value"] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Module:
    names: dict[str, "Value"]


@dataclass(frozen=True)
class Unreadable:
    """A name may be bound to anything, as long as it is not used."""

    reason: str


Data = Number | Sequence
Value = Data | Function | Builtin | NamedTupleClass | Module | Unreadable
NONE = Number(0, is_none=True)
TEXT = Unreadable("Text can only be printed.")


def as_data(value: Value) -> Data:
    if isinstance(value, Data):
        return value
    if isinstance(value, Unreadable):
        raise Unsupported(value.reason)
    raise Unsupported("A function or a module stands where a number or a tuple should.")


def require_printable(value: Value) -> None:
    """Printing any other object would run code of its own."""
    if value is not TEXT:
        for item in getattr(as_data(value), "items", ()):
            require_printable(item)


def constant(value: object) -> Value:
    """Make a known value. A float counts as the decimal number that it is written as."""
    if value is None:
        return NONE
    if type(value) is str:
        return TEXT
    if isinstance(value, int | Fraction):
        return Number(value)
    if not isinstance(value, float) or math.isnan(value):
        return Unreadable(f"{value!r:.40} is not a number, a boolean, None or a tuple of those.")
    if math.isinf(value):
        return Number(0, is_inf=value > 0, is_minus_inf=value < 0)
    return Number(Fraction(repr(value)))


def to_python(value: Value, known: Callable[[Term], Any] = lambda term: term) -> Any:
    """Turn a value into Python's own. `known` gives the value of each unknown term."""
    if known((value := as_data(value)).is_none):
        return None
    if isinstance(value, Sequence):
        return value.kind(to_python(item, known) for item in value.items)
    if not known(value.is_finite):
        return math.inf if known(value.is_inf) else -math.inf
    return known(value.term)


def choose(condition: Term, yes: Value, no: Value) -> Value:
    """Return one value that is `yes` where the condition holds, and `no` elsewhere."""
    if yes is no or isinstance(condition, bool):
        return no if condition is False else yes
    yes, no = as_data(yes), as_data(no)
    is_none = if_else(condition, yes.is_none, no.is_none)
    if yes.is_none is True or no.is_none is True:
        return replace(no if yes.is_none is True else yes, is_none=is_none)
    if isinstance(yes, Number) and isinstance(no, Number):
        return Number(
            if_else(condition, yes.term, no.term),
            is_none,
            if_else(condition, yes.is_inf, no.is_inf),
            if_else(condition, yes.is_minus_inf, no.is_minus_inf),
        )
    if not (isinstance(yes, Sequence) and isinstance(no, Sequence) and are_alike(yes, no)):
        raise Unsupported(
            f"A value is sometimes {_kind(yes)} and sometimes {_kind(no)}. "
            "It must keep one shape, though any part of it may be None."
        )
    items = tuple(choose(condition, *pair) for pair in zip(yes.items, no.items, strict=True))
    return Sequence(items, yes.kind, yes.fields if yes.fields == no.fields else (), is_none)


def are_alike(left: Sequence, right: Sequence) -> bool:
    return left.kind is right.kind and len(left.items) == len(right.items)


def is_true(value: Value) -> Term:
    """Say when `if value:` would take its branch."""
    if isinstance(value := as_data(value), Sequence):
        return both(negated(value.is_none), bool(value.items))
    is_bool = sort_of(value.term) is bool
    is_nonzero = value.term if is_bool else apply(operator.ne, value.term, 0)
    return both(negated(value.is_none), either(negated(value.is_finite), is_nonzero))


def equal(left: Value, right: Value) -> Term:
    left, right = as_data(left), as_data(right)
    are_present = both(negated(left.is_none), negated(right.is_none))
    return either(both(left.is_none, right.is_none), both(are_present, _equal_content(left, right)))


def _equal_content(left: Data, right: Data) -> Term:
    if isinstance(left, Number) and isinstance(right, Number):
        return either(
            both(left.is_inf, right.is_inf),
            both(left.is_minus_inf, right.is_minus_inf),
            both(left.is_finite, right.is_finite, apply(operator.eq, left.term, right.term)),
        )
    if isinstance(left, Sequence) and isinstance(right, Sequence) and are_alike(left, right):
        return both(*map(equal, left.items, right.items))
    return False


def _kind(value: Data) -> str:
    if isinstance(value, Number):
        return "a number"
    return f"a {value.kind.__name__} of {len(value.items)}"
