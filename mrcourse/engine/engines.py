"""Start and stop the engines. Every one but "serial" is a `concurrent.futures.Executor`."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Literal, get_args

from mrcourse.engine.cores import usable_cores
from mrcourse.engine.pool import SpawnPool
from mrcourse.errors import BadInput, suggestion

EngineName = Literal["processes", "threads", "serial", "dask", "spark"]
Engine = EngineName | Executor


class Interrupted(KeyboardInterrupt):
    def _render_traceback_(self) -> list[str]:
        """Give IPython one line to show in place of a traceback."""
        return [f"Interrupted: {self}"]


@contextmanager
def opened(
    engine: Engine, workers: int | None = None, address: str | None = None
) -> Iterator[Engine]:
    """Open the engine for any number of jobs, and afterwards stop whatever was started here.

    `address` is that of a Dask scheduler or a Spark master, to which `workers` is then sent.
    """
    if workers is not None and workers < 1:
        raise BadInput(f"A job needs at least one worker, not {workers}.")
    if address is not None and engine not in ("dask", "spark"):
        raise BadInput("An address is for an existing cluster. Choose the engine dask or spark.")
    if address is not None and workers is not None:
        raise BadInput("An existing cluster has its own workers. Leave their number out.")
    if address is not None and not address.strip():
        raise BadInput("The address is empty. Give one, or leave it out to run on this machine.")
    try:
        with _started(engine, workers, address) as running:
            yield running
    except KeyboardInterrupt:
        raise Interrupted("the job was stopped before it finished, and has no result.") from None


def _started(
    engine: Engine, workers: int | None, address: str | None
) -> AbstractContextManager[Engine]:
    if engine == "serial" or isinstance(engine, Executor):
        return nullcontext(engine)
    workers = workers or usable_cores()
    match engine:
        case "processes":
            return SpawnPool(workers)
        case "threads":
            return ThreadPoolExecutor(workers)
        case "dask":
            from mrcourse.engine.on_dask import dask_executor  # slow to import

            return dask_executor(workers, address)
        case "spark":
            from mrcourse.engine.on_spark import spark_executor

            return spark_executor(workers, address)
    raise BadInput(
        f"There is no engine {engine!r}. {suggestion(str(engine), get_args(EngineName))}"
    )
