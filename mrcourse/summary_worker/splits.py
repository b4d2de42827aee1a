"""Describe an input split: the stretch of one file that is read in one go."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mrcourse.files.csv_rows import Layout


class Column(NamedTuple):
    name: str
    position: int | None = None  # among the file's columns
    constant: str = ""  # with no position: what a folder such as month=1 says of every row


class ParquetSplit(NamedTuple):
    shown: str  # the file, as the user named it
    path: Path
    key: Column
    value: Column
    row_groups: list[int]


class CsvSplit(NamedTuple):
    shown: str
    path: Path
    key: Column
    value: Column
    layout: Layout
    decimal: str | None
    start: int  # in bytes
    end: int | None  # None for the file's last split


Split = ParquetSplit | CsvSplit


@dataclass
class Noticed:
    """This holds what CSV splits showed, by file. Only a whole file tells what it means."""

    blank_rows: Counter[str] = field(default_factory=Counter)
    maybe_thousands: dict[str, str] = field(default_factory=dict)  # the first value like 1.234
    has_decimal_point: set[str] = field(default_factory=set)  # a point that can be nothing else

    def __add__(self, later: "Noticed") -> "Noticed":
        return Noticed(
            self.blank_rows + later.blank_rows,
            later.maybe_thousands | self.maybe_thousands,
            self.has_decimal_point | later.has_decimal_point,
        )
