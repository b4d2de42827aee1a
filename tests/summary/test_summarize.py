import csv
import itertools
import math
import os
import random
import subprocess
import sys
from decimal import Decimal
from io import StringIO
from threading import Event

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from mrcourse.engine import SpawnPool
from mrcourse.errors import BadInput, CourseError
from mrcourse.summary import csv_output, job, long_csv, sources, summarize
from mrcourse.summary.finish import Table, finish
from mrcourse.summary_worker import parquet_reader
from mrcourse.summary_worker import partials as worker
from mrcourse.summary_worker.kernels import BLOCK
from mrcourse.summary_worker.task import map_task
from tests.helpers.support import assert_refused, mrcourse

NAN = math.nan
LOADED_MODULES = "list(__import__('sys').modules)"


def groups(*files):
    return [tuple(g) for g in summarize(files, "k", "v", engine="serial", verify=True).groups]


def total_of(partitions, value_type):
    whole = None
    for values in partitions:
        partial = worker.partial(pa.array([1] * len(values)), pa.array(values, value_type))
        whole = partial if whole is None else worker.merge(whole, partial)
    return finish(whole).groups()[0].sum


def random_splits(draw):
    """Yield partitions in which values often repeat or cancel."""
    rng = random.Random(0)
    for _ in range(300):
        few = [draw(rng) for _ in range(rng.randint(1, 6))]
        few += [-value for value in few if value != -(2**63)]
        yield [rng.choices(few, k=rng.randint(1, 8)) for _ in range(rng.randint(1, 4))]


def any_float(rng):
    edge = rng.choice([0.0, 5e-324, 2.2250738585072014e-308, 0.1, 1.0, 2.0**53, 1e300])
    return rng.choice([edge, math.ldexp(rng.random(), rng.randint(-1074, 996)), rng.uniform(0, 99)])


def any_integer(rng):
    return rng.choice([-(2**63), 2**63 - 1, 2**53 + 1, rng.getrandbits(rng.randint(1, 63))])


def test_float_sums_equal_fsum_on_any_split():
    for partitions in random_splits(any_float):
        assert total_of(partitions, pa.float64()) == math.fsum(itertools.chain(*partitions))


def test_integer_sums_are_exact_on_any_split():
    for partitions in random_splits(any_integer):
        assert total_of(partitions, pa.int64()) == sum(itertools.chain(*partitions))


def test_sums_next_to_a_tie_round_as_fsum_does():
    rng = random.Random(0)
    for _ in range(300):
        large = math.ldexp(
            rng.choice([2**52, 2**53 - 1, rng.getrandbits(53)]), rng.randint(-99, 99)
        )
        tiny = math.ldexp(math.ulp(large), -rng.randint(2, 200))
        values = [
            large,
            rng.choice([0.5, -0.5, -0.25]) * math.ulp(large),
            rng.choice([0, tiny, -tiny]),
        ]
        values = [sign * value for sign in [rng.choice([1, -1])] for value in values]
        assert total_of([values], pa.float64()) == math.fsum(values)


def test_fsum_per_partition_would_not_do():
    assert total_of([[1e16, 1.0], [-1e16, 5e-324]], pa.float64()) == 1.0
    assert total_of([[1.7e308, 1.7e308], [-1.7e308]], pa.float64()) == 1.7e308


def test_output_is_the_same_for_every_engine_worker_count_and_file_order(parquet):
    rng = random.Random(1)
    files = [
        parquet(
            [rng.choice([1, 2, 10, None]) for _ in range(300)],
            [
                rng.choice([0.0, -0.0, rng.uniform(0, 1) * 10 ** rng.randint(-9, 17)])
                for _ in range(300)
            ],
            row_group_size=70,
        )
        for _ in range(3)
    ]
    runs = [
        ("serial", 1, files),
        ("threads", 3, files[::-1]),
        ("processes", 2, files[1:] + files[:1]),
    ]
    command = "summarize", "--by=k", "--value=v", "--csv"
    outputs = {
        mrcourse(*command, *order, f"--engine={engine}", f"--workers={n}").stdout
        for engine, n, order in runs
    }
    (output,) = outputs
    assert [line.split(",")[0] for line in output.splitlines()] == ["k", "1", "2", "10", ""]


def test_missing_keys_and_values(parquet):
    assert groups(parquet([2.0, NAN, None, 2.0, 2.0, 3.0], [1.5, 4.0, 6.0, NAN, None, None])) == [
        ("2", 3, 1, 1.5, 1.5, 1.5, 1.5),
        ("3", 1, 0, None, None, None, None),
        (None, 2, 2, 10.0, 4.0, 6.0, 5.0),
    ]


