"""Run one map task, or one reduce task.

Both read pickles, as real tasks read files. So an attempt can never see what another attempt
did to its input, even when both run in one process.
"""

import pickle
from collections.abc import Iterable, Iterator
from itertools import groupby
from numbers import Integral
from typing import Any

from mrcourse.engine.phases import Pair, shuffle
from mrcourse.engine.records.calls import call_each, pairs_of_each, result_of_each
from mrcourse.engine.records.job import Job
from mrcourse.engine.records.log import Log
from mrcourse.engine.records.schedule import Liberties
from mrcourse.engine.records.stream import Stream
from workers.hashing import spelling

Groups = dict[Any, list[Any]]


def map_task(job: Job, partition: bytes, liberties: Liberties, log: Log) -> list[bytes]:
    """Map one partition, and return one parcel of pairs for each reducer."""
    pairs: list[Pair] = []
    records = liberties.until_crash(pickle.loads(partition))
    returned = pairs_of_each(job.mapper, [(record,) for record in records], "mapper")
    for record, emitted in zip(records, returned, strict=True):
        pairs += emitted
        log.mapped(record, emitted, pairs)
    groups = shuffle(pairs)
    for key in groups:
        spelling(key)  # refuses a key that might not equal its copy in another process
    for _ in range(liberties.combines_in_map()):
        combine(job, groups, liberties, log)
    parcels: list[list[Pair]] = [[] for _ in range(job.reducers)]
    chosen = call_each(job.partitioner, [(key, job.reducers) for key in groups])
    for (key, values), reducer in zip(groups.items(), chosen, strict=True):
        parcels[checked_reducer(job, key, reducer)] += [(key, value) for value in values]
    log.sent(parcels)
    return [pickle.dumps(parcel) for parcel in parcels]


def reduce_task(job: Job, parcels: list[bytes], liberties: Liberties, log: Log) -> dict[Any, Any]:
    """Gather one parcel from each map task, and reduce every key in them."""
    pairs = [pair for parcel in parcels for pair in pickle.loads(parcel)]
    groups = shuffle(liberties.reordered(pairs))
    groups = {key: groups[key] for key in sorted_keys(groups)}
    log.received(groups)
    for _ in range(liberties.combines_in_reduce()):
        combine(job, groups, liberties, log)
    groups, results = regrouped(job, groups), {}
    calls = [(key, Stream(values) if job.streams else values) for key, values in groups.items()]
    calls = liberties.until_crash(calls)
    returned = result_of_each(job.reducer, calls)
    for key, _ in calls:
        log.reducing(key, groups.pop(key))
        results[key] = next(returned)
        log.reduced(groups, results)
    return results


def regrouped(job: Job, groups: Groups) -> Groups:
    """Join neighbouring keys of one group. Nothing is moved, so the values stay in key order."""
    if job.group_by is None:
        return groups
    keys = sorted(groups)  # here the order matters, so keys that cannot be compared are an error
    names = dict(zip(keys, call_each(job.group_by, [(key,) for key in keys]), strict=True))
    joined: Groups = {}
    for name, neighbours in groupby(keys, names.get):
        if name in joined:
            raise ValueError(
                f"The keys of the group {name!r} are not neighbours once sorted. "
                "What you group by must come first in the key."
            )
        joined[name] = [value for key in neighbours for value in groups[key]]
    return joined


def combine(job: Job, groups: Groups, liberties: Liberties, log: Log) -> None:
    """Make one pass of the combiner. It may be given only some of a key's values."""
    if job.combiner is None:
        return
    divided = {key: liberties.divided(values) for key, values in groups.items()}
    calls = [(key, given) for key, (given, _) in divided.items()]
    returned = pairs_of_each(job.combiner, calls, "combiner")
    for key, (given, rest) in divided.items():
        log.combining(key, given)
        pairs = next(returned)
        groups[key] = [*values_under(key, pairs), *rest]
        if not groups[key]:
            del groups[key]
        log.combined(pairs, groups)


def values_under(key: Any, pairs: list[Pair]) -> Iterator[Any]:
    for new_key, value in pairs:
        if new_key != key:
            raise ValueError(
                f"The combiner changed the key {key!r} to {new_key!r}. It must keep the key, "
                "because it may run after the key's reducer has been chosen."
            )
        yield value


def checked_reducer(job: Job, key: Any, number: Any) -> int:
    if not isinstance(number, Integral) or not 0 <= int(number) < job.reducers:
        raise ValueError(
            f"The partitioner returned {number!r} for the key {key!r}. It must return a whole "
            f"number from 0 to {job.reducers - 1}."
        )
    return int(number)


def sorted_keys(keys: Iterable[Any]) -> list[Any]:
    """Put a reducer's keys in order. Keys that cannot be compared go by their spelling."""
    try:
        return sorted(keys)
    except TypeError:
        return sorted(keys, key=spelling)
