"""Check mappers and reducers that work on single records."""

from typing import Any

from mrcourse.checks.answer import Answer
from mrcourse.checks.reading import Cause, Section
from mrcourse.checks.values import show
from mrcourse.checks.verdict import Wrong


def pairs_from(mapper: Answer, record: Any, for_a_list_key: str) -> list[tuple[Any, Any]]:
    """Call a mapper, and insist that the shuffle could use what it returns."""
    pairs = mapper(record)
    if not (isinstance(pairs, list | set) and all(map(_is_pair, pairs))):
        raise Wrong(
            f"`{mapper.name}` did not return a list of (key, value) pairs.",
            "[(key, value), …]",
            show(pairs),
            causes=_shape_causes(pairs),
            reread=Section.MAP,
        )
    if any(isinstance(key, list | dict | set) for key, _ in pairs):
        raise Wrong("A list cannot be a key.", got=show(pairs), causes=[Cause(for_a_list_key)])
    return [(key, value) for key, value in pairs]


def _is_pair(item: Any) -> bool:
    return isinstance(item, tuple | list) and len(item) == 2


def _shape_causes(pairs: Any) -> list[Cause]:
    if _is_pair(pairs):
        return [Cause("Even a single pair goes in a list: `return [(key, value)]`.")]
    if isinstance(pairs, list) and all(isinstance(p, tuple) and len(p) > 2 for p in pairs):
        return [Cause("A key or value of several parts is one tuple: `[(key, (this, that))]`.")]
    return []
