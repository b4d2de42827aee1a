"""When work was handed in."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

from mrcourse.classroom.attempts import TIMESTAMP, HandedIn
from mrcourse.grading.submission import Unreadable


def time_among(files: Iterable[HandedIn], review_reasons: list[str]) -> datetime | None:
    """Read timestamp.txt, as UTC. nbgrader's own reader takes -0800 for 800 seconds."""
    for file in files:
        if file.path.name == TIMESTAMP and not file.upload:
            try:
                text = file.content().decode("utf-8-sig").strip()
                time = datetime.fromisoformat(re.sub(r"\s+(UTC$|(?=[+-]))", "", text))
                return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
            except (ValueError, OverflowError, Unreadable):
                review_reasons.append(
                    f"its {TIMESTAMP} holds no time like 2030-01-31 20:00:00 -0800"
                )
    return None


def time_as_saved(time: datetime) -> bytes:
    return f"{time} UTC".encode()
