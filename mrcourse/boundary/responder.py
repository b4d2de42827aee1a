"""The student's end of a link: make the calls that are asked for, and say what came of them."""

import importlib
import json
import os
import pickle
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from mrcourse.boundary.channel import MOST_BYTES, Channel
from mrcourse.boundary.encoding import Encoder
from mrcourse.boundary.raised import Raised
from mrcourse.capped_text import CappedText
from mrcourse.engine.pickling import CELL_MODULE_PREFIX, pack

CALL, RETURN = b"C", b"R"  # the first byte of a request, and of the answer to a callback

_WRITER = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_channel: Channel
_printed = CappedText()


def respond(request: bytes) -> bytes:
    """Make a batch of calls to one function, and stop at the first that raises."""
    results, raised = [], None
    try:
        function, calls, by_reference = pickle.loads(request)
        encode = Encoder(by_reference=by_reference).encode
        for arguments in calls:
            results.append(encode(function(*arguments)))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raised = Raised.of(error)
    if len(reply := _as_json("reply", results, raised, _printed.take())) <= MOST_BYTES:
        return reply
    too_large = ValueError(f"Results of over {MOST_BYTES // 2**20} MB cannot be checked.")
    return _as_json("reply", [], Raised.of(too_large), "")


class Borrowed:
    """Stands for a function or an object of the trusted side, on which each call is made."""

    def __init__(self, number: int) -> None:
        self._number = number

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call("__call__", *args, **kwargs)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return partial(self._call, name)

    def __repr__(self) -> str:
        return self._call("__repr__")

    def _call(self, method: str, /, *args: Any, **kwargs: Any) -> Any:
        _channel.send(_as_json("callback", self._number, method, *Encoder().each([args, kwargs])))
        error, result = pickle.loads(_serve_until_return())
        if error:
            raise error
        return result


def serve() -> None:
    """Answer the process that started this one, until it hangs up."""
    global _channel
    _channel = Channel.to_parent()
    sys.stdout = sys.stderr = _printed
    sys.path.insert(0, str(Path.cwd()))  # as in Jupyter, so that helper files can be imported
    warnings.showwarning = show_warning
    # From Python 3.13, pools obey this variable by themselves. Before that they ask this function.
    cores = int(os.environ["PYTHON_CPU_COUNT"])
    os.cpu_count = lambda: cores
    with suppress(EOFError):
        _serve_until_return()
    os._exit(0)


def show_warning(message: Any, category: type[Warning], *_: Any, **__: Any) -> None:
    print(f"{category.__name__}: {message}".partition("\n")[0])


def export_function(function: Callable[..., Any]) -> tuple[dict[str, bytes], bytes]:
    """Pack all that a new process needs in order to import the function."""
    cells = {name: m for name, m in sys.modules.items() if name.startswith(CELL_MODULE_PREFIX)}
    return {name: Path(str(m.__file__)).read_bytes() for name, m in cells.items()}, pack(function)


def import_function(cells: dict[str, bytes], pickled: bytes) -> Callable[..., Any]:
    folder = tempfile.mkdtemp()
    for name, source in cells.items():
        Path(folder, f"{name}.py").write_bytes(source)
    sys.path.append(folder)
    importlib.invalidate_caches()
    return pickle.loads(pickled)


def listed(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    result = function(*arguments)
    return list(result) if isinstance(result, Iterator) else result


def _serve_until_return() -> bytes:
    """Serve requests, which may also arrive while a callback waits for its answer."""
    while (message := _channel.receive())[:1] != RETURN:
        _channel.send(respond(message[1:]))
    return message[1:]


def _as_json(*parts: Any) -> bytes:
    return _WRITER.encode(parts).encode()
