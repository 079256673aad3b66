"""`check` and `moves`."""

from pathlib import Path
from typing import Any, cast

import pandas as pd
import pyarrow as pa

from careergraph.api.signatures import takes
from careergraph.engines.protocol import Output
from careergraph.histories.infer.reading import Reading, read
from careergraph.histories.outputs import moves_output, set_aside_output, stream, telling_columns
from careergraph.inputs.sources import is_spark_frame, resolved_paths
from careergraph.model.sufficiency import judge_sufficiency
from careergraph.model.transitions import count_transitions
from careergraph.options.calls import Check, Histories
from careergraph.support.saving import check_destination
from careergraph.support.writing import format_of, write_rows
from careergraph.tallies.catalog import make_catalog
from careergraph.tallies.from_histories import tally_reading

EXAMPLES_PER_REASON = 3


def as_frame(source: Any, reading: Reading, output: Output) -> pd.DataFrame:
    """A pandas DataFrame, or for a Spark DataFrame another one, so that its rows stay on the executors."""
    if is_spark_frame(source):
        return cast(Any, reading.table.engine).frame(output)  # type: ignore[no-any-return]
    with stream(reading, output) as rows:
        table = pa.Table.from_batches(rows.batches, rows.schema)
    whole = {pa.int32(): pd.Int64Dtype(), pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
    return cast(pd.DataFrame, table.to_pandas(date_as_object=False, types_mapper=whole.get))


@takes(Histories)
def moves(options: Histories) -> pd.DataFrame:
    """The cleaned moves, one a row. `months` is the time in the first job, and null where its start is unknown."""
    with read(options.source, options) as reading:
        return as_frame(options.source, reading, moves_output(reading))


@takes(Check)
def check(options: Check) -> dict[str, Any]:
    """What was read as what, where every row went, the renames found, and whether there is enough data."""
    if options.set_aside is not None:
        format_of(Path(options.set_aside))
        check_destination(Path(options.set_aside), resolved_paths(options.source, options.aliases))
    with read(options.source, options) as reading:
        tallies = tally_reading(reading, make_catalog(reading, options), options)
        audit = tallies.audit | judge_sufficiency(tallies, count_transitions(tallies))
        if options.set_aside is not None:
            with stream(reading, set_aside_output(reading)) as rows:
                write_rows(rows, Path(options.set_aside))
        return audit | {"examples": _examples(reading, audit["reasons"])}


def _examples(reading: Reading, reasons: dict[str, int]) -> list[dict[str, Any]]:
    if not reasons:
        return []
    output = set_aside_output(reading, most_per_reason=EXAMPLES_PER_REASON)
    cells = telling_columns(reading, output)
    examples: dict[str, list[dict[str, Any]]] = {reason: [] for reason in reasons}
    with stream(reading, output) as rows:
        for row in (row for batch in rows.batches for row in batch.to_pylist()):
            reason, file, line = (row[output.shown[name]] for name in ("reason", "file", "file_line"))
            shown = {header: None if row[header] is None else str(row[header]) for header in cells}
            examples[reason].append({"reason": reason, "file": file, "line": line, "cells": shown})
    return [example for found in examples.values() for example in found[:EXAMPLES_PER_REASON]]
