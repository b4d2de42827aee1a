"""Time `summarize` beside DuckDB: python -m tests.benchmarks.summarize TRIPS.csv

Each is a whole command that writes the same table. Every round runs each once, so that all meet the
same noise, and a ratio is the median over the rounds. Memory is measured in a run of its own.
"""

import gzip
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from mrcourse.datasets.practice import practice_files

MOST_ROUNDS, LEAST_ROUNDS, SECONDS_A_CASE = 15, 3, 20
ROWS = 6_000_000
KEY, VALUE = "PULocationID", "fare_amount"
UNUSUAL = ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")
SETTINGS = {name: value for name, value in os.environ.items() if name not in UNUSUAL}
DUCKDB_SCRIPT = f"""
import sys, duckdb
rows = f"read_{{'csv' if '.csv' in sys.argv[1] else 'parquet'}}({{sys.argv[1:]}})"
statistics = "count(*), count(x), sum(x), min(x), max(x), avg(x)".replace("(x)", "({VALUE})")
query = f"SELECT {KEY}, {{statistics}} FROM {{rows}} GROUP BY 1 ORDER BY 1"
duckdb.execute(f"SET enable_progress_bar = false; COPY ({{query}}) TO '/dev/stdout'")
"""


def seconds(command, output):
    with output.open("wb") as out:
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


def compare(title, files, scratch):
    theirs = [sys.executable, "-c", DUCKDB_SCRIPT, *files]
    ours = [sys.executable, "-m", "mrcourse", "summarize", *files, "--csv"]
    commands = [theirs, ours, [*ours, "--engine=processes"]]
    outputs = [scratch / f"{number}.out" for number in range(len(commands))]
    rounds = []
    while len(rounds) < (MOST_ROUNDS if np.sum(rounds) < SECONDS_A_CASE else LEAST_ROUNDS):
        rounds.append([*map(seconds, commands, outputs)])
    times = np.array(rounds)
    tables = [pd.read_csv(output, header=None, skiprows=1) for output in outputs]
    for table in tables[1:]:
        pd.testing.assert_frame_equal(table, tables[0], rtol=1e-9)
    ratios = times[:, 1:] / times[:, :1]
    figures = [*np.median(times[:, :2], axis=0), *np.median(ratios, axis=0)]
    memory = peak_megabytes(ours)
    print(f"| {title} |", *(f"{x:.2f} |" for x in figures), f"{memory:,.0f} |", flush=True)


def csv_cases(trips, scratch):
    header, _, body = trips.read_bytes().partition(b"\n")
    body = body.rstrip() + b"\n"
    file, copies = scratch / "trips.csv", round(ROWS / body.count(b"\n"))
    file.write_bytes(header + b"\n" + body * copies)
    yield "Taxi CSV, 6 million rows", [file]
    with file.open("ab") as longer:
        for _ in range(9):
            longer.write(body * copies)
    yield "The same, 60 million rows", [file]
    pyarrow.csv.write_csv(pa.concat_tables([pyarrow.csv.read_csv(trips)] * copies), file)
    yield "The 6 million, with quotes around text", [file]
    packed = file.with_suffix(".csv.gz")
    packed.write_bytes(gzip.compress(header + b"\n" + body * copies, 1))
    yield "The 6 million, gzipped", [packed]


def parquet_cases(scratch):
    copies = enumerate(practice_files() * 10)
    files = [shutil.copy(file, scratch / f"{number}.parquet") for number, file in copies]
    yield "Parquet, 6 million rows", practice_files()
    yield "Parquet, 60 million rows", files


def key_cases(scratch):
    rng, file = np.random.default_rng(0), scratch / "keys.parquet"
    scattered = rng.integers(0, 2**62, 1_000_000)

    def written(keys):
        values = rng.integers(0, 10_000, len(keys)) / 100
        pq.write_table(pa.table({KEY: keys, VALUE: values}), file)
        return [file]

    yield "A million scattered keys in 6 million rows", written(rng.choice(scattered, ROWS))
    copies = [shutil.copy(file, scratch / f"keys {number}.parquet") for number in range(80)]
    for count in (10, 40, 80):
        memory = peak_megabytes(
            [sys.executable, "-m", "mrcourse", "summarize", *copies[:count], "--csv"]
        )
        print(f"| The same keys in {6 * count} million rows | | | | | {memory:,.0f} |", flush=True)
    texts = pa.array(rng.integers(0, 1_000_000, ROWS)).cast(pa.string())
    texts = pc.binary_join_element_wise("key", texts, "-")
    yield "A million text keys in 6 million rows", written(texts)


if __name__ == "__main__":
    print("| | DuckDB, seconds | `summarize` | Ratio | With processes | MB |\n" + "|---" * 6 + "|")
    with TemporaryDirectory() as folder:
        scratch, trips = Path(folder), Path(sys.argv[1])
        for cases in (csv_cases(trips, scratch), parquet_cases(scratch), key_cases(scratch)):
            for title, files in cases:
                compare(title, files, scratch)
