"""What the check that is now running shares with its parts."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mrcourse.checks.answer import Answer
    from mrcourse.checks.runs import Call


@dataclass
class Current:
    test: Callable[[], object] | None = None  # runs the whole check again
    siblings: Sequence[Callable[[], object]] = ()  # the other checks of the same answers
    answers: dict[str, "Answer"] = field(default_factory=dict)  # that it has called, by name
    calls: list["Call"] | None = None  # while a run is being recorded
    is_explaining: bool = True  # or else a failure is raised as it is found
    is_edited: bool = False  # the answer's code is changed, in its own process alone


current = Current()


@contextmanager
def meanwhile(**changes: Any) -> Iterator[None]:
    before = {name: getattr(current, name) for name in changes}
    vars(current).update(changes)
    try:
        yield
    finally:
        vars(current).update(before)


def verdict_alone() -> AbstractContextManager[None]:
    """Have each failure within this block raised as it is found, neither shrunk nor explained."""
    return meanwhile(is_explaining=False)
