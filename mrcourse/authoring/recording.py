"""Run a notebook on the practice data and store its outputs."""

import os
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from mrcourse import paths
from mrcourse.errors import CourseError
from mrcourse.notebook_files import file_bytes, read_notebook

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def record(path: Path) -> None:
    notebook = execute(path)
    notebook.metadata.update(nbformat.from_dict(METADATA))  # no version of this machine's Python
    paths.write_file(path, file_bytes(notebook))


def execute(path: Path, data: Path | None = None) -> nbformat.NotebookNode:
    """Run the notebook on the trips in `data`, or else the practice trips, and return it."""
    notebook = read_notebook(path)
    client = NotebookClient(
        notebook,
        extra_arguments=["--log-level=ERROR"],
        record_timing=False,
        coalesce_streams=True,
        shutdown_kernel="immediate",
    )
    environment = os.environ | {paths.DATA_VARIABLE: str(data or "")}
    try:
        client.execute(cwd=str(path.parent), env=environment)
    except CellExecutionError as error:
        raise CourseError(f"{path} failed, and was left as it is.\n{error}") from error
    return notebook
