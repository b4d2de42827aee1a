"""Print a summary as a table for people."""

from typing import TextIO

from mrcourse.plain_text import printable
from mrcourse.summary.finish import Group, Number
from mrcourse.summary.job import Summary

STATISTICS = Group._fields[1:]


def write_table(summary: Summary, out: TextIO) -> None:
    rows = [[printable(summary.by), *STATISTICS]]
    rows += [[printable(g.key or "(no key)"), *map(_rounded, g[1:])] for g in summary.groups]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for key, *numbers in rows:
        cells = (text.rjust(width) for text, width in zip(numbers, widths[1:], strict=True))
        print(key.ljust(widths[0]), *cells, sep="  ", file=out)
    total = sum(group.rows for group in summary.groups)
    print(f"\n{total:,} rows in {len(summary.groups):,} groups. --csv gives every digit.", file=out)


def _rounded(number: Number | None) -> str:
    if number is None:
        return ""
    if isinstance(number, int):
        return f"{number:,}"
    return f"{number:,.4f}" if number == 0 or 1e-3 <= abs(number) < 1e15 else f"{number:.4e}"
