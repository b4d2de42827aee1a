"""Follow one call line by line, in the learner's process, and note what each line assigns."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from mrcourse.checks.calling import finished
from mrcourse.checks.showing import shown
from mrcourse.engine.pickling import is_learners

MOST_LINES_RUN = 300
_SAYS_NOTHING = re.compile(r" at 0x|^<(function|module|class)\b")


def assignments(function: Callable[..., Any], args: Any, keywords: Any) -> list[tuple[int, str]]:
    """Return each line's number and the variables that it changed, in the order of running."""
    tracer, earlier = _Tracer(), sys.gettrace()
    sys.settrace(tracer.enter)
    try:
        with suppress(Exception):  # which has been reported already
            finished(function(*args, **keywords))
    finally:
        sys.settrace(earlier)
    return tracer.changes


@dataclass
class _Tracer:
    changes: list[tuple[int, str]] = field(default_factory=list)
    before: dict[FrameType, tuple[int, dict[str, str]]] = field(default_factory=dict)
    lines_run: int = 0

    def enter(self, frame: FrameType, event: str, _: Any) -> Any:
        is_def = frame.f_code.co_name.isidentifier()
        return self.step if is_def and is_learners(frame.f_globals.get("__name__", "")) else None

    def step(self, frame: FrameType, event: str, _: Any) -> Any:
        self.lines_run += 1
        if self.lines_run > MOST_LINES_RUN:
            return None
        # From Python 3.12, a comprehension runs in its function's frame, all on one line.
        if event == "line" and frame in self.before and self.before[frame][0] == frame.f_lineno:
            return self.step
        now = {name: shown(value) for name, value in frame.f_locals.items() if name[0] != "_"}
        line, before = self.before.get(frame, (0, now))
        new = [f"{name} = {text}" for name, text in now.items() if before.get(name) != text]
        if new := [text for text in new if not _SAYS_NOTHING.search(text.partition(" = ")[2])]:
            self.changes.append((line, ", ".join(new)))
        self.before[frame] = frame.f_lineno, now
        return self.step
