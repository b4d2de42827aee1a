"""Turn each input file into Parquet row groups that workers can read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mrcourse.datasets.columns import find_column
from mrcourse.datasets.csv_file import CsvFile
from mrcourse.datasets.parquet import read_footer
from mrcourse.errors import BadInput
from workers.summary import Task

DecimalMark = Literal["point", "comma"] | None
PARQUET_SUFFIXES = (".parquet", ".parq", ".pq")
ROWS_A_TASK = 100_000
TEXT_COLUMNS = pa.schema([("key", pa.string()), ("value", pa.string())])


@dataclass
class Source:
    given: Path  # as the user named it
    parquet: Path  # the file itself or, for a CSV, its two columns as text
    key: str
    value: str
    csv: CsvFile | None = None
    notes: list[str] = field(default_factory=list)

    def tasks(self) -> list[Task]:
        groups = range(read_footer(self.parquet).num_row_groups)
        return [Task(str(self.parquet), group, self.key, self.value) for group in groups]

    def place_of(self, value: str) -> str:
        line = self.csv and self.csv.line_of(self.csv.positions[1], value)
        return f"{self.given}, line {line}" if line else str(self.given)


def open_sources(
    files: Sequence[Path], by: str, value: str, scratch: Path, decimal: DecimalMark
) -> list[Source]:
    _check_files(files)
    return [
        _parquet_source(path, by, value)
        if _is_parquet(path)
        else _csv_source(CsvFile(path, [by, value]), scratch / f"{number}.parquet", decimal)
        for number, path in enumerate(files)
    ]


def _check_files(files: Sequence[Path]) -> None:
    seen: dict[tuple[int, int], Path] = {}
    for path in files:
        if path.is_dir():
            raise BadInput(f"{path} is a folder. Name its files, as in {path / '*.parquet'}.")
        if not path.is_file():
            cause = "is a pipe or a device, not a file" if path.exists() else "does not exist"
            raise BadInput(f"{path} {cause}. Give the path of a saved Parquet or CSV file.")
        identity = path.stat().st_dev, path.stat().st_ino  # sees through links and spellings
        if identity in seen:
            raise BadInput(
                f"{path} is the same file as {seen[identity]}, so its rows would count twice. "
                "Give it once."
            )
        seen[identity] = path


def _is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() in PARQUET_SUFFIXES or file.read(5) == b"PAR1\x15"


def _parquet_source(path: Path, by: str, value: str) -> Source:
    schema = read_footer(path).schema.to_arrow_schema()
    keys, values = (schema.field(find_column(n, schema.names, str(path))) for n in (by, value))
    if not _holds(keys, "boolean", "date"):
        raise BadInput(
            f"{path}: column {keys.name!r} holds {keys.type}. Keys must be numbers, text, dates "
            "or booleans; choose another column with --by."
        )
    if not _holds(values):
        raise BadInput(
            f"{path}: column {values.name!r} holds {values.type}, not numbers. Choose another "
            "column with --value."
        )
    return Source(path, path.resolve(), keys.name, values.name)


def _holds(column: pa.Field, *more_kinds: str) -> bool:
    kinds = ("integer", "floating", "decimal", "string", "large_string", "null", *more_kinds)
    stored = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    return any(getattr(pa.types, f"is_{kind}")(stored) for kind in kinds)


def _csv_source(csv: CsvFile, copy: Path, decimal: DecimalMark) -> Source:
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
    """Where fields end in semicolons, 1.234 often means one thousand two hundred and more."""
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
