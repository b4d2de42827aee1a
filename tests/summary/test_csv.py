"""A CSV as people save it gives the clean file's result, or a message that names the cause."""

import bz2
import gzip
import lzma
import random
import zipfile
from collections import Counter
from io import BytesIO

import pyarrow as pa
import pytest

from mrcourse.errors import BadInput
from mrcourse.files.csv_file import CsvFile
from mrcourse.summary import sources, summarize
from mrcourse.summary_worker import csv_blocks
from tests.helpers.support import assert_refused, mrcourse

CLEAN = "zone,fare,note\n7,10.5,a\n8,3,b\n7,2,c\n"
RESULT = [("7", 2, 2, 12.5, 2.0, 10.5, 6.25), ("8", 1, 1, 3.0, 3.0, 3.0, 3.0)]


@pytest.fixture
def summary_of(tmp_path):
    def run(content, name="trips.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return summarize([path], "zone", "fare", engine="serial", verify=True, **options)

    return run


SAME = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no final line end": CLEAN.strip(),
    "semicolons": CLEAN.replace(",", ";"),
    "semicolons and a comma in the header": CLEAN.replace(",", ";").replace("note", "a, b, c, d"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " , "),
    "capitals": CLEAN.upper(),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Fare by zone, 2024\n\n,,\n" + CLEAN,
    "title with Windows line ends": ("Trips\n\n" + CLEAN).replace("\n", "\r\n"),
    "blank rows": CLEAN.replace("8,", "\n  \n,,\n8,") + ",,\n\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "spare separators on every row": CLEAN.replace("\n", ",,\n").replace("note,,", "note"),
    "spare separators on one row": CLEAN.replace(",b", ",b, ,"),
    "spare separators on the header alone": CLEAN.replace("note", "note,,"),
    "quotes": '"zone","fare","note"\n"7","10.5","a ""b"""\n"8","3","x,\ny"\n"7","2",5" pipe\n',
    "a space before a quote": CLEAN.replace(",b", ', "b, c"'),
    "a header of two lines": CLEAN.replace("note", '"long\nnote"'),
    "a field beyond the csv module's usual limit": CLEAN.replace(",b", "," + "b" * 200_000),
    "other spellings": "zone,fare\n7.0,1.05E+01\n8.0,+3\n7.0,2.\n",
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_the_clean_files_result(summary_of, content):
    assert summary_of(content).groups == RESULT


REFUSED = {
    "unclosed quote in the last column": (CLEAN.replace(",a", ',"a'), "line 2: a quote"),
    "unclosed quote in the first column": (CLEAN.replace("8,", '"8,'), "line 3: a quote"),
    "two stray quotes": (CLEAN.replace(",a", ',"a').replace(",c", ',"c'), "line 2: a quote"),
    "a long row": (CLEAN + "9,1,200,d\n", "line 5 has 4 fields"),
    "a short row": (CLEAN + "9,1\n", "line 5 has 2 fields"),
    "a word": (CLEAN.replace("3", "three"), "line 3: 'three' in column 'fare' is not a number"),
    "a spreadsheet's error": (CLEAN.replace("3", "#DIV/0!"), "'#DIV/0!'"),
    "a currency": (CLEAN.replace("3", "$3"), r"'\$3'"),
    "infinity": (CLEAN.replace("3", "1e999"), "'1e999' in column 'fare' is infinite"),
    "too many digits": (CLEAN.replace("3", "9" * 39), "more than 38 digits"),
    "a decimal comma": (CLEAN.replace(",", ";").replace(".", ","), "--decimal comma"),
    "points that may be thousands": ("zone;fare\n7;1.234\n8;12\n", "line 2.*--decimal point"),
    "the same with tabs": ("zone\tfare\n7\t1.234\n8\t12\n", "line 2.*--decimal point"),
    "the same with bars": ("zone|fare\n7|12\n8|-1.234\n", "line 3.*--decimal point"),
    "something in a spare field": (
        CLEAN.replace("\n", ",\n").replace("note,", "note") + "9,1,d,e\n",
        "line 5 has 4",
    ),
    "thousands that push an empty field out": (CLEAN + "9,1,200,\n", "line 5 has 4 fields"),
    "a comma that pushes an empty field out": (CLEAN + "9,1,\nA, B,1,\n", "line 6 has 4 fields"),
    "totals and a note": (CLEAN + "Total,15,\n,,\nSource: city,,\n", "row of totals"),
    "totals and a dated note": (CLEAN + "Total,15,\n\nPrinted in,2024,\n", "row of totals"),
    "totals and an average": (CLEAN + "Total,15,\nAverage,5,\n", "row of totals"),
    "totals labelled in another column": (CLEAN + ",15,Sum\nSource: city,,\n", "row of totals"),
    "totals at the top": (CLEAN.replace("note\n", "note\nTOTAL,15.5,\n"), "sum of all other keys"),
    "totals far above the last blank row": (
        CLEAN + "Total,15,\n" + ",,\n" * 40_000,
        "ends in a row",
    ),
    "totals with no key, in mid-table": (
        "day,zone,fare\n1,7,2\nSubtotal,,2\n2,7,3\n",
        "line 3 is labelled",
    ),
    "a pivot table's totals": (CLEAN + "All,15.5,\n", "'All' have the sum"),
    "a spreadsheet's subtotals": (CLEAN + "7 Total,12.5,\n8 Total,3,\n", "'8 Total' have the sum"),
    "thousands and decimals": (CLEAN.replace("3", '"1,234.5"'), "without thousands separators"),
    "two signs": (CLEAN.replace("3", "+-3"), r"'\+-3' in column 'fare' is not a number"),
    "a signed NaN": (CLEAN.replace("3", "-nan"), "'-nan' in column 'fare' is not a number"),
    "hexadecimal": (CLEAN.replace("3", "0x3"), "'0x3' in column 'fare' is not a number"),
    "a row of totals": (CLEAN + "Total,15.5,\n,,\n", "row of totals"),
    "a repeated header": (CLEAN + CLEAN, "line 5: 'fare'.*header is repeated"),
    "a repeated column": (CLEAN.replace("note", "fare"), "2 columns called 'fare'"),
    "a misspelt column": ("Trips\n" + CLEAN.replace("fare", "fares"), "Did you mean 'fares'"),
    "Windows-1252": (CLEAN.replace("b", "é").encode("cp1252"), "not UTF-8"),
    "Windows-1252 far down": (
        (CLEAN + "1,1,a\n" * 9000 + "1,1,é").encode("cp1252"),
        "line 9005 is not",
    ),
    "UTF-16": (CLEAN.encode("utf-16"), "not UTF-8"),
    "no bytes": ("", "is empty"),
}


@pytest.mark.parametrize(("content", "says"), REFUSED.values(), ids=REFUSED)
def test_a_message_that_names_the_cause(summary_of, content, says):
    with pytest.raises(BadInput, match=says):
        summary_of(content)


def test_the_decimal_option(summary_of):
    assert summary_of(CLEAN.replace(",", ";").replace(".", ","), decimal="comma").groups == RESULT
    assert summary_of("zone;fare\n7;1.234\n", decimal="point").groups[0].sum == 1.234
    with pytest.raises(BadInput, match="has a point"):
        summary_of("zone;fare\n7;1.234,5\n", decimal="comma")


def test_what_is_left_out_is_reported(summary_of):
    notes = "\n".join(summary_of("Trips\n" + CLEAN + ",,\n").notes)
    assert "starts on line 2" in notes
    assert "left out 1 row" in notes


def test_a_row_with_neither_key_nor_value_still_counts(summary_of):
    assert summary_of(CLEAN + ",,d\n,NA,e\n").groups[-1][:3] == (None, 2, 0)


@pytest.mark.parametrize("content", ["zone,fare", "zone,fare\n", "zone,fare\n,\n"])
def test_a_header_alone(summary_of, content):
    assert summary_of(content).groups == []


def test_late_surprises_in_a_file_of_many_blocks(summary_of, monkeypatch):
    monkeypatch.setattr(sources, "SPLIT_BYTES", 5000)
    monkeypatch.setattr(csv_blocks, "BLOCK_BYTES", 2000)
    rows = "zone,fare,note\n" + "1,10,a\n" * 2000
    assert summary_of(rows + "1,10.6,b\n").groups[0].sum == 20010.6
    assert summary_of(rows + f"1,{10**30 + 1},b\n").groups[0].sum == 10**30 + 20001
    with pytest.raises(BadInput, match="line 2002: a quote"):
        summary_of(rows + '1,10,"b\n' + "1,10,a\n" * 5000)


def test_from_the_command_line(tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN + "9,,d\n,1,e\n")
    command = "summarize", tmp_path / "a.csv", "--by", "zone"
    assert mrcourse(*command, "--value", "fare", "--csv").stdout.splitlines() == [
        "zone,rows,count,sum,min,max,mean",
        "7,2,2,12.5,2.0,10.5,6.25",
        "8,1,1,3.0,3.0,3.0,3.0",
        "9,1,0,,,,",
        ",1,1,1.0,1.0,1.0,1.0",
    ]
    assert_refused(mrcourse(*command, "--value", "note"), "a.csv, line 2", "'a'")


def test_a_key_may_be_called_total(summary_of):
    groups = summary_of("zone,fare\nTotal,9\nShell,3\nBP,4\n").groups
    assert [group.key for group in groups] == ["BP", "Shell", "Total"]


def test_one_plain_decimal_anywhere_settles_the_points(summary_of, monkeypatch):
    monkeypatch.setattr(sources, "SPLIT_BYTES", 200)
    assert summary_of("zone\tfare\n" + "7\t1.250\n" * 200 + "7\t0.5\n").groups[0].sum == 250.5


def zipped(*contents):
    with zipfile.ZipFile(packed := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/._0.csv", "junk")
        for number, content in enumerate(contents):
            archive.writestr(f"{number}.csv", content)
    return packed.getvalue()


COMPRESSED = {
    "gz": gzip.compress,
    "GZ": lambda data: gzip.compress(data[:20]) + gzip.compress(data[20:]),
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
    "lz4": lambda data: pa.compress(data, "lz4", asbytes=True),
    "zip": zipped,
}


@pytest.mark.parametrize("suffix", COMPRESSED)
def test_compressed_files(summary_of, suffix):
    compress, name = COMPRESSED[suffix], f"trips.csv.{suffix}"
    assert summary_of(compress(CLEAN.encode()), name).groups == RESULT
    with pytest.raises(BadInput, match="line 5 has 2 fields"):
        summary_of(compress(f"{CLEAN}9,1\n".encode()), name)
    long = CLEAN + "".join(f"1,{n * 7919 % 10007},a\n" for n in range(30_000))
    for cut_short in (compress(CLEAN.encode())[:-9], compress(long.encode())[:-9]):
        with pytest.raises(BadInput, match="is damaged"):
            summary_of(cut_short, name)


def test_archives_of_several_files(summary_of):
    with pytest.raises(BadInput, match="tar archive"):
        summary_of(b"", "trips.csv.tar.gz")
    with pytest.raises(BadInput, match="holds 2 files"):
        summary_of(zipped(CLEAN, CLEAN), "trips.zip")


def random_file(rng):
    """Most rows are plain, so that Arrow gets some blocks and Python others."""
    notes = ["", '"x,y"', '"x\ny"', '"\n1,2,\n3,4,\n"', '"a""b"', '5" pipe', ' "x"', "é", '""']
    odd_rows = ["", "  ", ",,", '"",,""', ",,n", " 2 , 1 ,n", '"3","4",n', "1,2,n,,"]
    faults = ['1,2,"n', '1,2,"n"x', "1,2", "1,2,n,n", '1,"2,n']
    rows = [f"{rng.randint(1, 4)},{rng.randint(0, 99)},n" for _ in range(rng.randint(1, 80))]
    changes = [f"1,5,{note}" for note in notes] + odd_rows + faults * (rng.random() < 0.3)
    for row in rng.choices(changes, k=rng.randint(0, 5)):
        rows.insert(rng.randint(0, len(rows)), row)
    end = rng.choice(["\n", "\r\n", "\r"])
    return end.join(["zone,fare,note", *rows]) + rng.choice(["", end])


def outcome(read, path):
    try:
        return read(path)
    except BadInput as error:
        return str(error)


def read_from_the_top(path):
    totals = {}
    for key, value in CsvFile(path, ["zone", "fare"]).rows():
        rows, total = totals.get(key, (0, 0))
        totals[key] = rows + 1, total + int(value or 0)
    return totals


def read_in_splits(path):
    groups = summarize([path], "zone", "fare", engine="serial").groups
    return {group.key or "": (group.rows, group.sum or 0) for group in groups}


def test_any_splits_and_blocks_give_the_strict_readers_rows_or_its_error(tmp_path, monkeypatch):
    rng, path, refused = random.Random(0), tmp_path / "random.csv", 0
    for _ in range(200):
        monkeypatch.setattr(sources, "SPLIT_BYTES", rng.randint(60, 400))
        monkeypatch.setattr(csv_blocks, "BLOCK_BYTES", rng.randint(5, 400))
        path.write_bytes(random_file(rng).encode())
        expected = outcome(read_from_the_top, path)
        assert outcome(read_in_splits, path) == expected, path.read_bytes()
        refused += isinstance(expected, str)
    assert 10 < refused < 100


@pytest.mark.parametrize("form", ["{},{},n", '"{}",{},"a,\nb"', "{},{},,,", ",,n{}{}"])
def test_ordinary_files_do_not_need_the_slow_reader(summary_of, monkeypatch, form):
    monkeypatch.delattr(csv_blocks, "_read_strictly")
    rows = "".join(form.format(n % 3, n) + "\r\n" for n in range(30))
    assert sum(group.rows for group in summary_of("zone,fare,note\r\n\r\n" + rows).groups) == 30


@pytest.mark.parametrize("form", ["{}", "key {}"])
def test_keys_and_values_that_seldom_repeat(summary_of, form):
    keys = [form.format(n * 7919 % 5003) for n in range(6000)]
    rows = "".join(f"{key},{n}.5\n" for n, key in enumerate(keys))
    expected = Counter()
    for n, key in enumerate(keys):
        expected[key] += n + 0.5
    groups = summary_of("zone,fare\n" + rows).groups
    assert sorted((group.key, group.sum) for group in groups) == sorted(expected.items())
