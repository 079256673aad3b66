"""A level for each job held, and whether each move was up, sideways or down, early or late."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from careergraph.engines.protocol import Output
from careergraph.histories.clean.spells import Batch
from careergraph.histories.infer.reading import Reading, read
from careergraph.histories.outputs import annotated_rows, every_row, reason_texts
from careergraph.ladders.directions import directions
from careergraph.model.record import Record
from careergraph.options.calls import Histories
from careergraph.queries.disclosure import Floor
from careergraph.queries.locate import Located, locate
from careergraph.support.arrays import Array, Columns, look_up, pair_key, position_in

_LABELS = pa.schema(
    {
        "level": pa.float64(),
        "level_basis": pa.string(),
        "market_level": pa.float64(),
        "direction": pa.string(),
        "promotion": pa.bool_(),
        "level_change": pa.float64(),
        "months_waited": pa.int32(),
        "typical_months": pa.float64(),
        "timing": pa.string(),
        "set_aside": pa.string(),
    }
)


def _label_output(record: Record, reading: Reading) -> Output:
    located = locate(record, reading)
    work = partial(
        _labels,
        located=located,
        rungs=record.tables.read("rungs", ("ladder", "level", "market", "market_level")),
        jobs=record.tables.read("jobs", ("ladder", "rank")),
        rung_waits=_shown_waits(record, "rung_steps"),
        job_waits=_shown_waits(record, "steps"),
    )
    return annotated_rows(replace(reading, rules=located.rules), work, _LABELS, every_row)


def _shown_waits(record: Record, table: str) -> Columns:
    steps = record.tables.read(table)
    figures = Floor.of(record).step_figures(steps)
    return {"pair": pair_key(steps["source"], steps["target"])} | {
        name: figures[name] for name in ("months", "months_low", "months_high")
    }


def _labels(
    batch: Batch, located: Located, rungs: Columns, jobs: Columns, rung_waits: Columns, job_waits: Columns
) -> dict[str, pa.Array]:
    spells = batch.spells
    rung, job = located.rung[spells.post], located.job[spells.post]
    arrived = np.roll(spells.moved, 1)

    def gap(table: Columns, place: Array, scale: str, level: str) -> Array:
        comparable, height = look_up(table[scale], place), look_up(table[level], place, np.nan)
        return np.where(arrived & (comparable == np.roll(comparable, 1)), height - np.roll(height, 1), np.nan)

    # The nearest scale that holds both ends: one employer's ladder, the market, or titles across all employers.
    change = _first_known(
        gap(rungs, rung, "ladder", "level"),
        gap(rungs, rung, "market", "market_level"),
        gap(jobs, job, "ladder", "rank"),
    )
    own_level = look_up(rungs["level"], rung, np.nan)
    level = _first_known(own_level, look_up(jobs["rank"], job, np.nan))
    basis = np.array(["own ladder", "all employers", None])[np.isnan(own_level) * 1 + np.isnan(level)]

    rung_step = position_in(rung_waits["pair"], pair_key(np.roll(rung, 1), rung))
    job_step = position_in(job_waits["pair"], pair_key(np.roll(job, 1), job))
    typical, low, high = (
        np.where(
            arrived,
            _first_known(look_up(rung_waits[name], rung_step, np.nan), look_up(job_waits[name], job_step, np.nan)),
            np.nan,
        )
        for name in ("months", "months_low", "months_high")
    )
    waited = np.where(arrived & np.roll(spells.start_known, 1), np.roll(spells.months, 1), np.nan)
    timing = np.array(["typical", "early", "late", None])[
        np.select([np.isnan(waited + typical), waited < low, waited > high], [3, 1, 2], 0)
    ]

    spell_of_row, first_row = np.full(len(batch.cells), -1), np.full(len(batch.cells), -1)
    spell_of_row[batch.rows.source] = batch.spell_of_row
    first_row[batch.rows.source[batch.head]] = np.arange(len(batch.head))
    about_job = {
        "level": level.round(4),
        "level_basis": basis,
        "market_level": look_up(rungs["market_level"], rung, np.nan).round(4),
    }
    about_move = {
        "direction": directions(change),
        "level_change": change.round(4),
        "months_waited": waited,
        "typical_months": typical,
        "timing": timing,
    }
    labels = {
        name: pa.array(values, _LABELS.field(name).type, from_pandas=True).take(pa.array(rows, mask=rows < 0))
        for columns, rows in ((about_job, spell_of_row), (about_move, first_row))
        for name, values in columns.items()
    }
    is_move = pa.array(look_up(arrived, first_row, False).astype(bool))
    promotion = pc.if_else(
        is_move, pc.equal(labels["direction"], "up"), pa.array(spell_of_row < -1, mask=spell_of_row < 0)
    )
    return labels | {"promotion": promotion, "set_aside": reason_texts(batch)}


def _first_known(*choices: Array) -> Array:
    known = choices[0]
    for choice in choices[1:]:
        known = np.where(np.isnan(known), choice, known)
    return known


@contextmanager
def labelling(record: Record, options: Histories) -> Iterator[tuple[Reading, Output]]:
    with read(options.source, options, find_renames=False, earlier=record.audit) as reading:
        yield reading, _label_output(record, reading)
