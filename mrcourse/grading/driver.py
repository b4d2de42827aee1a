"""The process in which a learner's cells run: an IPython shell that takes JSON on stdin.

It stands in for a Jupyter kernel. It needs no socket, so a sandbox can have no network at all,
and it runs a test itself, so nothing that a learner installs in IPython can rewrite one.
"""

import _thread
import json
import os
import queue
import signal
import sys
import threading
from contextlib import redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from mrcourse.capped_text import CappedText
from mrcourse.grading.integrity import Originals

CORES = 2  # so that a pool of the default size behaves alike on every grader's machine


class _Shell(InteractiveShell):
    def enable_gui(self, gui: Any = None) -> None:
        """`%matplotlib inline` asks for this, and there is no screen."""

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Errors are reported in the reply. A traceback could show a hidden test."""

    showsyntaxerror = showtraceback


class Driver:
    def __init__(self) -> None:
        settings = {"HistoryManager": {"enabled": False}, "InteractiveShell": {"colors": "nocolor"}}
        self._shell = _Shell.instance(config=Config(settings))
        self._originals = Originals()
        self._plain_python = TransformerManager().transform_cell

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        output, replaced, error = CappedText(), [], None
        try:
            with redirect_stdout(output), redirect_stderr(output):
                if request["kind"] != "learner":
                    replaced = self._originals.restore()
                self._run(request["kind"], request["code"])
        except BaseException as raised:
            error = [type(raised).__name__, str(raised)[: CappedText.LIMIT]]
        return {
            "id": request["id"],
            "error": error,
            "output": output.getvalue(),
            "replaced": replaced,
        }

    def _run(self, kind: str, code: str) -> None:
        names = self._shell.user_ns
        if kind == "test":
            # A copy, in which `check` and `np` are what the course imported under those names.
            scope = names | self._originals.imported
            before = dict(scope)
            exec(compile(self._plain_python(code), "<test>", "exec"), scope)
            names.update({k: v for k, v in scope.items() if k not in before or before[k] is not v})
            return
        before = dict(names)
        self._shell.run_cell(code, store_history=True).raise_error()
        if kind == "course":
            self._originals.remember({k: v for k, v in names.items() if before.get(k) is not v})


def main() -> None:
    requests, replies = _take_over_standard_streams()
    os.cpu_count = lambda: CORES
    signal.signal(signal.SIGINT, signal.default_int_handler)
    waiting: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, waiting), daemon=True).start()
    driver, encode = Driver(), json.JSONEncoder().encode
    while True:
        with suppress(KeyboardInterrupt):  # one that came just too late for its cell
            replies.write(encode(driver.answer(waiting.get())) + "\n")
            replies.flush()


def _take_over_standard_streams() -> tuple[TextIO, TextIO]:
    """Keep stdin and stdout for ourselves. What child processes print is thrown away."""
    ours = os.fdopen(os.dup(0), "r"), os.fdopen(os.dup(1), "w")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    return ours


def _listen(requests: TextIO, waiting: "queue.SimpleQueue[dict[str, Any]]") -> None:
    for request in map(json.loads, requests):
        if request["kind"] != "interrupt":
            waiting.put(request)
        elif sys.platform == "win32":
            _thread.interrupt_main()
        else:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    if sys.platform != "win32":  # the grader is gone
        os.killpg(0, signal.SIGKILL)
    os._exit(1)
