"""`check` and `moves`."""

from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from careergraph.engines.protocol import Output
from careergraph.histories.infer.reading import Reading, read
from careergraph.histories.outputs import moves_output, set_aside_output, stream
from careergraph.inputs.sources import input_paths, is_spark_frame
from careergraph.model.fit import tally_histories
from careergraph.options import PathName, read_options, split_options
from careergraph.support.saving import check_destination
from careergraph.support.writing import format_of, write_rows

EXAMPLES_PER_REASON = 3


def as_frame(source: Any, reading: Reading, output: Output) -> Any:
    """A pandas DataFrame, or for a Spark DataFrame another one, so that its rows stay on the executors."""
    if is_spark_frame(source):
        return reading.table.engine.frame(output)  # type: ignore[attr-defined]
    with stream(reading, output) as rows:
        table = pa.Table.from_batches(rows.batches, rows.schema)
    whole = {pa.int32(): pd.Int64Dtype(), pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
    return table.to_pandas(date_as_object=False, types_mapper=whole.get)


def moves(source: Any, **options: Any) -> pd.DataFrame:
    """The cleaned moves, one a row. `months` is the time spent in the first job, and null
    where its start is unknown."""
    with read(source, read_options(options)) as reading:
        frame: pd.DataFrame = as_frame(source, reading, moves_output(reading))
        return frame


def check(source: Any, *, set_aside: PathName | None = None, **options: Any) -> dict[str, Any]:
    """What was read as what, where every row went, the renames found, and whether there is enough data.

    `set_aside` names a file to which all the rows that were set aside are written, each with its reason.
    """
    reading_options, settings = split_options(options)
    if set_aside is not None:
        format_of(Path(set_aside))
        check_destination(Path(set_aside), input_paths(source))
    with read(source, reading_options) as reading:
        audit = tally_histories(reading, settings).audit
        if set_aside is not None:
            with stream(reading, set_aside_output(reading)) as rows:
                write_rows(rows, Path(set_aside))
        return audit | {"examples": _examples(reading, audit["reasons"])}


def _examples(reading: Reading, reasons: dict[str, int]) -> list[dict[str, Any]]:
    if not reasons:
        return []
    table, output = reading.table, set_aside_output(reading, most_per_reason=EXAMPLES_PER_REASON)
    cells = [
        output.shown[table.roles[role]] for role in ("person", "title", "start", "end", "date") if role in table.roles
    ]
    examples: dict[str, list[dict[str, Any]]] = {reason: [] for reason in reasons}
    with stream(reading, output) as rows:
        for row in (row for batch in rows.batches for row in batch.to_pylist()):
            reason, file, line = (row[output.shown[name]] for name in ("reason", "file", "file_line"))
            shown = {header: None if row[header] is None else str(row[header]) for header in cells}
            examples[reason].append({"reason": reason, "file": file, "line": line, "cells": shown})
    return [example for found in examples.values() for example in found[:EXAMPLES_PER_REASON]]
