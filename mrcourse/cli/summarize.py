"""Define the `summarize` command.

It alone reads its arguments with argparse: importing Typer takes as long as 25 million rows do.
"""

import gc
import os
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mrcourse import paths

HELP = "Print exact rows, count, sum, min, max and mean for each key."


def summarize(arguments: list[str]) -> None:
    options = vars(_parser().parse_intermixed_args(arguments))
    as_csv = options.pop("csv")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start idle threads that spin
    gc.set_threshold(1_000_000)  # or all that is imported is searched for cycles again and again
    from mrcourse.summary import csv_output, job, table_output

    with _progress_bar() as progress:
        summary = job.summarize(**options, progress=progress)
    (csv_output.write_csv if as_csv else table_output.write_table)(summary, sys.stdout)
    for note in summary.notes:
        print(note, file=sys.stderr)
    if options["verify"]:
        print(f"Verified: DuckDB agrees on all {len(summary.groups):,} groups.", file=sys.stderr)
    gc.freeze()  # spares one more such search at exit


def _parser() -> ArgumentParser:
    parser = ArgumentParser(f"{paths.COMMAND} summarize", description=HELP, allow_abbrev=False)
    add, default = parser.add_argument, "Default: %(default)s."
    add("files", nargs="+", metavar="PATH", help="Parquet or CSV files, or folders of them.")
    add("--by", default="PULocationID", metavar="COL", help=f"The column to group by. {default}")
    add("--value", default="fare_amount", metavar="COL", help=f"The column of numbers. {default}")
    engines = ["threads", "processes", "serial", "dask", "spark"]
    add("--engine", choices=engines, default="threads", help=default)
    add("--workers", type=int, metavar="N", help="Default: one for each core.")
    add("--address", help="An existing Dask or Spark cluster.")
    add("--decimal", choices=["point", "comma"], help="The decimal mark in CSV files.")
    add("--keys", choices=["text", "number"], help="Whether 1.1 and 1.10 are two keys, or one.")
    add("--verify", action="store_true", help="Compare with DuckDB.")
    add("--csv", action="store_true", help="Print CSV at full precision.")
    return parser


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
