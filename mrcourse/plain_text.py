"""Keep a user's text from being taken for something else."""

import re

_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def escape_formula(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    is_formula = text.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{text}" if is_formula and not _NEGATIVE_NUMBER.fullmatch(text) else text


def printable(text: str) -> str:
    """A terminal obeys control characters."""
    return text if text.isprintable() else repr(text)
