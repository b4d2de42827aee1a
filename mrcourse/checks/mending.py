"""Find the line at fault by experiment: a line on which one small change makes the test pass.

This only words a failure. The verdict is in before it starts.
"""

import io
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from functools import cached_property
from typing import Any, NamedTuple

from mrcourse.boundary.child import Stopped
from mrcourse.boundary.link import Link
from mrcourse.checks import editing
from mrcourse.checks.current import current, meanwhile

Attempt = Callable[[], object]  # raises if the answer is wrong
MOST_SECONDS = 5
MOST_LINES = 3  # if more will do, the test is too easy to satisfy, and none of them tells much
TURNS_ON_A_CASE, TURNS_IN_A_TEST = 20_000, 2_000_000  # of the loops in changed code


class Place(NamedTuple):
    answer: str  # the one that this function serves, or "" if it serves several
    function: str
    first: int
    last: int
    text: str  # of the first line

    def __str__(self) -> str:
        if self.last > self.first:
            return f"lines {self.first} to {self.last}, in `{self.function}`: `{self.text} …`"
        return f"line {self.first}, in `{self.function}`: `{self.text}`"


def faulty_lines(case: Attempt | None) -> list[Place]:
    """List the lines on which one small change makes the test pass.

    Each change is tried on the small `case` first, which weeds most of them out cheaply.
    """
    test, current.test = current.test, None  # once for each test is enough
    answers = list(current.answers.values())
    if not (test and answers) or any(answer.visible_causes()[0] for answer in answers):
        return []
    link, found = answers[0].link, list[Place]()
    if all(answer.is_editable and answer.link.pid == link.pid for answer in answers):
        with leaving_no_trace(link), meanwhile(is_explaining=False, is_edited=True):
            search = _Search(link, {a.name: a.as_argument for a in answers}, test, case)
            if not _passes(case or test):  # or else it would pass with no change at all
                found = search.places(is_bold=False) or search.places(is_bold=True)
    return found if len(found) <= MOST_LINES else []


class _Search:
    def __init__(
        self, link: Link, answers: dict[str, Any], test: Attempt, case: Attempt | None
    ) -> None:
        self._link, self._answers = link, answers
        self._trials = [*([(case, TURNS_ON_A_CASE)] if case else []), (test, TURNS_IN_A_TEST)]
        self._deadline = time.monotonic() + MOST_SECONDS

    def places(self, is_bold: bool) -> list[Place]:
        found: dict[tuple[str, int], Place] = {}
        listed, _ = self._link.call(editing.list_edits, [(self._answers, is_bold)])
        for number, entry in enumerate(listed[0] if listed and type(listed[0]) is list else ()):
            if time.monotonic() > self._deadline:
                break
            match entry:
                case (str(answer), str(function), int(at), int(last), str(text)):
                    is_new = (function, at) not in found
                    if is_new and self._mends(number):
                        found[function, at] = Place(answer, function[:80], at, last, text[:150])
        return sorted(found.values(), key=lambda place: place.first)

    def _mends(self, number: int) -> bool:
        """Say whether the change passes this test. One that breaks another has only dodged it."""
        return all(self._passes_with(number, *trial) for trial in self._trials) and all(
            self._passes_with(number, sibling, TURNS_IN_A_TEST) for sibling in self._passed_siblings
        )

    @cached_property
    def _passed_siblings(self) -> list[Attempt]:
        self._link.call(editing.undo_edit, [()])
        return [sibling for sibling in current.siblings if _passes_quickly(sibling)]

    def _passes_with(self, number: int, attempt: Attempt, most_turns: int) -> bool:
        is_valid = not self._link.call(editing.apply_edit, [(number, most_turns)]).raised
        return is_valid and _passes(attempt)


def _passes_quickly(attempt: Attempt) -> bool:
    start = time.monotonic()
    return _passes(attempt) and time.monotonic() - start < MOST_SECONDS / 2


def _passes(attempt: Attempt) -> bool:
    try:
        attempt()
    except Stopped:
        raise
    except Exception:  # changed code can return things that no check expects
        return False
    return True


@contextmanager
def leaving_no_trace(link: Link) -> Iterator[None]:
    """What an experiment prints, raises or breaks is not the learner's doing."""
    last_raised = link.last_raised
    try:
        with suppress(Stopped), redirect_stdout(io.StringIO()):
            yield
    finally:
        with suppress(Stopped):
            link.call(editing.undo_edit, [()])
        link.last_raised = last_raised
