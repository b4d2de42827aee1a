"""Measurements that can only be made beside an answer. Use them with `Answer.through`.

A student's process could report anything, so a check must confirm what earns a point.
"""

import multiprocessing
import threading
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mrcourse.engine.probe import GO, wait_for, where_am_i

PATIENCE = 10  # seconds; only a pool that runs one task at a time waits this long


def peak_memory(answer: Callable[..., Any], *args: Any) -> int:
    tracemalloc.start()
    try:
        answer(*args)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def run_in_pool(answer: Callable[..., Any], tasks: int, look: Callable[[], None]) -> Any:
    """Have `answer(mapper, tasks)` run tasks that wait for each other. Call `look` if two meet."""
    done = threading.Event()

    def watch(folder: Path) -> None:
        def has(visitors: int) -> bool:
            return done.is_set() or len(list(folder.iterdir())) >= visitors

        wait_for(lambda: has(1))
        if tasks > 1 and wait_for(lambda: has(2), PATIENCE) and not done.is_set():
            look()
        (folder / GO).touch()

    usual = multiprocessing.get_start_method(allow_none=True)
    multiprocessing.set_start_method("spawn", force=True)  # as on macOS and Windows
    with TemporaryDirectory(prefix="mrcourse-", ignore_cleanup_errors=True) as folder:
        (watcher := threading.Thread(target=watch, args=[Path(folder)])).start()
        try:
            return answer(where_am_i, [(folder, number) for number in range(tasks)])
        finally:
            done.set()
            watcher.join()
            multiprocessing.set_start_method(usual, force=True)
