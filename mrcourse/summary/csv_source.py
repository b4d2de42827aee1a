"""Copy the two columns of a CSV file into Parquet row groups, as text."""

from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mrcourse.errors import BadInput
from mrcourse.files.csv_file import CsvFile
from mrcourse.summary.sources import DecimalMark, Source

ROWS_A_TASK = 100_000
TEXT_COLUMNS = pa.schema([("key", pa.string()), ("value", pa.string())])


def csv_source(csv: CsvFile, copy: Path, decimal: DecimalMark) -> Source:
    source = Source(csv.path, copy, "key", "value", csv)
    rows = csv.rows()
    with pq.ParquetWriter(copy, TEXT_COLUMNS) as writer:
        while block := list(islice(rows, ROWS_A_TASK)):
            keys, values = (pa.array([row[column] for row in block]) for column in (0, 1))
            numbers = _swap_comma(values, source) if decimal == "comma" else values
            writer.write_batch(pa.record_batch([keys, numbers], schema=TEXT_COLUMNS))
    if decimal is None and csv.separator == ";":
        _refuse_possible_thousands(source)
    if csv.header_line > 1:
        source.notes.append(f"{csv.path}: the table starts on line {csv.header_line}.")
    if csv.blank_rows:
        source.notes.append(f"{csv.path}: left out {csv.blank_rows:,} row(s) with no content.")
    return source


def _swap_comma(values: pa.Array, source: Source) -> pa.Array:
    if dotted := values.filter(pc.match_substring(values, "."))[:1].to_pylist():
        raise BadInput(
            f"{source.place_of(dotted[0])}: {dotted[0]!r} has a point, and --decimal is comma. "
            "Save the numbers without thousands separators."
        )
    return pc.replace_substring_regex(values, r"^([+-]?\d*),(\d+([eE][+-]?\d+)?)$", r"\1.\2")


def _refuse_possible_thousands(source: Source) -> None:
    """Refuse numbers such as 1.234, whose point may mark thousands in a file with semicolons."""
    example = None
    with pq.ParquetFile(source.parquet) as file:
        for batch in file.iter_batches(columns=["value"]):
            dotted = batch[0].filter(pc.match_substring(batch[0], "."))
            if pc.match_substring_regex(dotted, r"^-?[1-9]\d{0,2}\.\d{3}$").false_count:
                return
            example = example or next(iter(dotted[:1].to_pylist()), None)
    if example:
        raise BadInput(
            f"{source.place_of(example)}: the point in {example!r} could mark decimals or "
            "thousands. Pass --decimal point, or save the numbers without thousands separators."
        )
