"""Judge a job's cost, by counts and never by time."""

from typing import Any

from mrcourse.checks.reading import Cause
from mrcourse.checks.values import contrast, plain, same
from mrcourse.checks.verdict import Wrong


def verify_budget(what: str, spent: float, budget: float, cause: Cause) -> None:
    if spent > budget:
        raise Wrong(
            "The result is right, but the job is over its budget.",
            f"at most {budget:,.0f} {what}",
            f"{spent:,.0f}",
            causes=[cause],
        )


def verify_large(expected: Any, actual: Any) -> None:
    """A cheap job counts only if it is also right."""
    if not same(plain(expected), plain(actual)):
        raise Wrong(
            "On a large input, the result differs from the serial one.",
            *contrast(plain(expected), plain(actual)),
            rule="Cost is judged only for a right result.",
        )
