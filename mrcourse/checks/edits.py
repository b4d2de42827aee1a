"""List small changes to a piece of code. They make a right answer wrong, or a wrong one right."""

import ast
import copy
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

OPERATORS: dict[type, list[type]] = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.FloorDiv, ast.Mult],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.BitOr: [ast.BitAnd],
    ast.BitAnd: [ast.BitOr],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
# Functions and methods that are taken for each other.
CONFUSED = [
    ("min", "max"),
    ("any", "all"),
    ("floor", "ceil"),
    ("round", "int"),
    ("count", "size"),
    ("nlargest", "nsmallest"),
    ("bisect_left", "bisect_right"),
]


class Edit(NamedTuple):
    old: Any
    new: Any

    @property
    def spot(self) -> Any:
        """Return the node to point at: the old one, or the one part that a long one loses."""
        kept = set(ast.walk(self.new))
        parts = (part for part in ast.iter_child_nodes(self.old) if hasattr(part, "lineno"))
        lost = [part for part in parts if part not in kept]
        return lost[0] if len(lost) == 1 and self.old.end_lineno > self.old.lineno else self.old

    def applied_to(self, source: str) -> str:
        """Change the text, so that the rest keeps its layout and its line numbers."""
        old, lines = self.old, source.encode().splitlines(keepends=True)
        before = b"".join(lines[: old.lineno - 1]) + lines[old.lineno - 1][: old.col_offset]
        after = lines[old.end_lineno - 1][old.end_col_offset :] + b"".join(lines[old.end_lineno :])
        text = textwrap.indent(ast.unparse(self.new), " " * old.col_offset).lstrip()
        return before.decode() + (f"({text})" if is_value(old) else text) + after.decode()


def small_edits(tree: ast.AST) -> Iterator[Edit]:
    for node in nodes_of(tree):
        for new in (*_other_operators(node), *_other_values(node), *_with_a_part_dropped(node)):
            yield Edit(node, new)
        if isinstance(node, ast.If):
            yield Edit(node.test, ast.Constant(False))


def nodes_of(tree: ast.AST) -> Iterator[ast.AST]:
    """Walk in reading order. Before Python 3.12, the parts of an f-string have no true place."""
    yield tree
    annotations = [getattr(tree, field, None) for field in ("annotation", "returns")]
    for child in () if isinstance(tree, ast.JoinedStr) else ast.iter_child_nodes(tree):
        if child not in annotations:  # which do nothing
            yield from nodes_of(child)


def is_value(node: ast.AST) -> bool:
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    return is_read and isinstance(node, ast.expr) and not isinstance(node, ast.Slice | ast.Starred)


def changed(node: Any, **parts: Any) -> Any:
    twin = copy.copy(node)
    vars(twin).update(parts)
    return twin


def call_of(function: str, *arguments: Any) -> ast.Call:
    return ast.Call(ast.parse(function, mode="eval").body, list(arguments), [])


def replaced(items: list[Any], place: int, *new: Any) -> list[Any]:
    return [*items[:place], *new, *items[place + 1 :]]


def _other_operators(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            yield from (changed(node, op=other()) for other in OPERATORS.get(type(op), ()))
        case ast.Compare(ops=ops):
            for place, comparison in enumerate(ops):
                for other in OPERATORS[type(comparison)]:
                    yield changed(node, ops=replaced(ops, place, other()))
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name) as function):
            for pair in CONFUSED:
                if name in pair:
                    rival = pair[1 - pair.index(name)]
                    yield changed(node, func=changed(function, id=rival, attr=rival))


def _other_values(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(value=bool(truth)):
            yield ast.Constant(not truth)
        case ast.Constant(value=int(number) | float(number)):
            yield from (ast.Constant(number + step) for step in (1, -1))
        case ast.Constant(value=None):
            yield ast.Constant(0)
        case ast.Call(func=ast.Name(id="range"), args=[*_, _] as bounds):
            end = min(len(bounds) - 1, 1)
            for op in (ast.Add(), ast.Sub()):
                moved = ast.BinOp(bounds[end], op, ast.Constant(1))
                yield changed(node, args=replaced(bounds, end, moved))


def _with_a_part_dropped(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Call(func=function, args=arguments, keywords=keywords):
            if isinstance(function, ast.Attribute):
                yield function.value
            yield from filter(is_value, arguments[-1:])
            for place in range(len(keywords)):
                yield changed(node, keywords=replaced(keywords, place))
        case ast.BinOp(left=one, right=other) | ast.IfExp(body=one, orelse=other):
            yield from (one, other)
        case ast.BoolOp(values=parts) | ast.JoinedStr(values=parts) if len(parts) > 1:
            yield from (changed(node, values=replaced(parts, n)) for n in range(len(parts)))
        case ast.UnaryOp(operand=inner) | ast.Subscript(value=inner, slice=ast.Slice()):
            yield inner
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            for place, loop in enumerate(node.generators):
                if loop.ifs:
                    loops = replaced(node.generators, place, changed(loop, ifs=[]))
                    yield changed(node, generators=loops)
        case ast.Expr(value=ast.Call()) | ast.AugAssign() | ast.Break() | ast.Continue():
            yield ast.Pass()
