"""Predict what a design pattern sends and holds. The truth is a run of the engine."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from mrcourse.checks import Mistake, Section
from mrcourse.engine import Job, Trace, run_job, split_into
from mrcourse.engine.records.attempts import committed
from mrcourse.practice import wording
from mrcourse.practice.by_hand import BY_HAND, Fact, Prediction, from_map_tasks, values_of
from mrcourse.practice.problem import Problem

Pairs = list[tuple[Any, Any]]
_NEIGHBOURS_CODE = """\
def neighbours(line):
    return [(zone, line[at + 1 : at + 1 + WINDOW]) for at, zone in enumerate(line[:-1])]


def map_pairs(line):
    return [((zone, other), 1) for zone, others in neighbours(line) for other in others]


def map_stripes(line):
    return [(zone, Counter(others)) for zone, others in neighbours(line)]"""
_BANDS_CODE = """\
def mapper(record):
    kind, number, entries = record
    if kind == "row":
        return [((number // {height}, band), record) for band in range({column_bands})]
    return [((band, number // {width}), record) for band in range({row_bands})]"""


@dataclass(frozen=True)
class Cooccurrence:
    partitions: list[list[list[str]]]  # of lines, each a list of zones
    window: int

    def facts(self) -> dict[str, Fact]:
        pairs, stripes = self._run(self._map_pairs), self._run(self._map_stripes)
        zone, row = max(sorted(stripes.result.items()), key=lambda stripe: len(stripe[1]))
        widest = f"{len(row)}, in {wording.literal({zone: dict(sorted(row.items()))})}"
        return {
            "pairs_emitted": _emitted(pairs, "map_pairs"),
            "pairs_shuffled": _shuffled(pairs, "pairs"),
            "stripes_emitted": _emitted(stripes, "map_stripes"),
            "stripes_shuffled": _shuffled(stripes, "stripes"),
            "widest_stripe": Fact(len(row), "the most entries in one stripe of the result", widest),
        }

    def _run(self, mapper: Any) -> Trace:
        job = Job(mapper, _added, lambda key, values: [(key, _added(key, values))])
        return run_job(job, self.partitions, keep_steps=False)

    def _map_stripes(self, line: list[str]) -> Pairs:
        return [(z, Counter(line[at + 1 :][: self.window])) for at, z in enumerate(line[:-1])]

    def _map_pairs(self, line: list[str]) -> Pairs:
        stripes = self._map_stripes(line)
        return [((zone, other), 1) for zone, stripe in stripes for other in stripe.elements()]


@dataclass(frozen=True)
class Product:
    """A's rows are cut into `row_bands` bands of `height`, and B's columns likewise."""

    row_bands: int
    height: int
    column_bands: int
    width: int
    length: int  # of a row, and of a column

    def facts(self) -> dict[str, Fact]:
        rows, columns = self.row_bands * self.height, self.column_bands * self.width
        records = [("row", i, [0] * self.length) for i in range(rows)]
        records += [("column", k, [0] * self.length) for k in range(columns)]
        job = Job(self._map, lambda _, held: sum(len(entries) for *_, entries in held))
        of_row, of_column = (run_job(job, [[records[at]]]).shuffled for at in (0, -1))
        sizes = run_job(job, split_into(records, 2), keep_steps=False).result.values()
        return {
            "row_replication": Fact(
                of_row,
                "the number of pairs that the mapper emits for one row of A",
                f"{of_row}, one for each band of columns",
            ),
            "column_replication": Fact(
                of_column,
                "the number of pairs that the mapper emits for one column of B",
                f"{of_column}, one for each band of rows",
            ),
            "numbers_shuffled": Fact(
                sum(sizes),
                "how many entries of A and B cross the shuffle, counting every copy",
                f"{sum(sizes)}, which is ({rows} * {of_row} + {columns} * {of_column}) records "
                f"of {self.length} entries",
            ),
            "reducer_size": Fact(
                max(sizes),
                "how many entries of A and B one call of the reducer gets",
                f"{max(sizes)}, which is ({self.height} + {self.width}) records of {self.length}",
            ),
        }

    def _map(self, record: tuple[str, int, list[int]]) -> Pairs:
        kind, number, _ = record
        if kind == "row":
            return [((number // self.height, band), record) for band in range(self.column_bands)]
        return [((band, number // self.width), record) for band in range(self.row_bands)]


def stripes_problem(job: Cooccurrence) -> Problem:
    def as_if(cause: str, **changes: Any) -> Mistake:
        return Mistake(cause, lambda job: values_of(replace(job, **changes).facts()))

    together = [[line for lines in job.partitions for line in lines]]
    mistakes = [
        as_if(
            "A combiner sees only its own map task, so two tasks may send the same key.",
            partitions=together,
        ),
        as_if(
            "A combiner sees all the lines of its map task, and not just one.",
            partitions=[[line] for line in together[0]],
        ),
        *(as_if(f"The window is {job.window}, not {n}.", window=n) for n in (1, 2, 3)),
    ]
    truth = Prediction(job, job.facts(), mistakes, Section.PAIRS_AND_STRIPES)
    given = f"WINDOW = {job.window}\n{wording.assignment('partitions', job.partitions)}"
    prompt = [
        "The dispatchers want to know which zones a taxi visits soon after which. A line lists "
        "one taxi's stops, and a stop's neighbours are the stops just after it. Two jobs count "
        "them, one with pairs and one with stripes.",
        wording.python(f"{given}\n\n\n{_NEIGHBOURS_CODE}"),
        "Each job has a map task for each partition, in which a combiner makes one pass and adds "
        f"up the values of each key. **What does each job send?** {BY_HAND}",
        truth.table(),
    ]
    hints = [
        "Take one partition at a time, and write down each stop with its neighbours.",
        "The combiner leaves one value for each key, within one map task. A key is two zones in "
        "one job, and one zone in the other.",
    ]
    return truth.problem("Pairs against stripes", "\n\n".join(prompt), hints)


def bands_problem(job: Product) -> Problem:
    facts, rows, columns = job.facts(), job.row_bands * job.height, job.column_bands * job.width
    right = values_of(facts)
    in_records = {name: right[name] // job.length for name in ("numbers_shuffled", "reducer_size")}
    copies = {
        "row_replication": job.row_bands,
        "column_replication": job.column_bands,
        "numbers_shuffled": (rows * job.row_bands + columns * job.column_bands) * job.length,
    }
    mistakes = [
        Mistake(
            f"These are records, and each has {job.length} entries.", lambda _: right | in_records
        ),
        Mistake("A row must meet every band of columns, not of rows.", lambda _: right | copies),
        Mistake(
            "The reducer size is what a call is given, and not the block that it makes.",
            lambda _: right | {"reducer_size": job.height * job.width},
        ),
    ]
    truth = Prediction(job, facts, mistakes, Section.MATRIX_PRODUCT)
    prompt = [
        f"The planners need the matrix product `A @ B`. A has {rows} rows and B has {columns} "
        f"columns, and each of those has {job.length} entries. A record is one of them, as "
        '`("row", i, entries)` or `("column", k, entries)`, numbered from 0.',
        wording.python(_BANDS_CODE.format(**vars(job))),
        "Each call of the reducer makes one block of the product. "
        f"**What does the job send, and what must a reducer hold?** {BY_HAND}",
        truth.table(),
    ]
    hints = [
        "Write down the keys of row 0 and of column 0. Which records have the key `(0, 0)`?",
        "A call gets one band of rows and one band of columns. What all the calls get together "
        "is what was shuffled.",
    ]
    return truth.problem("Replication against reducer size", "\n\n".join(prompt), hints)


def _added(_: Any, values: list[Any]) -> Any:
    return sum(values[1:], values[0])


def _emitted(trace: Trace, mapper: str) -> Fact:
    parts = [attempt.log.counters.map_output_records for attempt in committed(trace.maps)]
    return from_map_tasks(parts, f"how many `(key, value)` pairs `{mapper}` returns in all")


def _shuffled(trace: Trace, pattern: str) -> Fact:
    parts = [sum(attempt.log.parcel_sizes) for attempt in committed(trace.maps)]
    return from_map_tasks(parts, f"how many `(key, value)` pairs the job with {pattern} shuffles")
