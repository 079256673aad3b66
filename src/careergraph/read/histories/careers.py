"""A few people's careers as they were read, for a user to hold against their own rows."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from careergraph.read.engines.protocol import Output
from careergraph.read.header.records import JobHeld
from careergraph.read.histories.clean.spells import read_batch
from careergraph.read.histories.infer.reading import Reading
from careergraph.read.histories.outputs import people_as_written, stream
from careergraph.read.histories.rules import Rules
from careergraph.read.inputs.dates import iso_date

_SAMPLED_PEOPLE = 2_000
_MOST_JOBS = 5
_SCHEMA = pa.schema(
    {
        "person": pa.string(),
        "raw_job": pa.int64(),
        "start": pa.int64(),
        "start_known": pa.bool_(),
        "end": pa.int64(),
        "outcome": pa.string(),
    }
)


def example_careers(reading: Reading) -> list[JobHeld]:
    """Picks from a sample the longest career that is short enough to show, a leaver's, and a stayer's."""
    names = reading.table.roles["person"] if reading.rules.people_are_names else None
    output = Output(
        partial(_spells, rules=reading.rules, name_column=names),
        _SCHEMA,
        ("person", "start", "raw_job"),
        {name: name for name in _SCHEMA.names},
        whole_rows=bool(names),
        one_person_in=reading.people // _SAMPLED_PEOPLE + 1,
    )
    with stream(reading, output) as rows:
        spells = pa.Table.from_batches(list(rows.batches), rows.schema).to_pandas()
    people = spells.groupby("person")["outcome"].agg(["size", "last"]).query("size <= @_MOST_JOBS")
    people = people.sort_values("size", ascending=False, kind="stable")
    others = people.iloc[1:].assign(apart=lambda each: abs(each["size"] - 2)).sort_values("apart", kind="stable")
    chosen = [*people.index[:1], *others.drop_duplicates("last").index[:2]]
    return [
        _job_held(reading, row) for person in chosen for row in spells[spells["person"] == person].to_dict("records")
    ]


def _job_held(reading: Reading, row: Mapping[Any, Any]) -> JobHeld:
    raw_jobs, names = reading.rules.raw_jobs, reading.names
    return JobHeld(
        person=row["person"],
        organization=names.organizations.shown[raw_jobs.organization[row["raw_job"]]] or None,
        title=names.titles.shown[raw_jobs.title[row["raw_job"]]],
        start=iso_date(row["start"]),
        start_known=row["start_known"],
        end=None if row["outcome"] == "still there" else iso_date(row["end"]),
        outcome=row["outcome"],
    )


def _spells(cells: pa.RecordBatch, rules: Rules, name_column: str | None) -> pa.RecordBatch:
    batch = read_batch(cells, rules)
    spells = batch.spells
    outcome = np.select(
        [spells.moved, spells.reclassified, spells.held_now, spells.out_of_sight],
        ["moved", "reclassified", "still there", "last seen"],
        "left",
    )
    columns = [
        people_as_written(batch, name_column),
        spells.raw_job,
        spells.start,
        spells.start_known,
        spells.end,
        outcome,
    ]
    return pa.record_batch(columns, names=_SCHEMA.names).cast(_SCHEMA)
