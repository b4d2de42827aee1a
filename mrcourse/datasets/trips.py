"""Find the taxi trips that a lesson runs on: the practice data, or a folder of real files."""

import hashlib
import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow.parquet as pq

from mrcourse import paths
from mrcourse.datasets import practice_zones, zones
from mrcourse.datasets.practice import practice_files
from mrcourse.errors import BadInput
from mrcourse.files.parquet import read_footer, row_group_tasks

if TYPE_CHECKING:
    import pandas as pd

MIN_PARTITIONS = 6
MIN_TRIPS = 1000
LESSON_COLUMNS = (
    "PULocationID",
    "DOLocationID",
    "fare_amount",
    "trip_distance",
    "tip_amount",
    "total_amount",
    "passenger_count",
    "payment_type",
)


@dataclass(frozen=True, repr=False)
class TaxiData:
    origin: str
    files: list[Path]
    zone_names: "pd.Series"  # by zone number

    @property
    def tasks(self) -> list[tuple[str, int]]:
        """List the address of every partition: (absolute path, row group)."""
        return [task for file in self.files for task in row_group_tasks(file)]

    @property
    def rows(self) -> int:
        return sum(read_footer(file).num_rows for file in self.files)

    def __repr__(self) -> str:
        files = "1 file" if len(self.files) == 1 else f"{len(self.files)} files"
        return f"{self.origin}\n{self.rows:,} trips in {files} and {len(self.tasks)} partitions"


def taxi_data() -> TaxiData:
    """Return the trips in the folder given by --data or MRCOURSE_DATA, or the practice trips."""
    folder = os.environ.get(paths.DATA_VARIABLE)
    return real_trips(Path(folder)) if folder else practice_trips()


def practice_trips() -> TaxiData:
    names = _name_series(practice_zones.zone_names())
    return TaxiData("Synthetic practice trips (not real journeys)", practice_files(), names)


def real_trips(folder: Path) -> TaxiData:
    folder = folder.expanduser().resolve()
    files = _with_enough_partitions(_trip_files(folder))
    origin = f"Real trips from {folder}"
    if lookup := zones.find_lookup(folder):
        return TaxiData(origin, files, _name_series(zones.read_lookup(lookup)))
    origin += f"\nZones go by number: put {zones.LOOKUP} in that folder to see their names"
    return TaxiData(origin, files, _name_series({}))


def _name_series(names: dict[int, str]) -> "pd.Series":
    import pandas as pd  # slow to import, and a grader may need only the customers

    numbered = {zone: f"Zone {zone}" for zone in practice_zones.ZONES}
    return pd.Series(numbered | names, name="zone").rename_axis("PULocationID")


def _trip_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder. Name the folder that holds the trip files.")
    visible = (path for path in sorted(folder.iterdir()) if not path.name.startswith("."))
    files = [path for path in visible if path.suffix.lower() == ".parquet"]
    if not files:
        raise BadInput(
            f"{folder} holds no .parquet file. Lessons read yellow or green taxi trips in "
            "Parquet, as `data fetch` downloads them."
        )
    for file in files:
        if missing := sorted(set(LESSON_COLUMNS) - set(read_footer(file).schema.names)):
            raise BadInput(
                f"{file} is not a yellow or green taxi file: it lacks {', '.join(missing)}. "
                "Move it out of the folder."
            )
    if (trips := sum(read_footer(file).num_rows for file in files)) < MIN_TRIPS:
        raise BadInput(f"{folder} holds {trips} trips. The lessons need at least {MIN_TRIPS:,}.")
    return [file for file in files if read_footer(file).num_rows]


def _with_enough_partitions(files: list[Path]) -> list[Path]:
    """Split files that have too few row groups. A green month has one, and so nothing to merge."""
    footers = [read_footer(file) for file in files]
    if sum(footer.num_row_groups for footer in footers) >= MIN_PARTITIONS:
        return files
    group_rows = math.ceil(sum(footer.num_rows for footer in footers) / MIN_PARTITIONS)
    return [_regrouped_copy(file, group_rows) for file in files]


def _regrouped_copy(file: Path, group_rows: int) -> Path:
    with file.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()[:16]
    copy = paths.writable_data_home() / "regrouped" / f"{digest}-{group_rows}" / file.name
    if not copy.exists():
        with paths.writing(copy) as scratch, pq.ParquetFile(file) as original:
            pq.write_table(original.read(), scratch, group_rows, write_page_checksum=True)
    return copy
