"""In the student's process: turn a value into JSON.

None, booleans, numbers, text and lists are JSON's own. All else is {"tag": [arguments]}.
"""

import base64
import copyreg
import datetime
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, KeysView, MappingView
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from mrcourse.boundary import arrays
from mrcourse.boundary.registry import name_of

LONGEST_RANGE = 10**6  # a longer one travels like an object, which no check will loop over
_AS_THEY_ARE = frozenset({str, float, bool, type(None)})
_LARGE = 2**256  # Python refuses to read very long whole numbers in decimal
_CODE = (type, FunctionType, BuiltinFunctionType, MethodType)
_COLLECTIONS: dict[type, str] = {tuple: "tuple", set: "set", frozenset: "frozenset"}
_TABLES: dict[type, str] = {dict: "dict", Counter: "Counter", OrderedDict: "OrderedDict"}
_BARE: dict[type, Any] = {str: str.__str__, int: int.__int__, float: float.__float__}
_SCALARS: dict[type, Callable[[Any], list[Any]]] = {
    bytes: lambda value: [base64.b64encode(value).decode()],
    complex: lambda value: [value.real, value.imag],
    range: lambda value: [value.start, value.stop, value.step],
    Decimal: lambda value: [str(value)],
    Fraction: lambda value: [hex(value.numerator), hex(value.denominator)],
    datetime.date: lambda value: [value.isoformat()],
    datetime.time: lambda value: [value.isoformat()],
    datetime.datetime: lambda value: [value.isoformat()],
    datetime.timedelta: lambda value: [value.days, value.seconds, value.microseconds],
}


class Encoder:
    def __init__(self, *, by_reference: bool = False) -> None:
        """With `by_reference`, an object of an unknown class is named, and not taken apart."""
        self._by_reference = by_reference

    def encode(self, value: Any) -> Any:
        kind = type(value)
        if kind in _COLLECTIONS:
            return {_COLLECTIONS[kind]: self.each(value)}
        if kind is list:
            return self.each(value)
        if kind in _AS_THEY_ARE:
            return value
        if kind is int:
            return value if -_LARGE < value < _LARGE else {"int": [hex(value)]}
        if kind in _TABLES:
            return {_TABLES[kind]: [self.each(value), self.each(value.values())]}
        if kind in _SCALARS and not (kind is range and value[LONGEST_RANGE:]):
            return {kind.__name__: _SCALARS[kind](value)}
        return self._uncommon(value)

    def each(self, values: Iterable[Any]) -> list[Any]:
        # Most values are plain, and a call for each would double the time.
        return [
            value
            if type(value) in _AS_THEY_ARE or (type(value) is int and -_LARGE < value < _LARGE)
            else self.encode(value)
            for value in values
        ]

    def _uncommon(self, value: Any) -> Any:
        if type(value) is defaultdict:
            table = self.encode(dict(value))
            factory = value.default_factory
            return {"tagged": [name_of(factory), table]} if factory else table
        if type(value) is deque:
            return {"deque": [self.each(value), value.maxlen]}
        if isinstance(value, KeysView):
            return {"set": self.each(value)}
        if isinstance(value, MappingView):
            return self.each(value)  # type: ignore[arg-type]
        return arrays.encode(value, self.each) or self._tagged(value) or self._own_object(value)

    def _tagged(self, value: Any) -> Any:
        """Encode a subclass of tuple, text or a number, unless it has attributes of its own."""
        if getattr(value, "__dict__", None) and not isinstance(value, Enum):
            return None
        if isinstance(value, tuple):
            fields = " ".join(getattr(value, "_fields", ()))
            return {"namedtuple": [name_of(type(value)), fields, self.each(value)]}
        for base, bare in _BARE.items():
            if isinstance(value, base):
                return {"tagged": [name_of(type(value)), self.encode(bare(value))]}
        return None

    def _own_object(self, value: Any) -> Any:
        parts = None if self._by_reference or isinstance(value, _CODE) else _taken_apart(value)
        if parts is None:
            text = getattr(value, "__name__", None) or f"<{type(value).__name__} object>"
            return {"reference": [name_of(value), str(text)[:80]]}
        return {"instance": self.each(parts)}


def _taken_apart(value: Any) -> list[Any] | None:
    """Ask the object how pickle would rebuild it, as `copy.deepcopy` does."""
    try:
        reducer = copyreg.dispatch_table.get(type(value))
        recipe: Any = reducer(value) if reducer else value.__reduce_ex__(4)
    except TypeError:
        return None
    if isinstance(recipe, str):
        return None
    maker, args, *rest = recipe
    state, items, entries = [*rest, None, None, None][:3]
    skips_init = getattr(maker, "__name__", "") == "__newobj__"
    if skips_init:
        maker, *args = args
    return [name_of(maker), skips_init, tuple(args), state, _listed(items), _listed(entries)]


def _listed(items: Any) -> list[Any] | None:
    return None if items is None else list(items)
