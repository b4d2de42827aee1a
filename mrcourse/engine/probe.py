"""The task with which the checker tries a pool. It is light to import, so processes start fast."""

import itertools
import multiprocessing
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

GO = "go"
NAP = 0.005  # seconds
STRAGGLE = 0.25  # so that the first task ends last, and an answer must wait for it


class Visit(NamedTuple):
    number: int
    process_kind: str  # such as SpawnProcess


def where_am_i(task: tuple[str, int]) -> Visit:
    """The task's path is a folder, in which a spawned process signs in and waits for the word."""
    folder, kind = Path(task[0]), type(multiprocessing.current_process()).__name__
    if kind == "SpawnProcess":
        (folder / str(os.getpid())).touch()
        wait_for(lambda: (folder / GO).exists() or not folder.exists())
        time.sleep(STRAGGLE if task[1] == 0 else 0)
    return Visit(task[1], kind)


def wait_for(condition: Callable[[], bool], seconds: float = float("inf")) -> bool:
    """Count naps and read no clock, so that a pause of the machine uses up no patience."""
    for naps in itertools.count():
        if condition() or naps * NAP > seconds:
            break
        time.sleep(NAP)
    return condition()
