"""Start, watch and stop one driver process. Nothing that comes back from it is trusted."""

import json
import os
import queue
import secrets
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from mrcourse import paths
from mrcourse.grading.sandbox import Sandbox

DRIVER = [sys.executable, "-P", "-c", "from mrcourse.grading.driver import main; main()"]
LONGEST_REPLY = 200_000
MOST_PROCESSES = 64
# One thread a library, so that graders side by side do not slow each other down, and one order
# for sets, so that an answer that leans on it gets the same verdict every time.
SETTINGS = {
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
}


@dataclass(frozen=True)
class Error:
    name: str
    message: str


@dataclass(frozen=True)
class Reply:
    error: Error | None
    output: str = ""
    replaced: list[str] = field(default_factory=list)  # what the learner's code had overwritten


class Lost(Exception):
    """The process has died or been stopped. Raised with the Error to report."""


DIED = Error("KernelDied", "Python itself stopped while running this, as if by a crash or `exit`.")


class DriverProcess:
    def __init__(self, sandbox: Sandbox | None, files: Sequence[Path], memory: int) -> None:
        self._memory, self._request = memory, ""
        self._folder = TemporaryDirectory(prefix="mrcourse-check-", ignore_cleanup_errors=True)
        command, environment = self._sandboxed(sandbox, files) if sandbox else self._bare(files)
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path(self._folder.name, "notebook") if not sandbox else "/",
            env=environment | SETTINGS | {paths.GRADING_VARIABLE: "1"},
            start_new_session=True,
        )
        self._lines: queue.Queue[bytes] = queue.Queue(maxsize=1)
        self._stopped = threading.Event()
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, kind: str, code: str = "") -> None:
        if kind != "interrupt":
            self._request = secrets.token_hex(8)
        line = json.dumps({"id": self._request, "kind": kind, "code": code}).encode() + b"\n"
        # From a thread, because a process that has stopped reading would block us for good.
        threading.Thread(target=self._write, args=[line], daemon=True).start()

    def reply(self, seconds: float) -> Reply | None:
        """The reply to the last request, or None if it has not come in time."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            try:
                return self._parsed(self._lines.get(timeout=0.2))
            except queue.Empty:
                self._check_health()
        return None

    def stop(self) -> None:
        self._stopped.set()
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)  # orphans too
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()  # type: ignore[union-attr]
        with suppress(queue.Empty):
            self._lines.get_nowait()  # lets the reader finish
        self._folder.cleanup()

    def _sandboxed(
        self, sandbox: Sandbox, files: Sequence[Path]
    ) -> tuple[list[str], dict[str, str]]:
        return sandbox.around(DRIVER, files), sandbox.environment

    def _bare(self, files: Sequence[Path]) -> tuple[list[str], dict[str, str]]:
        """A grade must not depend on the user's choice of data, start-up files or paths."""
        scratch = Path(self._folder.name)
        (scratch / "notebook").mkdir()
        for file in files:
            (shutil.copytree if file.is_dir() else shutil.copy)(
                file, scratch / "notebook" / file.name
            )
        ours = {paths.DATA_VARIABLE: "", "PYTHONPATH": "", "TMPDIR": str(scratch)}
        return DRIVER, {**os.environ, **ours, "IPYTHONDIR": str(scratch / "ipython")}

    def _write(self, line: bytes) -> None:
        with suppress(OSError, ValueError):
            self._process.stdin.write(line)  # type: ignore[union-attr]
            self._process.stdin.flush()  # type: ignore[union-attr]

    def _read(self) -> None:
        with self._process.stdout as replies:  # type: ignore[union-attr]
            while not self._stopped.is_set():
                self._lines.put(line := replies.readline(LONGEST_REPLY))
                if not line:
                    return

    def _parsed(self, line: bytes) -> Reply:
        try:
            reply = json.loads(line)
            if reply["id"] != self._request:
                raise Lost(DIED)
            error = reply["error"] and Error(*map(_text, reply["error"]))
            return Reply(error or None, _text(reply["output"]), [*map(_text, reply["replaced"])])
        except (ValueError, TypeError, KeyError, RecursionError):
            raise Lost(DIED) from None

    def _check_health(self) -> None:
        if self._process.poll() is not None:
            raise Lost(DIED)
        family, used = self._family(), 0
        for process in family:
            with suppress(psutil.Error):
                used += process.memory_info().rss
        if used > self._memory:
            limit = f"{self._memory / 2**30:g} GB"
            raise Lost(Error("MemoryError", f"This was stopped for using over {limit} of memory."))
        if len(family) > MOST_PROCESSES:
            raise Lost(Error(DIED.name, f"This was stopped for starting {len(family)} processes."))

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if self._process.returncode is None:
                leader = psutil.Process(self._process.pid)
                return [leader, *leader.children(recursive=True)]
        return []


def _text(value: object) -> str:
    return str(value).encode(errors="replace").decode()  # a lone surrogate cannot be saved
