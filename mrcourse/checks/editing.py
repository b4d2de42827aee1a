"""Try small changes to a learner's functions, in their process. Each is undone straight after."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType, FunctionType
from typing import Any

from mrcourse.checks.bolder_edits import bolder_edits
from mrcourse.checks.edits import Edit, call_of, nodes_of, small_edits
from mrcourse.checks.inspection import has_memory, parsed
from mrcourse.engine.pickling import is_learners

TICK = "__tick__"
# Changed code must do nothing that outlasts it.
LASTING = {"open", "os", "shutil", "subprocess", "Path", "Pool", "to_csv", "to_parquet", "exec"}


class EndlessLoop(BaseException):
    """The change has made a loop that does not end. No `except Exception` can swallow this."""


@dataclass
class Bench:
    candidates: list[tuple[FunctionType, str, Edit]] = field(default_factory=list)
    original: tuple[FunctionType, CodeType] | None = None


_bench = Bench()


def list_edits(answers: dict[str, Any], is_bold: bool) -> list[tuple[str, str, int, int, str]]:
    """Say where each change is, as a `Place` does."""
    undo_edit()
    users: dict[Any, list[str]] = {}
    for name, answer in answers.items():
        for function in _reachable(answer, []):
            users.setdefault(function, []).append(name)
    _bench.candidates, places = [], []
    for function, names in users.items() if all(map(_is_harmless, users)) else ():
        source = textwrap.dedent(inspect.getsource(function))
        owner = names[0] if len(names) == 1 else ""
        for edit in _edits_of(ast.parse(source).body[0], is_bold):
            _bench.candidates.append((function, source, edit))
            first, last = edit.spot.lineno, edit.spot.end_lineno
            above = function.__code__.co_firstlineno - 1
            text = source.splitlines()[first - 1].strip()
            places.append((owner, function.__name__, above + first, above + last, text))
    return places


def apply_edit(number: int, most_turns: int) -> None:
    """Swap a function's code, so that all who call it get the change. May raise SyntaxError."""
    undo_edit()
    function, source, edit = _bench.candidates[number]
    module = compile(_with_ticks(ast.parse(edit.applied_to(source))), "<edited>", "exec")
    turns = iter(range(most_turns))

    def tick() -> bool:
        if next(turns, None) is None:
            raise EndlessLoop
        return True

    _bench.original, function.__globals__[TICK] = (function, function.__code__), tick
    compiled = (constant for constant in module.co_consts if isinstance(constant, CodeType))
    function.__code__ = next(code for code in compiled if code.co_name == function.__name__)


def undo_edit() -> None:
    if _bench.original:
        (function, code), _bench.original = _bench.original, None
        function.__code__ = code
        function.__globals__.pop(TICK, None)


def _reachable(function: Any, seen: list[Any]) -> Iterator[Any]:
    """Yield the learner's function, and those of theirs that it calls."""
    module = getattr(function, "__module__", None)
    is_theirs = isinstance(module, str) and is_learners(module) and not isinstance(function, type)
    if not (is_theirs and callable(function)) or function in seen:
        return
    seen.append(function)
    if getattr(function, "__name__", "") != "<lambda>":
        yield function
    for node in parsed(function):
        if isinstance(node, ast.Name):
            yield from _reachable(function.__globals__.get(node.id), seen)


def _is_harmless(function: Any) -> bool:
    """A cache or a file could keep what changed code did, and spoil a later test."""
    if not (nodes := parsed(function)) or function.__closure__ or has_memory(function):
        return False
    return not LASTING & {getattr(node, "id", None) or getattr(node, "attr", "") for node in nodes}


def _edits_of(definition: Any, is_bold: bool) -> Iterator[Edit]:
    body = {node for statement in definition.body for node in nodes_of(statement)}
    # A vast exponent would be one step that never ends, where no tick can stop it.
    powers = (n for n in body if isinstance(n, ast.BinOp) and isinstance(n.op, ast.Pow))
    spared = {node for power in powers for node in (power, *nodes_of(power.right))}
    for edit in (bolder_edits if is_bold else small_edits)(definition):
        if edit.old in body and not (is_bold and edit.old in spared):
            yield edit


def _with_ticks(tree: ast.Module) -> ast.Module:
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.For | ast.While):
            node.body.insert(0, ast.Expr(call_of(TICK)))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, call_of(TICK))
    return ast.fix_missing_locations(tree)
