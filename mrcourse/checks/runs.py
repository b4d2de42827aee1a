"""Record what a learner's functions received and returned, and list it with one step marked."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from mrcourse.checks.current import meanwhile
from mrcourse.checks.failure import CheckFailed
from mrcourse.checks.showing import shown

if TYPE_CHECKING:
    from mrcourse.checks.answer import Answer

MOST_CALLS = 8
LINE_WIDTH = 82


@dataclass(frozen=True, eq=False)
class Call:
    answer: "Answer"
    args: tuple[Any, ...]
    keywords: dict[str, Any]
    result: Any = None
    error: str = ""  # its kind, if the call raised one

    def lines(self) -> list[str]:
        named = (f"{name}={shown(value)}" for name, value in self.keywords.items())
        call = f"{self.answer.name}({', '.join([*map(shown, self.args), *named])})"
        outcome = f"raises {self.error}" if self.error else f"→ {shown(self.result)}"
        is_short = len(call) + len(outcome) < LINE_WIDTH
        return [f"{call} {outcome}"] if is_short else [call, f"  {outcome}"]


class Fault(NamedTuple):
    """The first step that cannot be right, and how that is known."""

    call: Call
    evidence: str = ""
    is_proved: bool = True  # or else its result is wrong, but so may its input be


class Run(NamedTuple):
    calls: list[Call]
    fault: Fault | None = None

    def lines(self) -> list[str]:
        marked = self.fault.call if self.fault and len(self.calls) > 1 else None
        lines = [
            "Your run, with ✗ at the first step that cannot be right:" if marked else "Your run:"
        ]
        kept = self._most_telling()
        for call in self.calls:
            if call in kept:
                first, *rest = call.lines()
                lines += [f"{'✗' if call is marked else ' '} {first}", *(f"  {r}" for r in rest)]
            elif lines[-1] != "  …":
                lines.append("  …")
        return lines if self.calls else []

    def _most_telling(self) -> list[Call]:
        """Of a long run, keep the start, and the last of the calls that returned something."""
        rest = [call for call in self.calls[:1:-1] if shown(call.result) != "[]"]
        marked = [self.fault.call] if self.fault else []
        telling = list(dict.fromkeys([*marked, *self.calls[:2], *rest]))[:MOST_CALLS]
        return self.calls if len(self.calls) <= MOST_CALLS else telling


def calls_of(action: Callable[[], object]) -> list[Call]:
    calls: list[Call] = []
    with meanwhile(calls=calls, is_explaining=False), suppress(CheckFailed):
        action()
    return calls
