"""A unit is a job, a family, a band or the whole scope: whatever a summary has a row for."""

from collections.abc import Iterable, Iterator
from datetime import date

import numpy as np
import pandas as pd

from careergraph.errors import QueryError
from careergraph.inputs.dates import day_number, month_of
from careergraph.model.outlook import Outlook
from careergraph.model.record import Record
from careergraph.model.scope import Scope
from careergraph.model.steps import CHUNK_ROWS, PlacedSpells, between
from careergraph.support.arrays import Array, group_ids, position_in
from careergraph.tallies.outcomes import LEFT, UNKNOWN
from careergraph.tallies.schema import OrgJobTable, SpellCounts


def unit_of_places(scope: Scope, by: str) -> Array:
    places = scope.places
    units = {"job": np.arange(len(places)), "family": places.family, "band": places.band, "all": np.zeros(len(places))}
    return units[by].astype(np.int64)


def why_undated(record: Record) -> str | None:
    """Why a model has no flows, forecasts or comparisons, if it has none."""
    if record.audit["layout"] == "moves":
        return "This needs tenures and dates, and a table of moves has none."
    if "end_month" not in record.packed(SpellCounts).column_names:
        return "This model was saved before careergraph kept the dates that this needs. Fit it again."
    if not record.audit["ongoing_tenure_known"]:
        return "This needs to know who is in each job now, and these histories do not say."
    return None


def dated_spells(scope: Scope) -> Iterator[PlacedSpells]:
    """The scope's spells by place, in chunks. `months` is the time seen, and `source` is never negative."""
    record = scope.record
    if reason := why_undated(record):
        raise QueryError(reason)
    org_jobs = record.read(OrgJobTable)
    if scope.organization is None:
        place = org_jobs.job
        chunks: Iterable[SpellCounts] = (
            SpellCounts(**chunk) for chunk in record.packed(SpellCounts).chunks(CHUNK_ROWS)
        )
    else:
        place = position_in(scope.places.org_title, org_jobs.org_title)
        chunks = [record.read(SpellCounts, org_job=np.flatnonzero(place >= 0))]
    for chunk in chunks:
        spells = between(chunk, place)
        yield spells.replace(
            target=np.where(spells.target == -1, LEFT, spells.target).astype(np.int32),
            months=np.where(spells.months >= 0, spells.months, UNKNOWN - spells.months).astype(np.int32),
            entry=np.where(spells.months >= 0, np.maximum(spells.entry, 0), np.minimum(spells.entry, UNKNOWN)),
            end_month=spells.end_month.astype(np.int32),
        ).take(spells.source >= 0)


def calendar_month(day: str) -> int:
    return int(month_of(np.array([day_number(date.fromisoformat(day))]))[0])


def whole_outlook(scope: Scope) -> Outlook:
    return Outlook.of(scope, np.arange(len(scope.places)))


def directions_of(scope: Scope, spells: PlacedSpells) -> Array:
    """Each move's direction, as every other question gives it, and None for the other spells."""
    moved = np.flatnonzero(spells.target >= 0)
    pair, first = group_ids(spells.source[moved], spells.target[moved])
    steps = scope.derived(whole_outlook).steps_between(spells.source[moved[first]], spells.target[moved[first]])
    direction = np.full(len(spells), None, object)
    direction[moved] = np.where(pd.isna(steps.direction), "sideways", steps.direction)[pair]
    return direction
