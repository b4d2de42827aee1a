"""Define which lines of a CSV file are rows of data, which are blank, and which are faults."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

TOTAL_LABEL = r"(?i:(grand |sub-?)?totals?:?|sum:?)"
FOOTER_ROWS = 50
NOT_UTF8 = (
    "is not UTF-8 text: it is in another encoding, or is no CSV file. In a spreadsheet, save it "
    'as "CSV UTF-8".'
)
_STATISTIC_LABEL = r"(?i)(average|mean|median|min(imum)?|max(imum)?|count|rows):?"
_THOUSANDS = r"(?<![\d.])\d{1,3},\d{3}(?!\d)"

# The default of 128 KB would refuse a long text in any column. No reader has a limit of its own.
csv.field_size_limit(16 * 2**20)


class Layout(NamedTuple):
    separator: str
    width: int  # the header's
    usual_width: int  # the first rows', which is more if they end in spare separators
    last_may_be_empty: bool  # whether some of the first rows leave the last column empty


class BadRow(ValueError):
    """A row is malformed. The arguments are its line, and the rest of a sentence about that."""


class OpenQuote(BadRow):
    """The lines ended inside a quoted field."""


def numbered_rows(lines: Iterable[str], layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with the line that it starts on. A row with no content is an empty list."""
    rows = csv.reader(lines, delimiter=layout.separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in rows:
            if not any(map(str.strip, row)):
                if len(row) > 1 or layout.width == 1:  # an empty line is not even a row
                    yield line, []
            elif len(row) == layout.width or _is_padded(row, layout):
                yield line, row[: layout.width]
            else:
                raise BadRow(line, _explain_width(row, layout))
            line = rows.line_num + 1
    except csv.Error as error:
        raise (OpenQuote if "end of data" in str(error) else BadRow)(
            line,
            f": a quote opens a field and does not close it properly ({error}). Close it, and "
            'write a quote inside a field as "".',
        ) from None


def _is_padded(row: list[str], layout: Layout) -> bool:
    """Tell whether a row is too long only because it ends in spare separators."""
    if len(row) < layout.width or any(map(str.strip, row[layout.width :])):
        return False
    # A separator inside a field looks just the same, if it pushes an empty last field out.
    may_be_shifted = layout.last_may_be_empty or re.search(_THOUSANDS, layout.separator.join(row))
    return len(row) == layout.usual_width or not may_be_shifted


def _explain_width(row: list[str], layout: Layout) -> str:
    fields = "1 field" if len(row) == 1 else f"{len(row)} fields"
    advice = f" A field that holds {layout.separator!r} needs quotes around it."
    return (
        f" has {fields} and the header has {layout.width}: {layout.separator.join(row)[:80]!r}. "
        f"Mend or delete that line.{advice if len(row) > layout.width else ''}"
    )


def explain_total(last_rows: Sequence[list[str]], value: int | None = None) -> str | None:
    """Object to a row of totals that ends the table, whatever notes come after it."""
    for row, following in zip(last_rows, [*last_rows[1:], []], strict=False):
        if (label := total_label(row)) and _is_footer(following, value):
            return (
                f"ends in a row labelled {label!r}, and a row of totals would count everything "
                "twice. Delete it or, if it is an ordinary row, move it up."
            )
    return None


def total_label(row: list[str]) -> str | None:
    return label if re.fullmatch(TOTAL_LABEL, label := _label(row)) else None


def _is_footer(row: list[str], value: int | None) -> bool:
    is_note = sum(bool(field.strip()) for field in row) <= 1
    has_no_value = value is not None and not "".join(row[value : value + 1]).strip()
    return is_note or has_no_value or bool(re.fullmatch(_STATISTIC_LABEL, _label(row)))


def _label(row: list[str]) -> str:
    """Return the first field or, if that is empty, the first with a word in it."""
    words = (field for field in row if any(map(str.isalpha, field)))
    return "".join(row[:1]).strip() or next(words, "").strip()
