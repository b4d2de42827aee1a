"""Read a split of a CSV file into partials, and look out for what could be misread."""

import csv
import io
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from mrcourse.files import csv_rows
from mrcourse.summary_worker import csv_blocks
from mrcourse.summary_worker.csv_blocks import Block
from mrcourse.summary_worker.errors import BadFile, BadValue
from mrcourse.summary_worker.partials import Partial, partial
from mrcourse.summary_worker.splits import CsvSplit, Noticed
from mrcourse.summary_worker.text import first_matching

FOOTER_BYTES = 2**16
NO_CONTENT = " ,;\t|\r\n"
_TOTAL_FIELD = rf"\b{csv_rows.TOTAL_LABEL}\b"


def csv_partials(split: CsvSplit, noticed: Noticed) -> Iterator[Partial]:
    tail = b""
    for block in csv_blocks.blocks(split):
        noticed.blank_rows[split.shown] += block.blank_rows
        _notice_points(split, block.values.dictionary, noticed)
        _refuse_total_with_no_key(split, block)
        yield _partial_of(split, block)
        # A spreadsheet may end the file with any number of rows of bare separators.
        if split.end is None and (end := len(block.data.rstrip(NO_CONTENT.encode()))):
            tail = (tail + block.data[: end + FOOTER_BYTES // 2][-FOOTER_BYTES:])[-FOOTER_BYTES:]
    _refuse_total_at_the_end(split, tail)


def _partial_of(split: CsvSplit, block: Block) -> Partial:
    try:
        values = _with_points(split, block) if split.decimal == "comma" else block.values
        return partial(block.keys, values)
    except BadValue as error:
        raise error.in_file(_place_of(error.args[0], split, block), split.value.name) from None


def _with_points(split: CsvSplit, block: Block) -> pa.DictionaryArray:
    texts = block.values.dictionary
    if dotted := first_matching(texts, r"\."):
        raise BadFile(
            f"{_place_of(dotted, split, block)}: {dotted[:80]!r} has a point, and --decimal is "
            "comma. Save the numbers without thousands separators."
        )
    texts = pc.replace_substring_regex(texts, r"^([+-]?\d*),(\d+([eE][+-]?\d+)?)$", r"\1.\2")
    return pa.DictionaryArray.from_arrays(block.values.indices, texts)


def _place_of(text: str, split: CsvSplit, block: Block) -> str:
    if (position := split.value.position) is not None:
        for line, row in csv_blocks.numbered_rows(split, block.data):
            if row and row[position].strip() == text:
                return csv_blocks.place(split, block.start, line)
    return split.shown


def _notice_points(split: CsvSplit, texts: pa.Array, noticed: Noticed) -> None:
    """Where commas do not separate the fields, the point in 1.234 may well mark thousands."""
    is_settled = split.decimal or split.shown in noticed.has_decimal_point
    if is_settled or split.layout.separator == "," or split.value.position is None:
        return
    dotted = texts.filter(pc.match_substring(texts, "."))
    if pc.match_substring_regex(dotted, r"^[+-]?[1-9]\d{0,2}\.\d{3}$").false_count:
        noticed.has_decimal_point.add(split.shown)
    elif len(dotted):
        noticed.maybe_thousands.setdefault(split.shown, dotted[0].as_py())


def _refuse_total_with_no_key(split: CsvSplit, block: Block) -> None:
    """Such a row would not even show in the result: it would join the rows that have no key."""
    if csv_blocks.has_blank(block.keys) and csv_blocks.matches(block.data, _TOTAL_FIELD):
        for line, row in csv_blocks.numbered_rows(split, block.data):
            if (label := csv_rows.total_label(row)) and not row[split.key.position or 0].strip():
                raise BadFile(
                    f"{csv_blocks.place(split, block.start, line)} is labelled {label!r} and has "
                    "no key. A row of totals would count everything twice, so delete it."
                )


def _refuse_total_at_the_end(split: CsvSplit, tail: bytes) -> None:
    lines = io.StringIO(tail.decode(errors="replace"), newline="").readlines()
    while lines and not lines[-1].strip(NO_CONTENT):
        lines.pop()
    # Each line is read alone, since the tail may begin inside a quoted field.
    rows = [
        next(csv.reader([line], delimiter=split.layout.separator, skipinitialspace=True))
        for line in lines[-csv_rows.FOOTER_ROWS :]
    ]
    rows = [row for row in rows if len(row) >= split.layout.width or not "".join(row).strip()]
    if objection := csv_rows.explain_total(rows, split.value.position):
        raise BadFile(f"{split.shown} {objection}")
