"""A student's function or object, as an instructor's plain `assert` sees it.

Calls, attributes and items are fetched from the student's process. Comparing with a value of the
test's own is done here, on plain data, so an object that claims to equal everything does not.
"""

import builtins
import importlib
import json
import operator
import pickle
import random
import sys
from collections import deque
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

from mrcourse.boundary.decoding import decode
from mrcourse.boundary.encoding import Encoder
from mrcourse.boundary.link import Link
from mrcourse.boundary.raised import builtin_base
from mrcourse.boundary.stand_ins import Instance, Reference

_BETWEEN_PROXIES = ("add", "sub", "mul", "truediv", "matmul", "and", "or", "lt", "le", "gt", "ge")


class CannotCross(Exception):
    """The test needs something that cannot be done from outside the student's process."""


class Proxy:
    __slots__ = ("_link", "_reference")

    def __init__(self, link: Link, name: str, text: str) -> None:
        object.__setattr__(self, "_link", link)
        object.__setattr__(self, "_reference", Reference(name, text))

    def remote_link(self) -> Link:
        return self._link

    def remote_reference(self) -> Reference:
        return self._reference

    def as_error_class(self) -> type[Exception] | None:
        """If this is a class of errors, return one that `except` can be given."""
        match self._link.call(_describe_error_class, [(self,)]).results:
            case [(str(name), str(builtin))]:
                return _error_class(name, builtin)
        return None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        given = [*args, *kwargs.values()]
        if (states := _random_states()) != self._link.random_states:  # the test may have set a seed
            self._link.random_states = states
            self._ask(_set_random_states, states)
        result, returned, changed = self._ask(_call_and_report, self, args, kwargs)
        for place, after in changed:
            _update(given[place], after)
        return result if returned is None else given[returned]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name not in ("__name__", "__qualname__"):
            raise AttributeError(name)  # libraries probe for these, and would be misled
        return self._ask(getattr, self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._ask(setattr, self, name, value)

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        return self._ask(getattr, self, "__doc__")

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Proxy):
            return self._ask(operator.eq, self, other) is True
        ours = decode(json.dumps(Encoder().encode(other)).encode())
        theirs = self._link.call(_itself, [(self,)]).results
        if not theirs or not isinstance(instance := theirs[0], Instance):
            return False
        if instance.entries is not None and isinstance(ours, dict):  # of a subclass
            return dict(instance.entries) == ours
        return instance.items == ours if isinstance(ours, list) else instance == ours

    def __hash__(self) -> int:
        return hash(self._reference)

    def __reduce_ex__(self, protocol: Any) -> Any:
        raise TypeError("An object in the student's process cannot be copied from outside it.")

    def __iter__(self) -> Iterator[Any]:
        iterator = self._ask(iter, self)
        while items := self._ask(_next_item, iterator):
            yield items[0]

    def __next__(self) -> Any:
        return next(iter(self._ask(_next_item, self)))

    def __getitem__(self, key: Any) -> Any:
        return self._ask(operator.getitem, self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._ask(operator.setitem, self, key, value)

    def __len__(self) -> int:
        return self._ask(len, self)

    def __bool__(self) -> bool:
        return self._ask(bool, self)

    def __str__(self) -> str:
        return self._ask(str, self)

    def __repr__(self) -> str:
        return self._ask(repr, self)

    def __instancecheck__(self, value: Any) -> bool:
        return self._ask(isinstance, value, self) is True

    def _ask(self, function: Callable[..., Any], *args: Any) -> Any:
        reply = self._link.call(function, [args], partial(Proxy, self._link))
        if reply.raised:
            raise _error_class(reply.raised.kind, reply.raised.builtin)(reply.raised.message)
        return reply.results[0]


def _between_proxies(name: str) -> Callable[[Proxy, Any], Any]:
    """Allow an operator only where both sides are the student's, and no expected value is."""

    def method(left: Proxy, right: Any) -> Any:
        function = getattr(operator, f"__{name}__")
        return left._ask(function, left, right) if isinstance(right, Proxy) else NotImplemented

    return method


for _name in _BETWEEN_PROXIES:
    setattr(Proxy, f"__{_name}__", _between_proxies(_name))


@lru_cache(maxsize=1000)
def _error_class(name: str, builtin: str) -> type[Exception]:
    """Make a class that `except ValueError` catches, but none that would end a loop quietly."""
    base = getattr(builtins, builtin, None)
    if not (isinstance(base, type) and issubclass(base, Exception)) or base is StopIteration:
        base = RuntimeError
    members = {"__init__": Exception.__init__, "__str__": Exception.__str__}
    return type(name if name.isidentifier() else "Error", (base,), members)


def _random_states() -> bytes:
    numpy_random = sys.modules.get("numpy.random")
    return pickle.dumps((random.getstate(), numpy_random and numpy_random.get_state()))


def _update(argument: Any, after: Any) -> None:
    """Repeat on the test's own object what the call did to its copy."""
    kind = type(argument).__name__
    if type(after) is not type(argument):
        raise CannotCross(f"The call changed a {kind} that it was given.")
    if isinstance(argument, dict):
        argument.clear()
        dict.update(argument, after)
    elif kind == "ndarray":
        argument[...] = after
    elif isinstance(argument, list | set | deque) or kind in ("DataFrame", "Series"):
        type(argument).__init__(argument, after)
    elif not isinstance(argument, Proxy):
        raise CannotCross(f"The call changed a {kind} that it was given.")


# The rest runs in the student's process.


def _call_and_report(function: Any, args: Any, kwargs: Any) -> tuple[Any, int | None, list[Any]]:
    """Return the result, which argument it is if any, and the arguments that were changed."""
    given = [*args, *kwargs.values()]
    before = [*map(_snapshot, given)]
    result = function(*args, **kwargs)
    returned = next((place for place, value in enumerate(given) if value is result), None)
    changed = [(n, value) for n, value in enumerate(given) if _snapshot(value) != before[n]]
    return result, returned, changed


def _snapshot(value: Any) -> str:
    try:
        return repr(Encoder().encode(value))
    except RecursionError:
        return ""


def _describe_error_class(value: Any) -> tuple[str, str] | None:
    is_error_class = isinstance(value, type) and issubclass(value, Exception)
    return (value.__name__, builtin_base(value)) if is_error_class else None


def _set_random_states(states: bytes) -> None:
    pythons, numpys = pickle.loads(states)
    random.setstate(pythons)
    if numpys:
        importlib.import_module("numpy.random").set_state(numpys)


def _next_item(iterator: Iterator[Any]) -> list[Any]:
    for item in iterator:
        return [item]
    return []


def _itself(value: Any) -> Any:
    return value
