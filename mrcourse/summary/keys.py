"""Decide which spellings are one key, and in what order keys come."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcourse.summary_worker import text
from mrcourse.summary_worker.arrays import as_arrow, as_numpy, as_texts

_WHOLE = r"-?(?:0|[1-9][0-9]*)"  # no leading zeros: 007 is a code, and differs from 7
_AS_PROGRAMS_WRITE = rf"{_WHOLE}(?:\.[0-9]+)?(?:[eE][+-][0-9]{{1,3}})?"
_ANY_NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]{1,3})?"


class Keys(NamedTuple):
    in_order: pa.Array  # of text; null is "no key"
    places: np.ndarray  # where each spelling belongs among them
    are_numbers: bool
    two_spellings: tuple[str, ...]  # of one number, if there are any


def standard_keys(spellings: pa.Array, kind: str | None) -> Keys:
    """Merge and sort the spellings. `kind` is "text" or "number" if the user has chosen."""
    texts = _composed(spellings.cast(pa.large_string()))
    texts = text.null_where(matches(texts, ""), texts)
    numbers = text.null_where(text.is_missing(texts), texts)
    is_number = matches(numbers, _ANY_NUMBER if kind == "number" else _AS_PROGRAMS_WRITE)
    are_numbers = kind != "text" and not is_number.false_count
    if are_numbers:
        texts = numbers
    elif kind != "number":  # among text, NA may be Namibia and 1.10 a version; only 7.0 is 7
        is_number = matches(texts, rf"{_WHOLE}\.0+" if kind is None else "")
    is_untidy = pc.and_not(is_number, matches(texts, r"0|-?[1-9][0-9]*(?:\.[0-9]*[1-9])?"))
    forms = replaced(texts, is_untidy, texts, _plain_number)
    two = _two_spellings(texts, forms) if is_untidy.true_count else ()
    if kind is None and not are_numbers and not two:  # a code such as 250.00 keeps its spelling
        forms = _with_one_spelling_of_booleans(texts)
    distinct = forms.dictionary_encode(null_encoding="encode")
    order = _numeric_order(distinct.dictionary) if are_numbers else _order(distinct.dictionary)
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    in_order = distinct.dictionary.take(as_arrow(order))
    return Keys(in_order, places[as_numpy(distinct.indices)], are_numbers, two)


def matches(texts: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(texts, f"^(?:{pattern})$")


def replaced(
    texts: pa.Array, is_special: pa.Array, originals: pa.Array, spell: Callable[[Any], str]
) -> pa.Array:
    """Have Python spell the special entries, which are usually few, from their originals."""
    if not is_special.true_count:
        return texts
    is_special = pc.and_kleene(is_special, is_special.is_valid())
    spelt = as_texts(map(spell, originals.filter(is_special).to_pylist()))
    return pc.replace_with_mask(texts, is_special, spelt)


def _composed(texts: pa.Array) -> pa.Array:
    """Spell an accent one way. A Mac may write é as two characters, which look the same."""
    has_accents = pc.invert(pc.string_is_ascii(texts))
    return replaced(texts, has_accents, texts, lambda key: unicodedata.normalize("NFC", key))


def _with_one_spelling_of_booleans(texts: pa.Array) -> pa.Array:
    """pandas writes True where Parquet and most other programs have true."""
    if matches(texts, "(?i:true|false)").false_count:
        return texts
    lower = pc.ascii_lower(texts)
    return lower if len(lower.unique()) < len(texts.unique()) else texts


def _plain_number(key: str) -> str:
    digits = f"{Decimal(key):f}"
    digits = digits.rstrip("0").removesuffix(".") if "." in digits else digits
    return "0" if digits == "-0" else digits


def _order(keys: pa.Array) -> np.ndarray:
    return as_numpy(pc.array_sort_indices(keys)).astype(np.intp)


def _numeric_order(keys: pa.Array) -> np.ndarray:
    floats = keys.cast(pa.float64())
    if len(floats.unique()) == len(keys):
        return _order(floats)
    exact = [Decimal(key or "Infinity") for key in keys.to_pylist()]
    return np.array(sorted(range(len(exact)), key=exact.__getitem__), np.intp)


def _two_spellings(texts: pa.Array, forms: pa.Array) -> tuple[str, ...]:
    """Find two spellings of one form, and if possible two that both have a point."""
    if len(texts.unique()) == len(forms.unique()):
        return ()
    spellings = defaultdict(set)
    for spelling, form in zip(texts.to_pylist(), forms.to_pylist(), strict=True):
        spellings[form].add(spelling)
    pairs = (tuple(sorted(some)[-2:]) for some in spellings.values() if len(some) > 1)
    return max(sorted(pairs), key=lambda pair: "." in pair[0])
