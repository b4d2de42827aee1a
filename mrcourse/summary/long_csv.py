"""Write the lines of a summary with many keys: the same text as in csv_output.py, made by Arrow."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcourse.engine.cores import usable_cores
from mrcourse.plain_text import csv_field
from mrcourse.summary.finish import Table
from mrcourse.summary.keys import replaced
from mrcourse.summary_worker.arrays import as_arrow, as_texts

LINES_AT_ONCE = 2**15
NOTHING, COMMA, NEW_LINE, POINT_ZERO = as_texts(["", ",", "\n", ".0"])


def write_lines(table: Table, out: TextIO) -> None:
    starts = range(0, len(table.keys), LINES_AT_ONCE)
    with ThreadPoolExecutor(usable_cores()) as threads:
        out.writelines(threads.map(partial(_lines, table), starts))


def _lines(table: Table, start: int) -> str:
    some = slice(start, start + LINES_AT_ONCE)
    counts = [_spelt(column[some]) for column in (table.rows, table.counts)]
    statistics = [_spelt(column[some]) for column in table.statistics]
    if not table.counts[some].all():
        has_values = as_arrow(table.counts[some] > 0)
        statistics = [pc.if_else(has_values, texts, NOTHING) for texts in statistics]
    lines = pc.binary_join_element_wise(_keys(table, some), *counts, *statistics, COMMA)
    whole = pa.LargeListArray.from_arrays(as_arrow(np.array([0, len(lines)], np.int64)), lines)
    return pc.binary_join(whole, NEW_LINE)[0].as_py() + "\n"


def _keys(table: Table, some: slice) -> pa.Array:
    texts = pc.coalesce(table.keys[some].cast(pa.large_string()), NOTHING)
    if table.has_numeric_keys:
        return texts
    return replaced(
        texts, pc.match_substring_regex(texts, r'^[^\pL\pN]|[,"\r\n]'), texts, csv_field
    )


def _spelt(numbers: np.ndarray) -> pa.Array:
    """Spell numbers as Python does: a whole float as 3.0, and 1e-05 where Arrow has 0.00001."""
    if numbers.dtype == object:
        return as_texts(map(str, numbers))
    texts = as_arrow(numbers).cast(pa.large_string())
    if numbers.dtype != np.float64:
        return texts
    ends = pc.if_else(as_arrow(numbers == np.rint(numbers)), POINT_ZERO, NOTHING)
    texts = pc.binary_join_element_wise(texts, ends, NOTHING)
    is_extreme = (abs(numbers) >= 1e10) | ((abs(numbers) < 1e-4) & (numbers != 0))
    return replaced(texts, as_arrow(is_extreme), as_arrow(numbers), repr)
