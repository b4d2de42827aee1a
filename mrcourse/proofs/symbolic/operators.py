"""Python's operators in exact arithmetic. Each notes the inputs on which Python would fail."""

import ast
import operator
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from mrcourse.proofs.symbolic import terms
from mrcourse.proofs.symbolic.terms import Term, apply, both, either, if_else, negated, sort_of
from mrcourse.proofs.symbolic.values import (
    Number,
    Sequence,
    Unsupported,
    Value,
    as_data,
    equal,
)

HIGHEST_POWER = 6
_ON_BOOLEANS = {ast.BitAnd: both, ast.BitOr: either}


class Risk(NamedTuple):
    condition: Term
    what: str  # such as "`total / count` divides by zero"


class Risks:
    """The conditions under which the code that has been run would raise an error."""

    def __init__(self) -> None:
        self.found: list[Risk] = []
        self.code: ast.AST = ast.Pass()  # what is being run
        self._reached: Term = True

    def note(self, condition: Term, what: str) -> None:
        if (condition := both(self._reached, condition)) is not False:
            self.found.append(Risk(condition, f"`{ast.unparse(self.code)}` {what}"))

    @contextmanager
    def only_if(self, condition: Term) -> Iterator[None]:
        before, self._reached = self._reached, both(self._reached, condition)
        yield
        self._reached = before

    @property
    def any(self) -> Term:
        return either(*(risk.condition for risk in self.found))


def number(risks: Risks, value: Value) -> Number:
    if not isinstance(value := as_data(value), Number):
        raise Unsupported(f"`{ast.unparse(risks.code)}` uses a tuple as a number.")
    risks.note(value.is_none, "meets None")
    return value


def finite(risks: Risks, value: Value) -> Term:
    value = number(risks, value)
    risks.note(negated(value.is_finite), "meets infinity, which can only be added and compared")
    return value.term


def sequence(risks: Risks, value: Value) -> Sequence:
    if not isinstance(value := as_data(value), Sequence):
        raise Unsupported(f"`{ast.unparse(risks.code)}` uses a number or None as a tuple.")
    risks.note(value.is_none, "meets None")
    return value


def whole_constant(risks: Risks, value: Value) -> int:
    if not isinstance(term := finite(risks, value), int):
        raise Unsupported(f"`{ast.unparse(risks.code)}` needs a fixed whole number, such as 2.")
    return term


def minus(risks: Risks, value: Value) -> Number:
    value = number(risks, value)
    term = apply(operator.sub, 0, value.term)
    return Number(term, is_inf=value.is_minus_inf, is_minus_inf=value.is_inf)


def add(risks: Risks, left: Value, right: Value) -> Value:
    if isinstance(left, Sequence) and isinstance(right, Sequence) and left.kind is right.kind:
        return Sequence(sequence(risks, left).items + sequence(risks, right).items, left.kind)
    left, right = number(risks, left), number(risks, right)
    is_inf = either(left.is_inf, right.is_inf)
    is_minus_inf = either(left.is_minus_inf, right.is_minus_inf)
    risks.note(both(is_inf, is_minus_inf), "takes infinity from infinity, which gives NaN")
    return Number(apply(operator.add, left.term, right.term), False, is_inf, is_minus_inf)


def calculate(risks: Risks, sign: type[ast.operator], left: Value, right: Value) -> Value:
    if sign in (ast.Add, ast.Sub):
        return add(risks, left, right if sign is ast.Add else minus(risks, right))
    a, b = finite(risks, left), finite(risks, right)
    if sign is ast.Mult:
        return Number(_times(a, b))
    if sign in (ast.Div, ast.FloorDiv, ast.Mod):
        risks.note(apply(operator.eq, b, 0), "divides by zero")
        result = terms.quotient(a, b) if sign is ast.Div else terms.floor_quotient(a, b)
        return Number(apply(operator.sub, a, _times(b, result)) if sign is ast.Mod else result)
    if sign is ast.Pow and 0 <= whole_constant(risks, right) <= HIGHEST_POWER:
        return Number(reduce(_times, [a] * b, Fraction(1) if sort_of(a) is Fraction else 1))
    if sort_of(a) is sort_of(b) is bool and sign in _ON_BOOLEANS:
        return Number(_ON_BOOLEANS[sign](a, b))
    if sort_of(a) is sort_of(b) is bool and sign is ast.BitXor:
        return Number(apply(operator.ne, a, b))
    raise Unsupported(
        f"`{ast.unparse(risks.code)}` is not supported. A power must be from 0 to "
        f"{HIGHEST_POWER}, and `&`, `|` and `^` are for booleans."
    )


def compare(risks: Risks, sign: type[ast.cmpop], left: Value, right: Value) -> Term:
    match sign:
        case ast.Eq:
            return equal(left, right)
        case ast.Lt:
            return less(risks, left, right)
        case ast.Gt:
            return less(risks, right, left)
        case ast.Is:
            return _is_same_object(risks, left, right)
        case ast.In:
            return either(*(equal(left, item) for item in sequence(risks, right).items))
    return negated(compare(risks, _OPPOSITES[sign], left, right))


_OPPOSITES: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.NotEq: ast.Eq,
    ast.GtE: ast.Lt,  # which holds because there is no NaN
    ast.LtE: ast.Gt,
    ast.IsNot: ast.Is,
    ast.NotIn: ast.In,
}


def less(risks: Risks, left: Value, right: Value) -> Term:
    if isinstance(left, Sequence) and isinstance(right, Sequence) and left.kind is right.kind:
        return _comes_before(risks, sequence(risks, left).items, sequence(risks, right).items)
    left, right = number(risks, left), number(risks, right)
    return either(
        both(left.is_minus_inf, negated(right.is_minus_inf)),
        both(right.is_inf, negated(left.is_inf)),
        both(left.is_finite, right.is_finite, apply(operator.lt, left.term, right.term)),
    )


def _comes_before(risks: Risks, left: tuple[Value, ...], right: tuple[Value, ...]) -> Term:
    """Compare two tuples. The first items that differ decide, and no others are put in order."""
    if not left or not right:
        return len(left) < len(right)
    is_tie = equal(left[0], right[0])
    with risks.only_if(negated(is_tie)):
        by_first = less(risks, left[0], right[0])
    with risks.only_if(is_tie):
        return if_else(is_tie, _comes_before(risks, left[1:], right[1:]), by_first)


def _is_same_object(risks: Risks, left: Value, right: Value) -> Term:
    """Work out `is`, for None, True and False alone. It could tell equal numbers apart."""
    pair = as_data(left), as_data(right)
    are_booleans = all(isinstance(side, Number) and sort_of(side.term) is bool for side in pair)
    if not (are_booleans or any(side.is_none is True for side in pair)):
        raise Unsupported(f"`{ast.unparse(risks.code)}` uses `is` on a number or a tuple.")
    return equal(left, right)


def _times(left: Term, right: Term) -> Term:
    """Multiply. A product with a boolean becomes a choice, which is far easier for the solver."""
    if sort_of(right) is bool:
        left, right = right, left
    if sort_of(left) is bool and not terms.is_known(left):
        return if_else(left, terms.as_number(right), 0)
    return apply(operator.mul, left, right)
