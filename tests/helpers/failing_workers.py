"""Workers that go wrong. Run as a script, this starts a job that would never end."""

import os
import re
import signal
import sys
import time
from pathlib import Path

from mrcourse.engine import map_tasks


class Unpicklable(Exception):
    def __init__(self, first, second):
        super().__init__(f"{first} and {second}")


def misbehave(task):
    """A task is (what to do, a folder in which to leave the process id)."""
    action, folder = task
    Path(folder, str(os.getpid())).touch()
    if action == "sleep":
        time.sleep(3600)
    if action == "hold the lock":
        re.match(r"(a+)+b", "a" * 80)  # C code, during which no other thread runs
    while len(pids_in(folder)) < 2:
        time.sleep(0.01)  # fail only once the other worker is busy
    Path(folder, "failed").write_text(str(time.time()))
    if action == "raise":
        raise ValueError("no such zone")
    if action == "raise unpicklable":
        raise Unpicklable("this", "that")
    if action == "sys.exit":
        sys.exit(3)
    if action == "os._exit":
        os._exit(3)
    if action == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    return (number for number in range(3))


def pids_in(folder):
    return [int(path.name) for path in Path(folder).iterdir() if path.name.isdigit()]


def slow_echo(task):
    time.sleep(0.2 if task == 0 else 0)
    return [task]


def own_pid(task):
    return os.getpid()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
    map_tasks(misbehave, [(sys.argv[1], sys.argv[2])] * 4, workers=2)
