"""On the trusted side: read a stranger's bytes as plain data, or refuse them."""

import base64
import datetime
import json
from collections import Counter, OrderedDict, deque
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from mrcourse.boundary import arrays
from mrcourse.boundary.channel import MOST_BYTES
from mrcourse.boundary.encoding import LONGEST_RANGE
from mrcourse.boundary.stand_ins import (
    DefaultDict,
    Reference,
    TaggedFloat,
    TaggedInt,
    TaggedStr,
    TaggedTuple,
    named_instance,
)

MOST_CONTAINERS = 2**20
MOST_DEPTH = 200  # of brackets; a tuple or a dictionary takes two or three
MOST_DIGITS = 20_000  # of one number, and of its exponent's value
MOST_NAME = 400

MakeReference = Callable[[str, str], Any]
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_AS_SQUARE = bytes.maketrans(b"{}", b"[]")
_TAGGED = {str: TaggedStr, int: TaggedInt, float: TaggedFloat, dict: DefaultDict}


class BadMessage(Exception):
    """The bytes are not a message, or are past a limit."""


def decode(message: bytes, make_reference: MakeReference = Reference) -> Any:
    if len(message) > MOST_BYTES:
        raise BadMessage(f"it is larger than {MOST_BYTES // 2**20} MB")
    if message.count(b"[") + message.count(b"{") > MOST_DEPTH:
        _check_nesting(message)
    reader = _READER if make_reference is Reference else _reader(make_reference)
    try:
        return reader.decode(message.decode("ascii"))
    except Exception as error:  # libraries refuse bad arguments in many ways, and all mean this
        raise BadMessage(f"it is not plain data ({type(error).__name__}: {error!s:.100})") from None


def _reader(make_reference: MakeReference) -> json.JSONDecoder:
    return json.JSONDecoder(object_hook=partial(_build, make_reference))


def _check_nesting(message: bytes) -> None:
    """Look at the brackets alone, before anything is built."""
    outside_text = message.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"')[::2]
    brackets = b"".join(outside_text).translate(_AS_SQUARE, _NOT_BRACKETS)
    if len(brackets) > 2 * MOST_CONTAINERS:
        raise BadMessage(f"it has over {MOST_CONTAINERS:,} parts")
    for _ in range(MOST_DEPTH):
        if not (brackets := brackets.replace(b"[]", b"")):
            return
    raise BadMessage("it is nested too deeply")


def _build(make_reference: MakeReference, tagged: dict[str, Any]) -> Any:
    [(tag, arguments)] = tagged.items()
    if type(arguments) is not list:
        raise TypeError("a tag takes a list")
    if tag in _COLLECTIONS:
        return _COLLECTIONS[tag](arguments)
    if tag == "reference":
        return make_reference(*map(_name, arguments))
    return _BUILDERS[tag](*arguments)


def _exactly(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}")
    return value


def _name(name: Any) -> str:
    if len(_exactly(str, name)) > MOST_NAME:
        raise ValueError("a name is too long")
    return name


def _digits(text: Any) -> str:
    if len(_exactly(str, text)) > MOST_DIGITS:
        raise ValueError("a number is too long")
    return text


def _decimal(text: Any) -> Decimal:
    number = Decimal(_digits(text))
    if abs(number.adjusted()) > MOST_DIGITS or number.is_snan():
        raise ValueError("a number is out of range")
    return number


def _range(start: Any, stop: Any, step: Any) -> range:
    if len(numbers := range(*(_exactly(int, n) for n in (start, stop, step)))) > LONGEST_RANGE:
        raise ValueError("a range is too long")
    return numbers


def _table(keys: Any, values: Any) -> dict[Any, Any]:
    return dict(zip(_exactly(list, keys), _exactly(list, values), strict=True))


def _tagged(maker: Any, value: Any) -> Any:
    tagged = _TAGGED[type(value)](value)
    tagged.maker = _name(maker)
    return tagged


def _named_tuple(maker: Any, fields: Any, values: Any) -> TaggedTuple:
    tagged = TaggedTuple(_exactly(list, values))
    tagged.maker, tagged.fields = _name(maker), _name(fields)
    return tagged


def _instance(maker: Any, skips_init: Any, args: Any, state: Any, items: Any, entries: Any) -> Any:
    parts = {
        "maker": _name(maker),
        "skips_init": _exactly(bool, skips_init),
        "args": _exactly(tuple, args),
        "state": state,
        "items": None if items is None else _exactly(list, items),
        "entries": None if entries is None else [(key, v) for key, v in _exactly(list, entries)],
    }
    return named_instance(parts)


_READER = _reader(Reference)
_COLLECTIONS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset}
_BUILDERS: dict[str, Callable[..., Any]] = {
    "dict": _table,
    "Counter": lambda keys, values: Counter(_table(keys, values)),
    "OrderedDict": lambda keys, values: OrderedDict(_table(keys, values)),
    "deque": lambda items, most: deque(_exactly(list, items), most),
    "int": lambda digits: int(_digits(digits), 16),
    "bytes": lambda text: base64.b64decode(_exactly(str, text), validate=True),
    "complex": lambda real, imag: complex(_exactly(float, real), _exactly(float, imag)),
    "range": _range,
    "Decimal": _decimal,
    "Fraction": lambda top, bottom: Fraction(int(_digits(top), 16), int(_digits(bottom), 16)),
    "date": datetime.date.fromisoformat,
    "time": datetime.time.fromisoformat,
    "datetime": datetime.datetime.fromisoformat,
    "timedelta": lambda *parts: datetime.timedelta(*(_exactly(int, part) for part in parts)),
    "tagged": _tagged,
    "namedtuple": _named_tuple,
    "instance": _instance,
    **arrays.BUILDERS,
}
