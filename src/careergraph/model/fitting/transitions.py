"""One walk through the tally of spells, which may be large, that reduces it to pairs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from careergraph.model.figures.spells import between, by_whole_titles, count_pairs
from careergraph.model.schema import Pairs, TimedPairs
from careergraph.read.tallies.outcomes import Mark
from careergraph.read.tallies.schema import SpellCounts, Tallies
from careergraph.support import progress
from careergraph.support.arrays import Columns, Counts, run_starts
from careergraph.support.memory import check_room, release_memory
from careergraph.support.packed import PackedTable, as_arrays
from careergraph.support.threads import working_ahead

_COUNTED_BY = {"months", "marks", "weight", "spells"}


@dataclass(frozen=True)
class Transitions:
    job_pairs: PackedTable  # of TimedPairs
    org_title_pairs: Pairs  # between organizations too


def count_transitions(tallies: Tallies) -> Transitions:
    org_jobs, weighted = tallies.org_jobs, tallies.header.coverage.has_weights
    kept = [name for name in Pairs.names() if weighted or name != "weights"]

    pairs_from = np.zeros(len(tallies.org_titles), np.int32)
    parts: list[pa.Buffer] = []

    def reduce(spells: SpellCounts) -> tuple[int, TimedPairs, Columns]:
        moves = spells.select("org_job", "outcome", *spells.columns.keys() & _COUNTED_BY).take(spells.outcome >= 0)
        of_jobs = count_pairs(between(moves, org_jobs.job), Mark.JOB_PAIR, weighted)
        of_org_titles = count_pairs(between(moves, org_jobs.org_title), Mark.ORG_TITLE_PAIR, weighted)
        timed = TimedPairs(**_narrow(of_jobs.select(*kept, "timed_people")), total_months=of_jobs.total_months)
        return int(spells.spells.sum()), timed, _narrow(of_org_titles.select(*kept))

    def walk() -> Iterator[TimedPairs]:
        """Yields the pairs of jobs, which come in order, and sets aside those of org titles, which do not."""
        chunks, found = by_whole_titles(tallies.spells, tallies.org_titles.title_id[org_jobs.org_title]), 0
        with progress.stage("Counting moves", tallies.header.audit.totals.spells) as advance:
            for spells, of_jobs, of_org_titles in working_ahead(reduce, chunks):
                found += len(of_org_titles["source"])
                check_room(tallies.memory_bytes, len(tallies.titles), pairs=found)
                np.add.at(pairs_from, of_org_titles["source"], np.int32(1))
                parts.append(_compressed(of_org_titles))
                advance(spells)
                yield of_jobs

    job_pairs = PackedTable.of_chunks(walk())
    release_memory()
    pairs = _in_order(parts, pairs_from)
    release_memory()
    return Transitions(job_pairs, pairs)


def _compressed(part: Columns) -> pa.Buffer:
    """Thousands of small arrays that live long would fragment the heap, at a cost of gigabytes."""
    sink, batch = pa.BufferOutputStream(), pa.record_batch(part)
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with pa.ipc.new_stream(sink, batch.schema, options=options) as writer:
        writer.write_batch(batch)
    return sink.getvalue()


def _in_order(parts: list[pa.Buffer], pairs_from: Counts) -> Pairs:
    """Empties the parts into one table, in order of source. Each part is in that order, and has all of its sources'
    pairs, so every row's place follows from `pairs_from` with no sort."""
    stop = np.cumsum(pairs_from)
    pairs: Columns = {}
    while parts:
        part = as_arrays(pa.ipc.open_stream(parts.pop()).read_all())
        source = part["source"]
        starts = run_starts(source)
        lengths = np.diff(starts, append=len(source))
        place = np.arange(len(source)) + np.repeat(stop[source[starts]] - lengths - starts, lengths)
        for name, column in part.items():
            if name not in pairs:
                pairs[name] = np.empty(stop[-1], column.dtype)
            pairs[name][place] = column
    return Pairs(**pairs)


def _narrow(pairs: Pairs) -> Columns:
    return {name: column.astype(float if name == "weights" else np.int32) for name, column in pairs.columns.items()}
