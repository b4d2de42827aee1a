"""Try small changes to a learner's functions, in their process. Each is undone straight after."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType, FunctionType
from typing import Any

from mrcourse.checks.bolder_edits import bolder_edits
from mrcourse.checks.edits import Edit, nodes_of, small_edits
from mrcourse.checks.inspection import has_memory, parsed
from mrcourse.checks.leash import LEASH, Leash, has_endless_iterator, leashed
from mrcourse.engine.pickling import is_learners

# Changed code must do nothing that outlasts it.
LASTING = {"open", "os", "shutil", "subprocess", "Path", "Pool", "to_csv", "to_parquet", "exec"}


@dataclass
class Bench:
    sources: dict[FunctionType, str] = field(default_factory=dict)
    candidates: list[tuple[FunctionType, Edit]] = field(default_factory=list)
    leashed: dict[FunctionType, CodeType] = field(default_factory=dict)
    originals: dict[FunctionType, CodeType] = field(default_factory=dict)


_bench = Bench()


def list_edits(answers: dict[str, Any], is_bold: bool) -> list[tuple[str, str, int, int, str]]:
    """Say where each change is, as a `Place` does."""
    undo_edit()
    users: dict[Any, list[str]] = {}
    for name, answer in answers.items():
        for function in _reachable(answer, []):
            users.setdefault(function, []).append(name)
    harmless = users if all(map(_is_harmless, users)) else {}
    _bench.sources = {f: textwrap.dedent(inspect.getsource(f)) for f in harmless}
    _bench.leashed = {f: leashed(source, f.__name__) for f, source in _bench.sources.items()}
    _bench.candidates, places = [], []
    for function, source in _bench.sources.items():
        owner = users[function][0] if len(users[function]) == 1 else ""
        for edit in _edits_of(ast.parse(source).body[0], is_bold):
            _bench.candidates.append((function, edit))
            first, last = edit.spot.lineno, edit.spot.end_lineno
            above = function.__code__.co_firstlineno - 1
            text = source.splitlines()[first - 1].strip()
            places.append((owner, function.__name__, above + first, above + last, text))
    return places


def apply_edit(number: int, most_turns: int) -> None:
    """Swap a function's code, so that all who call it get the change. May raise SyntaxError."""
    undo_edit()
    edited, edit = _bench.candidates[number]
    new = leashed(edit.applied_to(_bench.sources[edited]), edited.__name__)
    leash = Leash(most_turns)
    # The others go on the leash too, because they now get values that they never did.
    for function, code in (_bench.leashed | {edited: new}).items():
        _bench.originals[function] = function.__code__
        function.__code__, function.__globals__[LEASH] = code, leash


def undo_edit() -> None:
    while _bench.originals:
        function, code = _bench.originals.popitem()
        function.__code__ = code
        function.__globals__.pop(LEASH, None)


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
    """Say whether it is safe to change. A cache or a file could keep what changed code did."""
    if not (nodes := parsed(function)) or function.__closure__ or has_memory(function):
        return False
    names = {getattr(node, "id", None) or getattr(node, "attr", "") for node in nodes}
    return not (LASTING & names or has_endless_iterator(nodes))


def _edits_of(definition: Any, is_bold: bool) -> Iterator[Edit]:
    body = {node for statement in definition.body for node in nodes_of(statement)}
    edits = bolder_edits(definition) if is_bold else small_edits(definition)
    return (edit for edit in edits if edit.old in body)
