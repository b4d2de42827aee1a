"""Code and printed text, as lines of one width."""

import html
import math
import re

from pygments import highlight  # type: ignore[import-untyped]
from pygments.formatters import HtmlFormatter  # type: ignore[import-untyped]
from pygments.lexers import PythonLexer  # type: ignore[import-untyped]

from mrcourse.authoring.slides.parts import CODE_LINE, Part, pieces, without_tags

MOST_LINES = 22  # which leaves room for a question
COLUMNS, OUTPUT_COLUMNS = 79, 88  # at 4:3. Wrapping would spoil an aligned output, so it is smaller
WIDEST_LINE = 104  # the type shrinks to keep a line of this length whole at 16:9
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


def code_parts(code: str, kind: str = "code") -> list[Part]:
    code = re.sub(r"\n{3,}", "\n\n", code)
    return _listing(kind, highlight(code, PythonLexer(), HtmlFormatter(nowrap=True)))


def printed_parts(text: str, kind: str = "output") -> list[Part]:
    return _listing(kind, html.escape(COLOUR_CODE.sub("", text)))


def _listing(kind: str, marked_up: str) -> list[Part]:
    def make(lines: list[str]) -> Part:
        lengths = [len(html.unescape(without_tags(line))) for line in lines]
        columns = max((n for n in lengths if n <= WIDEST_LINE), default=1)
        rows = sum(
            _rows(length, OUTPUT_COLUMNS if kind == "output" else COLUMNS) for length in lengths
        )
        body = "".join(f"<div>{line}</div>" for line in lines)
        opening = '<pre class="wide">' if kind == "output" and columns > COLUMNS else "<pre>"
        return Part(kind, f"{opening}{body}</pre>", _height(rows), columns=columns)

    return list(pieces(marked_up.rstrip().splitlines(), make, _height(MOST_LINES)))


def _rows(length: int, columns: int) -> float:
    """Count the rows that a line takes: half if it is empty, and more if it wraps at 4:3."""
    return math.ceil(length / columns) or 0.5


def _height(rows: float) -> float:
    return rows * CODE_LINE + 14
