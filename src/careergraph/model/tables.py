"""A model's tables. Each is held as Parquet bytes, fresh or loaded alike, so a query decodes only what it needs."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from careergraph.support.arrays import Columns

ROW_GROUP = 65_536


@contextmanager
def _writer(sink: pa.BufferOutputStream, schema: pa.Schema) -> Iterator[pq.ParquetWriter]:
    texts = [field.name for field in schema if pa.types.is_string(field.type)]
    with pq.ParquetWriter(sink, schema, compression="zstd", use_dictionary=texts) as writer:
        yield writer


def pack(columns: Mapping[str, Any]) -> pa.Buffer:
    return pack_chunks(iter([columns]))


def pack_chunks(chunks: Iterator[Mapping[str, Any]]) -> pa.Buffer:
    """The bytes depend on the rows alone, and not on how they were cut into chunks."""
    sink, held = pa.BufferOutputStream(), pa.table(dict(next(chunks)))
    with _writer(sink, held.schema) as writer:
        for chunk in chunks:
            held = pa.concat_tables([held, pa.table(dict(chunk))])
            while len(held) > ROW_GROUP:
                writer.write_table(held[:ROW_GROUP].combine_chunks())
                held = held[ROW_GROUP:]
        writer.write_table(held.combine_chunks(), ROW_GROUP)
    return sink.getvalue()


class Tables:
    def __init__(self, buffers: Mapping[str, pa.Buffer], verify: Callable[[str], None] = lambda name: None) -> None:
        self._buffers, self._verify = buffers, verify
        self._footers: dict[str, pq.FileMetaData] = {}
        self._lock = threading.Lock()

    def names(self) -> list[str]:
        return list(self._buffers)

    def buffer(self, name: str) -> pa.Buffer:
        with self._lock:
            if name not in self._footers:
                self._verify(name)
                self._footers[name] = pq.read_metadata(pa.BufferReader(self._buffers[name]))
        return self._buffers[name]

    def read(self, name: str, columns: Sequence[str] | None = None, /, **wanted: Any) -> Columns:
        """Columns as arrays. Each keyword keeps the rows whose value in that column is the
        one, or among those, given."""
        table = self.arrow(name, columns, **wanted)
        return {column: table[column].to_numpy() for column in table.schema.names}

    def arrow(self, name: str, columns: Sequence[str] | None = None, /, **wanted: Any) -> pa.Table:
        file = pq.ParquetFile(pa.BufferReader(self.buffer(name)), metadata=self._footers[name])
        schema = file.schema_arrow
        columns = schema.names if columns is None else list(columns)
        choices = {
            column: pa.array(values if hasattr(values, "__len__") and not isinstance(values, str) else [values]).cast(
                schema.field(column).type
            )
            for column, values in wanted.items()
        }
        groups = [group for group in range(file.num_row_groups) if _may_hold(file, group, choices)]
        table = file.read_row_groups(groups, list(dict.fromkeys([*columns, *choices])), use_threads=len(groups) > 2)
        for column, values in choices.items():
            table = table.filter(pc.is_in(table[column], values))
        return table.select(columns)


def _may_hold(file: pq.ParquetFile, group: int, choices: Mapping[str, pa.Array]) -> bool:
    paths = [file.schema.column(i).path for i in range(len(file.schema))] if choices else []
    for column, values in choices.items():
        bounds = file.metadata.row_group(group).column(paths.index(column)).statistics
        if bounds is not None and bounds.has_min_max:
            array = values.to_numpy(zero_copy_only=False)
            if not ((array >= bounds.min) & (array <= bounds.max)).any():
                return False
    return True
