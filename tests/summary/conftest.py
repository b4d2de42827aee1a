import itertools

import pyarrow as pa
import pyarrow.parquet as pq
import pytest


@pytest.fixture
def parquet(tmp_path):
    numbers = itertools.count()

    def write(keys, values, names=("k", "v"), **options):
        path = tmp_path / f"file [{next(numbers)}].parquet"
        pq.write_table(pa.table([keys, values], names=list(names)), path, **options)
        return path

    return write
