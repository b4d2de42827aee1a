"""Run attempts on one disk, cut each short at a chosen moment, and tell what happened."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from mrcourse.checks import CheckFailed, InputIndependentFailure, Lent, Section, show
from mrcourse.checks.disk import Crash, Disk

MOST_MOMENTS = 200  # in one call
SHOWN_LINES = 6


@dataclass
class Story:
    files: dict[str, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    crashed_in_a_write: bool = False

    def attempt(
        self,
        who: str,
        work: Callable[[Lent], object],
        stop_at: int | None = None,
        meanwhile: Callable[[], object] | None = None,
    ) -> bool:
        """Crash at moment `stop_at`, or stall there for `meanwhile`. Did that moment come?"""
        injector = FaultInjector(who, stop_at, meanwhile, self.lines)
        try:
            with suppress(Crash):
                work(Lent(Disk(self.files, injector.before)))
                injector.before("after its last step, before it can report")
        except CheckFailed:
            if not (injector.is_dead or injector.failure):  # or else it only passed the crash on
                self.lines.append(f"{who} raises the error below")
                raise
        if injector.failure:
            raise injector.failure
        self.crashed_in_a_write |= injector.is_dead and injector.was_writing
        if not injector.has_come:
            self.lines.append(f"{who} runs to its end")
        return injector.has_come

    @contextmanager
    def told(self, section: Section) -> Iterator[None]:
        """Add the story so far to any finding."""
        try:
            yield
        except CheckFailed as failure:
            steps = [f"  {number}. {line}" for number, line in enumerate(self.lines, start=1)]
            heading = ["What happened first:"] if steps else []
            steps = [*heading, *steps[-SHOWN_LINES:], f"The disk holds {show(self.files)}"]
            raise failure.completed(steps=steps, section=section) from None


@dataclass
class FaultInjector:
    """Hears of each moment in one attempt, and crashes or stalls it at the chosen one."""

    who: str
    stop_at: int | None
    meanwhile: Callable[[], object] | None
    lines: list[str]
    moments: int = 0
    has_come: bool = False
    is_dead: bool = False
    was_writing: bool = False
    # Kept here, where the answer's own `except` cannot swallow it.
    failure: CheckFailed | None = None

    def before(self, moment: str, is_writing: bool = False) -> None:
        if self.moments > MOST_MOMENTS:
            self.failure = InputIndependentFailure(
                f"One call takes over {MOST_MOMENTS} steps on the disk."
            )
        if self.moments == self.stop_at:
            self.was_writing = is_writing
            self._stop(moment)
        self.moments += 1
        if self.is_dead or self.failure:
            raise Crash  # again and again: a dead machine cannot tidy up, even in a `finally`

    def _stop(self, moment: str) -> None:
        self.has_come, self.is_dead = True, self.meanwhile is None
        self.lines.append(f"{self.who} {'crashes' if self.is_dead else 'stalls'} {moment}")
        if self.meanwhile:
            try:
                self.meanwhile()
                self.lines.append(f"{self.who} carries on")
            except CheckFailed as failure:
                self.failure = failure
