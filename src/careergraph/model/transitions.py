"""One walk through the tally of spells, which may be large: it is stored, and reduced to pairs and steps."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from careergraph.model.steps import between, count_pairs, with_waits
from careergraph.model.tables import pack_chunks
from careergraph.options.settings import Settings
from careergraph.support.arrays import Array, Columns, sort_order, take
from careergraph.support.threads import working_ahead
from careergraph.tallies.catalog import Catalog, whole_titles
from careergraph.tallies.outcomes import Mark

_STORED_TYPES = {"months": np.int16, "entry": np.int16, "gap": np.int16, "marks": np.int8, "spells": np.int32}
_SLIM = ("source", "target", "moves", "people", "arrivals")


@dataclass(frozen=True)
class Digest:
    """Pairs are all that anybody moved between. Steps are the pairs with enough people, and have waits."""

    spells: pa.Buffer
    job_pairs: Columns
    job_steps: Columns
    rung_pairs: Columns
    rung_steps: Columns


def digest_spells(
    chunks: Iterable[Columns], catalog: Catalog, settings: Settings, over_time: bool, advance: Callable[[int], None]
) -> Digest:
    positions, organization = catalog.positions, catalog.rungs["organization"]
    parts: dict[str, list[pa.Buffer]] = {"job_pairs": [], "job_steps": [], "rung_pairs": [], "rung_steps": []}

    def reduce(tally: Columns) -> tuple[Columns, dict[str, pa.Buffer]]:
        by_job, by_rung = between(tally, positions["job"]), between(tally, positions["rung"])
        job_pairs, rung_pairs = count_pairs(by_job, Mark.JOB_PAIR), count_pairs(by_rung, Mark.RUNG_PAIR)
        job_steps = take(job_pairs, job_pairs["people"] >= min(settings.min_evidence, settings.min_people))
        inside = organization[rung_pairs["source"]] == organization[rung_pairs["target"]]
        rung_steps = take(rung_pairs, inside & (rung_pairs["people"] >= settings.min_people))
        reduced = {
            "job_pairs": _narrow(job_pairs, (*_SLIM, "timed_moves", "total_months")),
            "job_steps": with_waits(job_steps, by_job, settings, over_time),
            "rung_pairs": _narrow(rung_pairs, _SLIM),
            "rung_steps": with_waits(rung_steps, by_rung, settings, over_time),
        }
        narrowed = {name: column.astype(_STORED_TYPES.get(name, np.int32)) for name, column in tally.items()}
        return narrowed, {name: _compressed(part) for name, part in reduced.items()}

    def narrowed_spells() -> Iterator[Columns]:
        for spells, reduced in working_ahead(reduce, whole_titles(chunks, catalog)):
            for name, part in reduced.items():
                parts[name].append(part)
            advance(int(spells["spells"].sum()))
            yield spells

    stored = pack_chunks(narrowed_spells())
    digest = Digest(stored, **{name: _in_order(parts.pop(name)) for name in list(parts)})
    pa.default_memory_pool().release_unused()  # what follows allocates through NumPy, which cannot reuse it
    return digest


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


def _narrow(pairs: Columns, names: Iterable[str]) -> Columns:
    return {name: pairs[name].astype(np.int64 if name == "total_months" else np.int32) for name in names}
