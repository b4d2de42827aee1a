"""Open a file whose name may say that it is compressed."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

# What reading raises when a file is cut short or corrupt.
DAMAGE = (OSError, EOFError, lzma.LZMAError, zipfile.BadZipFile, zlib.error)


class NotOneFile(ValueError):
    """An archive is not just one file that can be read. The message says why."""


def open_bytes(path: Path) -> IO[bytes]:
    if {".tar", ".tgz"} & set(path.suffixes):
        raise NotOneFile("it is a tar archive")
    return OPENERS[path.suffix.lower()](path) if is_compressed(path) else path.open("rb")


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in OPENERS


def _open_with_arrow(path: Path) -> IO[bytes]:
    import pyarrow as pa  # slow to import, and a roster never needs it

    codec = {".zst": "zstd", ".lz4": "lz4"}[path.suffix.lower()]
    return io.BufferedReader(pa.input_stream(path, compression=codec))


def _open_only_member(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.startswith("__MACOSX/")]
        names = [name for name in names if not name.endswith(("/", ".DS_Store"))]
        if len(names) != 1:
            raise NotOneFile(f"it holds {len(names)} files")
        try:
            return archive.open(names[0])
        except RuntimeError as error:  # a password, or a method that Python lacks
            raise NotOneFile(error) from None


OPENERS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".gzip": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_with_arrow,
    ".lz4": _open_with_arrow,
    ".zip": _open_only_member,
}
