"""How a check ends: one line if it passes, and a short diagnosis if it does not."""

import functools
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ParamSpec

from mrcourse.checks.inspection import certain_causes, possible_causes
from mrcourse.checks.quiet import chatter_collected
from mrcourse.checks.reading import Cause, Section
from mrcourse.engine.records.schedule import CALM, Schedule
from mrcourse.errors import CourseError

Arguments = ParamSpec("Arguments")
LINE_WIDTH = 88


class CheckFailed(CourseError, AssertionError):
    """The answer is wrong, and the message says how."""


@dataclass
class Wrong(Exception):
    """What the checker found on one input."""

    headline: str
    expected: str = ""
    got: str = ""
    rule: str = ""
    causes: list[Cause] = field(default_factory=list)  # the likeliest first
    reread: Section | None = None
    case: list[str] = field(default_factory=list)  # the input, ready to print
    schedule: Schedule = CALM  # under which a job went wrong
    needs_return: bool = True  # False when an answer is judged by what it does

    def report(self) -> str:
        cause = self.causes[0] if self.causes else Cause("")
        facts = {
            "Expected": self.expected,
            "Got": self.got,
            "Broken rule": self.rule,
            "Likely cause": cause.text,
            "Reread": str(cause.reread or self.reread or ""),
        }
        lines = [self.headline, *(f"  {line}" for line in self.case)]
        for label, text in facts.items():
            lines += _labelled(label, text)
        return "\n".join(lines)


class NoCaseNeeded(Wrong):
    """A fault that no input would help to explain."""


def wrong_kind(name: str, wanted: str, result: object) -> Wrong:
    got = "None" if result is None else f"a value of type {type(result).__name__}"
    return Wrong(f"`{name}` returned the wrong kind of thing.", wanted, got)


def check(function: Callable[Arguments, str]) -> Callable[Arguments, None]:
    """Make a check of a function that raises `Wrong`, or returns what it has confirmed.

    A check returns nothing, because nbgrader would take a test cell's value for a score.
    """

    @functools.wraps(function)
    def checked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        try:
            with chatter_collected():
                confirmed = function(*args, **kwargs)
        except Wrong as wrong:
            if not isinstance(wrong, NoCaseNeeded):
                wrong.causes = [
                    *certain_causes(args, wrong.needs_return),
                    *wrong.causes,
                    *possible_causes(args),
                ]
            raise CheckFailed(wrong.report()) from None
        print(f"Passed: {confirmed}")

    return checked


def _labelled(label: str, text: str) -> list[str]:
    margin = f"  {label}:".ljust(16)
    lines = [part for line in text.splitlines() for part in textwrap.wrap(line, LINE_WIDTH - 16)]
    return [(" " * 16 if index else margin) + line for index, line in enumerate(lines)]
