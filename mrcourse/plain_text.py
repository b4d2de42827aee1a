"""Keep a user's text from being taken for something else."""

import re

_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def escape_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    is_formula = text.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{text}" if is_formula and not _NEGATIVE_NUMBER.fullmatch(text) else text


def printable(text: str) -> str:
    """Escape control characters, which a terminal would obey."""
    return text if text.isprintable() else repr(text)
