"""What both sketches must do: stay small, on data whose exact partial would be large."""

from typing import Any

from mrcourse.checks import CheckFailed, Section
from mrcourse.checks.budget import pickled_size

MOST_BYTES = 20_000


def verify_small(sketch: Any, what: str, rule: str) -> None:
    size = pickled_size(sketch, "sketch")
    if size > MOST_BYTES:
        raise CheckFailed(
            f"The sketch of {what} is too large.",
            f"at most {MOST_BYTES:,} bytes, as a pickle",
            f"{size:,} bytes",
            rule=rule,
            section=Section.SKETCHES,
        )
