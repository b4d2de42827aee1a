"""Errors whose message is the whole story, so that no traceback is shown with them."""

import difflib
from collections.abc import Iterable


class CourseError(Exception):
    """A job or a download failed."""

    exit_code = 1

    def _render_traceback_(self) -> list[str]:
        """Give IPython the lines to show in place of a traceback."""
        return [f"{type(self).__name__}: {self}"]


class BadInput(CourseError):
    """The user's file or argument cannot be used. Name it, the cause and the remedy."""

    exit_code = 2


def suggestion(wrong: str, names: Iterable[str]) -> str:
    """Name the nearest of `names`, or list them when none is near."""
    by_folded = {name.casefold(): name for name in names}
    nearest = difflib.get_close_matches(wrong.casefold(), by_folded, n=1, cutoff=0.5)
    if nearest:
        return f"Did you mean {by_folded[nearest[0]]!r}?"
    return f"Choose from: {', '.join(map(repr, by_folded.values()))}."
