"""Tables in memory: pandas, anything that speaks Arrow (Polars, DuckDB, PyArrow), and Stata files by way of pandas."""

import struct
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from careergraph.errors import InputError
from careergraph.read.inputs.readers.non_answers import with_labels
from careergraph.read.inputs.readers.parts import Part, cell_text, with_lines, write_part

UTC_NAMES = ("UTC", "+00:00", "Etc/UTC")


def copy_frame(frame: Any, destination: Path) -> Part:
    if isinstance(frame, pd.DataFrame):
        frame = _from_pandas(frame)
    elif hasattr(frame, "collect"):  # a lazy Polars frame
        frame = frame.collect()
    if not hasattr(frame, "__arrow_c_stream__"):
        raise InputError(
            f"Histories must be a path, a list of paths, or a pandas, Polars, Arrow, DuckDB or Spark table, "
            f"not {type(frame).__name__}."
        )
    reader = pa.RecordBatchReader.from_stream(frame)

    def tables() -> Iterator[pa.Table]:
        done = 0
        for batch in reader:
            yield with_lines([_storable(column) for column in batch.columns], np.arange(len(batch)) + done + 1)
            done += len(batch)

    return write_part("the table", reader.schema.names, tables(), destination)


def _from_pandas(frame: pd.DataFrame) -> pa.Table:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns = []
    for _, column in frame.items():
        if isinstance(column.dtype, pd.SparseDtype):
            column = pd.Series(np.asarray(column))
        # Arrow refuses a column that mixes dates with words such as "Present".
        if column.dtype == object or isinstance(column.dtype, pd.PeriodDtype | pd.CategoricalDtype):
            texts = [cell_text(value) for value in column.astype(object).where(column.notna(), None)]
            columns.append(pa.array(texts, pa.string()))
        else:
            columns.append(pa.array(column))
    return pa.table(columns, names=[str(name) for name in frame.columns])


def _storable(column: pa.Array) -> pa.Array:
    kind = column.type
    if pa.types.is_timestamp(kind):
        if kind.tz in UTC_NAMES:
            return column.cast(pa.timestamp("us", "UTC"), safe=False)
        local = pc.local_timestamp(column) if kind.tz else column  # the date on the user's own calendar
        return local.cast(pa.timestamp("us"), safe=False)
    if pa.types.is_dictionary(kind):
        return _storable(_storable(column.dictionary).take(column.indices))
    return column.cast(pa.string()) if pa.types.is_string_view(kind) or pa.types.is_null(kind) else column


def _read_stata(path: Path) -> pd.DataFrame:
    """Labels are put in here, because pandas refuses a file in which two values share one."""
    reader: Any  # its stubs lack most of it
    with pd.read_stata(path, iterator=True, convert_categoricals=False) as reader:
        frame: pd.DataFrame = reader.read()
        label_sets = reader.value_labels()
        set_names = reader._lbllist  # nothing public says which set a column has
    for column, set_name in zip(frame.columns, set_names, strict=True):
        if labels := label_sets.get(set_name):
            frame[column] = with_labels(frame[column], labels)
    return frame


def copy_stata(path: Path, destination: Path) -> Part:
    """Copies a Stata file. Labelled values are read as their labels, and codes for no answer as blanks."""
    try:
        frame = _read_stata(path)
    except (ValueError, KeyError, struct.error) as error:
        raise InputError(f"{path} cannot be read as a Stata file ({error}).") from error
    return replace(copy_frame(frame, destination), name=str(path))
