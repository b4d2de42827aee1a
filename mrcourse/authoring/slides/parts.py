"""The things that go on a slide, and the room that each takes.

Sizes are estimates, in pixels of a 1024 by 768 slide at the smallest type. They decide only where
a new slide begins. The browser then makes the type as large as it can.
"""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

ROOM = 650  # below the title
TEXT_LINE, TEXT_COLUMNS = 31, 72
CODE_LINE = 25
SMALL_FIGURE = 370
GAP = 16


@dataclass(frozen=True)
class Part:
    kind: str  # its class in the style sheet
    html: str
    height: float
    words: int = 0  # of prose
    columns: int = 1  # of its longest line of code


def height_of(parts: list[Part]) -> float:
    return sum(part.height + GAP for part in parts)


def making_room(parts: list[Part]) -> list[Part]:
    """Let figures shrink, for words that must be seen beside them."""
    return [
        replace(p, height=min(p.height, SMALL_FIGURE)) if p.kind == "figure" else p for p in parts
    ]


def without_tags(html: str) -> str:
    return re.sub(r"<[^>]*>", "", html)


def text_part(kind: str, html: str) -> Part:
    lines = [line for line in without_tags(html).splitlines() if line.strip()]
    height = sum(math.ceil(len(line) / TEXT_COLUMNS) * TEXT_LINE + 6 for line in lines)
    return Part(kind, html, height, len(" ".join(lines).split()))


def pieces(items: list[str], make: Callable[[list[str]], Part], most: float) -> Iterator[Part]:
    """Share lines or rows evenly among the fewest parts that are each at most this high."""
    for count in range(1, len(items) + 1):
        size = math.ceil(len(items) / count)
        parts = [make(items[start : start + size]) for start in range(0, len(items), size)]
        if size == 1 or all(part.height <= most for part in parts):
            yield from parts
            return


def table_parts(html: str) -> list[Part]:
    """Cut a long table between rows, and give every piece the head."""
    head, opening, body = html.partition("<tbody>")
    body, closing, tail = body.partition("</tbody>")

    def make(rows: list[str]) -> Part:
        table = head + opening + "".join(rows) + closing + tail
        lines = [len(" ".join(without_tags(row).split())) for row in _rows(table)]
        return Part("table", table, sum(math.ceil(n / 64) * CODE_LINE + 10 for n in lines))

    can_cut = "rowspan" not in body  # or a cell would lose the rows that it spans
    return list(pieces((can_cut and _rows(body)) or [body], make, ROOM - GAP))


def _rows(html: str) -> list[str]:
    return re.findall(r"<tr.*?</tr>", html, re.DOTALL)
