"""Run attempts on one disk, cut each short at a chosen moment, and tell what happened."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from textwrap import fill

from mrcourse.checks import CheckFailed, InputIndependentFailure, Lent, Section, show
from mrcourse.checks.disk import BEFORE, Crash, Disk, Moment

MOST_MOMENTS = 200  # in one call
SHOWN_LINES, MOST_CALLS = 4, 5
_USES = ("read", "rename")


@dataclass
class Story:
    files: dict[str, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    done: list[tuple[str, Moment]] = field(default_factory=list)  # each operation, and by whom
    half_written: set[str] = field(default_factory=set)
    used_half_written: bool = False

    def attempt(
        self,
        who: str,
        work: Callable[[Lent], object],
        stop_at: int | None = None,
        meanwhile: Callable[[], object] | None = None,
    ) -> bool:
        """Crash at moment `stop_at`, or stall there for `meanwhile`. Did that moment come?"""
        injector = FaultInjector(who, stop_at, meanwhile, self)
        try:
            with suppress(Crash):
                work(Lent(Disk(self.files, injector.at)))
                injector.at(Moment("after its last step, before it can report"))
        except CheckFailed:
            if not (injector.is_dead or injector.failure):  # or else it only passed the crash on
                injector.tell("raises the error below")
                raise
        if injector.failure:
            raise injector.failure
        if not injector.is_dead:
            injector.tell("ends")
        return injector.has_come

    def note(self, who: str, moment: Moment) -> None:
        """Follow the files that a crash has left unfinished."""
        self.done.append((who, moment))
        first = moment.names[0] if moment.names else ""
        self.used_half_written |= first in self.half_written and moment.operation in _USES
        if moment.operation in ("write", "delete", "rename"):
            self.half_written -= set(moment.names)

    def did(self, operation: str, *names: str) -> bool:
        return any((m.operation, m.names[: len(names)]) == (operation, names) for _, m in self.done)

    @contextmanager
    def told(self, section: Section) -> Iterator[None]:
        """Add the story so far to any finding."""
        try:
            yield
        except CheckFailed as failure:
            steps = [
                fill(f"{number}. {line}", 82, initial_indent="  ", subsequent_indent="     ")
                for number, line in enumerate(self.lines, start=1)
            ]
            heading = ["What happened first:"] if steps else []
            steps = [*heading, *"\n".join(steps[-SHOWN_LINES:]).splitlines()]
            steps += [f"The disk holds {show(self.files)}"]
            raise failure.completed(steps=steps, section=section) from None


@dataclass
class FaultInjector:
    """Hears of each moment in one attempt, and crashes or stalls it at the chosen one."""

    who: str
    stop_at: int | None
    meanwhile: Callable[[], object] | None
    story: Story
    untold: list[str] = field(default_factory=list)  # the calls since its last line
    moments: int = 0
    has_come: bool = False
    is_dead: bool = False
    # Kept here, where the answer's own `except` cannot swallow it.
    failure: CheckFailed | None = None

    def tell(self, what: str) -> None:
        calls = f"{', '.join(self.untold[-MOST_CALLS:])}, and " if self.untold else ""
        self.story.lines.append(f"{self.who}: {calls}{what}")
        self.untold = []

    def at(self, moment: Moment) -> None:
        if self.moments > MOST_MOMENTS:
            self.failure = InputIndependentFailure(
                f"One call takes over {MOST_MOMENTS} steps on the disk."
            )
        if self.moments == self.stop_at:
            self._stop(moment)
        self.moments += 1
        if self.is_dead or self.failure:
            raise Crash  # again and again: a dead machine cannot tidy up, even in a `finally`
        if moment.when == BEFORE:
            self.untold.append(moment.call)
            self.story.note(self.who, moment)

    def _stop(self, moment: Moment) -> None:
        self.has_come, self.is_dead = True, self.meanwhile is None
        if moment.operation and moment.when != BEFORE:
            self.untold.pop()
            self.story.half_written |= set(moment.names if self.is_dead else ())
        self.tell(f"{'crashes' if self.is_dead else 'stalls'} {moment}")
        if self.meanwhile:
            try:
                self.meanwhile()
            except CheckFailed as failure:
                self.failure = failure
