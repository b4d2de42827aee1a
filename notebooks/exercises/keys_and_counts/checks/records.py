"""Check mappers and reducers that work on single records."""

from typing import Any

from mrcourse.checks import Answer, CheckFailed, Mistake, Section, show


def pairs_from(mapper: Answer, record: Any, for_a_list_key: str) -> list[tuple[Any, Any]]:
    """Call a mapper, and insist that the shuffle could use what it returns."""
    pairs = mapper(record)
    if not (isinstance(pairs, list | set) and all(map(_is_pair, pairs))):
        raise CheckFailed(
            f"`{mapper.name}` did not return a list of (key, value) pairs.",
            "[(key, value), …]",
            show(pairs),
            cause=_shape_cause(pairs),
            section=Section.MAP,
        )
    if any(isinstance(key, list | dict | set) for key, _ in pairs):
        raise CheckFailed("A list cannot be a key.", got=show(pairs), cause=Mistake(for_a_list_key))
    return [(key, value) for key, value in pairs]


def _is_pair(item: Any) -> bool:
    return isinstance(item, tuple | list) and len(item) == 2


def _shape_cause(pairs: Any) -> Mistake | None:
    if _is_pair(pairs):
        return Mistake("Even a single pair goes in a list: `return [(key, value)]`.")
    if isinstance(pairs, list) and all(isinstance(p, tuple) and len(p) > 2 for p in pairs):
        return Mistake("A key or value of several parts is one tuple: `[(key, (this, that))]`.")
    return None
