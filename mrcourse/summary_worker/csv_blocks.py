"""Cut a CSV split into blocks of whole lines, and find the key and the value of each row.

`csv_rows` defines what a row is. Arrow is ten times faster, but forgiving: it would swallow the
rows after an unclosed quote. So Arrow gets a block only if the two cannot differ on it.
"""

import csv
import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from mrcourse.files import csv_rows
from mrcourse.files.compressed import is_compressed, open_bytes
from mrcourse.summary_worker.arrays import as_arrow, as_texts, repeated
from mrcourse.summary_worker.codes import seldom_repeats
from mrcourse.summary_worker.errors import BadFile
from mrcourse.summary_worker.splits import CsvSplit

BLOCK_BYTES = 2**23


class Block(NamedTuple):
    start: int  # in the file, in bytes
    data: bytes
    keys: pa.DictionaryArray
    values: pa.DictionaryArray
    blank_rows: int = 0


def blocks(split: CsvSplit) -> Iterator[Block]:
    start, rest = split.start, b""
    try:
        for lines in _whole_lines(split.path, split.start, split.end):
            data = rest + lines
            block = _read_quickly(split, start, _with_quotes_paired(data))
            block = block or _read_whole_rows(split, start, data)
            yield block
            start, rest = start + len(block.data), data[len(block.data) :]
        if rest:
            yield _read_strictly(split, start, rest)
    except UnicodeDecodeError as error:
        line = len(error.object[: error.end].splitlines())
        raise BadFile(f"{place(split, start, line)} {csv_rows.NOT_UTF8}") from None
    except csv_rows.BadRow as error:
        line, reason = error.args
        raise BadFile(place(split, start, line) + reason) from None


def numbered_rows(split: CsvSplit, data: bytes) -> Iterator[tuple[int, list[str]]]:
    return csv_rows.numbered_rows(io.StringIO(data.decode(), newline=""), split.layout)


def place(split: CsvSplit, start: int, line: int) -> str:
    """Name a line of the block at `start`. Only a fault is worth counting the lines before it."""
    before = sum(len(data.splitlines()) for data in _whole_lines(split.path, 0, start))
    return f"{split.shown}, line {before + line}"


def _whole_lines(path: Path, start: int, end: int | None) -> Iterator[bytes]:
    with open_bytes(path) as file:
        (file.read if is_compressed(path) else file.seek)(start)
        left, rest = (end or sys.maxsize) - start, b""
        while more := file.read(min(BLOCK_BYTES, left)):
            left -= len(more)
            if cut := more.rfind(b"\n") + 1 or more.rfind(b"\r", 0, -1) + 1:
                yield rest + more[:cut]
                rest = b""
            rest += more[cut:]
            if len(rest) > 4 * csv.field_size_limit():
                raise BadFile(f"{path} has a line of over 64 MB, so it is no CSV file.")
        if rest:
            yield rest


def _read_whole_rows(split: CsvSplit, start: int, data: bytes) -> Block:
    """Stop before a row whose quoted field goes on in the next block."""
    try:
        return _read_strictly(split, start, data)
    except csv_rows.OpenQuote as error:
        before = data.splitlines(keepends=True)[: error.args[0] - 1]
        return _read_strictly(split, start, b"".join(before))


def _read_strictly(split: CsvSplit, start: int, data: bytes) -> Block:
    keys, values, blank_rows = [], [], 0
    for _, row in numbered_rows(split, data):
        if row:
            keys.append(row[split.key.position or 0])
            values.append(row[split.value.position or 0])
        else:
            blank_rows += 1
    columns = (as_texts(texts).dictionary_encode() for texts in (keys, values))
    return Block(start, data, *_as_wanted(split, *columns), blank_rows)


def _with_quotes_paired(data: bytes) -> bytes:
    """Drop the last lines if they seem to begin a quoted field that goes on in the next block."""
    end, quotes = len(data), data.count(b'"') if b'"' in data else 0
    while quotes % 2:
        start = data.rfind(b"\n", 0, end - 1) + 1
        end, quotes = start, quotes - data.count(b'"', start, end)
    return data[:end] or data


def _read_quickly(split: CsvSplit, start: int, data: bytes) -> Block | None:
    """Read a block with Arrow, or return None if anything in it is unusual."""
    separator = rf"\x{ord(split.layout.separator):02x}"
    field = rf'(?:"(?:[^"]|"")*"|[^"{separator}\r\n]*)'
    if not data.isascii():
        data.decode()  # Arrow would check only the two columns
    if b'"' in data and not matches(data, rf"^{field}(?:[{separator}\r\n]{field})*$"):
        return None
    with suppress(pa.ArrowInvalid):
        keys, values = _arrow_columns(split, data)
        # A row with no content has no ASCII letter or digit. Few other rows lack them.
        blank_row = r"[^0-9A-Za-z\r\n]" + ("+" if split.layout.width > 1 else "*")
        has_gaps = has_blank(keys) and has_blank(values)
        if not (has_gaps and matches(data, rf"(?:^|[\r\n]){blank_row}(?:[\r\n]|$)")):
            return Block(start, data, *_as_wanted(split, keys, values))
    return None


def _arrow_columns(split: CsvSplit, data: bytes) -> list[pa.DictionaryArray]:
    layout = split.layout
    names = [str(position) for position in range(layout.usual_width)]
    wanted = [names[column.position or 0] for column in (split.key, split.value)]
    # Arrow refuses anything but an empty field in a column of nulls.
    types = dict.fromkeys(wanted, pa.string()) | dict.fromkeys(names[layout.width :], pa.null())
    table = pyarrow.csv.read_csv(
        pa.py_buffer(data),
        pyarrow.csv.ReadOptions(use_threads=False, column_names=names, block_size=len(data) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=layout.separator, newlines_in_values=True, ignore_empty_lines=layout.width > 1
        ),
        pyarrow.csv.ConvertOptions(
            column_types=types, include_columns=list(types), null_values=[""], check_utf8=False
        ),
    )
    return [_as_dictionary(table[name].combine_chunks()) for name in wanted]


def _as_dictionary(texts: pa.Array) -> pa.DictionaryArray:
    """Keep a text that repeats only once, so that it is trimmed and parsed only once."""
    if seldom_repeats(texts):
        return pa.DictionaryArray.from_arrays(as_arrow(np.arange(len(texts))), texts, safe=False)
    return texts.dictionary_encode()


def _as_wanted(
    split: CsvSplit, keys: pa.DictionaryArray, values: pa.DictionaryArray
) -> tuple[pa.DictionaryArray, pa.DictionaryArray]:
    """Trim the fields, or replace them with what the file's folder says."""
    keys, values = (
        repeated(column.constant, len(texts))
        if column.position is None
        else pa.DictionaryArray.from_arrays(
            texts.indices, pc.utf8_trim_whitespace(texts.dictionary), safe=False
        )
        for column, texts in ((split.key, keys), (split.value, values))
    )
    return keys, values


def has_blank(texts: pa.DictionaryArray) -> bool:
    lengths = pc.binary_length(pc.utf8_trim_whitespace(texts.dictionary))
    return pc.min(lengths).as_py() == 0


def matches(data: bytes, pattern: str) -> bool:
    """Search with Arrow's regular expressions, which take linear time and leave threads free."""
    ends = pa.py_buffer(bytes(8) + len(data).to_bytes(8, sys.byteorder))
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, ends, pa.py_buffer(data)])
    return pc.match_substring_regex(whole, pattern)[0].as_py()
