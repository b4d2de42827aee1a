"""Find the data files that paths stand for. A folder is one data set, as in Hadoop and Spark."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NoReturn
from urllib.parse import unquote

from mrcourse.errors import BadInput
from mrcourse.files.compressed import is_compressed

PARQUET_SUFFIXES = (".parquet", ".parq", ".pq")
DATA_SUFFIXES = (*PARQUET_SUFFIXES, ".csv", ".tsv", ".tab", ".psv", ".txt", "")
DASK_PART = r"\d+\.part"  # any other .part is a download under way
NOT_DATA = ("readme", "license", "licence")
NO_VALUE = "__HIVE_DEFAULT_PARTITION__"
# With one of these beside them, the files' rows are not the data set's rows.
_LOG_OF_CHANGES = "so its files also hold rows that were deleted since. Export the table first."
UNREADABLE_IF_FOUND = {
    "_delta_log": f"is a Delta table, {_LOG_OF_CHANGES}",
    ".hoodie": f"is a Hudi table, {_LOG_OF_CHANGES}",
    "metadata/*.metadata.json": f"is an Iceberg table, {_LOG_OF_CHANGES}",
    "_temporary/*/*/*": "holds the work of a job that has not finished, in _temporary. Let it "
    "finish, or run it again.",
}


def data_files(paths: Sequence[Path], notes: list[str]) -> list[Path]:
    files = []
    for path in paths:
        files += _in_folder(path, notes) if path.is_dir() else [path]
    _refuse_missing_or_repeated(files)
    return files


def partitions_of(file: Path) -> dict[str, str]:
    """Read the columns that a path such as trips/year=2024/month=1/part-0.parquet gives."""
    folders = Path(os.path.normpath(file.absolute())).parent.parts
    pairs = (folder.split("=", 1) for folder in folders if "=" in folder)
    return {unquote(name): "" if text == NO_VALUE else unquote(text) for name, text in pairs}


def _in_folder(folder: Path, notes: list[str]) -> list[Path]:
    for partition in [folder.absolute(), *folder.absolute().parents]:
        if "=" not in partition.name:
            break
        _refuse_if_unreadable(partition.parent)
    files, others = [], []
    for file in _walk(folder):
        if _is_data(file, folder):
            files.append(file)
        elif not file.name.startswith("_") or file.suffix:  # and not a marker such as _SUCCESS
            others.append(str(file.relative_to(folder)))
    if others:
        names = ", ".join(others[:5]) + (f" and {len(others) - 5:,} more" if others[5:] else "")
        notes.append(f"{folder}: left out {names}. To read such a file, name it.")
    if not files:
        raise BadInput(f"{folder} is a folder with no Parquet or CSV file in it, or below it.")
    _refuse_two_formats(files)
    # Spark writes an empty file for a partition with no rows.
    return [file for file in files if not file.match("part-*.csv") or file.stat().st_size]


def _walk(top: Path) -> Iterator[Path]:
    def give_up(error: OSError) -> NoReturn:  # by default, a folder would be skipped in silence
        raise error

    for folder, subfolders, names in os.walk(top, onerror=give_up, followlinks=True):
        _refuse_if_unreadable(Path(folder))
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from (Path(folder, name) for name in sorted(names) if not name.startswith("."))


def _refuse_if_unreadable(folder: Path) -> None:
    for pattern, reason in UNREADABLE_IF_FOUND.items():
        if any(folder.glob(pattern)):
            raise BadInput(f"{folder} {reason}")


def _is_data(file: Path, folder: Path) -> bool:
    is_hidden = any(p.startswith("_") and "=" not in p for p in file.relative_to(folder).parts)
    plain = _uncompressed(file)
    is_table = plain.suffix.lower() in DATA_SUFFIXES or re.fullmatch(DASK_PART, plain.name)
    return bool(is_table) and not is_hidden and plain.stem.lower() not in NOT_DATA


def _uncompressed(file: Path) -> Path:
    return file.with_suffix("") if is_compressed(file) else file


def _refuse_two_formats(files: list[Path]) -> None:
    seen: dict[object, Path] = {}
    for file in files:
        twin = seen.setdefault((_uncompressed(file).stem, *partitions_of(file).items()), file)
        if twin.name != file.name:
            raise BadInput(
                f"{twin} and {file} look like one table in two formats, so its rows would "
                "count twice. Move one away, or name the files in place of their folder."
            )


def _refuse_missing_or_repeated(files: list[Path]) -> None:
    seen: dict[object, Path] = {}
    for path in files:
        if not path.is_file():
            cause = "is a pipe or a device, not a file" if path.exists() else "does not exist"
            raise BadInput(f"{path} {cause}. Give the path of a Parquet or CSV file, or a folder.")
        # This sees through links and spellings. Some drives on Windows number every file 0.
        identity = path.stat().st_dev, path.stat().st_ino or path.resolve()
        if identity in seen:
            raise BadInput(
                f"{path} is the same file as {seen[identity]}, so its rows would count twice. "
                "Give it once."
            )
        seen[identity] = path
