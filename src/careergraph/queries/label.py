"""A level for each job held, and whether each move was up, sideways or down, early or late."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from careergraph.engines.protocol import Output
from careergraph.histories.clean.spells import Batch, Spells
from careergraph.histories.infer.reading import Reading, read
from careergraph.histories.outputs import annotated_rows, every_row, reason_texts
from careergraph.ladders.directions import directions
from careergraph.model.record import Record
from careergraph.model.schema import JobTable, OrgTitleSteps, OrgTitleTable, Steps
from careergraph.options.calls import Histories
from careergraph.queries.disclosure import Floor
from careergraph.queries.locate import Located, locate
from careergraph.support.arrays import Array, Columns, look_up, pair_key, position_in, preceding
from careergraph.support.tables import Table

_NOTHING = np.array(None)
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


class _TypicalWaits(Table):
    pair: Array
    months: Array
    months_low: Array
    months_high: Array


@dataclass(frozen=True)
class _Known:
    """What the model knows of the rows' jobs. It travels to executors."""

    located: Located
    org_titles: OrgTitleTable
    jobs: JobTable
    org_title_waits: _TypicalWaits
    job_waits: _TypicalWaits


def _label_output(record: Record, reading: Reading) -> Output:
    known = _Known(
        locate(record, reading),
        record.read(OrgTitleTable, "ladder", "level", "market", "market_level"),
        record.read(JobTable, "ladder", "rank"),
        _shown_waits(record, record.read(OrgTitleSteps)),
        _shown_waits(record, record.read(Steps)),
    )
    return annotated_rows(
        replace(reading, rules=known.located.rules), partial(_labels, known=known), _LABELS, every_row
    )


def _shown_waits(record: Record, steps: Steps) -> _TypicalWaits:
    figures = Floor.of(record).step_figures(steps)
    waits = {name: figures[name] for name in ("months", "months_low", "months_high")}
    return _TypicalWaits(pair=pair_key(steps.source, steps.target), **waits)


def _labels(batch: Batch, known: _Known) -> dict[str, pa.Array]:
    """What is said of a job goes on all its rows, and what is said of the move into it on the first."""
    spells = batch.spells
    org_title, job = known.located.org_title[spells.raw_job], known.located.job[spells.raw_job]
    spell_of_row, spell_begun = np.full((2, len(batch.cells)), -1)
    spell_of_row[batch.rows.source] = batch.spell_of_row
    spell_begun[batch.rows.source[batch.head]] = np.arange(len(batch.head))
    about_job, about_move = _about_jobs(known, org_title, job), _about_moves(known, spells, org_title, job)
    labels = {
        name: pa.array(values, _LABELS.field(name).type, from_pandas=True).take(pa.array(spell, mask=spell < 0))
        for columns, spell in ((about_job, spell_of_row), (about_move, spell_begun))
        for name, values in columns.items()
    }
    is_move = pa.array(look_up(preceding(spells.moved), spell_begun, False).astype(bool))
    false_where_used = pa.array(np.zeros(len(spell_of_row), bool), mask=spell_of_row < 0)
    promotion = pc.if_else(is_move, pc.equal(labels["direction"], "up"), false_where_used)
    return labels | {"promotion": promotion, "set_aside": reason_texts(batch)}


def _about_jobs(known: _Known, org_title: Array, job: Array) -> Columns:
    own_level = look_up(known.org_titles.level, org_title, np.nan)
    level = _first_known(own_level, look_up(known.jobs.rank, job, np.nan))
    return {
        "level": level.round(4),
        "level_basis": np.where(
            np.isnan(own_level), np.where(np.isnan(level), _NOTHING, "all employers"), "own ladder"
        ),
        "market_level": look_up(known.org_titles.market_level, org_title, np.nan).round(4),
    }


def _about_moves(known: _Known, spells: Spells, org_title: Array, job: Array) -> Columns:
    arrived, org_titles = preceding(spells.moved), known.org_titles

    def gap(place: Array, scale: Array, level: Array) -> Array:
        scale, level = look_up(scale, place), look_up(level, place, np.nan)
        return np.where(arrived & (scale == preceding(scale)), level - preceding(level), np.nan)

    def typical(waits: _TypicalWaits, place: Array) -> _TypicalWaits:
        return waits.look_up(np.where(arrived, position_in(waits.pair, pair_key(preceding(place), place)), -1), np.nan)

    # The nearest scale that holds both ends: one employer's ladder, the market, or titles across all employers.
    change = _first_known(
        gap(org_title, org_titles.ladder, org_titles.level),
        gap(org_title, org_titles.market, org_titles.market_level),
        gap(job, known.jobs.ladder, known.jobs.rank),
    )
    here, anywhere = typical(known.org_title_waits, org_title), typical(known.job_waits, job)
    months = _first_known(here.months, anywhere.months)
    waited = np.where(arrived & preceding(spells.start_known), preceding(spells.months), np.nan)
    timing = np.where(np.isnan(waited + months), _NOTHING, "typical")
    timing[waited < _first_known(here.months_low, anywhere.months_low)] = "early"
    timing[waited > _first_known(here.months_high, anywhere.months_high)] = "late"
    return {
        "direction": directions(change),
        "level_change": change.round(4),
        "months_waited": waited,
        "typical_months": months,
        "timing": timing,
    }


def _first_known(*choices: Array) -> Array:
    known = choices[0]
    for choice in choices[1:]:
        known = np.where(np.isnan(known), choice, known)
    return known


@contextmanager
def labelling(record: Record, options: Histories) -> Iterator[tuple[Reading, Output]]:
    with read(options.source, options, find_renames=False, earlier=record.audit) as reading:
        yield reading, _label_output(record, reading)
