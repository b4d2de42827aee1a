"""Run the summary job from files to groups."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import pyarrow as pa

from mrcourse.engine import TaskFailed, opened, run
from mrcourse.engine.engines import Engine
from mrcourse.errors import BadInput
from mrcourse.files.csv_file import CsvFile
from mrcourse.summary.finish import Group, finish
from mrcourse.summary.sources import DecimalMark, Source, check_files, is_parquet, parquet_source
from mrcourse.summary_worker import partials as worker
from mrcourse.summary_worker.values import BadValue

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class Summary:
    by: str
    value: str
    groups: list[Group]
    notes: list[str]  # whatever in the files was not a row of data

    def to_frame(self) -> "pd.DataFrame":
        """Return the groups as a frame indexed by key, with NaN for "no key"."""
        import pandas as pd

        from mrcourse.summary.keys import NUMBER

        frame = pd.DataFrame(self.groups, columns=Group._fields).set_index("key")
        if all(re.fullmatch(NUMBER, group.key) for group in self.groups if group.key):
            frame.index = pd.to_numeric(frame.index)
        return frame.rename_axis(self.by)


def summarize(
    files: Sequence[str | Path],
    by: str = "PULocationID",
    value: str = "fare_amount",
    *,
    engine: Engine = "processes",
    workers: int | None = None,
    address: str | None = None,
    decimal: DecimalMark = None,
    verify: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Summary:
    """Find rows, count, sum, min, max and mean of `value` for each `by` in Parquet or CSV files."""
    with TemporaryDirectory(prefix="mrcourse-") as scratch:
        sources = _open_sources([Path(file) for file in files], by, value, Path(scratch), decimal)
        with opened(engine, workers, address) as running:
            groups = _run(sources, value, running, progress)
        if verify:
            from mrcourse.summary.verify import verify_with_duckdb  # slow to import

            verify_with_duckdb(groups, sources)
    return Summary(by.strip(), value.strip(), groups, [n for s in sources for n in s.notes])


def _open_sources(
    files: Sequence[Path], by: str, value: str, scratch: Path, decimal: DecimalMark
) -> list[Source]:
    check_files(files)
    sources = []
    for number, path in enumerate(files):
        if is_parquet(path):
            sources.append(parquet_source(path, by, value))
        else:
            from mrcourse.summary.csv_source import csv_source  # slow to import

            copy = scratch / f"{number}.parquet"
            sources.append(csv_source(CsvFile(path, [by, value]), copy, decimal))
    return sources


def _run(
    sources: list[Source],
    value: str,
    engine: Engine,
    progress: Callable[[int, int], None],
) -> list[Group]:
    source_of = {task: source for source in sources for task in source.tasks()}
    if not source_of:
        return []
    done = iter(range(2, len(source_of) + 1))

    def merge(left: worker.Partial, right: worker.Partial) -> worker.Partial:
        progress(next(done), len(source_of))
        return worker.merge(left, right)

    try:
        return finish(run(worker.map_partition, source_of, merge, engine=engine))
    except TaskFailed as failure:
        _raise_if_bad_input(failure.__cause__, source_of[failure.task], value)
        raise


def _raise_if_bad_input(cause: BaseException | None, source: Source, column: str) -> None:
    if isinstance(cause, BadValue):
        text, reason = cause.args
        remedy = "Correct it, leave the cell empty, or choose another column with --value."
        if re.fullmatch(r"[+-]?[0-9]+,[0-9]+([eE][+-]?[0-9]+)?", text):
            remedy = (
                "If that is a decimal comma, pass --decimal comma. If it marks thousands, save "
                "the numbers without it."
            )
        place = source.place_of(text)
        raise BadInput(f"{place}: {text[:80]!r} in column {column!r} {reason}. {remedy}") from None
    if isinstance(cause, FileNotFoundError):
        copy = "" if source.csv is None else " For a CSV file, set TMPDIR to a shared folder."
        raise BadInput(
            f"A worker cannot find {source.parquet}. Every machine of a cluster must see the "
            f"file at that same path.{copy}"
        ) from None
    if isinstance(cause, OSError | pa.ArrowInvalid):
        reason = " ".join(str(cause).split())
        raise BadInput(f"{source.given} is damaged ({reason}). Get a fresh copy.") from None
