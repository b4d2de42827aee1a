"""Compare and print results, whatever library or integer width they come in."""

import math
import numbers
from collections import deque
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from mrcourse.engine.worker_magic import is_learners

TOLERANCE = 1e-9
SHOWN_KEYS = 3


def plain(value: Any) -> Any:
    """A copy made of Python's own types. Every spelling of "no value" becomes None."""
    if isinstance(value, pd.DataFrame):
        return {column: plain(values) for column, values in value.items()}
    if isinstance(value, pd.Series) and not value.index.is_unique:
        return plain(list(value.items()))  # a dictionary would hide the repeats
    if isinstance(value, pd.Series | Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if isinstance(value, list | deque):
        return list(map(plain, value))
    if isinstance(value, set | frozenset):
        return frozenset(map(plain, value))
    if value is pd.NA or value is pd.NaT or (isinstance(value, float) and math.isnan(value)):
        return None
    if hasattr(value, "__dict__") and is_learners(type(value).__module__):
        return plain(vars(value))  # an object of the learner's own class
    return value


def same(expected: Any, actual: Any) -> bool:
    """Equal plain values, apart from rounding in floats and the choice of list or tuple."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return not differing_keys(expected, actual)
    if isinstance(expected, list | tuple) and isinstance(actual, list | tuple):
        return len(expected) == len(actual) and all(map(same, expected, actual))
    if isinstance(expected, float) and is_number(actual):
        return math.isclose(expected, actual, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return bool(expected == actual)


def is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real | Decimal)


def differing_keys(expected: dict[Any, Any], actual: dict[Any, Any]) -> list[Any]:
    return [
        key
        for key in expected | actual
        if key not in expected or key not in actual or not same(expected[key], actual[key])
    ]


def contrast(expected: Any, actual: Any) -> tuple[str, str]:
    """Both values as text. Of two tables, only the first keys on which they differ."""
    if not (isinstance(expected, dict) and isinstance(actual, dict)):
        return show(expected), show(actual)
    keys = differing_keys(expected, actual)[:SHOWN_KEYS]
    return _entries(expected, keys), _entries(actual, keys)


def show(value: Any) -> str:
    text = _text(value)
    return text if len(text) <= 150 else f"{text[:149]}…"


def _entries(table: dict[Any, Any], keys: list[Any]) -> str:
    return "; ".join(
        f"{show(key)} → {show(table[key])}" if key in table else f"no entry for {show(key)}"
        for key in keys
    )


def _text(value: Any) -> str:
    if isinstance(value, float):
        return repr(float(f"{value:.12g}"))
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_text(k)}: {_text(v)}" for k, v in value.items()) + "}"
    if isinstance(value, frozenset):  # sorted, or the message would depend on the hash seed
        return "{" + ", ".join(sorted(map(_text, value))) + "}" if value else "set()"
    if isinstance(value, list):
        return "[" + ", ".join(map(_text, value)) + "]"
    if type(value) is tuple and len(value) > 1:
        return "(" + ", ".join(map(_text, value)) + ")"
    return repr(value)
