"""Small Parquet files of trips, for answers that take tasks."""

import functools
import io
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from mrcourse.checks.failure import Mistake
from mrcourse.checks.running import shared_folder
from mrcourse.datasets.practice import generate_month

Tasks = list[tuple[str, int]]
Fields = Callable[[Any], dict[str, Any]]  # from a case's row to the columns that it sets
FARE = 99.0  # of every trip, which makes a worker that reads the wrong column easy to spot
READS_FARES = Mistake(
    f"These are fares (every test trip costs {FARE}). The task is about `trip_distance`."
)
GAPS = "with no passenger_count"
ODD_TRIPS = [(1, -2.3), (1, 0.01), (265, 312_722.31), (265, 0.29)]
# Every zone, with distances that no float holds exactly; and one zone as busy as a real one.
ALL_ZONES = [(zone, round(zone * 0.37 % 19 + 0.01, 2)) for zone in range(265, 0, -1)]
BUSY_ZONE = [(132, 17.83), (132, 0.07)] * 35_000


@contextmanager
def trip_writer(fields: Fields) -> Iterator[Callable[[list[list[Any]]], Tasks]]:
    """Yield a function that writes partitions as the row groups of one new file."""
    with shared_folder() as folder:
        names = (folder / f"trips_{number}.parquet" for number in itertools.count())

        def write(partitions: list[list[Any]]) -> Tasks:
            path = next(names)
            path.write_bytes(_file(fields, tuple(map(tuple, partitions))))
            return [(str(path), group) for group in range(len(partitions))]

        yield write


def zone_and_miles(row: tuple[int | None, float | None]) -> dict[str, Any]:
    return {"PULocationID": row[0], "trip_distance": row[1]}


@functools.cache
def with_gaps(fields: Fields) -> Fields:
    """Leave empty a column that no task needs, as real files often do."""
    return lambda row: fields(row) | {"passenger_count": None}


@functools.lru_cache(maxsize=500)  # every submission of a class gets the same cases
def _file(fields: Fields, partitions: tuple[tuple[Any, ...], ...]) -> bytes:
    with pq.ParquetWriter(file := io.BytesIO(), _ordinary_trip().schema) as writer:
        for rows in partitions:
            writer.write_table(_trips([fields(row) for row in rows]))
    return file.getvalue()


def _trips(rows: list[dict[str, Any]]) -> pa.Table:
    table = _ordinary_trip().take(np.zeros(len(rows), dtype=np.int64))
    for name in rows[0] if rows else ():
        column = pa.array([row[name] for row in rows], table.schema.field(name).type)
        table = table.set_column(table.schema.get_field_index(name), name, column)
    return table


@functools.cache
def _ordinary_trip() -> pa.Table:
    """Make one trip with every column of the practice data."""
    trip = generate_month(1, 20).drop_null().slice(0, 1)
    return trip.set_column(trip.schema.get_field_index("fare_amount"), "fare_amount", [[FARE]])
