"""What the trusted side holds in place of a student's own objects. None runs their code."""

import pickle
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, ClassVar, Self


@dataclass(frozen=True)
class Reference:
    """A function, a class or another object that stays in the student's process."""

    name: str  # "module:name", with "#number" added if no other process could import it
    text: str = field(default="", compare=False)

    def __repr__(self) -> str:
        return self.text

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        if "#" in self.name:  # as the object itself would fail in a real shuffle
            raise pickle.PicklingError(f"{self.text} exists in one process only")
        return Reference, (self.name, self.text)


@dataclass(frozen=True, eq=False, repr=False)
class Instance:
    """An object taken apart as pickle would, so that its size can be measured here."""

    maker: str  # the name of its class, or of a function that returns it
    skips_init: bool
    args: tuple[Any, ...]
    state: Any
    items: list[Any] | None
    entries: list[tuple[Any, Any]] | None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Instance) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        parts = (*self.args, self.state, self.items, self.entries)
        return f"{type(self).__name__}({', '.join(repr(p) for p in parts if p is not None)})"

    def _key(self) -> str:
        # The number in a name differs from process to process.
        return repr(vars(self) | {"maker": self.maker.partition("#")[0]})


def named_instance(parts: dict[str, Any]) -> Instance:
    """Make an Instance whose type is called as the student's is, for any message that names it."""
    return _instance_type(short_name(parts["maker"]))(**parts)


@lru_cache(maxsize=1000)
def _instance_type(name: str) -> type[Instance]:
    return type(name, (Instance,), {"__reduce__": lambda self: (named_instance, (vars(self),))})


class Tagged:
    """A built-in value that remembers the student's class, such as a named tuple or an enum."""

    base: ClassVar[type]
    maker: str


class TaggedTuple(Tagged, tuple[Any, ...]):
    base = tuple
    fields: str = ""  # their names, with spaces between

    def __getattr__(self, name: str) -> Any:
        values = dict(zip(self.fields.split(), self, strict=False))
        if name.startswith("_") or name not in values:
            raise AttributeError(name)
        return values[name]


class TaggedStr(Tagged, str):
    base = str


class TaggedInt(Tagged, int):
    base = int


class TaggedFloat(Tagged, float):
    base = float


class DefaultDict(Tagged, dict[Any, Any]):
    """Stands for a `defaultdict`, whose factory is the `maker`."""

    base = dict


def short_name(name: str) -> str:
    return name.partition("#")[0].rpartition(":")[2].rpartition(".")[2]


def type_name(value: Any) -> str:
    """Name a value's type as the student knows it."""
    if isinstance(value, DefaultDict):
        return "defaultdict"
    if isinstance(value, Tagged):
        return short_name(value.maker)
    return short_name(value.name) if isinstance(value, Reference) else type(value).__name__
