"""The trusted end of a link: ask for calls, and get plain data back."""

import io
import itertools
import pickle
import sys
from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from types import FunctionType
from typing import Any, NamedTuple

from mrcourse.boundary import registry, responder
from mrcourse.boundary.channel import MOST_BYTES
from mrcourse.boundary.child import Child, Stopped
from mrcourse.boundary.decoding import BadMessage, MakeReference, decode
from mrcourse.boundary.isolation import Launcher
from mrcourse.boundary.raised import Raised, as_text
from mrcourse.boundary.stand_ins import Instance, Reference, Tagged
from mrcourse.capped_text import CappedText

Calls = Iterable[tuple[Any, ...]]
RESPONDER = "mrcourse.boundary.responder:serve"
_TRUSTED_CODE = ("__main__", "mrcourse.checks.assignments.")


@dataclass(frozen=True)
class Lent:
    """An argument that stays on the trusted side. One call may use its public methods."""

    value: Any


class Reply(NamedTuple):
    results: list[Any]
    raised: Raised | None  # by the call after the last of those


class Link(ABC):
    """One interface, for an answer in this process and for one in a process of its own."""

    pid: int | None = None  # None for this process
    random_states = b""  # as they were last sent

    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self.last_raised: Raised | None = None

    def call(self, function: Any, calls: Calls, make_proxy: MakeReference | None = None) -> Reply:
        """Make all the calls with one message. With `make_proxy`, unknown objects stay put."""
        calls = list(calls)
        request = self._pickled((function, calls, make_proxy is not None))
        try:
            reply = self._checked(self._exchange(request, make_proxy or Reference), len(calls))
        except BadMessage as error:
            reply = self._refuse(error)
        self.last_raised = reply.raised or self.last_raised
        return reply

    def twin_of(self, function: Any) -> Any:
        """Find the same answer in a second run of the notebook, which has seen none of the data.

        Whatever an answer keeps in variables, in place of its partial, is not there. Only a
        grader runs a notebook twice, so anywhere else this is the function itself.
        """
        return function

    def new_process(self, hash_seed: int) -> AbstractContextManager["ProcessLink"]:
        """Start a process that has run none of the notebook."""
        return ProcessLink(self._launcher, RESPONDER, hash_seed)

    @abstractmethod
    def _exchange(self, request: bytes, make_reference: MakeReference) -> Any: ...

    @abstractmethod
    def _reduce_local(self, value: Any) -> Any:
        """Say how to pickle a function, a class or a lent object of this process."""

    def _refuse(self, error: BadMessage) -> Reply:
        message = f"The result cannot be sent to the checker: {error}."
        return Reply([], Raised("ValueError", message, message, "ValueError"))

    def _checked(self, message: Any, calls: int) -> Reply:
        match message:
            case ["reply", list(results), None, str(printed)] if len(results) == calls:
                raised = None
            case ["reply", list(results), error, str(printed)] if len(results) < calls and (
                raised := Raised.parse(error)
            ):
                pass
            case _:
                raise BadMessage("it is not a reply")
        if printed:
            sys.stdout.write(as_text(printed, 2 * CappedText.LIMIT))
        return Reply(results, raised)

    def _pickled(self, value: Any) -> bytes:
        pickler = _Pickler(buffer := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
        pickler.reduce_local = self._reduce_local
        pickler.dump(value)
        return buffer.getvalue()


class LocalLink(Link):
    """Calls an answer in this process. It encodes values all the same, to get the same verdicts."""

    def __init__(self) -> None:
        super().__init__(Launcher())

    def call(self, function: Any, calls: Calls, make_proxy: MakeReference | None = None) -> Reply:
        if not registry.is_sealed():
            return super().call(function, calls, make_proxy)
        # In a trusted process, a local function is the test's own, and gets stand-ins as they are.
        results = []
        for arguments in calls:
            try:
                results.append(function(*(a.value if type(a) is Lent else a for a in arguments)))
            except Exception as error:
                return Reply(results, Raised.of(error))
        return Reply(results, None)

    def _exchange(self, request: bytes, make_reference: MakeReference) -> Any:
        return decode(responder.respond(request), make_reference)

    def _reduce_local(self, value: Any) -> Any:
        if value is registry.find:
            return NotImplemented
        return registry.find, (registry.name_of(value.value if type(value) is Lent else value),)


class ProcessLink(Link):
    def __init__(self, launcher: Launcher, entry: str, hash_seed: int = 0) -> None:
        super().__init__(launcher)
        self.child: Child = launcher.start(entry, hash_seed)
        self.pid = self.child.pid
        self._numbers = itertools.count()
        self._functions: dict[int, Any] = {}  # of the test's own, which an answer may keep
        self._lent: dict[int, Any] = {}  # for the call in progress alone

    def call(self, function: Any, calls: Calls, make_proxy: MakeReference | None = None) -> Reply:
        outer, self._lent = self._lent, {}
        try:
            return super().call(function, calls, make_proxy)
        finally:
            self._lent = outer

    def __enter__(self) -> "ProcessLink":
        return self

    def __exit__(self, *_: object) -> None:
        self.child.stop()

    def _exchange(self, request: bytes, make_reference: MakeReference) -> Any:
        self.child.send(responder.CALL + request)
        while True:
            match message := decode(self.child.receive(MOST_BYTES), make_reference):
                case ["callback", int(number), str(method), tuple(args), dict(kwargs)]:
                    outcome = self._call_back(number, method, args, kwargs)
                    self.child.send(responder.RETURN + self._pickled(outcome))
                case _:
                    return message

    def _call_back(self, number: int, method: str, args: Any, kwargs: Any) -> tuple[Any, Any]:
        """Run a public method of something that was lent. Returns its error and its result."""
        is_public = method in ("__call__", "__repr__") or not method.startswith("_")
        reachable = ChainMap(self._lent, self._functions)
        if number not in reachable or not is_public:
            self.child.stop()  # it waits for an answer, and would be out of step from now on
            raise Stopped("KernelDied", "This was stopped for calling what it was not given.")
        try:
            return None, getattr(reachable[number], method)(*args, **kwargs)
        except (Stopped, KeyboardInterrupt):
            raise
        except BaseException as error:
            return error, None

    def _reduce_local(self, value: Any) -> Any:
        number = next(self._numbers)
        if type(value) is Lent:
            self._lent[number] = value.value
        elif _is_trusted_function(value):
            self._functions[number] = value
        else:
            return NotImplemented
        return responder.Borrowed, (number,)


class _Pickler(pickle.Pickler):
    """Has each stand-in rebuilt, on arrival, as the object that it stands for."""

    reduce_local: Callable[[Any], Any]

    def reducer_override(self, value: Any) -> Any:
        if issubclass(kind := type(value), tuple) and not isinstance(value, Tagged):
            return NotImplemented  # first, because records come by the thousand
        if issubclass(kind, Reference):
            return registry.find, (value.name,)
        if issubclass(kind, Tagged):
            return registry.rebuild_tagged, (value.maker, value.base(value))
        if issubclass(kind, Instance):
            made = (value.maker, value.skips_init, value.args)
            rest = (iter(value.items or ()), iter(value.entries or ()))
            return registry.new_instance, made, value.state, *rest
        if hasattr(kind, "remote_reference"):  # a proxy
            return registry.find, (value.remote_reference().name,)
        if kind in (Lent, FunctionType) or isinstance(value, type):
            return self.reduce_local(value)
        return NotImplemented


def _is_trusted_function(value: Any) -> bool:
    """Is it a function that only this side has, such as a lambda in a test cell?"""
    if not isinstance(value, FunctionType):
        return False
    return "<" in value.__qualname__ or value.__module__.startswith(_TRUSTED_CODE)
