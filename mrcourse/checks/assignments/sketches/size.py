"""What both sketches must do: stay small, on data whose exact partial would be large."""

import pickle
from typing import Any

from mrcourse.checks.reading import Cause, Section
from mrcourse.checks.values import plain
from mrcourse.checks.verdict import Wrong

MOST_BYTES = 20_000


def verify_small(sketch: Any, what: str, cause: str) -> None:
    try:
        size = len(pickle.dumps(plain(sketch)))
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise Wrong("Your sketch could not be sent to another process.", got=str(error)) from None
    if size > MOST_BYTES:
        raise Wrong(
            f"The sketch of {what} is too large.",
            f"at most {MOST_BYTES:,} bytes, as a pickle",
            f"{size:,} bytes",
            causes=[Cause(cause)],
            reread=Section.SKETCHES,
        )
