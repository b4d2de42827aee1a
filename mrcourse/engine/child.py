"""Answer the parent's calls from inside a worker process."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from mrcourse.engine.pickling import pack


@dataclass
class Raised:
    """This holds an exception in a form that can always be sent to the parent."""

    description: str
    pickled: bytes | None


def serve(connection: Connection) -> None:
    """Answer one call after another until the parent hangs up."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what an interrupt means
    _exit_with_parent()
    with suppress(EOFError, ConnectionError):
        while True:
            connection.send_bytes(_answer(connection.recv_bytes()))


def describe(error: BaseException) -> str:
    """The error, and the last line of the user's own code that it passed through."""
    text = f"{type(error).__name__}: {error}".strip().removesuffix(":")
    frames = [f for f in traceback.extract_tb(error.__traceback__) if _is_users(f.filename)]
    if not frames:
        return text
    return f"{text}\n  in {frames[-1].name}, line {frames[-1].lineno}: {frames[-1].line}"


def _is_users(filename: str) -> bool:
    path = Path(filename)
    libraries = [Path(os.__file__).parent, Path(__file__).parent.parent]
    in_library = "site-packages" in path.parts or any(map(path.is_relative_to, libraries))
    return filename.startswith("<ipython-input") or (path.is_absolute() and not in_library)


def _answer(request: bytes) -> bytes:
    try:
        function, args, kwargs = pickle.loads(request)
        return pack(function(*args, **kwargs))
    except BaseException as error:  # even sys.exit() is a failed task, not a reason to stop
        return pack(Raised(describe(error), _pickled_if_possible(error)))
    finally:
        sys.stdout.flush()  # the pool may be stopped as soon as it has this answer


def _pickled_if_possible(error: BaseException) -> bytes | None:
    with suppress(Exception):
        pickled = pickle.dumps(error)
        pickle.loads(pickled)  # many exceptions can be pickled and then not unpickled
        return pickled
    return None


def _exit_with_parent() -> None:
    parent: Any = multiprocessing.parent_process()

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    if sys.platform == "linux":
        # That thread cannot run while C code holds the interpreter's lock. Linux can send a
        # fatal SIGIO when the parent's end of the pipe closes, which needs no Python at all.
        import fcntl

        fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)
