"""Keep a user's text from being taken for something else."""

import re

_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def escape_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    is_formula = text.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{text}" if is_formula and not _NEGATIVE_NUMBER.fullmatch(text) else text


def csv_field(text: str) -> str:
    """Escape and quote text. Before Python 3.13, `csv` can leave a carriage return unquoted."""
    text = escape_formula(text)
    return '"{}"'.format(text.replace('"', '""')) if set(text) & set(',"\r\n') else text


def printable(text: str) -> str:
    """Escape control characters, which a terminal would obey."""
    return text if text.isprintable() else repr(text)