def test_empty_files_and_row_groups(parquet, tmp_path):
    table = pa.table({"k": [1], "v": [2]})
    with pq.ParquetWriter(tmp_path / "gaps.parquet", table.schema) as writer:
        for part in (table[:0], table, table[:0]):
            writer.write_table(part)
    pq.ParquetWriter(tmp_path / "no_groups.parquet", table.schema).close()
    empty = [
        parquet(pa.array([], pa.string()), pa.array([], pa.float64())),
        tmp_path / "no_groups.parquet",
    ]
    assert groups(*empty) == groups(empty[1]) == []
    assert groups(*empty, tmp_path / "gaps.parquet") == [("1", 1, 1, 2, 2, 2, 2.0)]


def test_integers_beyond_2_to_the_53(parquet):
    big = 2**53 + 1
    files = (
        parquet([big, big, big - 1, None], [big, None, 1, 2]),
        parquet([big], pa.array([2**64 - 1], pa.uint64())),
    )
    assert [group[:6] for group in groups(*files)] == [
        (str(big - 1), 1, 1, 1, 1, 1),
        (str(big), 3, 2, big + 2**64 - 1, big, 2**64 - 1),
        (None, 1, 1, 2, 2, 2),
    ]


def test_types_and_names_that_drift_between_files(parquet):
    files = [
        parquet(pa.array([7], pa.int32()), pa.array([1], pa.int8())),
        parquet([7.0], pa.array([0.5], pa.float32()), names=(" K", "V ")),
        parquet(["7.0"], ["2.25"]),
        parquet(pa.array(["7"]).dictionary_encode(), [Decimal("4.25")]),
        parquet([7], [None]),
        parquet([None], [2**53 + 1]),
    ]
    assert groups(*files) == [
        ("7", 5, 4, 8.0, 0.5, 4.25, 2.0),
        (None, 1, 1, 2**53 + 1, 2**53 + 1, 2**53 + 1, float(2**53)),
    ]


def test_users_text_stays_text(parquet):
    names = ('=k"; DROP', "v")
    file = parquet(["=1+1", "-5", "[red]a,b", "\x1b[2J"], [1, 2, 3, 4], names=names)
    command = "summarize", file, "--by", names[0], "--value=v", "--verify", "--engine=serial"
    lines = mrcourse(*command, "--csv").stdout.splitlines()
    assert lines[0].startswith("\"'=k")
    assert lines[2:] == ["-5,1,1,2,2,2,2.0", "'=1+1,1,1,1,1,1,1.0", '"[red]a,b",1,1,3,3,3,3.0']
    table = mrcourse(*command).stdout
    assert "[red]a,b" in table
    assert "\x1b" not in table


@pytest.mark.parametrize(
    ("values", "says"),
    [
        ([1.0, math.inf], "'inf' in column 'v' is infinite"),
        (["1", "twelve"], "'twelve' in column 'v' is not a number"),
        ([True, False], "holds bool, not numbers"),
        ([1.7e308, 1.7e308], "too large"),
    ],
)
def test_values_that_are_refused(parquet, values, says):
    assert_refused(mrcourse("summarize", parquet([1, 1], values), "--by=k", "--value=v"), says)


def test_a_missing_column_gets_the_nearest(parquet):
    file = parquet([1], [2], names=("PULocationID", "fare_amount"))
    assert_refused(mrcourse("summarize", file, "--value=fare_amt"), file, "mean 'fare_amount'?")


def test_the_same_file_twice_under_another_name(parquet, tmp_path):
    file = parquet([1], [2])
    os.link(file, tmp_path / "link.parquet")
    assert_refused(mrcourse("summarize", file, tmp_path / "link.parquet"), "same file")


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"", "empty"),
        (b"PAR1\x15\x04 and then nothing", "cut short"),
        (b"<?xml version='1.0'?><Error/>", "XML"),
        (b"version https://git-lfs.example/v1", "Git LFS pointer"),
        (b"k,v\n1,2\n", "not a Parquet file"),
    ],
)
def test_files_that_only_claim_to_be_parquet(tmp_path, content, says):
    (tmp_path / "f.parquet").write_bytes(content)
    with pytest.raises(BadInput, match=says):
        groups(tmp_path / "f.parquet")


def test_paths_that_are_no_file(tmp_path):
    with pytest.raises(BadInput, match="folder with no Parquet or CSV file"):
        groups(tmp_path)
    with pytest.raises(BadInput, match="does not exist"):
        groups(tmp_path / "nothing.csv")


