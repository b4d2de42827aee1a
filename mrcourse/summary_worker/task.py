"""Define the map and the merge of `summarize`. A task is a few input splits."""

from collections.abc import Iterator, Sequence
from threading import Event
from typing import NamedTuple

import pyarrow as pa

from mrcourse.files.compressed import DAMAGE
from mrcourse.summary_worker import partials
from mrcourse.summary_worker.errors import BadFile
from mrcourse.summary_worker.parquet_reader import parquet_partials
from mrcourse.summary_worker.partials import Partial
from mrcourse.summary_worker.splits import Noticed, ParquetSplit, Split


class Result(NamedTuple):
    partial: Partial
    noticed: Noticed


def map_task(splits: Sequence[Split], is_over: Event | None = None) -> Result:
    """Summarize the splits. A thread cannot be killed, so it looks whether the job `is_over`."""
    noticed = Noticed()

    def all_partials() -> Iterator[Partial]:
        for split in splits:
            for partial in _partials_of(split, noticed):
                if is_over and is_over.is_set():
                    raise InterruptedError
                yield partial

    return Result(partials.merge_all(all_partials()), noticed)


def merge(left: Result, right: Result) -> Result:
    return Result(partials.merge(left.partial, right.partial), left.noticed + right.noticed)


def _partials_of(split: Split, noticed: Noticed) -> Iterator[Partial]:
    try:
        if isinstance(split, ParquetSplit):
            yield from parquet_partials(split)
        else:
            from mrcourse.summary_worker.csv_reader import csv_partials  # slow to import

            yield from csv_partials(split, noticed)
    except (FileNotFoundError, PermissionError) as error:
        raise BadFile(
            f"A worker cannot find or open {split.path} ({error.strerror}). Every machine of a "
            "cluster must see the file at that same path."
        ) from None
    except (*DAMAGE, pa.ArrowInvalid) as error:
        reason = " ".join(str(error).split())
        raise BadFile(f"{split.shown} is damaged ({reason}). Get a fresh copy.") from None
