"""Read a learner's per-zone frame, in any row order, column order or integer width."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from mrcourse.checks.failure import CheckFailed, Mistake, wrong_kind
from mrcourse.checks.lesson_sections import Section
from mrcourse.checks.values import plain, plain_key, show

ZONE = "PULocationID"
Table = dict[Any, dict[str, Any]]  # zone: {column: value}


def read_zone_frame(frame: Any, columns: Sequence[str], returned_by: str) -> Table:
    wanted = f"a DataFrame indexed by pickup zone, with the columns {list(columns)}"
    headline = f"`{returned_by}` returned the wrong kind of thing."
    if not isinstance(frame, pd.DataFrame):
        is_one_row = isinstance(frame, pd.Series) and set(frame.index) == set(columns)
        raise wrong_kind(returned_by, wanted, frame, _NOT_GROUPED if is_one_row else None)
    if len(frame) == 0:
        return {}
    if ZONE in frame.columns or not set(columns) <= set(frame.columns):
        got = f"a DataFrame with the columns {show(list(frame.columns))}"
        raise CheckFailed(headline, wanted, got, cause=_column_cause(frame, columns))
    if not frame.index.is_unique:
        got = f"the zones {show(plain(list(frame.index)))}"
        raise CheckFailed(headline, "one row for each zone", got, cause=_twice_cause(frame))
    rows = zip(*(plain(frame[column].tolist()) for column in columns), strict=True)
    zones = map(plain_key, frame.index)
    return {
        zone: dict(zip(columns, row, strict=True)) for zone, row in zip(zones, rows, strict=True)
    }


def zone_frame(table: Mapping[Any, Mapping[str, Any]], types: Mapping[str, str]) -> pd.DataFrame:
    """Build a frame to hand to the learner's function."""
    index = pd.Index(list(table), name=ZONE, dtype="float64" if None in table else "int64")
    columns = {
        name: pd.Series([row[name] for row in table.values()], index=index, dtype=dtype)
        for name, dtype in types.items()
    }
    return pd.DataFrame(columns)


def _twice_cause(frame: pd.DataFrame) -> Mistake:
    if frame.index.dropna().is_unique:
        return Mistake(
            "NaN is not equal to itself, so the trips with no zone did not stay together."
        )
    return Mistake("Rows of one zone were not grouped together.", section=Section.MERGING)


def _column_cause(frame: pd.DataFrame, columns: Sequence[str]) -> Mistake | None:
    if set(columns) <= set(frame.columns):
        return Mistake("The zone is a column. Make it the index: leave out `reset_index`.")
    if isinstance(frame.columns, pd.MultiIndex):
        return Mistake("The columns have two levels. Select one column before you aggregate.")
    if "trip_distance" in frame.columns and ZONE in frame.columns:
        return _RETURNS_ROWS
    return _MEANS if "mean" in frame.columns and "mean" not in columns else None


_MEANS = Mistake("Means cannot be merged. Keep the sum and the count.", section=Section.DIVIDE_LAST)
_NOT_GROUPED = Mistake("The rows were never grouped by zone.", section=Section.MERGING)
_RETURNS_ROWS = Mistake(
    "The worker returns its rows. A million would travel back to the parent, which would then do "
    "all the work. Boil them down to one row a zone first.",
    section=Section.PARTIALS,
)
