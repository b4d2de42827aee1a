"""Compare and print results, whatever library or integer width they come in."""

import math
import numbers
import sys
from collections import deque
from collections.abc import Mapping
from dataclasses import is_dataclass, replace
from decimal import Decimal
from typing import Any

from mrcourse.boundary.stand_ins import Instance, Reference, Tagged
from mrcourse.engine.pickling import is_learners

TOLERANCE = 1e-9
SHOWN_KEYS = 3
LONGEST = 150  # of a value in a message
_AS_THEY_ARE = frozenset({int, float, str, bool, type(None), Reference})


class Verbatim(str):
    """Text that a message shows as it is, without quotes."""

    __repr__ = str.__str__


def plain(value: Any) -> Any:
    """Copy a value into Python's own types. Every NaN becomes the one `math.nan`."""
    if type(value) in _AS_THEY_ARE:
        return value if value == value else math.nan
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if isinstance(value, list | deque):
        return list(map(plain, value))
    if isinstance(value, Mapping):
        return {plain_key(key): plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return frozenset(map(_hashable, value))
    if isinstance(value, Tagged):
        return plain(value.base(value))
    if isinstance(value, Instance):
        return _plain_instance(value)
    if hasattr(value, "__dict__") and (is_dataclass(value) or is_learners(type(value).__module__)):
        return plain(vars(value))  # as an Instance of the same class would be
    return _plain_array(value)


def _plain_instance(instance: Instance) -> Any:
    """Replace an object of the learner's own class by what it holds."""
    parts = {name: getattr(instance, name) for name in ("state", "items", "entries")}
    held = {name: part for name, part in parts.items() if part is not None}
    if len(held) == 1 and not instance.args:
        [(name, part)] = held.items()
        return plain(dict(part) if name == "entries" else part)
    return replace(instance, args=plain(instance.args), **plain(held))


def _plain_array(value: Any) -> Any:
    """Convert a value of NumPy's or pandas', without the slow import of either."""
    np, pd = sys.modules.get("numpy"), sys.modules.get("pandas")
    if np and isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if pd and isinstance(value, pd.Series) and not value.index.is_unique:
        return plain(list(value.items()))  # a dictionary would hide the repeats
    if pd and isinstance(value, pd.Series | pd.DataFrame):
        return {plain_key(key): plain(item) for key, item in value.items()}
    if pd and isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return plain(value.tolist())
    return math.nan if pd and (value is pd.NA or value is pd.NaT) else value


def plain_key(key: Any) -> Any:
    """Copy a key into Python's own types. NaN becomes None, and zone 4.0 becomes zone 4."""
    key = _hashable(key)
    if is_missing(key):
        return None
    return int(key) if isinstance(key, float) and key.is_integer() else key


def _hashable(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_hashable, value))
    return value if isinstance(value, Instance) else plain(value)


def is_missing(value: Any) -> bool:
    return value is None or value is math.nan


def same(expected: Any, actual: Any) -> bool:
    """Are two plain values equal, apart from rounding, list or tuple, and None or NaN?"""
    if expected == actual:
        return True
    if is_missing(expected) or is_missing(actual):
        return is_missing(expected) and is_missing(actual)
    if isinstance(expected, dict) and isinstance(actual, dict):
        return not differing_keys(expected, actual)
    if isinstance(expected, list | tuple) and isinstance(actual, list | tuple):
        return len(expected) == len(actual) and all(map(same, expected, actual))
    if isinstance(expected, float) and is_number(actual):
        return math.isclose(expected, actual, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return False


def is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real | Decimal)


def differing_keys(expected: dict[Any, Any], actual: dict[Any, Any]) -> list[Any]:
    return [
        key
        for key in expected | actual
        if key not in expected or key not in actual or not same(expected[key], actual[key])
    ]


def contrast(expected: Any, actual: Any) -> tuple[str, str]:
    """Show both values. Of two tables, show only the first keys on which they differ."""
    if not (isinstance(expected, dict) and isinstance(actual, dict)):
        alike = is_number(expected) and is_number(actual) and math.isclose(expected, actual)
        return (repr(expected), repr(actual)) if alike else (show(expected), show(actual))
    keys = differing_keys(expected, actual)[:SHOWN_KEYS]
    return _entries(expected, keys), _entries(actual, keys)


def show(value: Any) -> str:
    try:
        text = _text(value)
    except ValueError:  # Python will not print a number of thousands of digits
        return "something too long to show"
    return text if len(text) <= LONGEST else f"{text[: LONGEST - 1]}…"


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
