"""MapReduce on single records, in one process: the functions that lesson 01 builds."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

Pair = tuple[Any, Any]
Mapper = Callable[[Any], Iterable[Pair]]
Reducer = Callable[[Any, list[Any]], Any]


def emit(mapper: Mapper, record: Any) -> list[Pair]:
    """Call the mapper on one record."""
    pairs = mapper(record)
    if pairs is None or isinstance(pairs, tuple):
        raise TypeError(f"A mapper returns a list, as in [(key, value)]. It returned {pairs!r}.")
    return list(pairs)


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
