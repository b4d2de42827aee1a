"""Decide which spellings are one key, and in what order keys come."""

import re
from collections.abc import Iterable
from decimal import Decimal

from workers.summary import MISSING_WORDS

# No leading zeros: 007 is a code, and differs from 7.
NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-][0-9]{1,3})?")
_WHOLE = re.compile(r"(-?(?:0|[1-9][0-9]*))\.0+")


def standard_keys(spellings: Iterable[str | None]) -> dict[str | None, str | None]:
    """The standard form of each spelling, in the order of output. None is "no key"."""
    texts = {text for text in spellings if text}
    missing = {text for text in texts if text.lower() in MISSING_WORDS}
    numbers = texts - missing
    if numbers and all(map(NUMBER.fullmatch, numbers)):
        known = [(text, _plain_number(text)) for text in sorted(numbers, key=Decimal)]
        return dict([*known, *((text, None) for text in (*missing, "", None))])
    # Among text, NA may be Namibia and 1.10 a version. Only 7.0 is still taken for 7.
    forms = ((text, whole[1] if (whole := _WHOLE.fullmatch(text)) else text) for text in texts)
    return {**dict(sorted(forms, key=lambda pair: pair[1])), "": None, None: None}


def _plain_number(text: str) -> str:
    digits = f"{Decimal(text):f}"
    digits = digits.rstrip("0").removesuffix(".") if "." in digits else digits
    return "0" if digits == "-0" else digits
