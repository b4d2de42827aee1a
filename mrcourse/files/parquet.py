"""Open a Parquet file, or say what it really is."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from mrcourse.errors import BadInput

# Failed downloads that people really find under a .parquet name, by their first bytes.
_EXPLANATIONS = {
    b"PAR1": "starts as Parquet, but its end is missing or damaged: the download was cut short. "
    "Download it again.",
    b"version https://git-lfs": "is a Git LFS pointer, not the data. Run `git lfs pull`, or "
    "download the file itself.",
    b"<": "holds a web server's XML or HTML reply, such as Access Denied, and no data. Check the "
    "address and download it again.",
}


def read_footer(path: Path) -> pq.FileMetaData:
    """Read the file's table of contents: its columns and row groups."""
    with path.open("rb") as file:
        try:
            return pq.read_metadata(file)
        except (pa.ArrowException, OSError) as error:
            file.seek(0)
            raise BadInput(f"{path} {_explain_content(file.read(64))}") from error


def row_group_tasks(path: Path) -> list[tuple[str, int]]:
    return [(str(path), group) for group in range(read_footer(path).num_row_groups)]


def _explain_content(start: bytes) -> str:
    if not start:
        return "is empty (0 bytes). Download or export it again."
    for signature, explanation in _EXPLANATIONS.items():
        if start.lstrip().startswith(signature):
            return explanation
    return "is not a Parquet file. If it is a CSV file, give it a name that ends in .csv."
