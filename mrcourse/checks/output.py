"""Gather what an answer prints or warns while it is checked, and show the gist once.

nbgrader gives no points to a test cell that writes to stderr, even a harmless warning. And one
stray `print`, called for each of a hundred cases, would bury the diagnosis.
"""

import os
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import IO

from mrcourse.boundary.responder import show_warning
from mrcourse.capped_text import CappedText

SHOWN_LINES = 3


@contextmanager
def capture_output() -> Iterator[None]:
    printed = CappedText()
    with tempfile.TemporaryFile() as from_children, warnings.catch_warnings():
        warnings.simplefilter("default")
        warnings.showwarning = show_warning
        try:
            with redirect_stdout(printed), redirect_stderr(printed), _children_to(from_children):
                yield
        finally:
            from_children.seek(0)
            text = printed.getvalue() + from_children.read(10_000).decode(errors="replace")
            _show(text.splitlines())


@contextmanager
def _children_to(file: IO[bytes]) -> Iterator[None]:
    """Child processes write to file descriptors 1 and 2, not to `sys.stdout`."""
    originals = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    try:
        for descriptor in originals:
            os.dup2(file.fileno(), descriptor)
        yield
    finally:
        for descriptor, original in originals.items():
            os.dup2(original, descriptor)
            os.close(original)


def _show(lines: list[str]) -> None:
    for line in list(dict.fromkeys(filter(str.strip, lines)))[:SHOWN_LINES]:
        print(f"Your code printed (this costs no points): {line[:200]}")
