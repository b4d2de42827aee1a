"""MapReduce on single records, in one process: the functions that lesson 01 builds."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

Pair = tuple[Any, Any]
Mapper = Callable[[Any], Iterable[Pair]]
Reducer = Callable[[Any, Any], Any]  # its values are a list, or a stream


def emit(mapper: Mapper, record: Any) -> list[Pair]:
    """Call the mapper on one record."""
    return checked_pairs(mapper(record), "mapper")


def checked_pairs(returned: Any, role: str) -> list[Pair]:
    """Refuse anything else, because even the word "to" could be unpacked as a pair."""
    if hasattr(returned, "__iter__") and not isinstance(returned, (tuple, str)):
        returned = list(returned)
        if all(isinstance(pair, (tuple, list)) and len(pair) == 2 for pair in returned):
            return returned
    raise TypeError(
        f"A {role} returns a list of pairs, as in [(key, value)]. It returned {returned!r:.200}."
    )


def shuffle(pairs: Iterable[Pair]) -> dict[Any, list[Any]]:
    """Bring together the values that share a key."""
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)


def map_reduce(records: Iterable[Any], mapper: Mapper, reducer: Reducer) -> dict[Any, Any]:
    """Map every record, shuffle the pairs, and reduce every key."""
    pairs = (pair for record in records for pair in emit(mapper, record))
    return {key: reducer(key, values) for key, values in shuffle(pairs).items()}
