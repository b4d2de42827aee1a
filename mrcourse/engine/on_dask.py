"""Run tasks on a Dask cluster: one that is started here, or one that is already running."""

import asyncio
import importlib
import logging
import os
import socket
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from distributed import Client, LocalCluster, Status, UploadFile, Worker, WorkerPlugin
from distributed.comm import CommClosedError
from distributed.diagnostics.plugin import SchedulerUploadFile

from mrcourse.engine.cores import usable_cores
from mrcourse.engine.shipping import (
    DIGEST_MODULE,
    LOOPBACK,
    SHIPPED_PACKAGES,
    code_digest,
    zip_workers,
)
from mrcourse.engine.watched import connection_lost, watched
from mrcourse.errors import BadInput

CONNECT_TIMEOUT = 10  # seconds, for a scheduler to answer and to have a worker
SHIPPING_ATTEMPTS = 3
PLUGIN_NAME = "mrcourse-workers"
_earlier = ExitStack()  # stops what `local_cluster` last started


def local_cluster(workers: int | None = None) -> LocalCluster:
    """Start a cluster on this machine, in place of one that an earlier call started."""
    _earlier.close()
    cluster = _new_cluster(usable_cores() if workers is None else workers)
    _earlier.callback(_stop_if_running, cluster)
    return cluster


def _stop_if_running(cluster: LocalCluster) -> None:
    if cluster.status == Status.running:
        cluster.get_client().close()  # first, or it would complain of losing its scheduler
        cluster.close()


def _new_cluster(workers: int) -> LocalCluster:
    """Start a cluster on loopback only, since whoever reaches a cluster can run code on it."""
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host=LOOPBACK,
        # Even with no dashboard the scheduler opens an HTTP port, by default on every address.
        dashboard_address=f"{LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.ERROR,
        plugins=[_QuietClosing()],
    )


class _QuietClosing(WorkerPlugin):
    """A closing Dask worker cuts off its own heartbeat, if one is under way, and logs an error.

    Nothing has gone wrong, so that message is dropped, but only once the worker is closing.
    """

    def teardown(self, worker: Worker) -> None:
        logging.getLogger("distributed.worker").addFilter(_is_worth_showing)


def _is_worth_showing(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    return not (record.funcName == "heartbeat" and isinstance(error, CommClosedError))


@contextmanager
def dask_executor(workers: int, address: str | None) -> Iterator[Executor]:
    with _connected(address) if address else _started(workers) as client:
        # Otherwise Dask takes two calls with equal arguments for one, even if the file changed.
        executor = client.get_executor(pure=False)
        if address:
            with watched(
                _OwnCodeOnly(executor), lambda: len(client.nthreads()), address
            ) as guarded:
                yield guarded
        else:
            yield executor


class _OwnCodeOnly(Executor):
    """A Dask cluster has one copy of the code. This fails a call if somebody has replaced it."""

    def __init__(self, cluster: Executor) -> None:
        self._cluster, self._digest = cluster, code_digest()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        ours, module = self._digest, DIGEST_MODULE

        def call() -> Any:  # nested, so that Dask sends its code and not its name
            try:
                return fn(*args, **kwargs)
            finally:
                if ours != importlib.import_module(module).DIGEST:
                    raise RuntimeError(
                        "Somebody has sent this cluster other code since you connected. Wait until "
                        "their job is done, and connect again."
                    )

        return self._cluster.submit(call)


@contextmanager
def _started(workers: int) -> Iterator[Client]:
    """Start a local cluster. Its workers are spawned from here, so nothing need be shipped."""
    with _new_cluster(workers) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


@contextmanager
def _connected(address: str) -> Iterator[Client]:
    remedy = "Give the address of a running Dask scheduler, such as tcp://127.0.0.1:8786."
    if address.startswith("inproc"):  # which would make Dask look for this machine's address
        raise BadInput(f"{address} is not a network address. {remedy}")
    try:
        client = Client(address, timeout=CONNECT_TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BadInput(f"Cannot connect to {address}: {error}. {remedy}") from None
    with _quiet_about_reconnecting(), client:
        _prepare(client, address)
        yield client


@contextmanager
def _quiet_about_reconnecting() -> Iterator[None]:
    """Drop the traceback that a client logs if it is closed while looking for its scheduler."""

    def is_worth_showing(record: logging.LogRecord) -> bool:
        return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))

    logger = logging.getLogger("distributed.client")
    logger.addFilter(is_worth_showing)
    try:
        yield
    finally:
        logger.removeFilter(is_worth_showing)


def _prepare(client: Client, address: str) -> None:
    """Ship our code. A worker that has just vanished spoils that, until Dask gives up on it."""
    for _ in range(SHIPPING_ATTEMPTS):
        with suppress(OSError):
            _require_a_worker(client, address)
            _ship_workers(client)
            return
        if client.status != "running":
            break
    raise connection_lost(address)


def _require_a_worker(client: Client, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=CONNECT_TIMEOUT)
    except TimeoutError:
        raise BadInput(f"The cluster at {address} has no workers. Start one.") from None


def _ship_workers(client: Client) -> None:
    """Send our code to every worker, also to those that join later."""
    prefixes = (*(f"{package.__name__}." for package in SHIPPED_PACKAGES), DIGEST_MODULE)

    def unload_earlier_copy() -> None:  # nested, so that Dask sends its code and not its name
        for name in [name for name in sys.modules if f"{name}.".startswith(prefixes)]:
            del sys.modules[name]

    def identity() -> tuple[str, int]:  # in containers, two processes often have the same number
        return socket.gethostname(), os.getpid()

    with TemporaryDirectory() as folder:
        archive = str(zip_workers(Path(folder)))
        client.run(unload_earlier_copy)
        # Under one name, so that the cluster does not keep a copy for every job that it has run.
        client.register_plugin(UploadFile(archive), name=PLUGIN_NAME)
        # A scheduler unpickles tasks too. One in this very process has our own copy already.
        if client.run_on_scheduler(identity) != identity():
            client.run_on_scheduler(unload_earlier_copy)
            client.register_plugin(SchedulerUploadFile(archive), name=PLUGIN_NAME)
