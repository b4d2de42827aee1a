"""Run the summary job from files to groups."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from mrcourse.engine import TaskFailed, opened, run
from mrcourse.engine.cores import usable_cores
from mrcourse.engine.engines import Engine
from mrcourse.errors import BadInput
from mrcourse.summary import ambiguities
from mrcourse.summary.finish import Group, KeyKind, Table, finish
from mrcourse.summary.folders import data_files
from mrcourse.summary.sources import DecimalMark, Source, open_source
from mrcourse.summary_worker import task as worker
from mrcourse.summary_worker.errors import BadFile

if TYPE_CHECKING:
    import pandas as pd

# Every task's partial may be in memory at once, so more rows make longer tasks and not more.
TASKS_A_WORKER = 16
TASKS_ON_A_CLUSTER = 256
Progress = Callable[[int, int], None]


@dataclass(repr=False, eq=False)
class Summary:
    by: str
    value: str
    table: Table
    notes: list[str]  # what was left out of the files, or merged

    @cached_property
    def groups(self) -> list[Group]:
        return self.table.groups()

    def __repr__(self) -> str:
        return f"Summary(by={self.by!r}, value={self.value!r}, groups={self.groups})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Summary) and repr(self) == repr(other)

    def to_frame(self) -> "pd.DataFrame":
        """Return the groups as a frame indexed by key, with NaN for "no key"."""
        import pandas as pd

        frame = pd.DataFrame(self.groups, columns=Group._fields).set_index("key")
        if self.table.has_numeric_keys:
            frame.index = pd.to_numeric(frame.index)
        return frame.rename_axis(self.by)


def summarize(
    files: str | Path | Sequence[str | Path],
    by: str = "PULocationID",
    value: str = "fare_amount",
    *,
    engine: Engine = "threads",
    workers: int | None = None,
    address: str | None = None,
    decimal: DecimalMark = None,
    keys: KeyKind = None,
    verify: bool = False,
    progress: Progress = lambda done, total: None,
) -> Summary:
    """Find rows, count, sum, min, max and mean of `value` for each `by`, in files and folders."""
    notes: list[str] = []
    given = [files] if isinstance(files, str | Path) else files
    paths = data_files([Path(file) for file in given], notes)
    sources = [open_source(path, by, value, decimal) for path in paths]
    most_tasks = TASKS_ON_A_CLUSTER if address else TASKS_A_WORKER * (workers or usable_cores())
    with opened(engine, workers, address) as running:
        job = _Job(running, engine == "threads", most_tasks, progress)
        whole, noticed = job.run(sources)
        ambiguities.refuse_thousands(sources, noticed)
        table = finish(whole, keys)
        notes += ambiguities.settle_keys(
            table, keys, sources, lambda source: finish(job.run([source]).partial, keys)
        )
    notes += ambiguities.left_out(sources, noticed)
    summary = Summary(by.strip(), value.strip(), table, notes)
    if verify:
        from mrcourse.summary.verify import verify_with_duckdb  # slow to import

        verify_with_duckdb(summary.groups, sources, decimal, keys)
    return summary


@dataclass
class _Job:
    engine: Engine
    is_in_threads: bool
    most_tasks: int
    progress: Progress

    def run(self, sources: list[Source]) -> worker.Result:
        try:
            return self._map_and_merge(sources)
        except BadInput:
            # A split may have begun inside a quoted field of several lines. If so, the one before
            # it has ended there and failed. Only reading from the top tells that from a fault.
            if not any(source.csv and len(source.splits) > 1 for source in sources):
                raise
        return self._map_and_merge([source.unsplit() for source in sources])

    def _map_and_merge(self, sources: list[Source]) -> worker.Result:
        splits = [split for source in sources for split in source.splits]
        total, done = max(1, min(len(splits), self.most_tasks)), count(2)
        ends = [len(splits) * number // total for number in range(total + 1)]
        tasks = [splits[start:end] for start, end in pairwise(ends)]

        def merge(left: worker.Result, right: worker.Result) -> worker.Result:
            self.progress(next(done), total)
            return worker.merge(left, right)

        is_over = threading.Event()
        mapper = partial(worker.map_task, is_over=is_over if self.is_in_threads else None)
        try:
            return run(mapper, tasks, merge, engine=self.engine)
        except TaskFailed as failure:
            if isinstance(failure.__cause__, BadFile):
                raise BadInput(str(failure.__cause__)) from None
            raise
        finally:
            is_over.set()
