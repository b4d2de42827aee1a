"""Leave no dead link in a handout: one to what it lacks becomes plain text."""

import posixpath
import re
from collections.abc import Collection, Iterator
from functools import partial
from urllib.parse import unquote, urlsplit

import nbformat
from markdown_it import MarkdownIt
from nbgrader.utils import compute_checksum

from mrcourse.errors import BadInput
from mrcourse.notebook_files import file_bytes

_MARKDOWN = MarkdownIt("commonmark").enable("table")
_ADDRESS = re.compile(r"""<(?:a|img)\b[^>]*?\b(?:href|src)=["']([^"']*)""")
_LINK = re.compile(r"""!?\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(\s*(<[^>]*>|[^\s)]+)[^)]*\)""")


class Links:
    def __init__(self, present: Collection[str]) -> None:
        """Take the paths of all files that a student's workspace gets."""
        self._present = {*present, *map(posixpath.dirname, present)}
        self.removed: set[tuple[str, str]] = set()  # each file, with the path that it linked to

    def mended(self, name: str, content: bytes) -> bytes:
        if name.endswith(".md"):
            return self._mended_text(name, content.decode(errors="replace")).encode()
        if not name.endswith(".ipynb"):
            return content
        notebook = nbformat.reads(content.decode(), as_version=4)
        for cell in (cell for cell in notebook.cells if cell.cell_type == "markdown"):
            cell.source = self._mended_text(name, cell.source)
            if "checksum" in cell.metadata.get("nbgrader", {}):
                cell.metadata.nbgrader.checksum = compute_checksum(cell)
        return file_bytes(notebook)

    def _mended_text(self, name: str, text: str) -> str:
        dead = set(self._dead(name, text))
        self.removed |= {(name, path) for path in dead}
        text = _LINK.sub(partial(_unlinked, name, dead), text)
        if left := min(self._dead(name, text), default=None):
            raise BadInput(
                f"{posixpath.basename(name)} links to {left}, which is not in the handout. Write "
                "the link as [text](target), and it goes out as plain text until its target does."
            )
        return text

    def _dead(self, name: str, text: str) -> Iterator[str]:
        """Go by the rendered text, so that code which only looks like a link is left alone."""
        targets = (_target(name, address) for address in _ADDRESS.findall(_MARKDOWN.render(text)))
        return (path for path in targets if path and path not in self._present)


def _unlinked(name: str, dead: set[str], link: re.Match[str]) -> str:
    return link[1] if _target(name, link[2].strip("<>")) in dead else link[0]


def _target(name: str, address: str) -> str:
    """Return the path that a link leads to, or nothing for the web and for the same page."""
    parts = urlsplit(address)
    if parts.scheme or parts.netloc or not parts.path:
        return ""
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(parts.path)))
