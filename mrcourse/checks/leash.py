"""Keep changed code from running for ever, or from filling the memory of a learner's kernel."""

import ast
from types import CodeType
from typing import Any

from mrcourse.checks.edits import call_of

LEASH = "__leash__"
LARGEST_EXPONENT, LONGEST_SEQUENCE = 1_000, 1_000_000


class RanAway(BaseException):
    """The change has made work that might never end. No `except Exception` can swallow this."""


class Leash:
    def __init__(self, most_turns: int) -> None:
        self._turns_left = most_turns

    def turn(self) -> bool:
        self._turns_left -= 1
        if self._turns_left < 0:
            raise RanAway
        return True

    def at_most(self, limit: int, value: Any) -> Any:
        if isinstance(value, int) and abs(value) > limit:
            raise RanAway
        return value


def leashed(source: str, name: str) -> CodeType:
    """Compile a function so that it asks the global `LEASH` before each step that may be long."""
    tree = ast.parse(source)
    for node in list(ast.walk(tree)):
        _restrain(node)
    module = compile(ast.fix_missing_locations(tree), "<edited>", "exec")
    return next(c for c in module.co_consts if isinstance(c, CodeType) and c.co_name == name)


def has_endless_iterator(nodes: list[ast.AST]) -> bool:
    """Look for a step that no leash could stop, such as `sorted(cycle(…))`."""
    called = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}
    is_counter = any(name in ("count", "itertools.count", "it.count") for name in called)
    return is_counter or any(name.split(".")[-1] in ("cycle", "repeat") for name in called)


def _restrain(node: ast.AST) -> None:
    match node:
        case ast.For() | ast.While():
            node.body.insert(0, ast.Expr(call_of(f"{LEASH}.turn")))
        case ast.comprehension():
            node.ifs.insert(0, call_of(f"{LEASH}.turn"))
        case ast.BinOp(op=ast.Pow() | ast.LShift()):
            node.right = _at_most(LARGEST_EXPONENT, node.right)
        case ast.BinOp(left=ast.List() | ast.Tuple(), op=ast.Mult()):
            node.right = _at_most(LONGEST_SEQUENCE, node.right)
        case ast.Call(func=ast.Name(id="range") | ast.Attribute(attr="arange" | "zeros")):
            node.args = [_at_most(LONGEST_SEQUENCE, bound) for bound in node.args]


def _at_most(limit: int, value: ast.expr) -> ast.expr:
    return call_of(f"{LEASH}.at_most", ast.Constant(limit), value)
