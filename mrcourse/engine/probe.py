"""What the checker runs in new processes. It is light to import, so that they start fast."""

import multiprocessing
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

PATIENCE = 10  # seconds; only a job that runs one task at a time waits this long


class Visit(NamedTuple):
    task: tuple[str, int]
    process_kind: str  # such as SpawnProcess
    had_company: bool


def results_of(function: Callable[..., Any], calls: list[tuple[Any, ...]]) -> list[Any]:
    results = (function(*call) for call in calls)
    return [list(result) if isinstance(result, Iterator) else result for result in results]


def where_am_i(task: tuple[str, int]) -> Visit:
    """The task's path is a folder, in which processes wait until they have seen each other."""
    folder, kind = Path(task[0]), type(multiprocessing.current_process()).__name__
    gave_up = folder / "gave up"
    (folder / str(os.getpid())).touch()
    deadline = time.monotonic() + PATIENCE
    while kind == "SpawnProcess" and len(list(folder.iterdir())) < 2:
        if time.monotonic() > deadline:
            gave_up.touch()
        time.sleep(0.005)
    return Visit(task, kind, not gave_up.exists())
