"""Run a learner's coordinator and tasks on spawned processes and real files."""

import json
import shutil
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from mrcourse.cluster import rules
from mrcourse.cluster.folder import Folder
from mrcourse.cluster.run import Act, Event, Violation, name_of
from mrcourse.engine import Job, SpawnPool, WorkerError
from mrcourse.errors import BadInput, CourseError

Function = Callable[..., Any]
POLL = 0.05  # seconds between an idle worker's requests


class ClusterFailed(CourseError):
    """The job could not be finished. Its processes have been stopped."""


@dataclass
class Finished:
    result: dict[Any, Any] = field(repr=False)
    events: list[Event] = field(repr=False)  # timed in seconds
    killed: int  # processes


def run_on_processes(
    job: Job,
    partitions: Sequence[Sequence[Any]],
    coordinator: Function,
    map_task: Function,
    reduce_task: Function,
    *,
    workers: int = 2,
    kill: bool = False,
    lease: float = 5,
    timeout: float = 120,
) -> Finished:
    """Give each worker a process and a folder. `lease` and `timeout` are in seconds.

    With `kill`, the first worker to start a second task is killed while it writes, and its folder
    is deleted, so that one attempt and one finished map output are lost.
    """
    if workers < 1 or not partitions:
        raise BadInput("A job needs at least one worker and one partition.")
    if kill and len(partitions) <= workers:
        raise BadInput("To kill a worker in its second task, use more partitions than workers.")
    log = rules.Log(len(partitions), job.reducers, lease)
    instance = coordinator(len(partitions), job.reducers, lease)
    with ExitStack() as stack:
        root = stack.enter_context(TemporaryDirectory("", "mrcourse-", ignore_cleanup_errors=True))
        cluster = _Cluster(Path(root), _Work(job, partitions, map_task, reduce_task), log, kill)
        stack.callback(cluster.stop)
        try:
            cluster.run(instance, workers, timeout)
        except Violation as violation:
            raise ClusterFailed(f"Stopped, since {violation.problem.value}. {violation}") from None
        cluster.stop()  # so that no late attempt is still at work on the shared folder
        return Finished(cluster.result(), log.events, len(log.losses))


@dataclass
class _Work:
    job: Job
    partitions: Sequence[Sequence[Any]]
    map_task: Function
    reduce_task: Function


class _Cluster:
    def __init__(self, root: Path, work: _Work, log: rules.Log, kill: bool) -> None:
        self._root, self._work, self._log, self._kill = root, work, log, kill
        self._pools: list[SpawnPool] = []  # of one process each, by worker
        self._running: dict[Future[Any], Event] = {}
        self._victim: int | None = None
        self._began = time.monotonic()
        self._shared = root / "shared"
        self._shared.mkdir()

    def run(self, coordinator: Any, workers: int, timeout: float) -> None:
        for _ in range(workers):
            self._add_worker()
        while not coordinator.done():
            busy = {start.worker for start in self._running.values()}
            for worker in sorted(set(range(len(self._pools))) - busy - self._log.losses.keys()):
                self._offer(coordinator, worker)
            self._verify_progress(timeout)
            if not self._running:
                time.sleep(POLL)
            # The others are not heard until the victim is dead, or they might end the job first.
            doomed = [f for f, start in self._running.items() if start.worker == self._victim]
            for future in wait(doomed or self._running, POLL, FIRST_COMPLETED).done:
                self._settle(coordinator, self._running.pop(future), future.exception())
        rules.verify_done(self._log)

    def stop(self) -> None:
        while self._pools:
            self._pools.pop().shutdown(wait=False, cancel_futures=True)

    def result(self) -> dict[Any, Any]:
        result: dict[Any, Any] = {}
        for _, number in self._log.reduces:
            try:
                result.update(json.loads(Folder(self._shared).read(f"part-{number}")))
            except (OSError, ValueError, TypeError):
                raise ClusterFailed(
                    f"Reduce {number} has been reported, but the shared disk has no file "
                    f"part-{number} with a JSON list of [key, result] pairs."
                ) from None
        return result

    def _now(self) -> float:
        return time.monotonic() - self._began

    def _folder(self, worker: int) -> Path:
        return self._root / f"worker-{worker}"

    def _add_worker(self) -> None:
        self._folder(len(self._pools)).mkdir()
        self._pools.append(SpawnPool(1))

    def _offer(self, coordinator: Any, worker: int) -> None:
        if (reply := coordinator.assign(worker, now := self._now())) is None:
            return
        start = rules.read_assignment(self._log, reply, worker, now)
        rules.verify_inputs(self._log, start)
        has_worked = any(event.worker == worker for event in self._log.events)
        if self._kill and self._victim is None and has_worked:
            self._victim = worker
        is_fatal = worker == self._victim
        future = self._pools[worker].submit(_attempt, is_fatal, *self._call_for(start, is_fatal))
        self._running[future] = start
        self._log.add(start)

    def _call_for(self, start: Event, is_fatal: bool) -> tuple[Any, ...]:
        work, (kind, number) = self._work, start.task
        if kind == "map":
            disk = Folder(self._folder(start.worker), is_fatal=is_fatal)
            return work.map_task, work.job, number, work.partitions[number], disk
        sources = [Folder(self._folder(holder)) for holder in start.holders]
        attempt, shared = len(self._log.starts[start.task]), Folder(self._shared, is_fatal=is_fatal)
        return work.reduce_task, work.job, number, attempt, sources, shared

    def _settle(self, coordinator: Any, start: Event, error: BaseException | None) -> None:
        worker, now = start.worker, self._now()
        if error is None:
            self._log.add(Event(now, Act.REPORT, worker, start.task))
            coordinator.report(start.task, worker, now)
        elif worker == self._victim and isinstance(error, WorkerError):
            shutil.rmtree(self._folder(worker), ignore_errors=True)
            self._log.add(Event(now, Act.LOSE, worker))
            self._add_worker()
            coordinator.lost(worker)
        elif self._log.losses.keys() & set(start.holders):
            self._log.add(Event(now, Act.GIVE_UP, worker, start.task))
        else:
            raise ClusterFailed(f"An attempt at {name_of(start.task)} failed. {error}")

    def _verify_progress(self, timeout: float) -> None:
        quiet = self._now() - (self._log.events[-1].time if self._log.events else 0)
        if quiet > 2 * self._log.lease and not self._running:
            raise ClusterFailed(
                "The job does not end: for two leases, no worker has been given a task, and "
                "`done` has not said True."
            )
        if self._now() > timeout:
            raise ClusterFailed(
                f"The job has not ended after {timeout:g} seconds. If its input is large, give it "
                "a longer `timeout`, and a `lease` that is longer than any task."
            )


def _attempt(is_fatal: bool, task: Function, *args: Any) -> None:
    """Run a task in the worker's process. What it returns stays there."""
    try:
        task(*args)
    finally:
        if is_fatal:  # and yet it has written nothing
            psutil.Process().kill()
