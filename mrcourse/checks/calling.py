"""How an answer is called, in the student's process. Nothing here can earn a point."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from multiprocessing.pool import IMapIterator
from types import FrameType
from typing import Any

from mrcourse.engine.pickling import is_learners
from mrcourse.engine.records.counters import counting_into

Function = Callable[..., Any]
Arguments = tuple[Any, ...]
SOLVERS = (
    "workers.",
    "mrcourse.checks.assignments.",
    "mrcourse.cluster.",
    "mrcourse.engine.",
    "mrcourse.summary.",
)
# The course's functions that an answer may call. They fetch input or count, and solve no task.
HELPERS = {"increment", "read_partition", "stable_hash", "tokenize", "where_am_i"}
HELPERS |= {"__iter__", "__next__", "__repr__"}  # of a stream


class StillRunning(Exception):
    """Reading an iterator from a pool that has ended would wait for ever."""


class BorrowedWork(Exception):
    """The answer called the course's function of this name."""


def call(function: Function, is_watched: bool, args: Arguments) -> Any:
    if not is_watched:
        return finished(function(*args))
    borrowed: list[str] = []
    earlier_profiler = sys.getprofile()
    sys.setprofile(partial(_note_course_calls, borrowed))
    try:
        return finished(function(*args))
    finally:
        sys.setprofile(earlier_profiler)
        if borrowed:
            raise BorrowedWork(borrowed[0])


def call_and_show_inputs(function: Function, is_watched: bool, args: Arguments) -> Any:
    return call(function, is_watched, args), args


def call_and_count(function: Function, is_watched: bool, args: Arguments) -> Any:
    counters: Counter[Any] = Counter()
    with counting_into(counters):
        return call(function, is_watched, args), list(counters.items())


def call_through(function: Function, is_watched: bool, args: Arguments) -> Any:
    def answer(*given: Any, **keywords: Any) -> Any:
        return call(partial(function, **keywords), is_watched, given)

    helper, *rest = args
    return helper(answer, *rest)


def call_with_keywords(function: Function, is_watched: bool, args: Arguments) -> Any:
    """Make a call whose first argument is the dictionary of its keyword arguments."""
    return call(partial(function, **args[0]), is_watched, args[1:])


def finished(result: Any) -> Any:
    if not isinstance(result, Iterator):
        return result
    if isinstance(result, IMapIterator):
        raise StillRunning
    return list(result)


def _note_course_calls(borrowed: list[str], frame: FrameType, event: str, _: object) -> None:
    if event != "call" or frame.f_back is None or frame.f_code.co_name in HELPERS:
        return
    module, caller = (f.f_globals.get("__name__", "") for f in (frame, frame.f_back))
    by_learner = caller == __name__ or is_learners(caller)
    is_function = frame.f_code.co_name.isidentifier()  # not an import or a comprehension
    if by_learner and is_function and module.startswith(SOLVERS):
        borrowed.append(f"{module}.{frame.f_code.co_name}")
