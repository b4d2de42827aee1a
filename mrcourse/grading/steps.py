"""What the examiner is asked to do for one submission, and what it reports of each step."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from mrcourse.boundary.child import Limits
from mrcourse.boundary.isolation import Isolation
from mrcourse.boundary.raised import Raised
from mrcourse.finding import Finding

# A learner's cell runs in their process, a test and a `trusted` cell in ours, and a read-only
# cell of the course in both.
Kind = Literal["learner", "course", "trusted", "test"]


@dataclass(frozen=True)
class Step:
    kind: Kind
    code: str
    name: str = ""  # the cell's nbgrader id
    answers: frozenset[str] = frozenset()  # the names that it takes from the learner's process

    @property
    def is_plain_test(self) -> bool:
        return self.kind == "test" and is_plain(self.code)


def is_plain(test: str) -> bool:
    """Is there more in this test than calls of the assignment's checks?"""
    return not re.fullmatch(r"(\s*(#.*+|check\.\w+\([^()]*\)))+\s*", test)


@dataclass(frozen=True)
class Request:
    source: Path
    given: list[Path]  # the files that the learner's process may read
    steps: list[Step]
    seed: int
    isolation: Isolation
    limits: Limits
    inside: frozenset[str]  # tests that can only be run in the learner's process
    java: Path | None = None  # its folder, if the assignment needs Spark


@dataclass
class StepResult:
    output: str = ""
    errors: list[Raised] = field(default_factory=list)
    finding: Finding | None = None  # why a test failed
    failed_outside_only: Finding | None = None  # if the learner's process says that it passed
    failed_inside_only: bool = False
