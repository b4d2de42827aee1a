"""Which spellings are one key, and the order of keys."""

import pytest

from mrcourse.errors import BadInput
from mrcourse.summary import sources, summarize

CODES = ["1.10", "250", "1.1", "1e3", "250.00", "007", "1000", "NA"]


def summary_of(*files, **options):
    return summarize(files, "k", "v", engine="serial", verify=True, **options)


@pytest.mark.parametrize(
    ("keys", "kind", "expected"),
    [
        (["10", "9", "9.50", "-1", "NaN", ""], None, ["-1", "9", "9.5", "10", None]),
        (["250.00", "V10.1"], None, ["250.00", "V10.1"]),
        (["True", "False"], None, ["False", "True"]),
        (["True", "true", "False", ""], None, ["false", "true", None]),
        (["0x10", "16"], None, ["0x10", "16"]),
        (["é", "NA", "1.10", "1.1", "", "Z"], None, ["1.1", "1.10", "NA", "Z", "é", None]),
        (["e\u0301", "\u00e9", "f"], None, ["f", "\u00e9"]),
        (
            [f"{10**20 + 1}", f"{10**20}", "3", None],
            None,
            ["3", f"{10**20}", f"{10**20 + 1}", None],
        ),
        (CODES, "text", ["007", "1.1", "1.10", "1000", "1e3", "250", "250.00", "NA"]),
        (CODES, "number", ["1.1", "7", "250", "1000", None]),
        ([*CODES, "x"], "number", ["1.1", "1000", "250", "7", "NA", "x"]),
        ([10, 9], "text", ["10", "9"]),
    ],
)
def test_which_keys_are_one_and_their_order(parquet, keys, kind, expected):
    groups = summary_of(parquet(keys, [1] * len(keys)), keys=kind).groups
    assert [group.key for group in groups] == expected
    assert sum(group.rows for group in groups) == len(keys)


@pytest.mark.parametrize("keys", [["1.1", "1.10"], ["250", "250.00"], ["7", "7.0", "x"]])
def test_one_file_with_two_spellings_is_ambiguous(parquet, tmp_path, monkeypatch, keys):
    monkeypatch.setattr(sources, "SPLIT_BYTES", 40)  # so that no one task sees both
    both = tmp_path / "both.csv"
    both.write_text("k,v\n" + "".join(f"{key},1\n" * 20 for key in keys))
    for files in ([both], [parquet([3], [1]), both]):
        with pytest.raises(BadInput, match=rf"both.csv.*'{keys[1]}'.*--keys text.*--keys number"):
            summary_of(*files)


def test_files_may_differ_in_spelling_and_that_is_said(parquet):
    files = parquet(["7", "8.1"], [1, 1]), parquet(["7.0"], [2]), parquet(["8.10"], [4])
    summary = summary_of(*files)
    assert [group[:4] for group in summary.groups] == [("7", 2, 2, 3), ("8.1", 2, 2, 5)]
    assert "'8.1' and as '8.10'" in summary.notes[0]
    assert summary_of(*files[:2]).notes == summary_of(*files, keys="number").notes == []


def test_a_frame_keeps_text_keys_apart(parquet):
    file = parquet(["1.1", "1.10"], [1, 2])
    assert summary_of(file, keys="text").to_frame().index.tolist() == ["1.1", "1.10"]
    assert summary_of(file, keys="number").to_frame().index.tolist() == [1.1]
