"""The process in which a learner's cells run. It holds no check, seed or expected value."""

from collections.abc import Callable
from typing import Any

from mrcourse.boundary import responder
from mrcourse.boundary.raised import Raised
from mrcourse.checks.assignments import ChecksAreElsewhere, withhold_checks
from mrcourse.grading.shell import shell

ENTRY = f"{__name__}:main"
MOST_ERRORS = 10  # reported for one cell


def main() -> None:
    withhold_checks()
    responder.serve()


def start_shell() -> None:
    shell()


def run_cell(code: str, skip: set[int], reached: Callable[[int], None]) -> list[tuple[str, ...]]:
    errors = [e for e in shell().run_statements(code, skip, reached) if _is_theirs(e)]
    return [tuple(Raised.of(error)) for error in errors[:MOST_ERRORS]]


def run_test(code: str) -> None:
    """Give a second opinion on a plain test. This process was begun after all the verdicts."""
    shell().run_test(code)


def value_of(name: str) -> Any:
    return shell().user_ns[name]


def _is_theirs(error: BaseException) -> bool:
    return not isinstance(error, ChecksAreElsewhere)
