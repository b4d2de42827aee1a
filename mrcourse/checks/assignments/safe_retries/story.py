"""Run attempts on one disk, cut each short at a chosen moment, and tell what happened."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from mrcourse.checks.assignments.safe_retries.disk import Crash, Disk
from mrcourse.checks.reading import Section
from mrcourse.checks.values import show
from mrcourse.checks.verdict import NoCaseNeeded, Wrong

MOST_MOMENTS = 200  # in one call
SHOWN_LINES = 6


@dataclass
class Story:
    files: dict[str, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)

    def attempt(
        self,
        who: str,
        work: Callable[[Disk], object],
        stop_at: int | None = None,
        meanwhile: Callable[[], object] | None = None,
    ) -> bool:
        """Crash at moment `stop_at`, or stall there for `meanwhile`. Did that moment come?"""
        fate = _Fate(who, stop_at, meanwhile, self.lines)
        try:
            with suppress(Crash):
                work(Disk(self.files, fate.before))
                fate.before("after its last step, before it can report")
        except Wrong:
            self.lines.append(f"{who} raises the error below")
            raise
        if fate.finding:
            raise fate.finding
        if not fate.has_come:
            self.lines.append(f"{who} runs to its end")
        return fate.has_come

    @contextmanager
    def told(self, reread: Section) -> Iterator[None]:
        """Add the story so far to any finding."""
        try:
            yield
        except NoCaseNeeded:
            raise
        except Wrong as wrong:
            steps = [f"  {number}. {line}" for number, line in enumerate(self.lines, start=1)]
            heading = ["What happened first:"] if steps else []
            wrong.case = [*heading, *steps[-SHOWN_LINES:], f"The disk holds {show(self.files)}"]
            wrong.reread, wrong.needs_return = wrong.reread or reread, False
            raise


@dataclass
class _Fate:
    who: str
    stop_at: int | None
    meanwhile: Callable[[], object] | None
    lines: list[str]
    moments: int = 0
    has_come: bool = False
    is_dead: bool = False
    finding: Wrong | None = None  # kept here, where the answer's own `except` cannot swallow it

    def before(self, moment: str) -> None:
        if self.moments > MOST_MOMENTS:
            self.finding = NoCaseNeeded(f"One call takes over {MOST_MOMENTS} steps on the disk.")
        if self.moments == self.stop_at:
            self._stop(moment)
        self.moments += 1
        if self.is_dead or self.finding:
            raise Crash  # again and again: a dead machine cannot tidy up, even in a `finally`

    def _stop(self, moment: str) -> None:
        self.has_come, self.is_dead = True, self.meanwhile is None
        self.lines.append(f"{self.who} {'crashes' if self.is_dead else 'stalls'} {moment}")
        if self.meanwhile:
            try:
                self.meanwhile()
                self.lines.append(f"{self.who} carries on")
            except Wrong as wrong:
                self.finding = wrong
