"""Read numbers that are written as text, as they are in a CSV file."""

from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from mrcourse.summary_worker.arrays import as_texts
from mrcourse.summary_worker.errors import BadValue

NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
MOST_DIGITS = 38
_MISSING_WORDS = as_texts(["", "nan", "na", "null"])
_NULL = pa.nulls(1, pa.large_string())[0]


def parse_numbers(texts: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Parse the texts into integers and floats. Each is null wherever it does not apply."""
    texts = pc.utf8_trim_whitespace(texts)
    present = null_where(is_missing(texts), texts)
    is_whole = pc.ascii_is_decimal(pc.ascii_ltrim(present, "+-"))
    integers = _integers(null_where(pc.invert(is_whole), present))
    return integers, _floats(null_where(is_whole, present))


def is_missing(texts: pa.Array) -> pa.Array:
    return pc.is_in(pc.ascii_lower(texts), _MISSING_WORDS)


def null_where(is_null: pa.Array, texts: pa.Array) -> pa.Array:
    return pc.if_else(is_null, _NULL, texts)


def first_matching(texts: pa.Array, pattern: str) -> str | None:
    return _first(texts, pc.match_substring_regex(texts, pattern))


def _floats(texts: pa.Array) -> pa.Array:
    with suppress(pa.ArrowInvalid):
        floats = texts.cast(pa.float64())
        _refuse(texts, pc.is_inf(floats), "is infinite")
        _refuse(texts, pc.is_nan(floats), "is not a number")
        return floats
    is_number = pc.match_substring_regex(texts, f"^{NUMBER}$")
    raise BadValue(_first(texts, pc.invert(is_number)), "is not a number")


def _integers(texts: pa.Array) -> pa.Array:
    with suppress(pa.ArrowInvalid):
        return texts.cast(pa.int64())
    _refuse(texts, pc.match_substring_regex(texts, r"^[+-]{2}"), "is not a number")
    too_long = pc.match_substring_regex(texts, rf"[1-9]\d{{{MOST_DIGITS}}}")
    _refuse(texts, too_long, f"has more than {MOST_DIGITS} digits")
    return texts.cast(pa.decimal128(MOST_DIGITS, 0))


def _refuse(texts: pa.Array, is_bad: pa.Array, reason: str) -> None:
    if is_bad.true_count:
        raise BadValue(_first(texts, is_bad), reason)


def _first(texts: pa.Array, is_wanted: pa.Array) -> str | None:
    return texts.filter(is_wanted)[0].as_py() if is_wanted.true_count else None
