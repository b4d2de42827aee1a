"""Read columns of a CSV file as text, and lose no row in silence.

Arrow does the reading. Python's `csv` module, which is slower but strict and counts lines, is
asked for a second opinion whenever something looks wrong.
"""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import NoReturn, TextIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from mrcourse.datasets.columns import find_column, folded
from mrcourse.errors import BadInput

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # lines
BLOCK_BYTES = 16 * 2**20
TOTAL_LABEL = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)


class CsvFile:
    def __init__(self, path: Path, wanted: Sequence[str]) -> None:
        self.path, self.blank_rows = path, 0
        self.separator, self.header_line, self.names = self._find_header(wanted)
        where = f"{path} (header on line {self.header_line})"
        self.positions = [find_column(name, self.names, where) for name in wanted]

    def batches(self) -> Iterator[list[pa.Array]]:
        """The wanted columns, trimmed, a block of rows at a time."""
        spans_lines, last_row = False, []
        for columns in self._all_columns():
            spans_lines |= any(_any_match(column, r"[\r\n]") for column in columns)
            trimmed = [pc.utf8_trim_whitespace(column) for column in columns]
            filled = reduce(pc.or_, (pc.not_equal(column, "") for column in trimmed))
            self.blank_rows += filled.false_count
            if filled.true_count:
                last_row = [column.filter(filled)[-1].as_py() for column in trimmed]
                yield [trimmed[position].filter(filled) for position in self.positions]
        if spans_lines:  # a note of several lines, or an unclosed quote that swallowed rows
            self._check_every_row()
        if TOTAL_LABEL.fullmatch(label := next(filter(None, last_row), "")):
            raise BadInput(
                f"{self.path} ends in a row labelled {label!r}, and a row of totals would count "
                "everything twice. Delete it or, if it is an ordinary row, move it up."
            )

    def line_of(self, position: int, text: str) -> int | None:
        """Where `text` first stands in a column."""
        found = (line for line, row in self._rows() if row[position].strip() == text)
        return next(found, None)

    def _find_header(self, wanted: Sequence[str]) -> tuple[str, int, list[str]]:
        """The header is the first row that has the wanted columns, or else comes nearest."""
        with self._text() as file:
            lines = [line[:100_000] for line in islice(file, HEADER_WITHIN)]
        if "\0" in "".join(lines):
            self._refuse_encoding("holds NUL bytes, so it is not UTF-8 text")
        if not "".join(lines).strip():
            raise BadInput(f"{self.path} is empty: it has not even a header. Export it again.")
        candidates = []
        for separator in SEPARATORS:
            rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            candidates += [(separator, rows.line_num, row) for row in _until_error(rows)]

        def fitness(candidate: tuple[str, int, list[str]]) -> tuple[int, bool, int]:
            _, line, row = candidate
            found = set(map(folded, wanted)) & set(map(folded, row))
            return len(found), sum(map(bool, row)) > 1, -line

        return max(candidates, key=fitness, default=(",", 1, []))

    def _all_columns(self) -> Iterator[list[pa.Array]]:
        if next(self._rows(), None) is None:
            return
        names = [str(position) for position in range(len(self.names))]
        try:
            with pyarrow.csv.open_csv(
                self.path,
                pyarrow.csv.ReadOptions(
                    column_names=names,
                    skip_rows=self.header_line,
                    block_size=BLOCK_BYTES,
                    use_threads=False,
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.separator,
                    newlines_in_values=True,
                    invalid_row_handler=self._skip_only_if_blank,
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
            ) as reader:
                yield from (batch.columns for batch in reader)
        except pa.ArrowInvalid as error:
            self._check_every_row()
            raise BadInput(f"{self.path} cannot be read as CSV: {error}") from error

    def _skip_only_if_blank(self, row: pyarrow.csv.InvalidRow) -> str:
        return "error" if row.text.strip(f" \t{self.separator}") else "skip"

    def _check_every_row(self) -> None:
        for _ in self._rows():
            pass

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each data row with the line it starts on. Raises at the first that is malformed."""
        with self._text() as file:
            body = islice(file, self.header_line, None)
            rows = csv.reader(body, delimiter=self.separator, strict=True)
            line = self.header_line + 1
            try:
                for row in rows:
                    if "".join(row).strip():
                        self._check_width(line, row)
                        yield line, row
                    line = self.header_line + rows.line_num + 1
            except csv.Error as error:
                raise BadInput(
                    f"{self.path}, line {line}: a quote opens a field and does not close it "
                    f'properly ({error}). Close it, and write a quote inside a field as "".'
                ) from error

    def _check_width(self, line: int, row: list[str]) -> None:
        if len(row) != len(self.names):
            raise BadInput(
                f"{self.path}, line {line} has {len(row)} field{'s' * (len(row) > 1)} and the "
                f"header has {len(self.names)}: {self.separator.join(row)[:80]!r}. Mend or delete "
                f"that line. A field that holds {self.separator!r} needs quotes around it."
            )

    @contextmanager
    def _text(self) -> Iterator[TextIO]:
        try:
            with self.path.open(encoding="utf-8-sig", newline="") as file:
                yield file
        except UnicodeDecodeError:
            self._refuse_encoding("is not UTF-8 text")

    def _refuse_encoding(self, finding: str) -> NoReturn:
        raise BadInput(
            f"{self.path} {finding}: it is in another encoding, or is no CSV file. In a "
            'spreadsheet, save it as "CSV UTF-8".'
        ) from None


def _any_match(column: pa.Array, pattern: str) -> bool:
    return pc.match_substring_regex(column, pattern).true_count > 0


def _until_error(rows: Iterator[list[str]]) -> Iterator[list[str]]:
    try:
        yield from rows
    except csv.Error:  # a wrong guess at the separator, or a fault that `_rows` will explain
        return
