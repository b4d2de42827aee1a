"""Run cells one by one, and carry on after one that hangs or kills its process."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from mrcourse.errors import CourseError
from mrcourse.grading.process import DriverProcess, Error, Lost, Reply
from mrcourse.grading.sandbox import Sandbox

Kind = Literal["course", "learner", "test"]
STARTUP_SECONDS = 120
GRACE_SECONDS = 3
TIMEOUTS_IN_ALL = 20  # a whole notebook may take this many times a cell's limit


@dataclass(frozen=True)
class Limits:
    seconds: float = 30  # for one cell
    memory_gb: float = 2  # for all processes together
    sandbox: Sandbox | None = None


class CellRunner:
    """It works in an empty folder, so it imports the course's `workers` and no other."""

    def __init__(self, limits: Limits, files: Sequence[Path] = ()) -> None:
        self._limits, self._files = limits, files
        self._to_replay: list[tuple[Kind, str, float]] = []
        self._deadline = time.monotonic() + TIMEOUTS_IN_ALL * limits.seconds

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, *_: object) -> None:
        self._process.stop()

    def run(self, kind: Kind, code: str) -> Reply:
        return self._run(kind, code, self._limits.seconds)

    def _run(self, kind: Kind, code: str, seconds: float) -> Reply:
        if time.monotonic() > self._deadline:
            return Reply(Error("OutOfTime", "The notebook had used up its time before this ran."))
        try:
            self._process.send(kind, code)
            if not (reply := self._process.reply(seconds)):
                # What the cell defined before it got stuck is worth keeping, and replaying.
                reply, seconds = self._interrupt(kind), GRACE_SECONDS
        except Lost as lost:
            self._restart()
            return Reply(lost.args[0])
        if kind != "test":
            self._to_replay.append((kind, code, seconds))
        return reply

    def _interrupt(self, kind: Kind) -> Reply:
        too_slow = Error(
            "Timeout",
            f"This was stopped after {self._limits.seconds:g} seconds. Look for a loop that never "
            "ends, or a pool that waits for a process that has died.",
        )
        if kind != "test":
            self._process.send("interrupt")
            if reply := self._process.reply(GRACE_SECONDS):
                return Reply(too_slow, reply.output)
        raise Lost(too_slow)

    def _start(self) -> None:
        memory = int(self._limits.memory_gb * 2**30)
        self._process = DriverProcess(self._limits.sandbox, self._files, memory)
        self._process.send("course")
        try:
            ready = self._process.reply(STARTUP_SECONDS)
        except Lost as lost:
            ready = Reply(lost.args[0])
        if not ready or ready.error:  # our fault, which must never become a learner's zero
            self._process.stop()
            raise CourseError(f"The grading process did not start: {ready and ready.error}")

    def _restart(self) -> None:
        self._process.stop()
        self._start()
        earlier, self._to_replay = self._to_replay, []
        for cell in earlier:
            self._run(*cell)
