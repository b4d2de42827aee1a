"""Check the input files, and describe each as Parquet row groups that workers can read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import pyarrow as pa

from mrcourse.errors import BadInput
from mrcourse.files.columns import find_column
from mrcourse.files.csv_file import CsvFile
from mrcourse.files.parquet import read_footer
from mrcourse.summary_worker.partials import Task

DecimalMark = Literal["point", "comma"] | None
PARQUET_SUFFIXES = (".parquet", ".parq", ".pq")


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


def check_files(files: Sequence[Path]) -> None:
    seen: dict[object, Path] = {}
    for path in files:
        if path.is_dir():
            raise BadInput(f"{path} is a folder. Name its files, as in {path / '*.parquet'}.")
        if not path.is_file():
            cause = "is a pipe or a device, not a file" if path.exists() else "does not exist"
            raise BadInput(f"{path} {cause}. Give the path of a saved Parquet or CSV file.")
        # This sees through links and spellings. Some drives on Windows number every file 0.
        identity = path.stat().st_dev, path.stat().st_ino or path.resolve()
        if identity in seen:
            raise BadInput(
                f"{path} is the same file as {seen[identity]}, so its rows would count twice. "
                "Give it once."
            )
        seen[identity] = path


def is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() in PARQUET_SUFFIXES or file.read(5) == b"PAR1\x15"


def parquet_source(path: Path, by: str, value: str) -> Source:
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
