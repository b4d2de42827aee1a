"""Workers for taxi trips. A task is the address of one partition: (file path, row group)."""

import pandas as pd
import pyarrow.parquet as pq

Task = tuple[str, int]


def read_partition(task: Task, columns: list[str]) -> pd.DataFrame:
    """Read some columns of one row group, and nothing else of the file."""
    path, row_group = task
    with pq.ParquetFile(path, page_checksum_verification=True) as file:
        return file.read_row_group(row_group, columns=columns).to_pandas()


def count_trips(task: Task) -> int:
    """Count the trips of one partition."""
    return len(read_partition(task, ["PULocationID"]))


def count_anomalies(task: Task) -> int:
    """Count trips that cannot be right: a negative fare, no distance, or over 100 miles."""
    trips = read_partition(task, ["fare_amount", "trip_distance"])
    fare, miles = trips["fare_amount"], trips["trip_distance"]
    return int(((fare < 0) | (miles <= 0) | (miles > 100)).sum())


def map_partition(task: Task) -> pd.DataFrame:
    """Boil one partition down to the sum and count of fares in each pickup zone."""
    trips = read_partition(task, ["PULocationID", "fare_amount"])
    return trips.groupby("PULocationID")["fare_amount"].agg(["sum", "count"])


def merge_partials(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    """Make one partial of two. A zone may be in either or in both."""
    return pd.concat([left, right]).groupby(level=0).sum()


def mean_fares(totals: pd.DataFrame) -> pd.Series:
    """Finish: divide once, after the last merge."""
    return totals["sum"] / totals["count"]
