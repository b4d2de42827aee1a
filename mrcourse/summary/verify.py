"""Have DuckDB compute the same statistics by its own methods, and compare."""

import glob
import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

import duckdb
import pyarrow as pa

from mrcourse.errors import CourseError
from mrcourse.files.csv_file import CsvFile
from mrcourse.summary.finish import Group, KeyKind
from mrcourse.summary.keys import standard_keys
from mrcourse.summary.sources import DecimalMark, Source
from mrcourse.summary_worker.codes import key_text

# DuckDB's sums round, and their error grows with the sum of magnitudes, not with the sum.
TOLERANCE = 1e-9
QUERY = """
    SELECT key, count(*) AS rows, count(x) AS count, sum(x) AS sum, sum(abs(x)) AS magnitude,
           min(x) AS min, max(x) AS max
    FROM (SELECT {key} AS key, nullif(try_cast({value} AS DOUBLE), 'NaN'::DOUBLE) AS x
          FROM {rows} AS t({names}))
    GROUP BY key
"""
PARQUET_ROWS = (
    "read_parquet($path, hive_partitioning = false, can_have_nan = true, binary_as_string = true)"
)
TEXT_COLUMNS = pa.schema([("key", pa.string()), ("value", pa.string())])


def verify_with_duckdb(
    groups: list[Group], sources: list[Source], decimal: DecimalMark, kind: KeyKind
) -> None:
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        tables = [_query(database, source, decimal) for source in sources if source.splits]
    theirs = _by_standard_key(pa.concat_tables(tables), kind) if tables else {}
    if unmatched := set(theirs) ^ {group.key for group in groups}:
        raise CourseError(f"DuckDB disagrees about whether there is a key {unmatched.pop()!r}.")
    for group in groups:
        _compare(group, theirs[group.key])


def _query(database: duckdb.DuckDBPyConnection, source: Source, decimal: DecimalMark) -> pa.Table:
    # Columns go by position and the rest as parameters, so no user's text is part of a query.
    parts, parameters = {"rows": "csv_rows" if source.csv else PARQUET_ROWS}, {}
    for number, (role, column) in enumerate({"key": source.key, "value": source.value}.items()):
        if column.position is None:
            parts[role], parameters[role] = f"${role}", column.constant
        else:
            parts[role] = f"mrcourse_{number if source.csv else column.position}"
    last = 1 if source.csv else max(source.key.position or 0, source.value.position or 0)
    parts["names"] = ", ".join(f"mrcourse_{position}" for position in range(last + 1))
    if source.csv:
        batches = _batches(source.csv, source, decimal)
        database.register("csv_rows", pa.RecordBatchReader.from_batches(TEXT_COLUMNS, batches))
    else:
        parameters["path"] = glob.escape(str(source.path.absolute()))
    try:
        table = pa.table(database.sql(QUERY.format(**parts), params=parameters))
    except duckdb.Error as error:
        raise CourseError(f"DuckDB could not verify {source.path}: {error}") from error
    return table.set_column(0, "key", key_text(table["key"]))


def _batches(csv: CsvFile, source: Source, decimal: DecimalMark) -> Iterator[pa.RecordBatch]:
    """Read the two columns from the top, with Python alone: so the splits are checked too."""
    rows = (row for _, row in csv.numbered_rows())
    while some := list(islice(rows, 10_000)):
        keys, values = (
            [row[column.position or 0].strip() for row in some]
            for column in (source.key, source.value)
        )
        values = [text.replace(",", ".") for text in values] if decimal == "comma" else values
        yield pa.record_batch([keys, values], schema=TEXT_COLUMNS)


def _by_standard_key(table: pa.Table, kind: KeyKind) -> dict[str | None, list[dict[str, Any]]]:
    standard = standard_keys(table["key"].combine_chunks(), kind)
    keys, gathered = standard.in_order.to_pylist(), defaultdict(list)
    for row, place in zip(table.to_pylist(), standard.places, strict=True):
        gathered[keys[place]].append(row)
    return gathered


def _compare(group: Group, parts: list[dict[str, Any]]) -> None:
    def column(name: str) -> list[Any]:
        return [part[name] for part in parts if part[name] is not None]

    theirs = {"rows": sum(column("rows")), "count": sum(column("count"))}
    if theirs["count"]:
        theirs |= {"sum": sum(column("sum")), "min": min(column("min")), "max": max(column("max"))}
        theirs["mean"] = theirs["sum"] / theirs["count"]
    tolerances = {"sum": TOLERANCE * sum(column("magnitude"))}
    tolerances["mean"] = tolerances["sum"] / max(theirs["count"], 1)
    for name, expected in theirs.items():
        ours = getattr(group, name)
        if not math.isclose(ours, expected, rel_tol=1e-15, abs_tol=tolerances.get(name, 0)):
            raise CourseError(
                f"DuckDB disagrees for key {group.key!r}: its {name} is {expected}, ours {ours}."
            )
