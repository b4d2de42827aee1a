"""How soon does a job end after something goes wrong? Run as `python -m tests.benchmarks.failures`.

The clock runs from the fault until the caller has its error and every worker is gone.
"""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from mrcourse.engine import TaskFailed, map_tasks
from tests.helpers.endless_job import start_endless_job
from tests.helpers.failing_workers import misbehave
from tests.helpers.kernel import real_kernel
from tests.helpers.support import is_gone, wait_until

REPEATS = 5


def failing_worker(action, folder):
    with suppress(TaskFailed):
        map_tasks(misbehave, [("sleep", folder), (action, folder)], workers=2)
    return time.time() - float(Path(folder, "failed").read_text())


def signalled_parent(number, folder):
    job, children = start_endless_job("sleep", folder)
    began = time.time()
    (os.killpg if number == signal.SIGINT else os.kill)(job.pid, number)
    job.communicate()
    wait_until(lambda: all(map(is_gone, children)))
    return time.time() - began


def function_from_a_cell(call, folder):
    with real_kernel(folder) as run:
        run("%load_ext mrcourse\nimport multiprocessing\ndef f(x): return x")
        began = time.time()
        assert run(call).name == "NotImportable"
        return time.time() - began


FAULTS = {
    "a cell's function, runner": (
        function_from_a_cell,
        "from mrcourse.engine import map_tasks\nmap_tasks(f, [1])",
    ),
    "a cell's function, plain Pool": (
        function_from_a_cell,
        "with multiprocessing.get_context('spawn').Pool(2) as pool: pool.map(f, [1])",
    ),
    "a worker raises": (failing_worker, "raise"),
    "a worker is killed": (failing_worker, "kill"),
    "an interrupt": (signalled_parent, signal.SIGINT),
    "the parent is killed": (signalled_parent, signal.SIGKILL),
}

if __name__ == "__main__":
    for name, (scenario, argument) in FAULTS.items():
        seconds = []
        for _ in range(REPEATS):
            with TemporaryDirectory() as scratch:
                seconds.append(scenario(argument, scratch))
        print(f"{name:32}slowest of {REPEATS}: {max(seconds):.3f} s")
