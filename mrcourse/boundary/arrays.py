"""NumPy's and pandas' values in a reply. Neither library is imported until one appears."""

import base64
import math
import re
import sys
from collections.abc import Callable, Iterable
from typing import Any

Each = Callable[[Iterable[Any]], list[Any]]

MOST_CELLS = 2**24
# Only these names ever reach the libraries' own parsers of types.
_NUMPY_TYPE = re.compile(r"[<|]([biufc]\d\d?|[SU][1-9]\d{0,3}|[mM]8\[[a-zA-Z]{1,2}\])")
_PANDAS_TYPE = re.compile(
    r"str|string|boolean|U?Int\d\d?|Float\d\d|datetime64\[[mun]?s, UTC\]"
    r"|(u?int\d\d?|float|double|bool|string)\[pyarrow\]"
)


class _Unusual(Exception):
    """A type that is not listed above. Such a value travels like a student's own object."""


def encode(value: Any, each: Each) -> dict[str, Any] | None:
    np, pd = sys.modules.get("numpy"), sys.modules.get("pandas")
    try:
        if np and (type(value) is np.ndarray or isinstance(value, np.generic)):
            return _encode_array(value, each, is_scalar=isinstance(value, np.generic))
        return _encode_pandas(pd, value, each) if pd else None
    except _Unusual:
        return None


def _encode_array(array: Any, each: Each, is_scalar: bool = False) -> dict[str, Any]:
    if array.dtype == object:
        return {"objects": [array.shape, each(array.flat)]}
    if not _NUMPY_TYPE.fullmatch(array.dtype.str):
        raise _Unusual
    data = base64.b64encode(array.tobytes()).decode()
    return {"array": [array.dtype.str, None if is_scalar else array.shape, data]}


def _encode_pandas(pd: Any, value: Any, each: Each) -> dict[str, Any] | None:
    def column(values: Any) -> Any:
        kind = values.dtype
        if isinstance(kind, pd.CategoricalDtype):
            codes = _encode_array(values.array.codes, each)
            return {"Categorical": [codes, index(kind.categories), kind.ordered]}
        if not isinstance(kind, pd.api.extensions.ExtensionDtype):
            return _encode_array(values.to_numpy(), each)
        if not _PANDAS_TYPE.fullmatch(str(kind)):
            raise _Unusual
        return {"column": [str(kind), each(values.tolist())]}

    def index(labels: Any) -> Any:
        if not isinstance(labels, pd.MultiIndex):
            return {"Index": [column(labels), *each([labels.name])]}
        return {"MultiIndex": [[*map(index, labels.levels)], each(labels.codes)]}

    if isinstance(value, pd.DataFrame):
        columns = [column(values) for _, values in value.items()]
        return {"DataFrame": [index(value.index), index(value.columns), columns]}
    if isinstance(value, pd.Series):
        return {"Series": [index(value.index), column(value), *each([value.name])]}
    if isinstance(value, pd.Index):
        return index(value)
    if value is pd.NA or value is pd.NaT:
        return {"missing": [value is pd.NaT]}
    if isinstance(value, pd.Timestamp):
        return {"Timestamp": [_encode_array(value.asm8, each, True), value.tz is not None]}
    if isinstance(value, pd.Timedelta):
        return {"Timedelta": [_encode_array(value.asm8, each, True)]}
    return None


def _numpy() -> Any:
    import numpy

    return numpy


def _pandas() -> Any:
    import pandas

    return pandas


def _of_kind(value: Any, *kinds: type) -> Any:
    if not isinstance(value, kinds):
        raise TypeError(f"expected {kinds[0].__name__}")
    return value


def _shape(sides: Any) -> list[int]:
    """Refuse a vast shape even if it is empty, since (10**9, 0) is a billion lists."""
    if len(_of_kind(sides, list)) > 8 or not all(type(n) is int and n >= 0 for n in sides):
        raise ValueError("not a shape")
    if math.prod(side or 1 for side in sides) > MOST_CELLS:
        raise ValueError("an array is too large")
    return sides


def _array(kind: str, shape: Any, data: str) -> Any:
    if not _NUMPY_TYPE.fullmatch(kind):
        raise ValueError("not a type of array")
    array = _numpy().frombuffer(base64.b64decode(data, validate=True), kind).copy()
    if array.dtype.kind == "U" and (array.view("<u4") > sys.maxunicode).any():
        raise ValueError("not text")
    return array.reshape(())[()] if shape is None else array.reshape(_shape(shape))


def _objects(shape: Any, items: Any) -> Any:
    return _numpy().fromiter(_of_kind(items, list), object, len(items)).reshape(_shape(shape))


def _column(kind: str, items: Any) -> Any:
    if not _PANDAS_TYPE.fullmatch(kind):
        raise ValueError("not a type of column")
    return _pandas().array(_objects([len(items)], items), dtype=kind)


def _values(column: Any, length: int | None = None) -> Any:
    """Insist on one value a row, so that pandas never repeats a value to fill a table."""
    _of_kind(column, _numpy().ndarray, _pandas().api.extensions.ExtensionArray)
    if column.ndim != 1 or length not in (None, len(column)):
        raise ValueError("a column has the wrong shape")
    return column


def _labels(index: Any) -> Any:
    return _of_kind(index, _pandas().Index)


def _index(values: Any, name: Any) -> Any:
    return _pandas().Index(_values(values), values.dtype, name=name, tupleize_cols=False)


def _multi_index(levels: Any, codes: Any) -> Any:
    names = [_labels(level).name for level in _of_kind(levels, list)]
    return _pandas().MultiIndex(levels, [*map(_values, _of_kind(codes, list))], names=names)


def _series(index: Any, values: Any, name: Any = None) -> Any:
    return _pandas().Series(_values(values, len(_labels(index))), index, values.dtype, name)


def _frame(index: Any, labels: Any, columns: Any) -> Any:
    rows = len(_labels(index))
    data = {number: _values(column, rows) for number, column in enumerate(_of_kind(columns, list))}
    # Left to itself, pandas would guess a better type for a column of objects.
    data |= {n: _series(index, values) for n, values in data.items() if values.dtype == object}
    frame = _pandas().DataFrame(data, index, copy=False)
    frame.columns = _labels(labels)
    return frame


BUILDERS: dict[str, Callable[..., Any]] = {
    "array": _array,
    "objects": _objects,
    "column": _column,
    "Categorical": lambda codes, categories, ordered: _pandas().Categorical.from_codes(
        _values(codes), _labels(categories), ordered is True
    ),
    "Index": _index,
    "MultiIndex": _multi_index,
    "Series": _series,
    "DataFrame": _frame,
    "missing": lambda is_time: _pandas().NaT if is_time is True else _pandas().NA,
    "Timestamp": lambda time, in_utc: _pandas().Timestamp(
        _of_kind(time, _numpy().datetime64), tz="UTC" if in_utc is True else None
    ),
    "Timedelta": lambda span: _pandas().Timedelta(_of_kind(span, _numpy().timedelta64)),
}
