"""A mapper that reports where it ran. It is light to import, so a pool of them starts fast."""

import multiprocessing
from typing import Any, NamedTuple


class Visit(NamedTuple):
    task: Any
    process_kind: str  # such as SpawnProcess


def where_am_i(task: Any) -> Visit:
    return Visit(task, type(multiprocessing.current_process()).__name__)
