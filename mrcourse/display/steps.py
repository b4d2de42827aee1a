"""A small job, step by step."""

import html
from collections.abc import Iterable
from typing import Any

from mrcourse.engine.phases import Mapper, Reducer, emit, shuffle

HEADINGS = ("step", "output", "state afterwards")


class Steps:
    """A table in which nothing is cut short, and every key is shown as text."""

    def __init__(self, rows: list[tuple[str, str, str]]) -> None:
        self.rows = rows

    def __repr__(self) -> str:
        return "\n".join(" | ".join(row) for row in [HEADINGS, *self.rows])

    def _repr_html_(self) -> str:
        body = "".join(_html_row(row, "<td {}><code>{}</code></td>") for row in self.rows)
        return f"<table>{_html_row(HEADINGS, '<th {}>{}</th>')}{body}</table>"


def trace(records: Iterable[Any], mapper: Mapper, reducer: Reducer) -> Steps:
    """Run the job, and note what each step returns and what is left afterwards."""
    rows, pairs = [], []
    for record in records:
        emitted = emit(mapper, record)
        pairs += emitted
        rows.append((f"map({record!r})", repr(emitted), f"pairs waiting: {len(pairs)}"))
    groups = shuffle(pairs)
    rows.append(("shuffle", repr(groups), f"keys waiting: {len(groups)}"))
    for done, (key, values) in enumerate(groups.items(), start=1):
        step = f"reduce({key!r}, {values!r})"
        state = f"keys waiting: {len(groups) - done}, done: {done}"
        rows.append((step, repr(reducer(key, values)), state))
    return Steps(rows)


def _html_row(texts: Iterable[str], cell: str) -> str:
    left = 'style="text-align:left"'
    return "<tr>" + "".join(cell.format(left, html.escape(text)) for text in texts) + "</tr>"
