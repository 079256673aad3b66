"""One walk through the tally of spells, which may be large, that reduces it to pairs and steps."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from careergraph.model.schema import OrgTitleSteps, Pairs, Steps, TimedPairs
from careergraph.model.steps import between, count_pairs, with_waits
from careergraph.support import progress
from careergraph.support.arrays import Array, Columns, sort_order
from careergraph.support.threads import working_ahead
from careergraph.tallies.catalog import whole_titles
from careergraph.tallies.outcomes import Mark
from careergraph.tallies.schema import SpellCounts, Tallies

CHUNK_ROWS = 400_000
_PAIR_COLUMNS = list(Pairs.names())


@dataclass(frozen=True)
class Transitions:
    job_pairs: TimedPairs
    job_steps: Steps
    org_title_pairs: Pairs  # between organizations too
    org_title_steps: OrgTitleSteps


def count_transitions(tallies: Tallies) -> Transitions:
    org_jobs, organization, settings = tallies.org_jobs, tallies.org_titles.organization_id, tallies.settings
    over_time = tallies.audit["ongoing_tenure_known"]

    def reduce(spells: SpellCounts) -> tuple[int, list[pa.Buffer]]:
        by_job, by_org_title = between(spells, org_jobs.job), between(spells, org_jobs.org_title)
        of_jobs, of_org_titles = count_pairs(by_job, Mark.JOB_PAIR), count_pairs(by_org_title, Mark.ORG_TITLE_PAIR)
        job_steps = of_jobs.take(of_jobs.people >= min(settings.min_evidence, settings.min_people))
        inside = organization[of_org_titles.source] == organization[of_org_titles.target]
        org_title_steps = of_org_titles.take(inside & (of_org_titles.people >= settings.min_people))
        parts = (
            _narrow(of_jobs.select(*_PAIR_COLUMNS, "timed_moves")) | {"total_months": of_jobs.total_months},
            with_waits(job_steps, by_job, settings, over_time).columns,
            _narrow(of_org_titles.select(*_PAIR_COLUMNS)),
            with_waits(org_title_steps, by_org_title, settings, over_time).columns,
        )
        return int(spells.spells.sum()), [_compressed(part) for part in parts]

    chunks, reduced = (SpellCounts(**chunk) for chunk in tallies.spells.chunks(CHUNK_ROWS)), []
    with progress.stage("Working out waits and shares", tallies.audit["spells"]) as advance:
        for spells, parts in working_ahead(
            reduce, whole_titles(chunks, tallies.org_titles.title_id[org_jobs.org_title])
        ):
            reduced.append(parts)
            advance(spells)
    job_pairs, job_steps, pairs, steps = (_in_order([parts.pop(0) for parts in reduced]) for _ in range(4))
    pa.default_memory_pool().release_unused()  # what follows allocates through NumPy, which cannot reuse it
    return Transitions(TimedPairs(**job_pairs), Steps(**job_steps), Pairs(**pairs), OrgTitleSteps(**steps))


def _compressed(part: Columns) -> pa.Buffer:
    """Thousands of small arrays that live long would fragment the heap, at a cost of gigabytes."""
    sink, batch = pa.BufferOutputStream(), pa.record_batch(part)
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with pa.ipc.new_stream(sink, batch.schema, options=options) as writer:
        writer.write_batch(batch)
    return sink.getvalue()


def _in_order(parts: list[pa.Buffer]) -> Columns:
    def column(number: int) -> Array:
        options = pa.ipc.IpcReadOptions(included_fields=[number], use_threads=False)
        return np.concatenate([pa.ipc.open_stream(part, options=options).read_all()[0].to_numpy() for part in parts])

    names = pa.ipc.open_stream(parts[0]).schema.names
    order = sort_order(column(names.index("source")))
    return {name: column(number)[order] for number, name in enumerate(names)}


def _narrow(pairs: Pairs) -> Columns:
    return {name: column.astype(np.int32) for name, column in pairs.columns.items()}
