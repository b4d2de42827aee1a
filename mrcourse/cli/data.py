"""Define the commands that work on data files."""

import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mrcourse import paths


class EngineName(StrEnum):
    processes = "processes"
    threads = "threads"
    serial = "serial"
    dask = "dask"
    spark = "spark"


class Mark(StrEnum):
    point = "point"
    comma = "comma"


def fetch(
    what: Annotated[list[str] | None, Argument(metavar="[yellow|green] [YYYY-MM...]")] = None,
) -> None:
    """Download official taxi months (default: yellow 2024-01 2024-02) and the zone names."""
    from mrcourse.datasets import fetch

    folder = fetch.fetch(what or [])
    print(f'To run the lessons on these trips: {paths.COMMAND} start --data "{folder}"')


def summarize(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Parquet or CSV files.")],
    by: Annotated[str, Option(help="The column to group by.")] = "PULocationID",
    value: Annotated[str, Option(help="The column of numbers.")] = "fare_amount",
    engine: EngineName = EngineName.processes,
    workers: Annotated[int | None, Option(min=1, help="Default: one for each core.")] = None,
    address: Annotated[str | None, Option(help="An existing Dask or Spark cluster.")] = None,
    decimal: Annotated[Mark | None, Option(help="The decimal mark in CSV files.")] = None,
    verify: Annotated[bool, Option("--verify", help="Compare with DuckDB.")] = False,
    csv: Annotated[bool, Option("--csv", help="Print CSV at full precision.")] = False,
) -> None:
    """Print exact rows, count, sum, min, max and mean for each key."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start idle threads that spin
    gc.set_threshold(1_000_000)  # or a million keys are searched for cycles again and again
    from mrcourse.summary import report, summarize

    with _progress_bar() as progress:
        summary = summarize(
            files,
            by,
            value,
            engine=engine.value,
            workers=workers,
            address=address,
            decimal=decimal.value if decimal else None,
            verify=verify,
            progress=progress,
        )
    (report.write_csv if csv else report.write_table)(summary, sys.stdout)
    for note in summary.notes:
        print(note, file=sys.stderr)
    if verify:
        print(f"Verified: DuckDB agrees on all {len(summary.groups):,} groups.", file=sys.stderr)


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Summarizing", total=None)
        yield lambda done, total: progress.update(bar, completed=done, total=total)
