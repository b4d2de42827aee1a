"""Run tasks on a Dask cluster: one that is started here, or one that is already running."""

import logging
import os
import sys
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import Client, LocalCluster, Status, UploadFile, Worker, WorkerPlugin
from distributed.comm import CommClosedError

from mrcourse.engine.cores import usable_cores
from mrcourse.engine.shipping import LOOPBACK, SHIPPED_PACKAGES, zip_workers
from mrcourse.errors import BadInput

CONNECT_TIMEOUT = 10  # seconds, for a scheduler to answer and to have a worker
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
        yield client.get_executor(pure=False)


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
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_TIMEOUT)
        except TimeoutError:
            raise BadInput(f"The cluster at {address} has no workers. Start one.") from None
        ship_workers(client)
        yield client


def ship_workers(client: Client) -> None:
    """Send our code to every worker, also to those that join later."""
    prefixes = tuple(f"{package.__name__}." for package in SHIPPED_PACKAGES)

    def unload_earlier_copy() -> None:  # nested, so that Dask sends its code and not its name
        for name in [name for name in sys.modules if f"{name}.".startswith(prefixes)]:
            del sys.modules[name]

    with TemporaryDirectory() as folder:
        archive = str(zip_workers(Path(folder)))
        client.run(unload_earlier_copy)
        if client.run_on_scheduler(os.getpid) == os.getpid():  # it has our own copy already
            client.register_plugin(UploadFile(archive), name="mrcourse-workers")
        else:  # a scheduler unpickles tasks too
            client.run_on_scheduler(unload_earlier_copy)
            client.upload_file(archive)
