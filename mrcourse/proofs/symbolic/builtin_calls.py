"""The built-in functions that the prover knows."""

import ast
import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce

from mrcourse.proofs.symbolic import operators, terms
from mrcourse.proofs.symbolic.operators import Risks, add, finite, less, minus, number
from mrcourse.proofs.symbolic.terms import both, either, negated
from mrcourse.proofs.symbolic.values import (
    MOST_ITEMS,
    NONE,
    Number,
    Sequence,
    Unsupported,
    Value,
    choose,
    is_true,
    require_printable,
)

Key = Callable[[Value], Value]
# These give something that is no tuple, or that can be read only once. It may only be looped over.
LAZY = frozenset({"zip", "range", "reversed", "enumerate"})
_SIGNS = {"Fraction": ast.Div, "pow": ast.Pow, "add": ast.Add, "sub": ast.Sub, "mul": ast.Mult}


def call_builtin(
    risks: Risks, name: str, args: list[Value], keywords: dict[str, Value], key: Key
) -> Value:
    """Work out the call. `key` is the function under that keyword, or one that does nothing."""

    def items(value: Value) -> tuple[Value, ...]:
        return operators.sequence(risks, value).items

    match name, args, sorted(keywords):
        case "min" | "max", [first, *rest], [] | ["key"] if rest or items(first):
            return _extreme(risks, name == "max", args if rest else list(items(first)), key)
        case "sorted", [values], [] | ["key"] | ["reverse"] | ["key", "reverse"]:
            reverse = operators.whole_constant(risks, keywords.get("reverse", Number(False)))
            return _sorted(risks, list(items(values)), key, bool(reverse))
        case "zip", [_, *_], [] | ["strict"]:
            columns = [items(values) for values in args]
            is_strict = is_true(keywords.get("strict", Number(False)))
            risks.note(both(is_strict, len(set(map(len, columns))) > 1), "has uneven lengths")
            return Sequence(tuple(map(Sequence, zip(*columns, strict=False))))
        case "tuple" | "list" | "reversed" | "enumerate" | "len" | "sum" | "all" | "any", [x], []:
            return _of_items(risks, name, items(x))
        case "range", [_] | [_, _], []:
            numbers = range(*(operators.whole_constant(risks, arg) for arg in args))
            return Sequence(tuple(map(Number, numbers[: MOST_ITEMS + 1])))
        case "Fraction" | "pow" | "add" | "sub" | "mul", [a, b], []:
            return operators.calculate(risks, _SIGNS[name], a, b)
        case "divmod", [a, b], []:
            signs = (ast.FloorDiv, ast.Mod)
            return Sequence(tuple(operators.calculate(risks, sign, a, b) for sign in signs))
        case "print", _, []:  # left in from debugging, it changes no result
            require_printable(Sequence(tuple(args)))
            return NONE
        case "bool", [value], []:
            return Number(is_true(value))
        case "abs" | "int" | "float" | "Fraction" | "isinf" | "floor", [value], []:
            return _of_number(risks, name, number(risks, value))
    raise Unsupported(f"`{ast.unparse(risks.code)}` is not supported with these arguments.")


def _of_items(risks: Risks, name: str, items: tuple[Value, ...]) -> Value:
    match name:
        case "len":
            return Number(len(items))
        case "sum":
            zero: Value = Number(0)
            return reduce(partial(add, risks), items, zero)
        case "all" | "any":
            return Number((both if name == "all" else either)(*map(is_true, items)))
        case "enumerate":
            return Sequence(tuple(Sequence((Number(n), item)) for n, item in enumerate(items)))
    return Sequence(items[::-1] if name == "reversed" else items, list if name == "list" else tuple)


def _of_number(risks: Risks, name: str, value: Number) -> Value:
    if name == "isinf":
        return Number(negated(value.is_finite))
    opposite = minus(risks, value)
    is_negative = less(risks, value, Number(0))
    if name == "abs":
        return choose(is_negative, opposite, minus(risks, opposite))  # no longer a boolean
    if name == "float":
        return replace(value, term=terms.as_real(value.term))
    term = finite(risks, value)
    if name == "int":  # which rounds towards zero
        upwards = minus(risks, Number(terms.floor(opposite.term)))
        return choose(is_negative, upwards, Number(terms.floor(term)))
    return Number(terms.floor(term) if name == "floor" else terms.as_real(term))


def _extreme(risks: Risks, is_max: bool, values: list[Value], key: Key) -> Value:
    """Choose the least or the greatest. Of several that tie, the first wins."""
    best, best_key = values[0], key(values[0])
    for value in values[1:]:
        pair = (best_key, its_key := key(value))
        wins = less(risks, *pair) if is_max else less(risks, *reversed(pair))
        best, best_key = choose(wins, value, best), choose(wins, its_key, best_key)
    return best


def _sorted(risks: Risks, values: list[Value], key: Key, reverse: bool) -> Value:
    """Swap neighbours, which keeps ties in order as Python's sort does."""
    if len(values) > 8:
        raise Unsupported(f"`{ast.unparse(risks.code)}` sorts more than 8 values.")
    keys = list(map(key, values))
    for pair in itertools.combinations(keys, 2):
        less(risks, *pair)  # Python may compare any two, so none may fail
    for end in range(1, len(values)):
        for at in range(end, 0, -1):
            a, b = (keys[at - 1], keys[at]) if reverse else (keys[at], keys[at - 1])
            swap = less(risks, a, b)
            for row in (values, keys):
                left, right = row[at - 1 : at + 1]
                row[at - 1 : at + 1] = choose(swap, right, left), choose(swap, left, right)
    return Sequence(tuple(values), list)
