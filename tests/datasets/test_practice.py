import hashlib
import os
import subprocess
import sys

import pandas as pd
import pyarrow.parquet as pq
import pytest

from mrcourse import paths
from mrcourse.datasets import practice_trips, read_lines, taxi_data
from mrcourse.datasets.practice import generate_month
from mrcourse.datasets.stable_random import StableRandom
from mrcourse.datasets.trips import real_trips
from mrcourse.datasets.zones import LOOKUP, read_lookup
from mrcourse.errors import BadInput
from workers.taxi import count_trips
from workers.words import tokenize


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(paths.CACHE_VARIABLE, str(tmp_path / "cache"))
    (tmp_path / "trips").mkdir()
    pq.write_table(generate_month(1, 6000), tmp_path / "trips" / "month.parquet")
    return tmp_path / "trips"


def test_stable_random_equals_splitmix64_in_plain_integers():
    state = int.from_bytes(hashlib.sha256(b"seed").digest()[:7], "big")
    expected = []
    for step in range(5):
        bits = (state + step) * 0x9E3779B97F4A7C15 % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        expected.append((bits ^ bits >> 31) % 1000)
    assert StableRandom("seed", 5).below(1000).tolist() == expected


def test_practice_trips_have_the_skew_and_dirt_of_real_ones():
    data = practice_trips()
    assert (data.rows, len(data.files), len(data.tasks)) == (6_000_000, 2, 6)
    assert "Synthetic" in repr(data)
    assert data.zone_names.is_unique
    trips = pd.read_parquet(data.files[0])
    shares = trips["PULocationID"].value_counts(normalize=True)
    assert [round(shares.head(n).sum(), 2) for n in (1, 5, 10, 50)] == [0.05, 0.23, 0.39, 0.96]
    assert (trips["fare_amount"] < 0).mean() == pytest.approx(0.013, rel=0.05)
    assert (trips["trip_distance"] == 0).mean() == pytest.approx(0.02, rel=0.05)
    assert trips["passenger_count"].isna().mean() == pytest.approx(0.047, rel=0.05)
    assert 30 < (trips["trip_distance"] > 100).sum() < 90
    assert 0 < (trips["tpep_pickup_datetime"] < "2024-01-01").sum() < 50


def test_two_processes_may_make_the_data_at_once(tmp_path):
    code = (
        "from mrcourse.datasets import practice, practice_trips\n"
        "practice.TRIPS_BY_MONTH = {1: 200_000, 2: 200_000}\n"
        "assert practice_trips().rows == 400_000"
    )
    environment = os.environ | {paths.CACHE_VARIABLE: str(tmp_path)}
    jobs = [subprocess.Popen([sys.executable, "-c", code], env=environment) for _ in range(2)]
    assert [job.wait() for job in jobs] == [0, 0]
    assert [path.suffix for path in tmp_path.glob("*/*")] == [".parquet"] * 2


def test_an_interrupted_write_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), paths.writing(tmp_path / "file") as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


def test_a_single_row_group_is_copied_into_six_and_the_original_left_alone(folder, monkeypatch):
    before = (folder / "month.parquet").read_bytes()
    monkeypatch.setenv(paths.DATA_VARIABLE, str(folder))
    data = taxi_data()
    assert [count_trips(task) for task in data.tasks] == [1000] * 6
    assert [path.read_bytes() for path in folder.iterdir()] == [before]
    assert f"Real trips from {folder}" in repr(data)
    pq.write_table(generate_month(2, 6000), folder / "month.parquet")
    assert pq.read_table(taxi_data().files[0]) == generate_month(2, 6000)


def test_real_trips_never_get_invented_zone_names(folder):
    assert real_trips(folder).zone_names[4] == "Zone 4"
    (folder.parent / LOOKUP).write_text("LocationID,Borough,Zone\n4,X,Alphabet City\n264,X,N/A\n")
    names = real_trips(folder).zone_names
    assert [names[4], names[264], names[5]] == ["Alphabet City", "N/A", "Zone 5"]


@pytest.mark.parametrize(
    ("rows", "says"), [("four,A\n", "'four' is not a zone number"), ("4,A\n4,B\n", "two names")]
)
def test_a_bad_lookup(tmp_path, rows, says):
    (tmp_path / LOOKUP).write_text(f"LocationID,Zone\n{rows}")
    with pytest.raises(BadInput, match=says):
        read_lookup(tmp_path / LOOKUP)


def test_unusable_folders(folder):
    with pytest.raises(BadInput, match="not a folder"):
        real_trips(folder / "month.parquet")
    with pytest.raises(BadInput, match=r"no \.parquet file"):
        real_trips(folder.parent)
    pq.write_table(generate_month(1, 10), folder / "month.parquet")
    with pytest.raises(BadInput, match="holds 10 trips"):
        real_trips(folder)
    pq.write_table(generate_month(1, 10).drop_columns("fare_amount"), folder / "month.parquet")
    with pytest.raises(BadInput, match="lacks fare_amount"):
        real_trips(folder)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_text_in_another_encoding_is_refused_until_it_is_named(tmp_path, encoding):
    (tmp_path / "book.txt").write_text("El niño\r\nrío", encoding=encoding, newline="")
    with pytest.raises(BadInput, match="encoding="):
        read_lines(tmp_path / "book.txt")
    assert read_lines(tmp_path / "book.txt", encoding) == ["El niño", "río"]


def test_words_are_the_same_however_unicode_spells_them():
    typed = "Cafe\u0301 don\u2019t 'quote' x2_y"
    assert tokenize(typed) == ["caf\u00e9", "don't", "quote", "x", "y"]
    assert tokenize("नमस्ते दुनिया") == ["नमस्ते", "दुनिया"]