def test_a_flipped_bit_is_caught_by_the_page_checksum(parquet):
    file = parquet([1] * 99, list(range(99)), compression="none", write_page_checksum=True)
    content = bytearray(file.read_bytes())
    content[content.index((50).to_bytes(8, "little"))] ^= 1
    file.write_bytes(content)
    with pytest.raises(BadInput, match="is damaged"):
        groups(file)


@pytest.mark.parametrize("change", [{"sum": 3.001}, {"rows": 3}, {"max": 2.5}, {"key": "2"}])
def test_verify_notices_a_wrong_result(parquet, monkeypatch, change):
    right = Table.groups
    monkeypatch.setattr(Table, "groups", lambda table: [right(table)[0]._replace(**change)])
    with pytest.raises(CourseError, match="DuckDB disagrees"):
        groups(parquet([1, 1], [1.0, 2.0]))


def test_verify_allows_for_duckdbs_own_rounding(parquet):
    assert groups(parquet([1, 1, 1], [1e16, 1.0, -1e16]))[0][3] == 1.0


VALUE_KINDS = {
    "cents": lambda rng, n: rng.integers(-9000, 90_000, n) / 100,
    "full precision": lambda rng, n: rng.normal(size=n),
    "any magnitude": lambda rng, n: rng.normal(size=n) * 10.0 ** rng.integers(-320, 280, n),
    "all bits set": lambda rng, n: np.full(n, math.nextafter(1024, 0)),
    "bits at both ends": lambda rng, n: rng.choice([math.nextafter(512, 0), 1e-3, -0.0], n),
    "subnormal": lambda rng, n: rng.integers(-99, 99, n) * 5e-324,
    "rising": lambda rng, n: np.arange(n) * 0.1,
    "zeros": lambda rng, n: np.zeros(n),
    "small integers": lambda rng, n: rng.integers(-9, 9, n, np.int8),
    "integers up to 2**53": lambda rng, n: 2**53 - rng.integers(0, 9, n),
    "large integers": lambda rng, n: rng.integers(-(2**63), 2**63 - 1, n),
}


@pytest.mark.parametrize("keys", [[5], [-128, 127], [-(2**63), 3, 2**63 - 1], ["a", "b", None]])
@pytest.mark.parametrize("kind", VALUE_KINDS)
def test_many_blocks_of_rows_are_exact(kind, keys):
    rng, size = np.random.default_rng(0), 2 * BLOCK + 77
    values, places = VALUE_KINDS[kind](rng, size), rng.integers(0, len(keys), size)
    column = pa.array(keys, pa.int8() if keys[0] == -128 else None).take(places)
    # A slice has an offset.
    found = finish(worker.partial(column[1:], pa.array(values)[1:])).groups()
    assert [group.key for group in found] == [key and str(key) for key in keys]
    for place, group in enumerate(found):
        own = values[1:][places[1:] == place].tolist()
        total = math.fsum(own) if values.dtype == float else sum(own)
        assert group[1:6] == (len(own), len(own), total, min(own), max(own))


def test_a_row_group_is_read_in_batches(parquet, monkeypatch):
    file = parquet(
        [f"k{n % 3}" for n in range(100)], [n / 10 if n % 7 else None for n in range(100)]
    )
    whole = groups(file)
    monkeypatch.setattr(parquet_reader, "BATCH_ROWS", 7)
    assert groups(file) == whole


def test_a_spawned_process_imports_only_the_worker(parquet):
    file = parquet([1, 9], [0.5, 2.5])
    with SpawnPool(1) as pool:
        before = set(pool.submit(eval, LOADED_MODULES).result())
        summarize([file], "k", "v", engine=pool)
        added = set(pool.submit(eval, LOADED_MODULES).result()) - before
    ours = {name for name in added if name.startswith("mrcourse")}
    assert {name.split(".")[1] for name in ours} == {"summary_worker", "files"}
    assert {"pandas", "pyarrow.compute"}.isdisjoint(before | added)


def test_numeric_parquet_never_imports_pandas(parquet):
    code = (
        "import sys; from mrcourse.summary import summarize;"
        "summarize(sys.argv[1:], 'k', 'v', engine='serial'); print('pandas' in sys.modules)"
    )
    files = parquet([1, 9], [0.5, None]), parquet([1, 3], [1, 2])
    assert subprocess.check_output([sys.executable, "-c", code, *files], text=True) == "False\n"


