"""The worker behind `summarize`: rows, count, sum, min and max by key, with no rounding at all.

Unlike the lessons' workers, this one is built for strangers' files. Adding floats rounds, so
the order of additions would show in the result. Instead each value is cut into whole-number
digits in base 2**30, and the digits are added as integers, which any order does equally well.

A partial is an Arrow table with one row a key. Its column `digit N` counts units of 2**N.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

DIGIT_BITS = 30  # leaves room in 64 bits to add 2**33 rows
WIDE_INTEGER = pa.decimal128(38, 0)
MISSING_WORDS = ["", "nan", "na", "null"]
INTEGER = r"^[+-]?\d+$"
DECIMAL = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"


class Task(NamedTuple):
    path: str
    row_group: int
    key: str
    value: str


class BadValue(ValueError):
    """Raised with the value as text, and what is wrong with it."""


def map_partition(task: Task) -> pa.Table:
    with pq.ParquetFile(task.path, page_checksum_verification=True) as file:
        rows = file.read_row_group(task.row_group, list({task.key, task.value}), use_threads=False)
    return partial(rows[task.key], rows[task.value])


def partial(keys: pa.ChunkedArray, values: pa.ChunkedArray) -> pa.Table:
    integers, floats = _numbers(_decoded(values))
    present = pc.or_(integers.is_valid(), floats.is_valid())
    columns = {
        "key": _decoded(keys),
        "rows": np.ones(len(keys), np.int64),
        "count": present.cast(pa.int64()),
        "min integer": integers,
        "max integer": integers,
        "min float": floats,
        "max float": floats,
    }
    for power, digits in (*_integer_digits(integers), *_float_digits(floats)):
        columns[f"digit {power}"] = columns.get(f"digit {power}", 0) + digits
    table = _collapse(pa.table(columns))
    # Files disagree about types, so every partial is given the same ones.
    uniform = {name: table[name].cast(WIDE_INTEGER) for name in ("min integer", "max integer")}
    uniform["key"] = key_text(table["key"])
    return pa.table({name: uniform.get(name, table[name]) for name in table.column_names})


def merge(left: pa.Table, right: pa.Table) -> pa.Table:
    return _collapse(pa.concat_tables([left, right], promote_options="default"))


def key_text(keys: pa.ChunkedArray) -> pa.ChunkedArray | pa.Array:
    """Keys as text, in which 7 and 7.0 are spelt alike and NaN is no key."""
    if not pa.types.is_floating(keys.type):
        return keys.cast(pa.string())
    texts = [
        None if key is None or math.isnan(key) else str(int(key)) if key.is_integer() else text
        for key, text in zip(keys.to_pylist(), keys.cast(pa.string()).to_pylist(), strict=True)
    ]
    return pa.array(texts, pa.string())


def _collapse(table: pa.Table) -> pa.Table:
    """One row a key."""
    how = {name: name[:3] if name[:3] in ("min", "max") else "sum" for name in table.column_names}
    del how["key"]
    grouped = table.group_by("key", use_threads=False).aggregate(list(how.items()))
    return pa.table({"key": grouped["key"]} | {n: grouped[f"{n}_{f}"] for n, f in how.items()})


def _decoded(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_dictionary(column.type):
        return column.cast(column.type.value_type)
    return column.cast(pa.string()) if pa.types.is_null(column.type) else column


def _numbers(values: pa.ChunkedArray) -> tuple[Any, Any]:
    """The integers and the floats among `values`. Each is null wherever it does not apply."""
    if pa.types.is_integer(values.type):
        integers = values.cast(WIDE_INTEGER if values.type == pa.uint64() else pa.int64())
        return integers, pa.nulls(len(values), pa.float64())
    if pa.types.is_floating(values.type):
        return pa.nulls(len(values), pa.int64()), _finite(values.cast(pa.float64()), values)
    return _parse(pc.utf8_trim_whitespace(values.cast(pa.string())))


def _parse(texts: pa.ChunkedArray) -> tuple[Any, Any]:
    present = pc.if_else(pc.is_in(pc.utf8_lower(texts), pa.array(MISSING_WORDS)), None, texts)
    _refuse(pc.match_substring_regex(present, r"(?i)^[+-]?inf(inity)?$"), texts, "is infinite")
    _refuse(pc.invert(pc.match_substring_regex(present, DECIMAL)), texts, "is not a number")
    whole = pc.match_substring_regex(present, INTEGER)
    floats = _finite(pc.if_else(whole, None, present).cast(pa.float64()), texts)
    integers = pc.utf8_ltrim(pc.if_else(whole, present, None), "+")
    digits = pc.utf8_length(pc.utf8_ltrim(integers, "-0"))
    _refuse(pc.greater(digits, 38), texts, "has more than 38 digits")
    fits = (pc.max(digits).as_py() or 0) <= 18
    return integers.cast(pa.int64() if fits else WIDE_INTEGER), floats


def _finite(floats: pa.ChunkedArray, as_written: pa.ChunkedArray) -> pa.ChunkedArray:
    _refuse(pc.is_inf(floats), as_written, "is infinite")
    # Adding 0.0 turns -0.0 into 0.0; otherwise min and max would depend on which came first.
    return pc.if_else(pc.is_nan(floats), None, pc.add(floats, 0.0))


def _refuse(is_bad: pa.ChunkedArray, values: pa.ChunkedArray, reason: str) -> None:
    if pc.any(is_bad).as_py():
        raise BadValue(str(values.filter(is_bad)[0].as_py()), reason)


def _integer_digits(integers: Any) -> Iterator[tuple[int, np.ndarray]]:
    if integers.type == WIDE_INTEGER:
        rest = np.array([int(value or 0) for value in integers.to_pylist()], dtype=object)
    else:
        rest = integers.fill_null(0).to_numpy()
    power, base = 0, 2**DIGIT_BITS
    while ((rest >= base) | (rest <= -base)).any():
        yield power, (rest % base).astype(np.int64)
        rest, power = rest // base, power + DIGIT_BITS
    yield power, rest.astype(np.int64)


def _float_digits(floats: Any) -> Iterator[tuple[int, np.ndarray]]:
    """Take off the leading digit until nothing is left. Scaling by 2**N never rounds one."""
    rest = floats.fill_null(0.0).to_numpy()
    while largest := np.abs(rest).max(initial=0.0):
        power = (math.frexp(largest)[1] - 1) // DIGIT_BITS * DIGIT_BITS
        digits = np.trunc(np.ldexp(rest, -power))
        rest = rest - np.ldexp(digits, power)
        yield power, digits.astype(np.int64)
