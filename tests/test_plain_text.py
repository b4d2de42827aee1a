import csv
from io import StringIO

from mrcourse.plain_text import escape_formula


def test_a_carriage_return_cannot_begin_a_row_with_a_formula():
    out = StringIO(newline="")
    csv.writer(out, lineterminator="\n").writerow(
        [escape_formula("a\r=1+1"), escape_formula("\r=2")]
    )
    out.seek(0)
    assert list(csv.reader(out)) == [["a\n=1+1", "'\n=2"]]
