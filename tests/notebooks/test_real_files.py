"""The main job on real input. None of these files is part of the project."""

import math
import shutil
from collections import Counter

import pandas as pd
import pytest

from mrcourse import paths
from mrcourse.authoring.recording import execute
from mrcourse.datasets import read_lines
from mrcourse.datasets.fetch import DEFAULT_MONTHS
from mrcourse.datasets.practice import practice_files
from mrcourse.datasets.trips import real_trips
from mrcourse.datasets.zones import downloads_folder
from mrcourse.engine import map_reduce, map_tasks
from mrcourse.files.parquet import row_group_tasks
from mrcourse.summary import summarize
from tests.helpers.support import (
    REAL,
    assert_refused,
    for_each,
    mrcourse,
    needs_real_files,
    with_short_audits,
)
from workers import taxi, words

GREEN = sorted((REAL / "green").glob("*.parquet"))
TAXI_LESSONS = [path for path in paths.lessons() if "taxi_data()" in path.read_text("utf-8")]
YELLOW = [downloads_folder() / "yellow" / f"yellow_tripdata_{m}.parquet" for m in DEFAULT_MONTHS]


def busiest(summary, how_many, digits):
    groups = sorted(summary.groups, key=lambda group: -group.rows)[:how_many]
    return [(int(group.key), group.rows, round(group.mean, digits)) for group in groups]


@needs_real_files
@pytest.mark.slow
@pytest.mark.parametrize("months", ["all months", "one month"])
@for_each(TAXI_LESSONS)
def test_a_lesson_runs_unchanged_on_green_trips(lesson, months, tmp_path, monkeypatch):
    practice = practice_files()[0].parent  # lesson 08 uses these as well
    shutil.copytree(practice, tmp_path / "cache" / practice.name)
    monkeypatch.setenv(paths.CACHE_VARIABLE, str(tmp_path / "cache"))
    folder = REAL / "green"
    if months == "one month":
        folder = tmp_path
        shutil.copy(REAL / "green/green_tripdata_2024-01.parquet", folder)
        shutil.copy(REAL / "taxi_zone_lookup.csv", folder)
    cells = execute(with_short_audits(lesson, tmp_path), folder).cells
    outputs = [out for cell in cells for out in cell.get("outputs", [])]
    text = "\n".join(out.get("text") or out.data["text/plain"] for out in outputs)
    assert "Real trips from" in text
    assert [out for out in outputs if out.get("name") == "stderr"] == []
    assert "False" not in text.replace("Close? False", "")
    if "zone_names" in lesson.read_text("utf-8"):
        assert "East Harlem North" in text


@needs_real_files
def test_the_real_lookup():
    names = real_trips(REAL / "green").zone_names
    assert [names[74], names[264], names[265], len(names)] == [
        "East Harlem North",
        "N/A",
        "Outside of NYC",
        265,
    ]


@needs_real_files
def test_seven_green_months_pass_verify_and_equal_fsum():
    result = mrcourse("summarize", *GREEN, "--verify", "--csv")
    assert (len(GREEN), result.returncode) == (7, 0)
    assert "DuckDB agrees" in result.stderr
    trips = pd.concat(
        pd.read_parquet(file, columns=["PULocationID", "fare_amount"]) for file in GREEN
    )
    sums = {
        int(line.split(",")[0]): float(line.split(",")[3])
        for line in result.stdout.splitlines()[1:]
    }
    assert sums == {
        zone: math.fsum(fares) for zone, fares in trips.groupby("PULocationID")["fare_amount"]
    }


@needs_real_files
def test_known_answers_for_green_2024():
    summary = summarize([file for file in GREEN if "2024" in file.name])
    assert (sum(group.rows for group in summary.groups), len(summary.groups)) == (167_585, 234)
    assert busiest(summary, 3, 4) == [
        (74, 35_934, 14.3996),
        (75, 23_976, 14.2175),
        (95, 8_840, 15.8153),
    ]
    january = [REAL / "green/green_tripdata_2024-01.parquet"]
    groups = summarize(january, "payment_type", "trip_distance").groups
    assert (groups[-1].key, groups[-1].rows, sum(g.rows for g in groups)) == (None, 3_415, 56_551)
    assert round(sum(group.sum for group in groups) / 56_551, 2) == 31.49


@needs_real_files
def test_a_key_that_drifts_from_double_to_integer():
    groups = summarize(GREEN, "payment_type", "ehail_fee", verify=True).groups
    assert [(group.key, group.count) for group in groups] == [(key, 0) for key in [*"12345", None]]


@needs_real_files
@pytest.mark.parametrize(
    ("name", "says"),
    [("truncated", "cut short"), ("access_denied", "Access Denied"), ("lfs_pointer", "Git LFS")],
)
def test_broken_downloads(name, says):
    (file,) = (REAL / "broken").glob(f"{name}*")
    result = mrcourse("summarize", GREEN[0], file)
    assert_refused(result, file, says)
    assert len(result.stderr.splitlines()) == 1


@needs_real_files
@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("yellow/yellow_2024-01_random30000.csv", "PULocationID"),
        ("other/yellow_2017_opendata_ampm.csv", "PULocationID"),
        ("other/yellow_2019-01_sample_renamed_cols.csv", "pickup_location_id"),
    ],
)
def test_real_csv_files(name, key):
    fares = pd.read_csv(REAL / name, converters={"fare_amount": float}).groupby(key)["fare_amount"]
    expected = [(str(zone), len(values), math.fsum(values)) for zone, values in fares]
    assert [
        (g.key, g.rows, g.sum) for g in summarize([REAL / name], key, verify=True).groups
    ] == expected


@needs_real_files
@pytest.mark.parametrize(
    ("name", "encoding", "word"),
    [("alice.txt", "utf-8-sig", "alice's"), ("don_quijote_latin1.txt", "latin-1", "señor")],
)
def test_word_count_on_books(name, encoding, word):
    lines = read_lines(REAL / "books" / name, encoding)
    counts = map_reduce(lines, words.map_words, words.reduce_counts)
    assert counts == Counter(words.tokenize("\n".join(lines)))
    assert counts[word] > 5


@pytest.mark.skipif(
    not all(file.exists() for file in YELLOW),
    reason="yellow 2024-01 and 2024-02 have not been fetched (`python start.py data fetch`)",
)
def test_published_figures_for_yellow_2024():
    summary = summarize(YELLOW, verify=True)
    assert (sum(group.rows for group in summary.groups), len(summary.groups)) == (5_972_150, 261)
    assert busiest(summary, 5, 2) == [
        (161, 290_557, 15.35),
        (237, 283_508, 12.31),
        (132, 272_040, 59.45),
        (236, 270_465, 12.84),
        (162, 212_655, 14.92),
    ]
    partials = map_tasks(taxi.map_partition, [t for file in YELLOW for t in row_group_tasks(file)])
    assert (len(partials), len(partials[0]), partials[0]["count"].sum()) == (6, 247, 1_048_576)
    true_means = taxi.mean_fares(pd.concat(partials).groupby(level=0).sum())
    mean_of_means = pd.concat(map(taxi.mean_fares, partials)).groupby(level=0).mean()
    assert [mean_of_means[132], true_means[132]] == pytest.approx([59.4085, 59.4477], abs=1e-4)
    assert (mean_of_means - true_means).abs().max() == pytest.approx(18.5403, abs=1e-4)
