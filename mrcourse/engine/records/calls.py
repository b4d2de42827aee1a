"""Call a job's functions, and keep a copy of what they return.

Hadoop writes a pair out as it is emitted. So two pairs never share a value, and changing one later
cannot change another. The copies give this engine the same rule.
"""

import copy
from collections.abc import Callable, Iterator
from itertools import starmap
from typing import Any

from mrcourse.engine.phases import Pair, checked_pairs

Function = Callable[..., Any]
Calls = list[tuple[Any, ...]]
_IMMUTABLE = frozenset({int, float, str, bytes, bool, type(None)})


def call_each(function: Any, calls: Calls) -> Iterator[Any]:
    """Make the calls in turn."""
    return iter(function.each(calls)) if _is_graded(function) else starmap(function, calls)


def pairs_of_each(function: Function, calls: Calls, role: str) -> Iterator[list[Pair]]:
    """Yield the pairs of each call of a mapper or a combiner."""
    for returned in call_each(function, calls):
        pairs = checked_pairs(returned, role)
        yield pairs if _is_graded(function) else [(key, _copied(value)) for key, value in pairs]


def result_of_each(reducer: Function, calls: Calls) -> Iterator[Any]:
    """Yield the result of each call of a reducer. If the reducer yields, that is a list."""
    for returned in call_each(reducer, calls):
        result = list(returned) if isinstance(returned, Iterator) else returned
        yield result if _is_graded(reducer) else _copied(result)


def _is_graded(function: Function) -> bool:
    """Tell an answer that is being graded. It takes all calls in one message, and sends copies."""
    return hasattr(type(function), "each")


def _copied(value: Any) -> Any:
    try:
        return value if _is_immutable(value) else copy.deepcopy(value)
    except TypeError:  # such as a dictionary's `keys()`, which Python will not copy
        return value


def _is_immutable(value: Any) -> bool:
    """Say whether a copy is needless. Most values are like that, and copying is slow."""
    return type(value) in _IMMUTABLE or (
        isinstance(value, tuple) and all(map(_is_immutable, value))
    )
