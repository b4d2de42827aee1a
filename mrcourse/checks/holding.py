"""Count the items that a reducer holds while it reads a stream. This runs beside the answer.

An item is whatever a list, a dictionary or any other object refers to, or one place in an array
or a long text. Python's garbage collector lists the objects, also those that have no name yet,
such as the list that `sorted` is filling. As with any probe, the count is self-reported.
"""

import gc
import io
import sys
import time
from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from itertools import chain
from types import FrameType
from typing import Any

from mrcourse.engine.pickling import is_learners

EVERY = 200  # values between two counts
WARM_UP = 20  # values
LONG_TEXT = 100  # characters; a shorter text is one item
_CONTAINERS = frozenset({list, dict, set, deque, defaultdict, Counter})


class _Sink(io.StringIO):
    """What a reducer prints is dropped, or it would pile up in a buffer and be counted."""

    def write(self, text: str) -> int:
        return len(text)


@contextmanager
def _other_threads_waiting() -> Iterator[None]:
    """Hold up a kernel's own threads, or what they made meanwhile would be counted."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(60)
    time.sleep(2 * usual)  # a thread that is waiting already still goes by the usual interval
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


@_other_threads_waiting()
def most_held(
    reducer: Callable[..., Any], key: Any, values: list[Any], ballast: int = 0
) -> tuple[Any, int]:
    """Return the reducer's result, and the most items that it held at any count.

    The probe holds `ballast` more items itself, so that a check can see whether counting works.
    """
    # A first call may import a module or fill one of Python's caches, which must not be counted.
    reducer(key, (value for value in values[:WARM_UP]))
    counts: list[int] = []
    readers: list[FrameType] = []
    older = _containers()
    given = list({id(part): part for part in [*values, *gc.get_referents(*values)]}.values())
    entries, references = sum(map(len, older)), sum(map(sys.getrefcount, given))

    def count() -> None:
        variables = [value for frame in readers for value in frame.f_locals.values()]
        counts.append(_new_items(variables) + max(0, sum(map(len, older)) - entries))
        # A set or a dictionary that is being built may be unlisted, but its references show.
        counts.append(sum(map(sys.getrefcount, given)) - references)

    def stream() -> Iterator[Any]:
        _kept = [None] * ballast
        for number, value in enumerate(values, start=1):
            if number % EVERY == 0 or number == len(values):
                readers[:] = _frames_above(sys._getframe())
                count()
            yield value

    reading = stream()
    gc.freeze()  # from here on, the collector lists only what is new
    try:
        with redirect_stdout(_Sink()), redirect_stderr(_Sink()):
            result = reducer(key, reading)
        count()  # the last readers' variables are still there, and an array has its name by now
    finally:
        gc.unfreeze()
        readers.clear()
    return result, max(counts)


def _containers() -> list[Any]:
    """List those that are there before the call, since a reducer could fill one of them."""
    # The collector does not list an empty dictionary, so look among the learner's names too.
    names = [vars(module) for name, module in list(sys.modules.items()) if is_learners(name)]
    found = chain(gc.get_objects(), *(list(table.values()) for table in names))
    return list({id(thing): thing for thing in found if type(thing) in _CONTAINERS}.values())


def _frames_above(frame: FrameType) -> Iterator[FrameType]:
    """Yield the calls that are waiting for the stream, up to the probe's own."""
    while (above := frame.f_back) and above.f_globals is not globals():
        yield (frame := above)


def _new_items(variables: list[Any]) -> int:
    """Count the items in new objects, also in those that the collector does not list."""
    gc.collect()
    waiting, seen, items = gc.get_objects(), {id(variables)}, 0
    waiting += [value for value in variables if not gc.is_tracked(value)]
    while waiting:
        if id(thing := waiting.pop()) not in seen:
            seen.add(id(thing))
            parts = gc.get_referents(thing)
            items += len(parts) + _places_in(thing)
            waiting += [part for part in parts if not gc.is_tracked(part)]
    return items


def _places_in(thing: Any) -> int:
    kind = type(thing)
    if kind in (str, bytes):
        return len(thing) if len(thing) > LONG_TEXT else 0
    if kind in (bytearray, array):
        return len(thing)
    numpy = sys.modules.get("numpy")
    return thing.size if numpy and kind is numpy.ndarray else 0
