"""Time `summarize` beside other tools: python -m tests.benchmarks.summarize

Every round runs each contender once, in a new process, so that all of them meet the same noise.
A ratio is the median over the rounds. Memory is measured in a run of its own.
"""

import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mrcourse.datasets.practice import practice_files
from tests.benchmarks.contenders import CONTENDERS, CORES, STATISTICS

ROUNDS = 7
UNUSUAL = ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")
SETTINGS = {name: value for name, value in os.environ.items() if name not in UNUSUAL}
DUCKDB_SCRIPT = """
import sys, duckdb
rows = f"SELECT {key}, {statistics} FROM read_parquet({{sys.argv[2:]}}) GROUP BY 1 ORDER BY 1"
duckdb.sql(rows).write_csv(sys.argv[1])
"""


def jobs(files, key, value):
    start = [sys.executable, "-m", "tests.benchmarks.contenders"]
    return {name: [*start, name, key, value, *files] for name in CONTENDERS}


def commands(files, key, value, scratch):
    script = DUCKDB_SCRIPT.format(key=key, statistics=STATISTICS.format(value))
    options = ["--by", key, "--value", value, "--csv", "--workers", str(CORES)]
    return {
        "DuckDB script": [sys.executable, "-c", script, scratch / "theirs.csv", *files],
        "summarize command": [sys.executable, "-m", "mrcourse", "summarize", *files, *options],
    }


def job_seconds(command, answers):
    keys, values, seconds = subprocess.check_output(command, env=SETTINGS).split()
    answers.add(values)
    assert len(answers) == 1, "the contenders disagree"
    assert int(keys) in (0, 261)
    return float(seconds)


def command_seconds(command, scratch):
    with (scratch / "ours.csv").open("wb") as out:
        start = time.perf_counter()
        subprocess.run(command, env=SETTINGS, stdout=out, check=True)
        return time.perf_counter() - start


def peak_megabytes(command):
    """The most that the process and its children held at once. Shared pages count each time."""
    process, peak = psutil.Popen(command, env=SETTINGS, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.005)
    return peak / 1e6


def compare(title, contenders, seconds_of, rounds=ROUNDS):
    """The first contender is the one that the others are held against."""
    times = [[seconds_of(command) for command in contenders.values()] for _ in range(rounds)]
    print(f"\n| {title} | Seconds | Against DuckDB | Peak MB |\n|---|---|---|---|")
    for place, (name, command) in enumerate(contenders.items()):
        seconds, ratio = median(t[place] for t in times), median(t[place] / t[0] for t in times)
        print(f"| {name} | {seconds:.2f} | {ratio:.2f} | {peak_megabytes(command):,.0f} |")


def on_trips(copies, scratch):
    originals = practice_files() * copies
    files = [shutil.copy(file, scratch / f"{n}.parquet") for n, file in enumerate(originals)]
    columns, answers = ("PULocationID", "fare_amount"), set()
    title = f"{6 * copies} million rows"
    compare(title, jobs(files, *columns), lambda command: job_seconds(command, answers))
    compare(title, commands(files, *columns, scratch), lambda c: command_seconds(c, scratch))


def on_other_keys(scratch):
    rng = np.random.default_rng(0)
    numbers = rng.integers(0, 1_000_000, 6_000_000)

    def as_text(keys):
        return pc.binary_join_element_wise("key", pa.array(keys).cast(pa.string()), "-")

    kinds = {
        "261 text keys": as_text(numbers % 261),
        "A million integer keys": numbers,
        "A million scattered integer keys": numbers * 7_919_123,
        "A million text keys": as_text(numbers),
    }
    for title, keys in kinds.items():
        values = rng.integers(0, 10_000, len(numbers)) / 100
        pq.write_table(pa.table({"k": keys, "v": values}), file := scratch / "keys.parquet")
        contenders = commands([file], "k", "v", scratch)
        compare(title, contenders, lambda command: command_seconds(command, scratch), rounds=3)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        on_trips(1, Path(folder))
        on_trips(10, Path(folder))
        on_other_keys(Path(folder))
