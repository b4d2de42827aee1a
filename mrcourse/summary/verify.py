"""Have DuckDB compute the same statistics by its own methods, and compare."""

import glob
import math
from collections import defaultdict
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from mrcourse.errors import CourseError
from mrcourse.summary.finish import Group
from mrcourse.summary.keys import standard_keys
from mrcourse.summary.sources import Source
from mrcourse.summary_worker.columns import key_text

# DuckDB's sums round, and their error grows with the sum of magnitudes, not with the sum.
TOLERANCE = 1e-9
QUERY = """
    SELECT key, count(*) AS rows, count(x) AS count, sum(x) AS sum, sum(abs(x)) AS magnitude,
           min(x) AS min, max(x) AS max
    FROM (SELECT #{key} AS key, nullif(try_cast(#{value} AS DOUBLE), 'NaN'::DOUBLE) AS x
          FROM read_parquet(?, hive_partitioning = false, can_have_nan = true))
    GROUP BY key
"""


def verify_with_duckdb(groups: list[Group], sources: list[Source]) -> None:
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        tables = [_query(database, source) for source in sources if source.tasks()]
    theirs = _by_standard_key(pa.concat_tables(tables)) if tables else {}
    if unmatched := set(theirs) ^ {group.key for group in groups}:
        raise CourseError(f"DuckDB disagrees about whether there is a key {unmatched.pop()!r}.")
    for group in groups:
        _compare(group, theirs[group.key])


def _query(database: duckdb.DuckDBPyConnection, source: Source) -> pa.Table:
    # Columns go by position, so that no name from the user's file becomes part of a query.
    names = pq.read_schema(source.parquet).names
    query = QUERY.format(key=names.index(source.key) + 1, value=names.index(source.value) + 1)
    try:
        table = pa.table(database.sql(query, params=[glob.escape(str(source.parquet))]))
    except duckdb.Error as error:
        raise CourseError(f"DuckDB could not verify {source.given}: {error}") from error
    return table.set_column(0, "key", key_text(table["key"]))


def _by_standard_key(table: pa.Table) -> dict[str | None, list[dict[str, Any]]]:
    keys, places = standard_keys(table["key"].combine_chunks())
    gathered = defaultdict(list)
    for row, place in zip(table.to_pylist(), places, strict=True):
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
