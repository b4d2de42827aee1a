"""Run calls in a pool of spawned processes that never hangs and leaves nothing behind.

`multiprocessing.Pool` waits for ever on a worker that dies. `ProcessPoolExecutor` cannot say
which task died, and sits out an interrupt. Here each process has its own pipe and a thread
that waits on it, so a death belongs to exactly one task.
"""

import multiprocessing
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from multiprocessing import resource_tracker
from typing import Any

from mrcourse.engine import child
from mrcourse.engine.pickling import pack


class WorkerError(Exception):
    """A call failed in a worker process. The message is ready for a person to read."""


class SpawnPool(Executor):
    """This pool starts processes when first needed, and keeps them until its `with` block ends."""

    def __init__(self, workers: int) -> None:
        self._threads = ThreadPoolExecutor(workers, initializer=_block_interrupts)
        self._processes: dict[int, _Process] = {}  # by the thread that waits on each
        self._lock = threading.Lock()
        self._killed = False

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        request = pack((fn, args, kwargs))
        return self._threads.submit(lambda: self._own_process().call(request))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Stop the processes: after their tasks with `wait`, and otherwise at once."""
        try:
            self._threads.shutdown(wait, cancel_futures=cancel_futures)
        finally:
            with self._lock:
                self._killed = True
            for process in self._processes.values():
                process.kill()
            self._threads.shutdown()
            while self._processes:
                self._processes.popitem()[1].close()

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self.shutdown(wait=error_type is None, cancel_futures=error_type is not None)

    def _own_process(self) -> "_Process":
        thread = threading.get_ident()
        with self._lock:
            if self._killed:
                raise CancelledError
            if thread not in self._processes or self._processes[thread].dead:
                self._processes[thread] = _Process()
            return self._processes[thread]


class _Process:
    def __init__(self) -> None:
        spawn = multiprocessing.get_context("spawn")
        self._connection, child_end = spawn.Pipe()
        self._process = spawn.Process(target=child.serve, args=(child_end,), daemon=True)
        self._process.start()
        child_end.close()  # otherwise the pipe would stay open after the process died
        self.dead = False

    def call(self, request: bytes) -> Any:
        try:
            self._connection.send_bytes(request)
            reply = pickle.loads(self._connection.recv_bytes())
        except (EOFError, OSError):
            self.close()
            raise WorkerError(_explain_exit(self._process.exitcode or 0)) from None
        if isinstance(reply, child.Raised):
            cause = pickle.loads(reply.pickled) if reply.pickled else None
            raise WorkerError(reply.description) from cause
        return reply

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.dead = True
        self._connection.close()
        self._process.join()


def _block_interrupts() -> None:
    """Block SIGINT in this thread, so that a process it spawns stays quiet while starting."""
    if sys.platform != "win32":
        # The first spawn would start this undocumented helper, and doing so unblocks SIGINT.
        resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


def _explain_exit(exit_code: int) -> str:
    if exit_code < 0:
        return (
            f"Its process was killed by signal {-exit_code} ({signal.strsignal(-exit_code)}). "
            "If memory ran out, use fewer workers or smaller partitions."
        )
    return (
        f"Its process exited with code {exit_code} before it answered. A worker must return, "
        'not exit, and a script must start its job under `if __name__ == "__main__":`.'
    )
