"""A CSV as people save it gives the clean file's result, or a message that names the cause."""

import pytest

from mrcourse.errors import BadInput
from mrcourse.summary import csv_source, summarize
from tests.helpers.support import assert_refused, mrcourse

CLEAN = "zone,fare,note\n7,10.5,a\n8,3,b\n7,2,c\n"
RESULT = [("7", 2, 2, 12.5, 2.0, 10.5, 6.25), ("8", 1, 1, 3.0, 3.0, 3.0, 3.0)]


@pytest.fixture
def summary_of(tmp_path):
    def run(content, **options):
        path = tmp_path / "trips.csv"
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
    "quotes": '"zone","fare","note"\n"7","10.5","a ""b"""\n"8","3","x,\ny"\n"7","2",5" pipe\n',
    "a space before a quote": CLEAN.replace(",b", ', "b, c"'),
    "a header of two lines": CLEAN.replace("note", '"long\nnote"'),
    "a field beyond the csv module's usual limit": CLEAN.replace(",b", "," + "b" * 200_000),
    "other spellings": "zone,fare\n7.0,1.05E+01\n8,+3\n7,2.\n",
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
    "a row of totals": (CLEAN + "Total,15.5,\n,,\n", "row of totals"),
    "a repeated header": (CLEAN + CLEAN, "line 5: 'fare'"),
    "a repeated column": (CLEAN.replace("note", "fare"), "2 columns called 'fare'"),
    "a misspelt column": ("Trips\n" + CLEAN.replace("fare", "fares"), "Did you mean 'fares'"),
    "Windows-1252": (CLEAN.replace("b", "é").encode("cp1252"), "not UTF-8"),
    "Windows-1252 far down": ((CLEAN + "1,1,a\n" * 9000 + "1,1,é").encode("cp1252"), "not UTF-8"),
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
    monkeypatch.setattr(csv_source, "ROWS_A_TASK", 300)
    rows = "zone,fare,note\n" + "1,10,a\n" * 2000
    assert summary_of(rows + "1,10.6,b\n").groups[0].sum == 20010.6
    assert summary_of(rows + f"1,{10**30 + 1},b\n").groups[0].sum == 10**30 + 20001
    with pytest.raises(BadInput, match="line 2002: a quote"):
        summary_of(rows + '1,10,"b\n' + "1,10,a\n" * 50_000)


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
