"""Bring a class folder of format 1 up to date. Each step can be done twice."""

import json
import re
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mrcourse import paths

CONFIG = "nbgrader_config.py"
FORMAT = 2
RELEASE_HOOK = """
# This gives `nbgrader generate_assignment` and Formgrader's Generate button the rules of
# `mrcourse class handout`, so that only listed files are released.
from mrcourse.classroom.creation import release_hook
c.GenerateAssignment.post_convert_hook = release_hook(c)
"""


def upgrade(root: Path, sources: Iterable[Path]) -> None:
    """Format 1 had the class's seed in each test cell. A new class takes the same steps."""
    mark = root / paths.CLASS_MARK
    if mark.is_file() and json.loads(mark.read_bytes())["format"] >= FORMAT:
        return
    config = (root / CONFIG).read_bytes()
    if b"release_hook" not in config:
        paths.write_file(root / CONFIG, config + RELEASE_HOOK.encode())
    found = (seed for s in sources for seed in re.findall(rb"seed=(\d{12})\b", s.read_bytes()))
    seed = int(next(found, 10**11 + secrets.randbelow(9 * 10**11)))
    paths.write_file(mark, json.dumps({"format": FORMAT, "seed": seed}).encode())


def upgraded_note(note: dict[str, Any]) -> dict[str, Any]:
    """Notes are upgraded as they are read, because a digest of their bytes is kept."""
    if "doubts" in note:
        note["review_reasons"] = note.pop("doubts")
    if "messages" in note:
        note["findings"] = {test: {"headline": text} for test, text in note.pop("messages").items()}
    return note
