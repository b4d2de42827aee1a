"""Time `class grade`, and its growth with a class's size: python -m tests.benchmarks.grading"""

import csv
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from mrcourse import paths
from mrcourse.classroom import demo
from mrcourse.study.guides import source_of
from tests.helpers.classes import NAME, as_bytes, hand_in, notebook, small_class
from tests.helpers.support import WITHOUT_SPARK, mrcourse

PER_ASSIGNMENT = 2
GRADE = [sys.executable, "-P", "-m", "mrcourse", "class", "grade", "."]


def measure(folder):
    """Return seconds, and the peak memory of all the command's processes in MB."""
    began, peak = time.monotonic(), 0
    job = psutil.Popen(GRADE, cwd=folder, stderr=subprocess.DEVNULL)
    while job.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in [job, *job.children(recursive=True)]))
        time.sleep(0.2)
    assert job.wait() == 0
    return time.monotonic() - began, peak / 2**20


def every_assignment(folder, label, submissions):
    assert mrcourse("class", "new", folder).returncode == 0
    for name, content in submissions.items():
        for student in range(PER_ASSIGNMENT):
            own = content + b" " * student  # files that are the same would be graded once
            paths.write_file(folder / f"submitted/s{student}/{name}/{name}.ipynb", own)
    seconds, memory = measure(folder)
    rows = list(csv.DictReader(mrcourse("class", "export", folder).stdout.splitlines()))
    points = sum(float(row["auto_score"] or 0) for row in rows)
    print(
        f"{len(rows)} {label}: {seconds:.0f} s and {memory:.0f} MB; {points:g} points", flush=True
    )


def growth(scratch):
    for students in (30, 300):
        course, content = small_class(scratch / str(students)), as_bytes(notebook())
        for student in range(students):
            hand_in(course, f"student{student}", content + b" " * student)
        (seconds, memory), (again, _) = measure(course.root), measure(course.root)
        print(f"{students} of {NAME}: {seconds:.0f} s and {memory:.0f} MB; again {again:.1f} s")


def with_slips(name):
    right = demo.solutions(source_of(name))
    return demo.answered(source_of(name), {cell: demo.with_slips(c) for cell, c in right.items()})


if __name__ == "__main__":
    paths.put_scripts_on_path()
    sound = {name: as_bytes(notebook(name)) for name in WITHOUT_SPARK}
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        every_assignment(scratch / "sound", "sound", sound)
        mistaken = {name: as_bytes(with_slips(name)) for name in sound}
        every_assignment(scratch / "mistaken", "mistaken", mistaken)
        growth(scratch)
