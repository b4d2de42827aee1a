"""Read row groups of a Parquet file into partials."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from mrcourse.summary_worker.arrays import as_texts, repeated
from mrcourse.summary_worker.errors import BadFile, BadValue
from mrcourse.summary_worker.partials import Partial, partial
from mrcourse.summary_worker.splits import Column, ParquetSplit

BATCH_ROWS = 2**20  # however large a row group is, no more of it is in memory


def parquet_partials(split: ParquetSplit) -> Iterator[Partial]:
    columns = (split.key, split.value)
    names = list({column.name for column in columns if column.position is not None})
    footer = pq.read_metadata(split.path)
    with pq.ParquetFile(
        split.path,
        metadata=footer,
        read_dictionary=_stored_as_dictionaries(footer, split.row_groups, names),
        page_checksum_verification=True,
        pre_buffer=False,
        buffer_size=2**20,
    ) as file:
        for batch in file.iter_batches(BATCH_ROWS, split.row_groups, names, use_threads=False):
            try:
                yield partial(_column(batch, split.key), _column(batch, split.value))
            except BadValue as error:
                raise error.in_file(split.shown, split.value.name) from None
            except pa.ArrowInvalid:  # only a cast from bytes to text can fail here
                raise BadFile(
                    f"{split.shown}: column {split.key.name!r} or {split.value.name!r} holds bytes "
                    "that are not UTF-8 text. Choose another column."
                ) from None


def _column(batch: pa.RecordBatch, column: Column) -> pa.Array:
    if column.position is None:
        return repeated(column.constant, len(batch))
    entries = batch[column.name]
    if not isinstance(entries, pa.ExtensionArray):
        return entries
    stored = entries.storage.dictionary_encode()  # of UUIDs, say, which Python can spell
    distinct = pa.ExtensionArray.from_storage(entries.type, stored.dictionary).to_pylist()
    return pa.DictionaryArray.from_arrays(stored.indices, as_texts(map(str, distinct)))


def _stored_as_dictionaries(
    footer: pq.FileMetaData, row_groups: list[int], names: list[str]
) -> list[int]:
    """Text is read much faster as a dictionary, but Arrow cannot read delta encodings so."""

    def has_deltas(place: int) -> bool:
        chunks = (footer.row_group(group).column(place) for group in row_groups)
        return any("DELTA" in encoding for chunk in chunks for encoding in chunk.encodings)

    columns = enumerate(footer.schema)
    return [place for place, column in columns if column.path in names and not has_deltas(place)]
