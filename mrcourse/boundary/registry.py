"""In the student's process: name objects that cannot travel, and rebuild those that did."""

import pkgutil
import sys
from collections import defaultdict
from enum import Enum
from functools import reduce
from typing import Any

_objects: dict[str, Any] = {}
_names: dict[int, str] = {}  # by id, which stays unique because `_objects` keeps each one alive
_sealed = False


def seal() -> None:
    """Declare this process trusted. Rebuilding a student's object here would run their code."""
    global _sealed
    _sealed = True


def is_sealed() -> bool:
    return _sealed


def name_of(value: Any) -> str:
    if _objects.get(known := _names.get(id(value), "")) is value:
        return known
    named = value if hasattr(value, "__qualname__") else type(value)
    name = f"{getattr(named, '__module__', '')}:{named.__qualname__}"[-180:]
    if _imported(name) is not value:
        name += f"#{len(_objects)}"
    _objects[name], _names[id(value)] = value, name
    return name


def find(name: str) -> Any:
    """Look a name up. One from another process may mean our own copy of a lambda or local class."""
    if is_sealed():
        raise RuntimeError("A trusted process never looks up a name that a student has sent.")
    if name in _objects:
        return _objects[name]
    stem = name.partition("#")[0] + "#"
    copies = [value for known, value in _objects.items() if known.startswith(stem)]
    return copies[-1] if "#" in name and copies else pkgutil.resolve_name(stem[:-1])


def rebuild_tagged(maker: str, value: Any) -> Any:
    made_by = find(maker)
    if isinstance(value, dict):
        return defaultdict(made_by, value)
    return made_by(value) if issubclass(made_by, Enum) else type(value).__new__(made_by, value)


def new_instance(maker: str, skips_init: bool, args: tuple[Any, ...]) -> Any:
    """Make the bare object. pickle then gives it its state and its items."""
    made_by = find(maker)
    return made_by.__new__(made_by, *args) if skips_init else made_by(*args)


def _imported(name: str) -> Any:
    module, _, path = name.partition(":")
    parts = path.split(".")
    return reduce(lambda owner, part: getattr(owner, part, None), parts, sys.modules.get(module))
