"""Find the two columns in each input file, and cut the file into splits that workers can read."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from mrcourse.errors import BadInput
from mrcourse.files.columns import find_column, folded
from mrcourse.files.compressed import is_compressed
from mrcourse.files.csv_file import CsvFile
from mrcourse.files.parquet import read_footer
from mrcourse.summary.folders import PARQUET_SUFFIXES, partitions_of
from mrcourse.summary_worker.splits import Column, CsvSplit, ParquetSplit, Split

DecimalMark = Literal["point", "comma"] | None
SPLIT_BYTES = 8_000_000  # of a CSV file: just under a block, so that it is read without a copy
SPLIT_ROWS = 2**19  # at least, of a Parquet file
TEXT_KINDS = ("string", "large_string", "string_view", "binary", "large_binary", "binary_view")


class Source(NamedTuple):
    path: Path
    key: Column
    value: Column
    splits: Sequence[Split]
    csv: CsvFile | None = None

    def unsplit(self) -> "Source":
        """Make one split of all of a CSV file."""
        if self.splits and isinstance(first := self.splits[0], CsvSplit):
            return self._replace(splits=[first._replace(end=None)])
        return self


def open_source(path: Path, by: str, value: str, decimal: DecimalMark) -> Source:
    with path.open("rb") as file:
        is_parquet = path.suffix.lower() in PARQUET_SUFFIXES or file.read(5) == b"PAR1\x15"
    return _parquet_source(path, by, value) if is_parquet else _csv_source(path, by, value, decimal)


def _column(wanted: str, names: Sequence[str], path: Path, where: str) -> Column:
    """Find a column in the file, or else in the names of its folders."""
    own = set(map(folded, names))
    partitions = {n: text for n, text in partitions_of(path).items() if folded(n) not in own}
    names = [*names, *partitions]
    name = names[position := find_column(wanted, names, where)]
    return Column(name, None, partitions[name]) if name in partitions else Column(name, position)


def _csv_source(path: Path, by: str, value: str, decimal: DecimalMark) -> Source:
    csv = CsvFile(path, [], likely=[by, value])
    columns = [_column(name, csv.names, path, csv.where) for name in (by, value)]
    key, numbers = (column._replace(name=column.name.strip()) for column in columns)
    starts = [csv.header_bytes, *_later_starts(path, csv.header_bytes)]
    splits = [
        CsvSplit(str(path), path.absolute(), key, numbers, csv.layout, decimal, start, end)
        for start, end in zip(starts, [*starts[1:], None], strict=True)
    ]
    return Source(path, key, numbers, splits, csv)


def _later_starts(path: Path, first: int) -> Iterator[int]:
    """Yield the start of a line every so often. A compressed file can be read only from its top."""
    if not is_compressed(path):
        # The last split is never short, so that it holds the whole of a table's footer.
        last = path.stat().st_size - SPLIT_BYTES // 2
        with path.open("rb") as file:
            for offset in range(first + SPLIT_BYTES, last, SPLIT_BYTES):
                file.seek(offset)
                if file.readline(SPLIT_BYTES // 4).endswith(b"\n"):
                    yield file.tell()


def _parquet_source(path: Path, by: str, value: str) -> Source:
    footer = read_footer(path)
    schema = footer.schema.to_arrow_schema()
    key, numbers = (_column(name, schema.names, path, str(path)) for name in (by, value))
    if held := _other_than(schema, key, "boolean", "date", "fixed_size_binary"):
        raise BadInput(
            f"{path}: column {key.name!r} holds {held}. Keys must be numbers, text, dates or "
            "booleans. Save it as one of those, or choose another column with --by."
        )
    if held := _other_than(schema, numbers):
        raise BadInput(
            f"{path}: column {numbers.name!r} holds {held}, not numbers. Choose another column "
            "with --value."
        )
    runs = _runs_of_row_groups(footer)
    splits = [ParquetSplit(str(path), path.absolute(), key, numbers, groups) for groups in runs]
    return Source(path, key, numbers, splits)


def _other_than(schema: pa.Schema, column: Column, *more_kinds: str) -> str | None:
    """Return the column's type, unless it holds numbers, text or one of `more_kinds`."""
    if column.position is None:
        return None
    field = schema.field(column.position)
    held = field.type
    # pandas stores a month as a count of months, and only pandas could turn that back.
    if (extension := (field.metadata or {}).get(b"ARROW:extension:name", b"")).startswith(
        b"pandas"
    ):
        return extension.decode()
    stored = held.value_type if pa.types.is_dictionary(held) else held
    kinds = ("integer", "floating", "decimal", "null", *TEXT_KINDS, *more_kinds)
    return None if any(getattr(pa.types, f"is_{kind}")(stored) for kind in kinds) else str(held)


def _runs_of_row_groups(footer: pq.FileMetaData) -> list[list[int]]:
    runs: list[list[int]] = []
    rows = SPLIT_ROWS
    for group in range(footer.num_row_groups):
        if rows >= SPLIT_ROWS:
            runs.append([])
            rows = 0
        runs[-1].append(group)
        rows += footer.row_group(group).num_rows
    return runs
