"""A folder is one data set, as the usual programs write them."""

import gzip

import duckdb
import pyarrow as pa
import pyarrow.dataset as ds
import pytest

from mrcourse.errors import BadInput
from mrcourse.summary import summarize

TRIPS = pa.table(
    {
        "year": [2023, 2024, 2024, 2024, 2024],
        "city": ["São Paulo", "a/b=c", None, "São Paulo", "São Paulo"],
        "zone": [1, 2, 1, 2, 2],
        "fare": [1.5, 2.0, 4.0, 8.25, 16.0],
    }
)


def sums(path, by="zone", value="fare"):
    summary = summarize(path, by, value, engine="serial", verify=True)
    return {group.key: group.sum for group in summary.groups}


def by_arrow(folder, kind):
    ds.write_dataset(
        TRIPS, folder, format=kind, partitioning=["year", "city"], partitioning_flavor="hive"
    )


def by_duckdb(folder, kind):
    duckdb.from_arrow(TRIPS).query(
        "trips", f"COPY trips TO '{folder}' (FORMAT {kind}, PARTITION_BY (year, city))"
    )


@pytest.mark.parametrize("kind", ["parquet", "csv"])
@pytest.mark.parametrize("write", [by_arrow, by_duckdb])
def test_a_partitioned_data_set_has_its_partition_columns(tmp_path, write, kind):
    write(trips := tmp_path / "trips", kind)
    assert sums(trips) == {"1": 5.5, "2": 26.25}
    assert sums(trips, "City") == {"São Paulo": 25.75, "a/b=c": 2.0, None: 4.0}
    assert sums(trips, "zone", "year") == {"1": 4047, "2": 6072}
    assert sums(trips, "year", "year") == {"2023": 2023, "2024": 8096}
    assert sums(trips / "year=2024", "year") == {"2024": 30.25}
    with pytest.raises(BadInput, match="Did you mean 'year'"):
        sums(trips, "years")


@pytest.fixture
def folder(tmp_path):
    def write(files):
        for name, content in files.items():
            (path := tmp_path / "set" / name).parent.mkdir(parents=True, exist_ok=True)
            data = content.encode()
            path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return tmp_path / "set"

    return write


ROW = "zone,fare\n1,2\n"


def test_markers_are_skipped_and_other_files_are_named(folder):
    data = dict.fromkeys(["a.csv", "more/b.csv.gz", "_c=1/000000_0", "0.part"], ROW)
    markers = dict.fromkeys(["_SUCCESS", ".a.csv.crc", ".cache/a.csv", "part-1.csv"], "")
    others = dict.fromkeys(["README.txt", "_old.csv", "c.csv.part"], ROW)
    summary = summarize([folder(data | markers | others)], "zone", "fare")
    assert summary.groups[0].rows == 4
    (note,) = summary.notes
    assert "left out README.txt, _old.csv, c.csv.part." in note


def test_a_files_own_column_comes_before_its_folders(folder):
    assert sums(folder({"zone=9/a.csv": ROW})) == {"1": 2}


def test_an_empty_line_of_a_file_with_one_column_is_reported(folder):
    summary = summarize([folder({"zone=9/a.csv": "fare\n1\n\n2\n"})], "zone", "fare")
    assert summary.groups[0].sum == 3
    assert "left out 1 row" in summary.notes[0]


@pytest.mark.parametrize(
    ("other", "says"),
    [
        ("a.csv.gz", "one table in two formats"),
        ("packed/a.csv.gz", "one table in two formats"),
        ("_delta_log/0.json", "Delta table"),
        ("below/.hoodie/hoodie.properties", "Hudi table"),
        ("metadata/v1.metadata.json", "Iceberg table"),
        ("_temporary/0/task/part-1.csv", "has not finished"),
    ],
)
def test_folders_whose_files_are_not_their_rows(folder, other, says):
    with pytest.raises(BadInput, match=says):
        sums(folder({"a.csv": ROW, other: ROW}))


def test_a_partition_of_a_delta_table(folder):
    with pytest.raises(BadInput, match="Delta table"):
        sums(folder({"y=1/m=2/a.csv": ROW, "_delta_log/0.json": ""}) / "y=1" / "m=2")


def test_totals_in_one_file_of_several(folder):
    with pytest.raises(BadInput, match=r"b\.csv: the rows labelled 'Total'"):
        sums(folder({"a.csv": ROW, "b.csv": "zone,fare\nTotal,7\n1,3\n2,4\n"}))


def test_a_file_that_does_not_belong_is_named(folder):
    with pytest.raises(BadInput, match=r"lookup\.csv.*no column 'fare'"):
        sums(folder({"a.csv": ROW, "lookup.csv": "zone,name\n1,x\n"}))


def test_a_folder_and_one_of_its_files(folder):
    path = folder({"a.csv": ROW})
    with pytest.raises(BadInput, match="same file"):
        summarize([path, path / "a.csv"], "zone", "fare")
