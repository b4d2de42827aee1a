"""Joins on the real flights, held against DuckDB's on the package's own files."""

import zipfile
from collections import Counter

import duckdb
import pytest

from mrcourse.datasets import real_airlines, real_airports, real_flights, real_planes
from mrcourse.datasets.flights import flights_file
from mrcourse.engine import Job, Schedule, run_job, split_into
from workers.flights import Flight


@pytest.fixture(scope="module")
def flights():
    return real_flights()


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    with zipfile.ZipFile(flights_file("flights.csv.zip")) as archive:
        unpacked = archive.extract("flights.csv", tmp_path_factory.mktemp("flights"))
    with duckdb.connect() as connection:
        connection.read_csv(unpacked, na_values="NA").to_table("flights")
        for name in ("airlines", "airports", "planes"):
            connection.read_csv(str(flights_file(f"{name}.csv")), na_values="NA").to_table(name)
        yield connection


def test_the_flights_are_those_in_the_file(flights, database):
    columns = "rowid, month, day, sched_dep_time, carrier, tailnum, dest, dep_delay, arr_delay"
    assert flights == database.sql(f"SELECT {columns} FROM flights ORDER BY rowid").fetchall()
    assert {type(field) for flight in flights[::97] for field in flight} == {int, str, type(None)}


def left_join(key, values):
    rights = [item for tag, item in values if tag == "right"] or [None]
    return [(item, right) for tag, item in values if tag == "left" for right in rights]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "field", "joined", "salts", "unmatched"),
    [
        (real_airports, "dest", "name FROM flights LEFT JOIN airports ON dest = faa", 1, 7602),
        (real_airlines, "carrier", "name FROM flights LEFT JOIN airlines USING (carrier)", 8, 0),
        (
            real_planes,
            "tailnum",
            "manufacturer FROM flights LEFT JOIN planes USING (tailnum)",
            1,
            52606,
        ),
    ],
)
def test_a_join_equals_duckdbs(flights, database, table, field, joined, salts, unmatched):
    def mapper(record):
        if isinstance(record, Flight):
            return [((getattr(record, field), record.id % salts), ("left", record.id))]
        return [((record[0], salt), ("right", record[1])) for salt in range(salts)]

    trace = run_job(
        Job(mapper, left_join, reducers=4), [*split_into(flights, 6), table()], Schedule(5)
    )
    ours = [row for rows in trace.result.values() for row in rows]
    assert Counter(ours) == Counter(database.sql(f"SELECT flights.rowid, {joined}").fetchall())
    assert sum(right is None for _, right in ours) == unmatched
