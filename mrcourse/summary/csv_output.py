"""Print a summary as CSV, for programs."""

from typing import TextIO

from mrcourse.plain_text import csv_field
from mrcourse.summary.finish import Group
from mrcourse.summary.job import Summary

MANY_KEYS = 5000  # beyond these, Arrow is faster even though it must first be imported


def write_csv(summary: Summary, out: TextIO) -> None:
    print(csv_field(summary.by), *Group._fields[1:], sep=",", file=out)
    if len(summary.table.keys) > MANY_KEYS:
        from mrcourse.summary.long_csv import write_lines

        write_lines(summary.table, out)
    else:
        for key, *numbers in summary.groups:
            fields = ("" if number is None else str(number) for number in numbers)
            out.write(",".join([csv_field(key or ""), *fields]) + "\n")
