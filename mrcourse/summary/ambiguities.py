"""Refuse what could be read in two ways, where only the whole of a file shows it."""

import math
from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa

from mrcourse.errors import BadInput
from mrcourse.files.csv_rows import TOTAL_LABEL
from mrcourse.summary.finish import Table
from mrcourse.summary.keys import matches, standard_keys
from mrcourse.summary.sources import Source
from mrcourse.summary_worker.splits import Noticed


def refuse_thousands(sources: list[Source], noticed: Noticed) -> None:
    for path, _, value, _, csv in sources:
        text = noticed.maybe_thousands.get(str(path))
        if csv and text and str(path) not in noticed.has_decimal_point:
            at = value.position or 0
            line = next(line for line, row in csv.numbered_rows() if row[at].strip() == text)
            raise BadInput(
                f"{path}, line {line}: the point in {text!r} could mark decimals or thousands. "
                "Pass --decimal point, or save the numbers without thousands separators."
            )


def settle_spellings(
    table: Table, sources: list[Source], keys_in: Callable[[Source], pa.Array]
) -> list[str]:
    """Refuse a file that spells one number in two ways. If only files differ, return a note.

    Two programs may write one number differently, but one program would not: then they are codes.
    """
    for source in sources:
        own = table if len(sources) == 1 else standard_keys(keys_in(source), None)
        if two := own.two_spellings:
            raise BadInput(
                f"{source.path}: column {source.key.name!r} has both {two[0]!r} and {two[1]!r}, "
                "which are one number but may be two codes. Pass --keys text to keep them apart, "
                "or --keys number to merge them."
            )
    first, second = table.two_spellings
    if "." not in first:  # 7 and 7.0: one file had gaps, and so pandas wrote floats
        return []
    return [
        f"Files spell one key as {first!r} and as {second!r}. Such keys were merged; --keys text "
        "keeps them apart."
    ]


def refuse_total(table: Table, sources: list[Source]) -> None:
    """A row of totals may stand anywhere. It gives itself away by being the sum of the rest."""
    if table.has_numeric_keys or not any(source.csv for source in sources):
        return
    sums, is_labelled = table.statistics[0].astype(np.float64), matches(table.keys, TOTAL_LABEL)
    for label in table.keys.filter(is_labelled):
        place = table.keys.to_pylist().index(label.as_py())
        with np.errstate(all="ignore"):
            others = np.delete(sums, place)
            is_sum = math.isclose(sums[place], others.sum(), rel_tol=1e-6)
        if is_sum and sums[place] and np.delete(table.counts, place).sum() > 1:
            raise BadInput(
                f"The key {label.as_py()!r} has the sum of all other keys, and a row of totals "
                "would count everything twice. Delete it or, if it is an ordinary key, rename it."
            )


def left_out(sources: list[Source], noticed: Noticed) -> Iterator[str]:
    for source in sources:
        if source.csv and source.csv.header_line > 1:
            yield f"{source.path}: the table starts on line {source.csv.header_line}."
        if rows := noticed.blank_rows[str(source.path)]:
            yield f"{source.path}: left out {rows:,} row(s) with no content."
