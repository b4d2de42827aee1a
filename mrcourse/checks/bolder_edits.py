"""List changes that add to a piece of code. They are many, so they are tried second."""

import ast
from collections.abc import Iterator
from typing import Any

from mrcourse.checks.edits import Edit, call_of, changed, is_value, nodes_of, replaced

FORGOTTEN_CALLS = ("sorted", "set", "abs", "round", "len")
FORGOTTEN_KEYWORDS: dict[str, dict[str, Any]] = {
    "sorted": {"reverse": True},
    "sort": {"reverse": True},
    "sort_values": {"ascending": False},
    "groupby": {"dropna": False},
    "isclose": {"atol": 0, "rtol": 1e-9, "equal_nan": True},
    "allclose": {"atol": 0, "rtol": 1e-9, "equal_nan": True},
    "array_equal": {"equal_nan": True},
    "max": {"default": None},
    "add": {"fill_value": 0},
}
MEANT_INSTEAD = {
    "int": ("__import__('math').floor", "__import__('math').ceil"),
    "round": ("__import__('math').floor", "__import__('math').ceil"),
    "len": ("sum",),
    "sum": ("len", "max"),
    "max": ("sum",),
    "set": ("list", "__import__('collections').Counter"),
}
UNITS = (10, 60, 100)


def bolder_edits(function: ast.AST) -> Iterator[Edit]:
    """Yield the changes, the likelier kinds first, in case the search is cut short."""
    nodes = list(nodes_of(function))
    for node in nodes:
        yield from _tests_for_none(node)
        yield from (Edit(node, new) for new in (*_rearranged(node), *_other_calls(node)))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    values = [node for node in nodes if is_value(node) and node not in called]
    for node in values:
        yield from (Edit(node, new) for new in _namesakes(node, values))
    for node in values:
        yield from (Edit(node, new) for new in _wrapped(node))
    variables = dict.fromkeys(_variables(nodes))
    for node in values:
        if isinstance(node, ast.Constant) or getattr(node, "id", None) in variables:
            others = (name for name in variables if name != getattr(node, "id", None))
            yield from (Edit(node, ast.Name(name)) for name in others)


def _variables(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.arg(arg=name) | ast.Name(id=name, ctx=ast.Store()):
                yield name


def _tests_for_none(node: ast.AST) -> Iterator[Edit]:
    """Turn tests of truth, which take 0 for a missing value, into tests for None."""
    tested: list[Any] = []
    match node:
        case ast.If(test=test) | ast.IfExp(test=test) | ast.UnaryOp(op=ast.Not(), operand=test):
            tested = [test]
        case ast.comprehension(ifs=tests) | ast.BoolOp(values=tests):
            tested = tests
        case ast.Call(func=ast.Name(id="filter"), args=[ast.Constant(value=None) as test, _]):
            yield Edit(test, ast.parse("lambda value: value is not None", mode="eval").body)
    for value in tested:
        if isinstance(value, ast.Name | ast.Attribute | ast.Subscript | ast.Call):
            yield Edit(value, ast.Compare(value, [ast.IsNot()], [ast.Constant(None)]))


def _rearranged(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Tuple(elts=items) | ast.Call(args=items):
            field = "elts" if isinstance(node, ast.Tuple) else "args"
            for n in range(len(items) if len(items) > 1 else 0):
                yield changed(node, **{field: replaced(items, n)})
                if n:
                    swapped = [*items[: n - 1], items[n], items[n - 1], *items[n + 1 :]]
                    yield changed(node, **{field: swapped})
        case ast.BinOp(left=left, op=op, right=right):
            yield changed(node, left=right, right=left)
            yield changed(node, op=ast.BitOr() if isinstance(op, ast.Add) else ast.Add())
            if isinstance(right, ast.BinOp):
                yield ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right)
            if isinstance(left, ast.BinOp):
                yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right))
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target], value=value):
            yield ast.AugAssign(target, ast.Add(), value)
            yield changed(node, value=call_of("max", target, value))
        case ast.AugAssign(target=target, value=value):
            yield ast.Assign([target], value, lineno=node.lineno)
        case ast.For(body=[_, *_, last] as body):
            yield ast.Module([changed(node, body=body[:-1]), last], [])
        case ast.Break():
            yield ast.Continue()


def _other_calls(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            yield from (call_of(other, *node.args) for other in MEANT_INSTEAD.get(name, ()))
            for word, value in FORGOTTEN_KEYWORDS.get(name, {}).items():
                kept = [keyword for keyword in node.keywords if keyword.arg != word]
                yield changed(node, keywords=[*kept, ast.keyword(word, ast.Constant(value))])
        case ast.SetComp(elt=item, generators=loops):
            yield ast.ListComp(item, loops)


def _namesakes(node: ast.AST, values: list[ast.AST]) -> Iterator[ast.AST]:
    """Yield the other fields and texts that the function mentions."""
    match node:
        case ast.Attribute(attr=own):
            fields = {value.attr for value in values if isinstance(value, ast.Attribute)}
            yield from (changed(node, attr=field) for field in sorted(fields - {own}))
        case ast.Constant(value=str(own)):
            constants = (value.value for value in values if isinstance(value, ast.Constant))
            texts = {text for text in constants if isinstance(text, str)}
            yield from map(ast.Constant, sorted(texts - {own}))


def _wrapped(node: Any) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(value=int(number) | float(number)):
            for unit in UNITS:
                yield ast.Constant(number * unit)
                yield ast.Constant(number / unit)
            yield from map(ast.Constant, (None, float("inf"), -float("inf")))
        case ast.Name() | ast.Attribute() | ast.Subscript() | ast.Call() | ast.BinOp():
            yield from (ast.BinOp(node, op, ast.Constant(1)) for op in (ast.Add(), ast.Sub()))
            yield from (call_of(function, node) for function in FORGOTTEN_CALLS)
        case ast.ListComp() | ast.GeneratorExp():
            yield from (call_of(function, node) for function in ("sorted", "set"))
