"""What a failed test has found. It stays in parts until a page or a terminal shows it."""

import textwrap
from dataclasses import dataclass, field

LINE_WIDTH = 88
MARGIN = 16


@dataclass(frozen=True)
class Finding:
    headline: str
    input: list[str] = field(default_factory=list)  # the smallest case, line by line
    steps: list[str] = field(default_factory=list)  # what the learner's own code did with it
    expected: str = ""
    got: str = ""
    rule: str = ""
    cause: str = ""  # only if it is confirmed
    section: str = ""  # of a lesson, to reread
    evidence: str = ""  # why the marked step cannot be right
    look_at: str = ""  # lines of the answer on which one change passes the test
    advice: str = ""  # which holds whatever the cause is

    @property
    def facts(self) -> dict[str, str]:
        """List the parts that have a label, without the empty ones."""
        facts = {
            "Expected": self.expected,
            "Got": self.got,
            "At the ✗": self.evidence,
            "Broken rule": self.rule,
            "Likely cause": self.cause,
            "Look at": self.look_at,
            "Advice": self.advice,
            "Reread": self.section,
        }
        return {label: text for label, text in facts.items() if text}

    @property
    def diagnosis(self) -> str:
        """Give the one line by which a report groups like mistakes."""
        return self.cause or self.headline.partition("\n")[0]

    def __str__(self) -> str:
        lines = [self.headline, *(f"  {line}" for line in (*self.input, *self.steps))]
        for label, text in self.facts.items():
            lines += _labelled(label, text)
        return "\n".join(lines)


def _labelled(label: str, text: str) -> list[str]:
    parts = (
        part for line in text.splitlines() for part in textwrap.wrap(line, LINE_WIDTH - MARGIN)
    )
    return [("" if n else f"  {label}:").ljust(MARGIN) + part for n, part in enumerate(parts)]
