"""One way to summarize files: python -m tests.benchmarks.contenders NAME KEY VALUE FILE...

Prints the number of keys, the number of values and the seconds of the last run. Each contender
imports only what it needs, since its memory and its start-up are measured too.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import reduce
from multiprocessing import get_context

CORES = 2
STATISTICS = "count(*), count({0}), sum({0}), min({0}), max({0}), avg({0})"


def row_groups(files):
    import pyarrow.parquet as pq

    return [(file, n) for file in files for n in range(pq.read_metadata(file).num_row_groups)]


def serial_pandas(files, key, value, _):
    import pandas as pd

    rows = pd.concat(pd.read_parquet(file, columns=[key, value]) for file in files)
    table = rows.groupby(key)[value].agg(["size", "count", "sum", "min", "max", "mean"])
    return len(table), table["count"].sum()


def lesson_04(files, key, value, pool):
    from workers import taxi

    with nullcontext(pool) if pool else spawn_pool() as running:
        table = reduce(taxi.merge_partials, running.map(taxi.map_partition, row_groups(files), 1))
    return len(table), table["count"].sum()


def our_summarize(files, key, value, pool):
    from mrcourse.summary import summarize

    groups = summarize(files, key, value, engine=pool).groups
    return len(groups), sum(group.count for group in groups)


def in_duckdb(files, key, value, _):
    import duckdb

    query = f"SELECT {key}, {STATISTICS.format(value)} FROM read_parquet(?) GROUP BY 1 ORDER BY 1"
    rows = duckdb.execute(query, [files]).fetchall()
    return len(rows), sum(row[2] for row in rows)


def in_polars(files, key, value, _):
    import polars as pl

    x = pl.col(value)
    columns = {"n": x.count(), "sum": x.sum(), "min": x.min(), "max": x.max(), "mean": x.mean()}
    table = pl.scan_parquet(files).group_by(key).agg(pl.len(), **columns).sort(key).collect()
    return len(table), table["n"].sum()


def decode_only(files, key, value, _):
    import pyarrow.parquet as pq

    def rows(task):
        with pq.ParquetFile(task[0], page_checksum_verification=True) as file:
            return len(file.read_row_group(task[1], [key, value], use_threads=False))

    with ThreadPoolExecutor(CORES) as threads:
        return 0, sum(threads.map(rows, row_groups(files)))


def spawn_pool():
    return get_context("spawn").Pool(CORES)


def our_pool():
    from mrcourse.engine import SpawnPool

    return SpawnPool(CORES)


CONTENDERS = {  # the job, and what is kept warm for it
    "DuckDB": (in_duckdb, nullcontext),
    "Decoding alone": (decode_only, nullcontext),
    "Polars": (in_polars, nullcontext),
    "summarize, warm pool": (our_summarize, our_pool),
    "Lesson 04, warm pool": (lesson_04, spawn_pool),
    "Lesson 04, cold pool": (lesson_04, nullcontext),
    "Serial pandas": (serial_pandas, nullcontext),
}

if __name__ == "__main__":
    name, key, value, *files = sys.argv[1:]
    job, warm = CONTENDERS[name]
    with warm() as pool:
        job(files, key, value, pool)
        start = time.perf_counter()
        print(*job(files, key, value, pool), time.perf_counter() - start)
