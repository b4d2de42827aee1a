"""Read numbers that are written as text, as they are in a CSV file."""

import pyarrow as pa
import pyarrow.compute as pc

from mrcourse.summary_worker.values import MISSING_WORDS, BadValue

INTEGER = r"^[+-]?\d+$"
DECIMAL = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"


def parse_numbers(texts: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Parse the texts into integers and floats. Each is null wherever it does not apply."""
    texts = pc.utf8_trim_whitespace(texts)
    present = pc.if_else(pc.is_in(pc.utf8_lower(texts), pa.array(MISSING_WORDS)), None, texts)
    _refuse(pc.match_substring_regex(present, r"(?i)^[+-]?inf(inity)?$"), texts, "is infinite")
    _refuse(pc.invert(pc.match_substring_regex(present, DECIMAL)), texts, "is not a number")
    whole = pc.match_substring_regex(present, INTEGER)
    floats = pc.if_else(whole, None, present).cast(pa.float64())
    _refuse(pc.is_inf(floats), texts, "is infinite")
    integers = pc.utf8_ltrim(pc.if_else(whole, present, None), "+")
    digits = pc.utf8_length(pc.utf8_ltrim(integers, "-0"))
    _refuse(pc.greater(digits, 38), texts, "has more than 38 digits")
    fits = (pc.max(digits).as_py() or 0) <= 18
    return integers.cast(pa.int64() if fits else pa.decimal128(38, 0)), floats


def _refuse(is_bad: pa.Array, texts: pa.Array, reason: str) -> None:
    if pc.any(is_bad).as_py():
        raise BadValue(texts.filter(is_bad)[0].as_py(), reason)
