"""However a Parquet file is encoded, it gives the same groups."""

from decimal import Decimal

import duckdb
import pandas as pd
import pyarrow as pa
import pytest

from mrcourse.errors import BadInput
from mrcourse.summary import summarize
from tests.helpers.support import assert_refused, mrcourse

KEYS, VALUES = ["10", "20", None, "10"], [1, 2, 4, None]
RESULT = [("10", 2, 1, 1, 1, 1, 1), ("20", 1, 1, 2, 2, 2, 2), (None, 1, 1, 4, 4, 4, 4)]
TEXT = ["PLAIN", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"]
INTEGERS = ["PLAIN", "DELTA_BINARY_PACKED", "BYTE_STREAM_SPLIT"]
FLOATS = ["PLAIN", "BYTE_STREAM_SPLIT"]
ENCODINGS = {
    **dict.fromkeys([pa.string(), pa.large_string(), pa.binary(), pa.large_binary()], TEXT),
    **dict.fromkeys([pa.int8(), pa.int32(), pa.int64(), pa.uint32(), pa.uint64()], INTEGERS),
    **dict.fromkeys([pa.float32(), pa.float64(), pa.decimal128(20, 2)], FLOATS),
}


def groups(file, verify=True):
    return summarize([file], "k", "v", engine="serial", verify=verify).groups


@pytest.mark.parametrize("kind", ENCODINGS, ids=str)
@pytest.mark.parametrize("pages", ["1.0", "2.0"])
def test_every_type_in_every_encoding(parquet, kind, pages):
    columns = [pa.array(column).cast(pa.string()).cast(kind) for column in (KEYS, VALUES)]
    assert groups(parquet(*columns, data_page_version=pages)) == RESULT
    for encoding in ENCODINGS[kind]:
        options = {"use_dictionary": False, "column_encoding": encoding}
        assert groups(parquet(*columns, data_page_version=pages, **options), False) == RESULT


@pytest.mark.parametrize(
    "kind", [pa.binary(2), pa.string_view(), pa.binary_view(), pa.float16()], ids=str
)
def test_rarer_keys(parquet, kind):
    keys = pa.array(KEYS).cast(pa.float32()) if kind == pa.float16() else pa.array(KEYS)
    assert groups(parquet(keys.cast(kind), VALUES)) == RESULT


@pytest.mark.parametrize("codec", ["none", "snappy", "gzip", "brotli", "zstd", "lz4"])
def test_every_compression(parquet, codec):
    assert groups(parquet(KEYS, VALUES, compression=codec)) == RESULT


def test_a_dictionary_that_overflows_into_plain_pages(parquet):
    keys = [f"key {n % 500}" for n in range(3000)]
    file = parquet(keys, [1] * 3000, dictionary_pagesize_limit=99, write_batch_size=50)
    assert [group.sum for group in groups(file)] == [6] * 500


def test_a_decimal_that_is_stored_as_an_integer(parquet):
    values = pa.array([value and Decimal(value) for value in VALUES], pa.decimal128(5, 2))
    assert groups(parquet(KEYS, values, store_decimal_as_integer=True)) == RESULT


def test_duckdbs_second_version_with_nested_columns_in_front(tmp_path):
    rows = "SELECT {'a': [n], 'k': 'x'} AS s, 'key ' || n AS k, n / 2 AS v FROM range(3000) t(n)"
    duckdb.sql(f"COPY ({rows}) TO '{tmp_path / 'a.parquet'}' (PARQUET_VERSION V2)")
    found = {group.key: group.sum for group in groups(tmp_path / "a.parquet")}
    assert found == {f"key {n}": n / 2 for n in range(3000)}


def test_bytes_that_are_not_text(parquet):
    with pytest.raises(BadInput, match="not UTF-8 text"):
        groups(parquet([b"\xff\xfe"], [1]))


def test_uuid_keys(tmp_path):
    key = "123e4567-e89b-12d3-a456-426614174000"
    rows = f"FROM (VALUES ('{key}'::UUID, 1), (NULL, 2), ('{key}'::UUID, 4)) t(k, v)"
    duckdb.sql(f"COPY ({rows}) TO '{tmp_path / 'a.parquet'}'")
    assert [(g.key, g.sum) for g in groups(tmp_path / "a.parquet")] == [(key, 5), (None, 2)]


def test_pandas_months_are_not_taken_for_integers(tmp_path):
    frame = pd.DataFrame({"k": pd.period_range("2024-01", periods=2, freq="M"), "v": [1, 2]})
    frame.to_parquet(file := tmp_path / "a.parquet")
    # Only a process that has not imported pandas could make the mistake.
    assert_refused(mrcourse("summarize", file, "--by=k", "--value=v"), "pandas.period")
