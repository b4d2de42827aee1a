"""Judge a job's cost, by counts and never by time."""

import pickle
import zlib
from typing import Any

from mrcourse.checks.failure import CheckFailed, Mistake
from mrcourse.checks.lesson_sections import Section
from mrcourse.checks.values import contrast, plain, same
from mrcourse.engine import Trace


def verify_budget(
    what: str, spent: float, budget: float, why: Mistake | str, section: str = Section.SHUFFLE_COST
) -> None:
    """`why` is a confirmed mistake, or else the rule that keeps the cost down."""
    if spent > budget:
        raise CheckFailed(
            "The result is right, but the job is over its budget.",
            f"at most {budget:,.0f} {what}",
            f"{spent:,.0f}",
            cause=why if isinstance(why, Mistake) else None,
            rule=why if isinstance(why, str) else "",
            section=section,
        )


def verify_bytes_do_not_grow(small: Trace, tenfold: Trace, spare: int, one: str, many: str) -> None:
    """`one` names what a value should not keep, and `many` the input that has grown."""
    verify_budget(
        f"bytes shuffled, much as for a tenth of these {many}",
        tenfold.shuffled_bytes,
        small.shuffled_bytes + spare,
        f"Few pairs are not enough: their values must not grow, as if to hold every {one}.",
    )


def pickled_size(value: Any, name: str) -> int:
    """Measure the value that has arrived, also with whatever hides in its labels and types."""
    try:
        return max(len(pickle.dumps(plain(value))), len(zlib.compress(pickle.dumps(value))))
    except pickle.PicklingError as error:
        raise CheckFailed(
            f"Your {name} could not be sent to another process.", got=str(error)
        ) from None


def verify_large(expected: Any, actual: Any) -> None:
    """A cheap job counts only if it is also right."""
    if not same(plain(expected), plain(actual)):
        raise CheckFailed(
            "On the input that measures the cost, the result differs from the serial one.",
            *contrast(plain(expected), plain(actual)),
            rule="Cost is judged only for a right result.",
        )
