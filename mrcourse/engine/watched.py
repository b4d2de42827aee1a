"""Fail a job whose cluster is gone. Dask and Spark would both wait for a new worker for ever."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent import futures
from concurrent.futures import Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from mrcourse.errors import BadInput, CourseError

WAIT_VARIABLE = "MRCOURSE_WORKER_WAIT"
DEFAULT_WAIT = 120  # seconds; on a busy machine, Spark can take a minute to start an executor
CHECK_EVERY = 0.5  # seconds


class ClusterLost(CourseError):
    """No task is at fault: the cluster has no workers, or cannot be reached."""


@contextmanager
def watched(
    cluster: Executor, count_workers: Callable[[], int], address: str
) -> Iterator[Executor]:
    """Wrap a cluster's executor. `count_workers` asks the cluster how many it has now."""
    executor = _Watched(cluster, count_workers, address)
    try:
        yield executor
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


class _Watched(Executor):
    """This executor passes calls on to a cluster's, and fails them if it is left with no worker."""

    def __init__(self, cluster: Executor, count_workers: Callable[[], int], address: str) -> None:
        self._cluster, self._count_workers, self._address = cluster, count_workers, address
        self._unfinished: dict[Future[Any], Future[Any]] = {}  # the cluster's future, by ours
        self._closed = threading.Event()
        self._wait = _seconds_to_wait()
        self._last_alive = time.monotonic()
        threading.Thread(target=self._watch, daemon=True).start()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        self._wait = _seconds_to_wait()  # so that a notebook can change it between jobs
        if not self._unfinished:
            self._last_alive = time.monotonic()
        ours: Future[Any] = Future()
        self._unfinished[ours] = theirs = self._cluster.submit(fn, *args, **kwargs)
        ours.add_done_callback(self._forget)
        theirs.add_done_callback(partial(self._pass_on, ours))
        return ours

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Stop watching. The cluster's own executor is left to whoever made it."""
        unfinished = list(self._unfinished)
        if cancel_futures:
            for ours in unfinished:
                ours.cancel()
        if wait:
            futures.wait(unfinished)
        self._closed.set()

    def _forget(self, ours: Future[Any]) -> None:
        theirs = self._unfinished.pop(ours)
        if ours.cancelled():
            ours.set_running_or_notify_cancel()  # which wakes whoever waits for it
            theirs.cancel()

    def _pass_on(self, ours: Future[Any], theirs: Future[Any]) -> None:
        self._last_alive = time.monotonic()
        with suppress(InvalidStateError):  # ours has been cancelled, or has failed already
            if theirs.cancelled():  # as Dask does when it loses its scheduler
                ours.set_exception(connection_lost(self._address))
            elif error := theirs.exception():
                ours.set_exception(error)
            else:
                ours.set_result(theirs.result())

    def _watch(self) -> None:
        while not self._closed.wait(CHECK_EVERY):
            if not self._unfinished or self._silence() < self._wait / 10:
                continue  # while results come in, there is no need to ask
            if self._has_workers():
                self._last_alive = time.monotonic()
            elif self._silence() > self._wait:
                self._fail_all()

    def _silence(self) -> float:
        return time.monotonic() - self._last_alive

    def _has_workers(self) -> bool:
        try:
            return self._count_workers() > 0
        except Exception:  # each library has many ways to say that the cluster does not answer
            return False

    def _fail_all(self) -> None:
        error = ClusterLost(
            f"The cluster at {self._address} has had no worker for this job for {self._wait:g} "
            "seconds. Check that its machines are running, free and within reach, and run the job "
            f"again. To wait longer, set {WAIT_VARIABLE} to a number of seconds."
        )
        for ours in list(self._unfinished):
            with suppress(InvalidStateError):
                ours.set_exception(error)


def connection_lost(address: str) -> ClusterLost:
    return ClusterLost(
        f"The connection to the cluster at {address} was lost. Check that it is running and "
        "within reach, and run the job again."
    )


def _seconds_to_wait() -> float:
    text = os.environ.get(WAIT_VARIABLE) or DEFAULT_WAIT
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise BadInput(f"{WAIT_VARIABLE} is {text!r}. Set it to a number of seconds above 0.")
