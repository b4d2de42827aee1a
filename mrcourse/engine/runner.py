"""Run a mapper over tasks, and merge the partials."""

import functools
import os
import reprlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from typing import Any, Literal, TypeVar

from mrcourse.engine.child import describe
from mrcourse.engine.pool import SpawnPool, WorkerError
from mrcourse.errors import BadInput, CourseError, suggestion

Task = TypeVar("Task")
Partial = TypeVar("Partial")
Engine = Literal["processes", "threads", "serial"] | Executor
EXECUTORS: dict[str, Callable[[int], Executor]] = {
    "processes": SpawnPool,
    "threads": ThreadPoolExecutor,
}


class TaskFailed(CourseError):
    """`task` is the task that failed, and `__cause__` what it raised, if that is known."""

    task: Any = None
    reason: str = ""


class Interrupted(KeyboardInterrupt):
    def _render_traceback_(self) -> list[str]:
        return [f"Interrupted: {self}"]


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
    """The map half of `run`: one partial for each task, in the order of the tasks."""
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


@contextmanager
def opened(engine: Engine, workers: int | None) -> Iterator[Engine]:
    """The engine, ready for any number of maps. What was started here is stopped afterwards."""
    if workers is not None and workers < 1:
        raise BadInput(f"A job needs at least one worker, not {workers}.")
    try:
        with _started(engine, workers or os.cpu_count() or 1) as running:
            yield running
    except KeyboardInterrupt:
        raise Interrupted("the job was stopped before it finished, and has no result.") from None


def _started(engine: Engine, workers: int) -> AbstractContextManager[Engine]:
    if engine == "serial" or isinstance(engine, Executor):
        return nullcontext(engine)
    if engine not in EXECUTORS:
        raise BadInput(
            f"There is no engine {engine!r}. {suggestion(engine, ['serial', *EXECUTORS])}"
        )
    return EXECUTORS[engine](workers)


def _in_task_order(executor: Executor, mapper: Callable[[Task], Any], tasks: list[Task]) -> Any:
    """Yield partials in task order, but notice a failure the moment that it happens."""
    waiting = {executor.submit(mapper, task): index for index, task in enumerate(tasks)}
    early, next_index = {}, 0
    try:
        for future in as_completed(waiting):
            index = waiting.pop(future)
            early[index] = _result(future.result, tasks, index)
            while next_index in early:
                yield early.pop(next_index)
                next_index += 1
    finally:
        for future in waiting:
            future.cancel()


def _result(get: Callable[[], Partial], tasks: list[Task], index: int) -> Partial:
    try:
        return get()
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
