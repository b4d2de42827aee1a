"""Decide which spellings are one key, and in what order keys come."""

from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcourse.summary_worker.columns import as_numpy
from mrcourse.summary_worker.values import MISSING_WORDS

# No leading zeros: 007 is a code, and differs from 7.
_WHOLE = r"-?(?:0|[1-9][0-9]*)"
NUMBER = rf"{_WHOLE}(?:\.[0-9]+)?(?:[eE][+-][0-9]{{1,3}})?"


def standard_keys(spellings: pa.Array) -> tuple[list[str | None], np.ndarray]:
    """Return the keys in output order, and each spelling's place among them. None is "no key"."""
    texts = spellings.cast(pa.large_string())
    numbers = pc.if_else(pc.is_in(pc.utf8_lower(texts), pa.array(MISSING_WORDS)), None, texts)
    if pc.all(pc.match_substring_regex(numbers, f"^{NUMBER}$")).as_py():
        forms, keys = _as_numbers(numbers)
    else:  # among text, NA may be Namibia and 1.10 a version; only 7.0 is still taken for 7
        forms = pc.replace_substring_regex(texts, rf"^({_WHOLE})\.0+$", r"\1")
        forms = pc.if_else(pc.equal(forms, ""), None, forms)
        keys = forms.unique().sort()
    return keys.to_pylist(), as_numpy(pc.index_in(forms, keys, skip_nulls=False)).astype(np.intp)


def _as_numbers(texts: pa.Array) -> tuple[pa.Array, pa.Array]:
    if pc.all(pc.match_substring_regex(texts, r"^-?[0-9]{1,18}$")).as_py():
        integers = texts.cast(pa.int64())
        return integers.cast(pa.string()), integers.unique().sort().cast(pa.string())
    forms = [text and _plain_number(text) for text in texts.to_pylist()]
    numbers = sorted(set(filter(None, forms)), key=Decimal)
    keys = [*numbers, None] if None in forms else numbers
    return pa.array(forms, pa.string()), pa.array(keys, pa.string())


def _plain_number(text: str) -> str:
    digits = f"{Decimal(text):f}"
    digits = digits.rstrip("0").removesuffix(".") if "." in digits else digits
    return "0" if digits == "-0" else digits
