"""Find the table in a CSV file, and read its columns as text."""

import codecs
import csv
import io
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TextIO

from mrcourse.errors import BadInput
from mrcourse.files import csv_rows
from mrcourse.files.columns import find_column, folded
from mrcourse.files.compressed import DAMAGE, NotOneFile, is_compressed, open_bytes

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # lines
SAMPLE_ROWS = 50
BYTE_ORDER_MARK = codecs.BOM_UTF8.decode()


class CsvFile:
    def __init__(self, path: Path, wanted: Sequence[str], likely: Sequence[str] = ()) -> None:
        """With no `wanted` columns, all are read, and the `likely` ones help to find the header."""
        self.path = path
        with self._text() as file:
            top = list(islice(file, HEADER_WITHIN + SAMPLE_ROWS))
        lines = [line[:100_000].removeprefix(BYTE_ORDER_MARK) for line in top]
        separator, self.header_line, names = self._find_header(lines, wanted or likely)
        self.names, self.layout = _fit_to_rows(names, lines[self.header_line :], separator)
        self.header_bytes = len("".join(top[: self.header_line]).encode())
        self.where = f"{path} (header on line {self.header_line})"
        found = [find_column(name, self.names, self.where) for name in wanted]
        self.positions = found or range(len(self.names))

    def rows(self) -> Iterator[list[str]]:
        """Yield the wanted fields of each row, trimmed."""
        last_rows: deque[list[str]] = deque(maxlen=csv_rows.FOOTER_ROWS)
        for _, row in self.numbered_rows():
            last_rows.append(row)
            yield [row[position].strip() for position in self.positions]
        if objection := csv_rows.explain_total(list(last_rows)):
            raise BadInput(f"{self.path} {objection}")

    def numbered_rows(self) -> Iterator[tuple[int, list[str]]]:
        """Yield each row that has content, whole, with the line that it starts on."""
        with self._text() as file:
            rows = csv_rows.numbered_rows(islice(file, self.header_line, None), self.layout)
            try:
                yield from ((self.header_line + line, row) for line, row in rows if row)
            except csv_rows.BadRow as error:
                line, reason = error.args
                raise BadInput(f"{self.path}, line {self.header_line + line}{reason}") from None

    def _find_header(self, lines: list[str], wanted: Sequence[str]) -> tuple[str, int, list[str]]:
        """Find the first row that has the wanted columns, or else the one that comes nearest."""
        if "\0" in "".join(lines):
            raise BadInput(f"{self.path} {csv_rows.NOT_UTF8}")
        if not "".join(lines).strip():
            raise BadInput(f"{self.path} is empty: it has not even a header. Export it again.")
        candidates = []
        for separator in SEPARATORS:
            rows = csv.reader(lines[:HEADER_WITHIN], delimiter=separator, skipinitialspace=True)
            candidates += [(separator, rows.line_num, row) for row in rows]
        names = set(map(folded, wanted))

        def score(candidate: tuple[str, int, list[str]]) -> tuple[int, bool, int]:
            _, line, row = candidate
            return len(names & set(map(folded, row))), sum(map(bool, row)) > 1, -line

        return max(candidates, key=score)

    @contextmanager
    def _text(self) -> Iterator[TextIO]:
        try:
            with io.TextIOWrapper(open_bytes(self.path), encoding="utf-8", newline="") as file:
                yield file
        except UnicodeDecodeError:
            raise BadInput(f"{self.path} {csv_rows.NOT_UTF8}") from None
        except NotOneFile as error:
            raise BadInput(f"{self.path} cannot be read ({error}). Unpack it first.") from None
        except DAMAGE as error:
            if isinstance(error, PermissionError) or not is_compressed(self.path):
                raise
            raise BadInput(f"{self.path} is damaged ({error}). Get a fresh copy.") from None


def _fit_to_rows(
    names: list[str], body: list[str], separator: str
) -> tuple[list[str], csv_rows.Layout]:
    """Learn from the first rows whether they, or the header, end in spare separators."""
    sample = csv.reader(body, delimiter=separator, skipinitialspace=True)
    rows = [row for row in sample if any(map(str.strip, row))]
    widths = Counter(map(len, rows))
    # On a tie the header is right, so that one long row cannot pass for the usual.
    usual = max([len(names), *widths], key=widths.__getitem__)
    while len(names) > usual and not names[-1].strip():
        names = names[:-1]
    width = len(names)
    last_may_be_empty = any(len(row) >= width > 0 and not row[width - 1].strip() for row in rows)
    return names, csv_rows.Layout(separator, width, max(usual, width), last_may_be_empty)
