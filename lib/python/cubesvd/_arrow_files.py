"""Decodes Parquet and Arrow files for the library, which does all the checking."""

import ctypes
import os
from collections.abc import Iterator
from typing import Any

from . import _native

_ROWS_PER_BATCH = 1 << 20
_UNKNOWN_ROW_COUNT = -1


def _with_int96_in_utc(file: Any) -> Any:
    """The file's schema, with INT96 columns marked as UTC.

    Spark, Hive and Impala write instants as INT96, and pyarrow reads those as local times.
    """
    import pyarrow

    leaves = (file.schema.column(i) for i in range(len(file.schema)))
    instants = {leaf.path for leaf in leaves if leaf.physical_type == "INT96"}
    schema = file.schema_arrow
    for position, field in enumerate(schema):
        if field.name in instants and pyarrow.types.is_timestamp(field.type) and not field.type.tz:
            schema = schema.set(
                position, field.with_type(pyarrow.timestamp(field.type.unit, "UTC"))
            )
    return schema


def _open_parquet(path: str, columns: list[int]) -> tuple[Any, Iterator[Any], int]:
    import pyarrow
    import pyarrow.parquet

    # Nanoseconds would wrap around outside the years 1677 to 2262.
    file = pyarrow.parquet.ParquetFile(
        path, page_checksum_verification=True, coerce_int96_timestamp_unit="us"
    )
    whole = _with_int96_in_utc(file)
    schema = pyarrow.schema([whole.field(i) for i in columns]) if columns else whole
    batches = (
        batch.select(schema.names).cast(schema)
        for batch in file.iter_batches(_ROWS_PER_BATCH, columns=schema.names)
    )
    return schema, batches, file.metadata.num_rows


def _open_feather(path: str, columns: list[int]) -> tuple[Any, Iterator[Any], int]:
    import pyarrow.ipc

    file = pyarrow.ipc.open_file(path, options=pyarrow.ipc.IpcReadOptions(included_fields=columns))

    def checked_batches() -> Iterator[Any]:
        for number in range(file.num_record_batches):
            batch = file.get_batch(number)
            # Offsets in a damaged file could point anywhere.
            batch.validate(full=True)
            yield batch

    return file.schema, checked_batches(), _UNKNOWN_ROW_COUNT


class ArrowFiles:
    """Owns the decoder callback, so it must live as long as the input that calls the decoder.

    pyarrow is imported only when a file needs it.
    """

    def __init__(self) -> None:
        self.decode = _native.ArrowDecoder(self._decode)
        self._error = ctypes.create_string_buffer(0)

    def _decode(
        self,
        _: object,
        path: bytes,
        is_parquet: int,
        count: int,
        columns: Any,
        stream: int,
        stated_rows: Any,
    ) -> int | None:
        """Fills the Arrow C stream. Returns None, or the address of an error message."""
        try:
            import pyarrow

            open_file = _open_parquet if is_parquet else _open_feather
            schema, batches, stated_rows[0] = open_file(os.fsdecode(path), columns[:count])
            pyarrow.RecordBatchReader.from_batches(schema, batches)._export_to_c(stream)
        except Exception as error:
            self._error = ctypes.create_string_buffer(str(error).encode(errors="replace"))
            return ctypes.addressof(self._error)
        return None
