"""Describe a function, with all that it uses, as plain data.

This runs where the function is. A grader gets the description, and so runs none of its code.
"""

import ast
import builtins
import copy
import linecache
import math
import operator
import warnings
from collections import namedtuple
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from types import CodeType, FunctionType, ModuleType
from typing import Any

from mrcourse.proofs.symbolic import syntax
from mrcourse.proofs.symbolic.values import MOST_ITEMS, Unsupported

Description = tuple[Any, ...]  # a tag, and then its parts
DEEPEST = 12  # of tuples in tuples, and helpers of helpers
_BUILTINS = {
    id(function): function.__name__
    for function in (
        *(abs, min, max, sorted, sum, len, all, any, divmod, zip, range, reversed, enumerate),
        *(bool, int, float, tuple, list, Fraction, math.isinf, math.floor),
        *(print, pow, operator.add, operator.sub, operator.mul),
    )
}


def describe(value: Any, name: str = "", within: tuple[Any, ...] = ()) -> Description:
    """Go by exact types, because a subclass can give `+` or `==` any meaning."""
    kind, inner = type(value), (*within, value)
    if kind in (type(None), bool, int, float, Fraction):
        return "constant", value
    if id(value) in _BUILTINS:
        return "builtin", _BUILTINS[id(value)]
    if len(within) > DEEPEST or any(value is outer for outer in within):
        return "unreadable", f"`{name}` uses itself, or lies too deep among helpers."
    if (kind in (tuple, list) or _is_plain_named_tuple(kind)) and len(value) <= MOST_ITEMS:
        items = [describe(item, name, inner) for item in value]
        return "list" if kind is list else "tuple", list(getattr(kind, "_fields", ())), items
    if _is_plain_named_tuple(value):
        defaults = [describe(item, name, inner) for item in value.__new__.__defaults__ or ()]
        return "named tuple", list(value._fields), defaults
    if kind is FunctionType:
        try:
            return _function(value, inner)
        except Unsupported as error:
            return "unreadable", str(error)
        except RecursionError:
            return "unreadable", f"`{name}` is nested too deeply to follow."
    what = "" if callable(value) and kind.__module__ == "builtins" else f", a {kind.__name__},"
    return "unreadable", f"`{name}`{what} is not supported. {syntax.UNDERSTOOD}"


def _function(function: FunctionType, within: tuple[Any, ...]) -> Description:
    tree = _tree_of(function)
    syntax.refuse_unsupported(tree)
    attributes = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    outer = {
        name: _module(value, name, attributes, within)
        if type(value) is ModuleType
        else describe(value, name, within)
        for name, value in _outer_names(
            function, syntax.names_used(tree) - syntax.local_names(tree)
        )
    }
    defaults = [describe(value, "a default", within) for value in function.__defaults__ or ()]
    return "function", ast.unparse(tree), outer, defaults


def _module(module: ModuleType, name: str, used: set[str], within: tuple[Any, ...]) -> Description:
    known = sorted(used & vars(module).keys())
    return "module", {key: describe(vars(module)[key], f"{name}.{key}", within) for key in known}


def _outer_names(function: FunctionType, used: set[str]) -> Iterator[tuple[str, Any]]:
    code = function.__code__
    cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
    visible = getattr(function, "__builtins__", vars(builtins)) | function.__globals__
    for name in sorted(used):
        with suppress(KeyError, ValueError):  # it belongs to an inner function, or has no value
            yield name, cells[name].cell_contents if name in cells else visible[name]


def _tree_of(function: FunctionType) -> syntax.FunctionTree:
    """Find source that compiles to this very code. A file may have changed since it was run."""
    code = function.__code__
    linecache.checkcache(code.co_filename)
    with suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
        module = ast.parse("".join(linecache.getlines(code.co_filename, function.__globals__)))
        imports = [
            node for node in ast.walk(module) if isinstance(node, ast.Import | ast.ImportFrom)
        ]
        for tree in _candidates(module, code):
            # A call of an imported name's method compiles one way in a file, and another in a cell.
            for before in ([], [node for node in imports if node.col_offset == 0]):
                if _fingerprint(_compiled(tree, code, before)) == _fingerprint(code):
                    return tree
    raise Unsupported(
        f"The source of `{code.co_name}` cannot be found. Define it in a cell or a file, and run "
        "that again."
    )


def _candidates(module: ast.Module, code: CodeType) -> Iterator[syntax.FunctionTree]:
    for node in ast.walk(module):
        if isinstance(node, syntax.FunctionTree):
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            if first == code.co_firstlineno:
                yield _without_trimmings(node)


def _without_trimmings(tree: syntax.FunctionTree) -> syntax.FunctionTree:
    """Drop what was worked out at the definition, and is no part of the code that runs."""
    tree = copy.deepcopy(tree)
    tree.args.defaults = []
    for argument in tree.args.args:
        argument.annotation = None
    if isinstance(tree, ast.FunctionDef):
        tree.decorator_list, tree.returns = [], None
    return tree


def _compiled(tree: syntax.FunctionTree, like: CodeType, imports: list[Any]) -> CodeType:
    """Compile it inside a function that supplies the same outer names."""
    outer: Any = ast.parse(f"def outer({', '.join(like.co_freevars)}): pass").body[0]
    tree = copy.copy(tree)
    if isinstance(tree, ast.FunctionDef):
        tree.name = "_described"  # or its own name would become one of those outer names
    outer.body = [tree if isinstance(tree, ast.stmt) else ast.Expr(tree)]
    code = compile(ast.fix_missing_locations(ast.Module([*imports, outer], [])), "", "exec")
    for _ in range(2):
        code = [part for part in code.co_consts if isinstance(part, CodeType)][-1]
    return code


def _fingerprint(code: CodeType) -> tuple[Any, ...]:
    constants = [_fingerprint(c) if isinstance(c, CodeType) else repr(c) for c in code.co_consts]
    names = code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
    return code.co_code, code.co_argcount, code.co_kwonlyargcount, constants, names


def _is_plain_named_tuple(kind: Any) -> bool:
    """Tell a named tuple that has no method of its own that Python calls unasked, like `__eq__`."""
    if type(kind) is not type or kind.__bases__ != (tuple,) or "_fields" not in vars(kind):
        return False
    fields = vars(kind)["_fields"]
    usual = vars(namedtuple("Usual", fields, rename=True))
    special = {name for name in vars(kind) if hasattr(tuple, name) and name.startswith("__")}
    special |= {"__bool__", "__radd__", "__reversed__"} & vars(kind).keys()
    return special <= usual.keys() and all(
        _behaviour(vars(kind).get(name)) == _behaviour(usual.get(name))
        for name in ("__new__", "__repr__", "_replace", *fields)
    )


def _behaviour(member: Any) -> Any:
    """Identify a method by its code, and a field by the place that it reads."""
    function = getattr(member, "__func__", member)
    if isinstance(function, FunctionType):
        return _fingerprint(function.__code__)
    # The type of a named tuple's fields has no public name.
    is_field = type(member).__name__ == "_tuplegetter"
    return member.__get__(tuple(range(MOST_ITEMS))) if is_field else object()
