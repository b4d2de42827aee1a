"""Keep a user's text from being taken for something else."""

import re

_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def escape_formula(text: str) -> str:
    """Prepare text for `csv`, which may leave a carriage return unquoted and so begin a new row."""
    return _with_apostrophe(text).replace("\r\n", "\n").replace("\r", "\n")


def csv_field(text: str) -> str:
    """Escape and quote text whose every character must stay."""
    text = _with_apostrophe(text)
    return '"{}"'.format(text.replace('"', '""')) if set(text) & set(',"\r\n') else text


def _with_apostrophe(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    is_formula = text.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{text}" if is_formula and not _NEGATIVE_NUMBER.fullmatch(text) else text


def printable(text: str) -> str:
    """Escape control characters, which a terminal would obey."""
    return text if text.isprintable() else repr(text)
