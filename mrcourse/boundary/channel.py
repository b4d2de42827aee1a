"""Messages between a process and its parent: four bytes of length, and then the message."""

import gc
import os
import signal
import sys
import threading
import time
from typing import IO

PARENT_VARIABLE = "MRCOURSE_PARENT"
MOST_BYTES = 16 * 2**20  # of one message from a student's process


class TooLarge(Exception):
    """The message was refused before any of it was read."""


class Channel:
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self.incoming, self.outgoing = incoming, outgoing

    @classmethod
    def to_parent(cls) -> "Channel":
        """Take stdin and stdout for ourselves. What child processes print is thrown away."""
        channel = cls(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2):
            os.dup2(nowhere, descriptor)
        # Messages hold many small containers, which are slow to search for cycles so often.
        gc.set_threshold(100_000)
        if parent := os.environ.pop(PARENT_VARIABLE, None):  # a sandbox sees to this itself
            threading.Thread(target=_die_with, args=[int(parent)], daemon=True).start()
        return channel

    def send(self, message: bytes) -> None:
        self.outgoing.write(len(message).to_bytes(4, "big") + message)
        self.outgoing.flush()

    def receive(self, most_bytes: int = 2**32) -> bytes:
        size = int.from_bytes(self._read(4), "big")
        if size > most_bytes:
            raise TooLarge
        return self._read(size)

    def _read(self, size: int) -> bytes:
        if len(data := self.incoming.read(size)) < size:
            raise EOFError
        return data


def _die_with(parent: int) -> None:
    if sys.platform == "win32":
        import psutil

        psutil.wait_procs([psutil.Process(parent)])
        os._exit(1)
    while os.getppid() == parent:
        time.sleep(0.2)
    os.killpg(0, signal.SIGKILL)