def test_long_output_is_what_python_would_write(parquet, monkeypatch):
    monkeypatch.setattr(long_csv, "LINES_AT_ONCE", 700)
    rng = random.Random(0)
    edges = [10.0**n for n in range(-8, 24)]
    values = [*edges, *(math.nextafter(x, 0) for x in edges), 0.0, -0.0, None, 2.0**53]
    values += [rng.uniform(-1, 1) * 10 ** rng.randint(-8, 18) for _ in range(2000)]
    values += [any_float(rng) for _ in range(500)]
    starts = ["", "a,", '"', "=", " +", "-", "\n", "é", "@", "\t"]
    keys = [None, *(f"{rng.choice(starts)}{n}" for n in range(1, len(values)))]
    summary, ours, theirs = summarize([parquet(keys, values)], "k", "v"), StringIO(), StringIO()
    csv_output.write_csv(summary, theirs)
    monkeypatch.setattr(csv_output, "MANY_KEYS", 0)
    csv_output.write_csv(summary, ours)
    assert len(summary.groups) == len(values)
    assert ours.getvalue() == theirs.getvalue()


@pytest.mark.parametrize("values", [[1, None, -3], [10**18, 2**53 + 1, 0], ["0.5", "9" * 30, ""]])
@pytest.mark.parametrize("keys", [[-1, 2, 3], ["-1.50", "2", None], ["a\rb", "-5", "x"]])
def test_long_output_of_other_types(parquet, keys, values):
    summary, ours, theirs = summarize([parquet(keys, values)], "k", "v"), StringIO(), StringIO()
    csv_output.write_csv(summary, theirs)
    long_csv.write_lines(summary.table, ours)
    assert ours.getvalue() == theirs.getvalue().partition("\n")[2]
    assert [len(row) for row in csv.reader(StringIO(ours.getvalue(), newline=""))] == [7, 7, 7]


@pytest.mark.parametrize(("bits", "rows_a_split"), [(40, 9000), (64, 9000), (64, 500)])
def test_many_scattered_keys_in_many_tasks(parquet, monkeypatch, bits, rows_a_split):
    monkeypatch.setattr(sources, "SPLIT_ROWS", rows_a_split)
    rng, expected = random.Random(0), {}
    some = [rng.getrandbits(bits) - 2 ** (bits - 1) for _ in range(5000)]
    some += [key ^ 1 for key in some]  # neighbours, which differ in the lowest bit alone
    keys = [*rng.sample(some, len(some)), *rng.choices(some, k=20_000)]
    values = [rng.uniform(-9, 9) for _ in keys]
    for key, value in zip(keys, values, strict=True):
        expected.setdefault(key, []).append(value)
    file = parquet(keys, values, row_group_size=400)
    found = summarize([file], "k", "v", workers=1).groups
    assert [group[:6] for group in found] == [
        (str(key), len(own), len(own), math.fsum(own), min(own), max(own))
        for key, own in sorted(expected.items())
    ]


def test_more_rows_make_no_more_tasks(parquet, monkeypatch):
    monkeypatch.setattr(sources, "SPLIT_ROWS", 1)
    file, totals = parquet([1] * 99, [2] * 99, row_group_size=1), set()
    summary = summarize([file], "k", "v", workers=2, progress=lambda _, total: totals.add(total))
    assert (summary.groups[0].sum, totals) == (198, {2 * job.TASKS_A_WORKER})


def test_a_thread_gives_up_when_the_job_is_over(parquet):
    splits, is_over = sources.open_source(parquet([1], [2]), "k", "v", None).splits, Event()
    assert len(map_task(splits, is_over).partial.keys) == 1
    is_over.set()
    with pytest.raises(InterruptedError):
        map_task(splits, is_over)


def test_the_command_imports_neither_pandas_nor_typer(tmp_path):
    (tmp_path / "a.csv").write_text('k,v\n"é",1.5\n7.0,2\n,\nb,\n', encoding="utf-8")
    code = "import sys, mrcourse.cli as c; c.main(); print({'pandas', 'typer'} & set(sys.modules))"
    command = [sys.executable, "-c", code, "summarize", tmp_path, "--by=k", "--value=v", "--csv"]
    assert subprocess.check_output(command, encoding="utf-8").endswith("1.5\nset()\n")


def test_a_reader_that_stops_early_causes_no_complaint(parquet):
    file = parquet(range(50_000), range(50_000))
    command = [sys.executable, "-m", "mrcourse", "summarize", file, "--by=k", "--value=v", "--csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"k,rows")
        process.stdout.close()
        assert process.stderr.read() == b""


def test_verify_is_not_misled_by_the_names_of_columns(parquet):
    file = parquet([1], [2], names=("c1", "c0"))
    assert summarize([file], "c1", "c0", verify=True).groups[0][:4] == ("1", 1, 1, 2)
    assert summarize([file], "c1", "c1", verify=True).groups[0][:4] == ("1", 1, 1, 1)
