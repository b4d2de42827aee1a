"""`class grade` against stock nbgrader, and its growth with the size of a class.

Run as `python -m tests.benchmarks.grading`, with nothing else running. It takes about ten minutes.
"""

import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from nbgrader.api import Gradebook

from mrcourse import paths
from mrcourse.datasets import practice_trips
from tests.helpers.classes import NAME, as_bytes, hand_in, notebook, small_class
from tests.helpers.support import ASSIGNMENTS

FIRST_HALF = ASSIGNMENTS[:4]
PER_ASSIGNMENT = 5


def measure(folder, *arguments):
    """Seconds, the peak memory of the command itself, and that of all its processes, in MB."""
    began, own, whole = time.monotonic(), 0, 0
    job = psutil.Popen([sys.executable, "-m", *arguments], cwd=folder, stderr=subprocess.DEVNULL)
    while job.poll() is None:
        with suppress(psutil.Error):
            sizes = [process.memory_info().rss for process in [job, *job.children(recursive=True)]]
            own, whole = max(own, sizes[0]), max(whole, sum(sizes))
        time.sleep(0.1)
    assert job.wait() == 0
    return time.monotonic() - began, own / 2**20, whole / 2**20


def filled_class(folder, names, students):
    course = small_class(folder, names=names)
    for name in names:
        content = as_bytes(notebook(name))
        for student in range(students):
            hand_in(course, f"student{student}", content, name=name)
    return course


def total_score(folder):
    with Gradebook(f"sqlite:///{folder / 'gradebook.db'}") as book:
        return sum(work.code_score for each in book.assignments for work in each.submissions)


def against_stock(scratch):
    ours = filled_class(scratch / "ours", FIRST_HALF, PER_ASSIGNMENT).root
    stock = shutil.copytree(ours, scratch / "stock")
    (stock / "nbgrader_config.py").unlink()
    theirs = {name: measure(stock, "nbgrader", "autograde", name)[0] for name in FIRST_HALF}
    first, again = (measure(ours, "mrcourse", "class", "grade", ".")[0] for _ in range(2))
    assert total_score(ours) == total_score(stock) > 0
    print(
        "stock nbgrader autograde:", {name: round(seconds, 1) for name, seconds in theirs.items()}
    )
    total = sum(theirs.values())
    print(f"stock {total:.1f} s, class grade {first:.1f} s: {total / first:.2f} times as fast")
    print(f"class grade again, with nothing changed: {again:.1f} s")


def growth(scratch):
    for students in (30, 300):
        root = filled_class(scratch / str(students), [NAME], students).root
        seconds, own, whole = measure(root, "mrcourse", "class", "grade", ".")
        print(
            f"{students} submissions: {seconds:.0f} s, grader {own:.0f} MB, in all {whole:.0f} MB"
        )


if __name__ == "__main__":
    paths.put_scripts_on_path()
    practice_trips()
    with TemporaryDirectory() as folder:
        against_stock(Path(folder))
        growth(Path(folder))
