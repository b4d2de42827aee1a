"""How a check fails, and how it names a mistake."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from mrcourse.boundary.stand_ins import type_name
from mrcourse.errors import CourseError
from mrcourse.finding import Finding


@dataclass(frozen=True)
class Mistake:
    """A mistake that people really make.

    `gives` makes it on purpose: it takes a case, and returns what an answer with this mistake
    would. Leave it out where the check can see the mistake for itself.
    """

    cause: str
    gives: Callable[[Any], Any] | None = field(default=None, compare=False)
    section: str = ""

    def giving(self, gives: Callable[[Any], Any]) -> "Mistake":
        return replace(self, gives=gives)


class CheckFailed(CourseError, AssertionError):
    """The answer is wrong, and `finding` says how."""

    def __init__(
        self,
        headline: str,
        expected: str = "",
        got: str = "",
        *,
        cause: Mistake | None = None,
        result: Any = NotImplemented,
        call: Any = None,
        **parts: Any,
    ) -> None:
        """`parts` are the finding's others. `result` is held against what each mistake gives.

        `call` is the one that raised an error, to show if no whole run is.
        """
        self.finding = Finding(headline, expected=expected, got=got, **_parts(cause, parts))
        self.result, self.call = result, call
        self.run: Any = None  # the whole run, if it is recorded and marked already

    def __str__(self) -> str:
        return str(self.finding)

    def revised(self, *, cause: Mistake | None = None, **parts: Any) -> Self:
        """Return a copy with these parts in place of its own."""
        copy = type(self)("", result=self.result, call=self.call)
        copy.run = self.run
        copy.finding = replace(self.finding, **_parts(cause, parts))
        return copy

    def completed(self, *, cause: Mistake | None = None, **parts: Any) -> Self:
        """Return a copy with these parts where it has none."""
        missing = {name: part for name, part in parts.items() if not getattr(self.finding, name)}
        return self.revised(cause=None if self.finding.cause else cause, **missing)


class InputIndependentFailure(CheckFailed):
    """A fault that no input would help to explain, such as an answer that is not written yet."""

    def revised(self, *, cause: Mistake | None = None, **parts: Any) -> Self:
        return self


def wrong_kind(name: str, wanted: str, result: object, cause: Mistake | None = None) -> CheckFailed:
    got = "None" if result is None else f"a value of type {type_name(result)}"
    return CheckFailed(f"`{name}` returned the wrong kind of thing.", wanted, got, cause=cause)


def first(mistakes: Sequence[Mistake]) -> Mistake | None:
    return mistakes[0] if mistakes else None


def _parts(cause: Mistake | None, parts: dict[str, Any]) -> dict[str, Any]:
    """Add a mistake to a finding's parts. Its section is more to the point than the task's."""
    if cause:
        parts = parts | {"cause": cause.cause}
    section = (cause and cause.section) or parts.get("section")
    return parts | {"section": str(section)} if section else parts
