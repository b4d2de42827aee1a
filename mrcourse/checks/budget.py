"""Judge a job's cost, by counts and never by time."""

import pickle
import zlib
from typing import Any

from mrcourse.checks.answer import Answer
from mrcourse.checks.failure import CheckFailed, Mistake
from mrcourse.checks.holding import most_held
from mrcourse.checks.lesson_sections import Section
from mrcourse.checks.values import contrast, plain, same
from mrcourse.engine import Trace

MOST_HELD = 500  # items, which leaves room for a loop's own variables and iterators


def verify_budget(
    what: str, spent: float, budget: float, why: Mistake | str, section: str = Section.SHUFFLE_COST
) -> None:
    """Fail if too much was spent. `why` is a confirmed mistake, or else the rule to follow."""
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
    """Fail if the shuffle grows with the input. `one` and `many` name its records."""
    verify_budget(
        f"bytes shuffled, much as for a tenth of these {many}",
        tenfold.shuffled_bytes,
        small.shuffled_bytes + spare,
        f"Few pairs are not enough: their values must not grow, as if to hold every {one}.",
    )


def verify_little_is_held(
    reducer: Answer, key: Any, values: list[Any], expected: Any, rule: str
) -> None:
    """Fail unless the reducer turns this stream into `expected` while it holds few items."""
    result, held = _held_by(reducer, key, values)
    verify_large(expected, result)
    what = f"items held at once, while reading {len(values):,} values"
    verify_budget(what, held, MOST_HELD, rule, Section.STREAMS)
    # The count is the student's process's own word, so see whether it finds what we put there.
    if _held_by(reducer, key, values[:1], ballast=2 * MOST_HELD)[1] < 2 * MOST_HELD:
        raise CheckFailed("The items cannot be counted, since the counting has been changed.")


def _held_by(reducer: Answer, key: Any, values: list[Any], ballast: int = 0) -> tuple[Any, int]:
    match reducer.through(most_held, key, values, ballast):
        case (result, int(held)):
            return result, held
    raise CheckFailed("The items that it holds could not be counted.")


def pickled_size(value: Any, name: str) -> int:
    """Measure the value that has arrived, also with whatever hides in its labels and types."""
    try:
        return max(len(pickle.dumps(plain(value))), len(zlib.compress(pickle.dumps(value))))
    except pickle.PicklingError as error:
        raise CheckFailed(
            f"Your {name} could not be sent to another process.", got=str(error)
        ) from None


def verify_large(expected: Any, actual: Any) -> None:
    """Fail if the result is wrong, since a cheap job counts only if it is also right."""
    if not same(plain(expected), plain(actual)):
        raise CheckFailed(
            "On the input that measures the cost, the result differs from the serial one.",
            *contrast(plain(expected), plain(actual)),
            rule="Cost is judged only for a right result.",
        )
