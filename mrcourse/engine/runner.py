"""Run a mapper over tasks, and merge the partials."""

import functools
import queue
import reprlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import closing, contextmanager, suppress
from typing import Any, TypeVar

from mrcourse.engine.child import describe
from mrcourse.engine.engines import Engine, opened
from mrcourse.engine.pool import WorkerError
from mrcourse.engine.watched import ClusterLost
from mrcourse.errors import BadInput, CourseError

Task = TypeVar("Task")
Partial = TypeVar("Partial")


class TaskFailed(CourseError):
    """A task failed. `task` is that task, and `__cause__` what it raised, if that is known."""

    task: Any = None
    reason: str = ""


def run(
    mapper: Callable[[Task], Partial],
    tasks: Iterable[Task],
    merge: Callable[[Partial, Partial], Partial],
    *,
    engine: Engine = "processes",
    workers: int | None = None,
) -> Partial:
    """Map every task, and merge the partials into one.

    They are merged in the order of the tasks, so the result does not depend on timing.
    `engine` may also be an executor of your own, which is left open.
    """
    tasks = list(tasks)
    if not tasks:
        raise BadInput("There are no tasks, so there is no partial to return.")
    with _mapping(mapper, tasks, engine, workers) as partials:
        return functools.reduce(merge, partials)


def map_tasks(
    mapper: Callable[[Task], Partial],
    tasks: Iterable[Task],
    *,
    engine: Engine = "processes",
    workers: int | None = None,
) -> list[Partial]:
    """Map without merging: return one partial for each task, in the order of the tasks."""
    with _mapping(mapper, list(tasks), engine, workers) as partials:
        return list(partials)


@contextmanager
def _mapping(
    mapper: Callable[[Task], Partial], tasks: list[Task], engine: Engine, workers: int | None
) -> Iterator[Iterator[Partial]]:
    with opened(engine, workers) as running:
        if isinstance(running, Executor):
            with closing(_in_task_order(running, mapper, tasks)) as partials:
                yield partials
        else:
            yield (_result(functools.partial(mapper, t), tasks, i) for i, t in enumerate(tasks))


def _in_task_order(executor: Executor, mapper: Callable[[Task], Any], tasks: list[Task]) -> Any:
    """Yield partials in task order, but notice a failure the moment that it happens."""
    waiting = {executor.submit(mapper, task): index for index, task in enumerate(tasks)}
    early, next_index = {}, 0
    try:
        for future in _as_completed(list(waiting)):
            index = waiting.pop(future)
            early[index] = _result(future.result, tasks, index)
            while next_index in early:
                yield early.pop(next_index)
                next_index += 1
    finally:
        for future in waiting:
            future.cancel()


def _as_completed(futures: list[Future[Any]]) -> Iterator[Future[Any]]:
    """Yield futures as they finish. The standard function cannot be interrupted on Windows."""
    finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
    remaining = len(futures)
    while futures:  # holding on to none, so that each partial is freed once it is merged
        futures.pop(0).add_done_callback(finished.put)
    while remaining:
        with suppress(queue.Empty):
            yield finished.get(timeout=0.2)
            remaining -= 1


def _result(get: Callable[[], Partial], tasks: list[Task], index: int) -> Partial:
    try:
        return get()
    except ClusterLost:
        raise
    except WorkerError as error:
        raise _failure(tasks, index, str(error)) from error.__cause__
    except Exception as error:
        raise _failure(tasks, index, describe(error)) from error


def _failure(tasks: list[Task], index: int, reason: str) -> TaskFailed:
    brief = reprlib.Repr()
    brief.maxstring = brief.maxother = 200
    failure = TaskFailed(f"tasks[{index}], {brief.repr(tasks[index])}, failed.\n{reason}")
    failure.task, failure.reason = tasks[index], reason
    return failure
