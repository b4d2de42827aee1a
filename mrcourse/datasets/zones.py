"""Read the Taxi and Limousine Commission's table of zone names."""

import re
from pathlib import Path

from mrcourse import paths
from mrcourse.errors import BadInput
from mrcourse.files.csv_file import CsvFile

LOOKUP = "taxi_zone_lookup.csv"
DOWNLOADS = "tlc"  # their folder


def downloads_folder() -> Path:
    return paths.writable_data_home() / DOWNLOADS


def find_lookup(trips_folder: Path) -> Path | None:
    places = (trips_folder, trips_folder.parent, downloads_folder(), paths.data_home() / DOWNLOADS)
    return next((place / LOOKUP for place in places if (place / LOOKUP).is_file()), None)


def read_lookup(path: Path) -> dict[int, str]:
    """Read the names by zone number, as text, so that the zone called N/A keeps its name."""
    names: dict[int, str] = {}
    for text, name in CsvFile(path, ["LocationID", "Zone"]).rows():
        if not (number := re.fullmatch(r"(\d+)(\.0*)?", text)):
            raise BadInput(f"{path}: {text!r} is not a zone number. Mend or delete that row.")
        if name and names.setdefault(int(number[1]), name) != name:
            raise BadInput(f"{path} gives zone {text} two names. Delete one of those rows.")
    return names
