"""Run cells in a kernel, and carry on after one that hangs or kills it."""

import os
import queue
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager

from mrcourse import paths

STARTUP_SECONDS = 120
INTERRUPT_SECONDS = 3


@dataclass(frozen=True)
class Error:
    name: str
    message: str


class _KernelLost(Exception):
    pass


class _ThisPython(KernelManager):
    """The environment that is running now, whatever other kernels are installed."""

    @property
    def kernel_spec(self) -> KernelSpec:
        command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        return KernelSpec(argv=[*command, "--HistoryManager.enabled=False"], language="python")


class CellRunner:
    """A kernel in an empty folder, so that it imports the course's `workers` and no other."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._folder = TemporaryDirectory(prefix="mrcourse-check-", ignore_cleanup_errors=True)
        self._to_replay: list[str] = []

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._folder.cleanup()

    def run(self, code: str, *, needed_later: bool) -> Error | None:
        """Run one cell. If the kernel is lost, a new one replays the cells `needed_later`."""
        try:
            error = self._execute(code)
        except _KernelLost as lost:
            self._stop()
            self._start()
            earlier, self._to_replay = self._to_replay, []
            for cell in earlier:
                self.run(cell, needed_later=True)
            return lost.args[0]
        if needed_later:
            self._to_replay.append(code)
        return error

    def _start(self) -> None:
        scratch = Path(self._folder.name)
        (scratch / "notebook").mkdir(exist_ok=True)
        # Grades must not depend on the learner's choice of data, start-up files or paths.
        ours = {paths.DATA_VARIABLE: "", "PYTHONPATH": "", "IPYTHONDIR": str(scratch / "ipython")}
        self._manager = _ThisPython(ip="127.0.0.1")
        self._manager.start_kernel(
            cwd=str(scratch / "notebook"),
            env=os.environ | ours | {"TMPDIR": str(scratch)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self._client = self._manager.client()
        self._client.start_channels(stdin=False, hb=False)
        self._client.wait_for_ready(STARTUP_SECONDS)
        self._client.iopub_channel.stop()  # output earns no points, and there may be gigabytes

    def _stop(self) -> None:
        self._client.stop_channels()
        self._manager.shutdown_kernel(now=True)  # its whole process group, pools included

    def _execute(self, code: str) -> Error | None:
        request = self._client.execute(code, allow_stdin=False, stop_on_error=False)
        reply = self._reply_to(request, self._timeout)
        if reply is None:
            too_slow = Error(
                "Timeout",
                f"This was stopped after {self._timeout:g} seconds. Look for a loop that never "
                "ends, or a pool that waits for a worker that has died.",
            )
            self._manager.interrupt_kernel()
            if self._reply_to(request, INTERRUPT_SECONDS, too_slow) is None:
                raise _KernelLost(too_slow)
            return too_slow
        return None if reply["status"] == "ok" else Error(reply["ename"], reply["evalue"])

    def _reply_to(self, request: str, seconds: float, if_lost: Error | None = None) -> Any:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            try:
                reply = self._client.get_shell_msg(timeout=0.1)
            except queue.Empty:
                if not self._manager.is_alive():
                    raise _KernelLost(if_lost or _DIED) from None
                continue
            if reply["parent_header"]["msg_id"] == request:
                return reply["content"]
        return None


_DIED = Error(
    "KernelDied",
    "Python itself stopped while running this. The usual causes are running out of memory, and "
    "a call to `exit`.",
)
