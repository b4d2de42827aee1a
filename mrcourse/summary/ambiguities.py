"""Refuse what could be read in two ways, where only the whole of a file shows it."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from mrcourse.errors import BadInput
from mrcourse.summary.finish import KeyKind, Table
from mrcourse.summary.sources import Source
from mrcourse.summary_worker.arrays import as_arrow, as_numpy
from mrcourse.summary_worker.splits import Noticed

MAY_BE_TOTAL = r"(?i)total|^(sum|summe|gesamt\w*|all):?$"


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


def settle_keys(
    table: Table, kind: KeyKind, sources: list[Source], table_of: Callable[[Source], Table]
) -> list[str]:
    """Refuse a file whose keys could mislead. Each is read again alone, if there is a suspicion."""
    has_two_spellings = kind is None and bool(table.two_spellings)
    has_totals = any(source.csv for source in sources) and _is_total(table).any()
    for source in (s for s in sources if has_two_spellings or (has_totals and s.csv)):
        own = table if len(sources) == 1 else table_of(source)
        if has_two_spellings:
            _refuse_two_spellings(own, source)
        if source.csv:
            _refuse_total(own, source)
    if not has_two_spellings:
        return []
    first, second = table.two_spellings
    if table.has_numeric_keys and "." not in first:  # 7 and 7.0: pandas writes floats beside a gap
        return []
    return [
        f"Files spell one key as {first!r} and as {second!r}. Such keys were merged; --keys text "
        "keeps them apart."
    ]


def _refuse_two_spellings(table: Table, source: Source) -> None:
    """Two programs may write one number differently, but one would not: then they may be codes."""
    if two := table.two_spellings:
        raise BadInput(
            f"{source.path}: column {source.key.name!r} has both {two[0]!r} and {two[1]!r}, which "
            "are one number but may be two codes. Pass --keys text to keep them apart, or --keys "
            "number to merge them."
        )


def _refuse_total(table: Table, source: Source) -> None:
    """Totals may stand anywhere. They give themselves away by being the sum of the other keys."""
    is_total = _is_total(table)
    if not is_total.any() or table.counts[~is_total].sum() < 2:
        return
    sums = table.statistics[0].astype(np.float64)
    with np.errstate(all="ignore"):
        others, totals = sums[~is_total].sum(), [*sums[is_total], sums[is_total].sum()]
    if others and any(math.isclose(total, others, rel_tol=1e-6) for total in totals):
        labels = ", ".join(map(repr, table.keys.filter(as_arrow(is_total))[:3].to_pylist()))
        raise BadInput(
            f"{source.path}: the rows labelled {labels} have the sum of all other keys, and a row "
            "of totals would count everything twice. Delete them or, if they are ordinary rows, "
            "rename them."
        )


def _is_total(table: Table) -> np.ndarray:
    if table.has_numeric_keys:
        return np.zeros(len(table.keys), bool)
    import pyarrow.compute as pc  # slow to import

    found = pc.match_substring_regex(table.keys, MAY_BE_TOTAL)
    return as_numpy(pc.and_kleene(found, found.is_valid()))


def left_out(sources: list[Source], noticed: Noticed) -> Iterator[str]:
    for source in sources:
        if source.csv and source.csv.header_line > 1:
            yield f"{source.path}: the table starts on line {source.csv.header_line}."
        if rows := noticed.blank_rows[str(source.path)]:
            yield f"{source.path}: left out {rows:,} row(s) with no content."
