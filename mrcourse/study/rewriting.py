"""Replace a learner's file, and keep a copy of it first."""

import itertools
from pathlib import Path

from nbformat import NotebookNode
from nbformat.sign import NotebookNotary

from mrcourse import paths
from mrcourse.notebook_files import file_bytes, read_notebook


def keep_copy(root: Path, file: Path) -> Path:
    return keep(root, file, file.read_bytes())


def keep(root: Path, file: Path, content: bytes) -> Path:
    """Write a version of the file into saved/, under a name that is not taken."""
    names = (f"{file.stem}-{number}{file.suffix}" for number in itertools.count(1))
    kept = next(path for name in names if not (path := root / "saved" / name).exists())
    paths.write_file(kept, content)
    return kept


def rewrite(root: Path, path: Path, merged: NotebookNode) -> Path:
    """Replace a notebook, and return the old one's copy. Jupyter goes on trusting its outputs."""
    kept = keep_copy(root, path)
    paths.write_file(path, file_bytes(merged))
    notary = NotebookNotary()
    if "nbformat" in (before := read_notebook(kept)) and notary.check_signature(before):
        notary.sign(read_notebook(path))  # the course has added no output
    return kept
