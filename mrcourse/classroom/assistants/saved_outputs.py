"""The figures that a student saw: grading skips the demonstrations, and draws no pictures."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MOST_CHARACTERS = 5000
MOST_PICTURES = 4  # of one cell
_PICTURE = re.compile(r"[A-Za-z0-9+/=]{1,700000}")  # half a megabyte, in base 64


@dataclass
class Saved:
    text: str = ""
    pictures: list[str] = field(default_factory=list)  # PNG, which can hold no script


def saved_outputs(notebook: Path) -> dict[str, Saved]:
    """Find what each cell printed and drew, by the cell's text."""
    found = {}
    for cell in json.loads(notebook.read_bytes())["cells"]:
        with suppress(AttributeError, KeyError, TypeError):  # odd outputs must not stop a class
            found["".join(cell["source"]).replace("\r\n", "\n").strip()] = _saved(cell["outputs"])
    return found


def _saved(outputs: list[Any]) -> Saved:
    """Keep text and pictures, but no errors or warnings, which name the student's folders."""
    texts, pictures = [], []
    for output in outputs:
        data = output.get("data", {})
        if _PICTURE.fullmatch(picture := "".join(data.get("image/png", "")).replace("\n", "")):
            pictures.append(picture)
        elif output.get("name") != "stderr":
            texts.append("".join(output.get("text") or data.get("text/plain", "")).rstrip("\n"))
    return Saved("\n".join(filter(None, texts))[:MOST_CHARACTERS], pictures[:MOST_PICTURES])
