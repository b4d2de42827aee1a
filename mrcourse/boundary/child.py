"""Start, watch and stop one process."""

import math
import os
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import psutil

from mrcourse.boundary.channel import Channel, TooLarge
from mrcourse.boundary.watchdog import MOST_PROCESSES, TICK, Usage, charge, family_of, usage_of

USE_SOCKET = sys.platform != "win32"
SHARE_OF_TIME_LEFT = 0.1  # which on half a processor takes a fifth of it
LEAST_SECONDS = 3


class Stopped(BaseException):
    """The process is gone. Not an Exception, so that no test takes it for an answer's error."""

    KINDS = ("KernelDied", "MemoryError", "OutOfTime", "Timeout", "TooLarge")

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(kind, message)
        self.kind, self.message = kind, message


DIED = ("KernelDied", "Python itself stopped while running this, as if by a crash or `exit`.")


@dataclass(frozen=True)
class Limits:
    seconds: float = 30  # of work, for one cell
    memory_gb: float = 2  # for a process and all that it starts
    deadline: float = math.inf  # by time.time(), where a service would end the whole run

    def before_deadline(self, seconds: float) -> float:
        """Shorten an allowance, so that an endless loop leaves time for the tests after it."""
        share = SHARE_OF_TIME_LEFT * (self.deadline - time.time())
        return seconds if share >= seconds else min(seconds, max(LEAST_SECONDS, int(share)))


@dataclass(frozen=True)
class Command:
    arguments: list[str]
    options: dict[str, Any]  # for Popen
    clean_up: Callable[[], None] = lambda: None
    # The memory that these processes hold in files, where no limit is set on it otherwise.
    scratch_bytes: Callable[[list[psutil.Process]], int] = field(default=lambda _: 0)


class Child:
    def __init__(self, command: Command, limits: Limits, *, is_trusted: bool = False) -> None:
        """A trusted child watches its own children, so only its own work is counted."""
        self._command, self._limits, self._is_trusted = command, limits, is_trusted
        self._socket: socket.socket | None = None
        self._process, self._channel = self._start()
        self.pid = self._process.pid
        self.spent = 0.0  # seconds of work, since `allow`
        self.stopped: Stopped | None = None
        self._allowed, self._is_awaited = limits.seconds, False
        self._ended, self._lock = threading.Event(), threading.Lock()
        threading.Thread(target=self._watch, daemon=True).start()

    def allow(self, seconds: float) -> None:
        self.spent = 0
        self._allowed = seconds if self._is_trusted else self._limits.before_deadline(seconds)

    def send(self, message: bytes) -> None:
        self._talk(self._channel.send, message)

    def receive(self, most_bytes: int = 2**32) -> bytes:
        return self._talk(self._channel.receive, most_bytes)

    def stop(self) -> None:
        self._kill(*DIED)
        for end in (self._channel.incoming, self._channel.outgoing, self._socket):
            with suppress(OSError):
                end and end.close()
        self._command.clean_up()

    def _start(self) -> tuple["subprocess.Popen[bytes]", Channel]:
        arguments, options = self._command.arguments, self._command.options
        if not USE_SOCKET:
            process: Any = subprocess.Popen(
                arguments,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
                **options,
            )
            return process, Channel(process.stdout, process.stdin)
        # Unlike a pipe, a socket can be shut while some forked orphan holds its other end.
        self._socket, theirs = socket.socketpair()
        with theirs:
            end = theirs.fileno()
            process = subprocess.Popen(
                arguments, stdin=end, stdout=end, start_new_session=True, **options
            )
        return process, Channel(self._socket.makefile("rb"), self._socket.makefile("wb"))

    def _talk(self, action: Callable[[Any], Any], argument: Any) -> Any:
        self._is_awaited = not self._is_trusted
        try:
            if not self.stopped:
                return action(argument)
        except (OSError, EOFError):
            self._kill(*DIED)
        except TooLarge:
            self._kill("TooLarge", f"A result of over {argument // 2**20} MB cannot be checked.")
        finally:
            self._is_awaited = False
        raise self.stopped or Stopped(*DIED)

    def _watch(self) -> None:
        before = Usage()
        while not self._ended.wait(TICK):
            family = family_of(self.pid, with_children=not self._is_trusted)
            now = usage_of(family)
            now.memory += self._command.scratch_bytes(family)
            self.spent += charge(before, now, self._is_awaited and not self._has_replied())
            before = now
            if reason := self._reason_to_stop(now, len(family)):
                self._kill(*reason)

    def _has_replied(self) -> bool:
        """Say whether a reply is waiting. Then the child sleeps only because this side is slow."""
        with suppress(OSError, ValueError):  # the socket is closed
            if self._socket:
                can_read, can_write, _ = select.select([self._socket], [self._socket], [], 0)
                return bool(can_read and can_write)  # or else it may be holding up a request
        return False

    def _reason_to_stop(self, usage: Usage, processes: int) -> tuple[str, str] | None:
        if self._process.poll() is not None:
            return DIED
        if usage.memory > self._limits.memory_gb * 2**30:
            limit = f"{self._limits.memory_gb:g} GB"
            return "MemoryError", f"This was stopped for using over {limit} of memory."
        if processes > MOST_PROCESSES:
            return DIED[0], f"This was stopped for starting {processes} processes."
        if self._is_trusted and time.time() > self._limits.deadline:  # its children end with it
            return "OutOfTime", "The time for grading was over."
        if self.spent > self._allowed:
            return "Timeout", (
                f"This was stopped after {self._allowed:g} seconds. Look for a loop that never "
                "ends, or a pool that waits for a process that has died."
            )
        return None

    def _kill(self, kind: str, message: str) -> None:
        with self._lock:
            if self.stopped:
                return
            self.stopped = Stopped(kind, message)
            self._ended.set()
            for process in family_of(self.pid) if self._process.returncode is None else ():
                with suppress(psutil.Error):
                    process.kill()
            if sys.platform != "win32":
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self.pid, signal.SIGKILL)  # orphans too
            self._process.wait()
            if self._socket:
                with suppress(OSError):
                    self._socket.shutdown(socket.SHUT_RDWR)
