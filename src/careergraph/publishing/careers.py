"""The careers-only model: the published model without groups, leaving, forecasts or the memo, and perhaps without pay.

It is made from the published model alone, so it keeps that one's guarantee.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from careergraph.errors import QueryError
from careergraph.messages import Cure
from careergraph.methods.estimates.raises import RaiseRule
from careergraph.methods.estimates.unknown_starts import outcome_shares
from careergraph.model import schema
from careergraph.model.figures.outlook import Outlook, renumbered
from careergraph.model.figures.scope import Scope, org_scopes
from careergraph.model.figures.statuses import status_of
from careergraph.model.figures.structure import FamilyLinks, Headcounts, MoveMatrix
from careergraph.model.fitted import Fitted
from careergraph.model.floor import Floor
from careergraph.model.record import Record
from careergraph.model.schema import (
    STORED_AS,
    VALUE_PREFIX,
    DecidedSteps,
    Hazards,
    JobTable,
    OrgDecidedSteps,
    OrgHazards,
    OrgStatuses,
    OrgSteps,
    OrgTitleTable,
    OrgTurnover,
    Statuses,
    Steps,
    Turnover,
)
from careergraph.publishing.publish import published
from careergraph.read.header.doubts import Figure, NoLeavers, Unweighted
from careergraph.read.header.records import Header, RowTotals
from careergraph.read.tallies.outcomes import LEFT
from careergraph.read.tallies.schema import OrganizationTable, OrgJobTable
from careergraph.support.arrays import ratio
from careergraph.support.packed import PackedTable, as_arrays
from careergraph.support.tables import Table
from careergraph.words.titles.resolver import NameTable

SomeTable = TypeVar("SomeTable", bound=Table)

# The tables that say nothing of groups, leaving or pay. One that is named nowhere in this module is left out.
_AS_PUBLISHED = (
    *(OrganizationTable, NameTable, OrgJobTable, schema.LastingKeys, schema.EarlierJobs, schema.RecipeLevels),
    *(schema.Links, schema.Pairs, schema.OrgTitlePairs),
    *(schema.FamilyTable, schema.Membership, schema.OrgMembership, schema.BandGrades),
    *(schema.JobOccupations, schema.OccupationTable, schema.RelatedOccupations),
    *(schema.KnownOccupations, schema.KnownTitles, schema.KnownWork),
)
_PAY_COLUMNS = ("pay", "paid", "against_pay", "pay_rise", "pay_rise_error")
_LEVEL_COLUMNS = ("rank", "rank_sd", "level", "level_sd", "market_level")
_PAY_CRITERIA = ("pay", "-pay")


def careers_only(record: Record, with_pay: bool) -> Record:
    shared = published(record)
    if with_pay and np.isnan(shared.read(JobTable, "pay").pay).all():
        raise QueryError("This model holds no pay that may be shared.", Cure("Leave out {}.", "pay"))
    hidden = _hidden_columns(shared, with_pay)
    tables = [
        *(_blanked(shared.read(kind), "people_now", "left") for kind in (Turnover, OrgTurnover)),
        *(_with_leavers_as_staying(shared.floor, shared.read(kind)) for kind in (Hazards, OrgHazards)),
        *(_blanked(_titles(shared, kind, with_pay), *hidden) for kind in (JobTable, OrgTitleTable)),
        *(_blanked(shared.read(kind), *hidden) for kind in (Steps, OrgSteps)),
        *(_blanked(steps if with_pay else _with_rough_rises(steps), *hidden) for steps in _decided(shared)),
        *_statuses(shared),
    ]
    settings = shared.settings
    if not with_pay:
        criteria = [name for name in settings.criteria if name not in _PAY_CRITERIA]
        settings = replace(settings, pay_unit=None, criteria=criteria or ["level"])
    header, fitted = _header(shared.header, with_pay), _fitted(shared.fitted, with_pay)
    return Record(settings, header, _other_tables(shared), is_published=True, fitted=fitted).having(*tables)


def _hidden_columns(shared: Record, with_pay: bool) -> tuple[str, ...]:
    """Levels that were taken from pay would give it back."""
    if with_pay:
        return ()
    return (*_PAY_COLUMNS, *_LEVEL_COLUMNS, "level_change") if shared.fitted.levels_from == "pay" else _PAY_COLUMNS


def _blanked(table: SomeTable, *names: str) -> SomeTable:
    """The table with any of those columns withheld: a count as 0, and another figure as NaN."""
    columns = {name: table.columns[name] for name in names if name in table.columns}
    return table.replace(
        **{name: np.full_like(own, np.nan if own.dtype.kind == "f" else 0) for name, own in columns.items()}
    )


def _titles(shared: Record, kind: type[Table], with_pay: bool) -> Table:
    """Texts stay as Arrow has them, so that a column of nulls keeps its type."""
    stored = shared.packed(kind).read()
    wanted = [name for name in stored.column_names if with_pay or name != VALUE_PREFIX + "pay"]
    numbers = {name: own for name, own in as_arrays(stored).items() if own.dtype != object}
    return kind.some(**{name: numbers.get(name, stored[name].combine_chunks()) for name in wanted})


def _with_leavers_as_staying(floor: Floor, rows: Hazards) -> Hazards:
    """Hazards that give each move the same share by each period, but in which nobody leaves.

    They are Fine and Gray's: a move's share in a period, over all who have not yet moved, whether still there or gone.
    The people at risk grow to match, and are rounded again, since their exact growth would be the leavers.
    """
    if not len(rows):
        return rows
    sources, job = np.unique(rows.source, return_inverse=True)
    shares, still_there = outcome_shares(rows.hazard.astype(float), job, len(sources))
    shares[rows.target == LEFT] = 0
    moved = np.add.reduceat(shares, np.searchsorted(job, np.arange(len(sources))))
    not_moved = 1 - np.cumsum(moved, axis=1) + moved
    grown = floor.blurred_at_risk(rows.at_risk * ratio(not_moved, still_there, 1)[job])
    return rows.replace(
        hazard=ratio(shares, not_moved[job], 0),
        at_risk=np.where(rows.at_risk >= floor.people, grown, rows.at_risk).astype(np.float32),
        lateness=np.where(rows.target == LEFT, 0.5, rows.lateness).astype(np.float32),
    )


def _decided(shared: Record) -> list[DecidedSteps]:
    """What the published model says of each step, in all the data and within each organization."""

    def of_scope(scope: Scope) -> DecidedSteps:
        steps = Outlook.of(scope, np.flatnonzero(scope.jobs.moved)).steps
        steps = steps.take(steps.is_taken)
        # An unclear step whose movers lose pay does not lean up, which could not be told once the pay is gone.
        is_held_back = (steps.direction == "unclear") & (steps.pay_change < 0)
        steps = steps.replace(rise=np.where(is_held_back, np.minimum(steps.rise, 0), steps.rise))
        return renumbered(DecidedSteps(**steps.select(*DecidedSteps.names()).columns), scope.first_id)

    whole = of_scope(Scope.of(shared))
    return [whole, OrgDecidedSteps.concatenated([whole.take(slice(0)), *map(of_scope, _employers(shared))])]


def _statuses(shared: Record) -> list[Table]:
    """They are settled here, since a reclassified title is closed only if it has no holders now."""
    of_titles = [np.zeros(0, int), *map(status_of, _employers(shared))]
    return [Statuses(status=status_of(Scope.of(shared))), OrgStatuses(status=np.concatenate(of_titles))]


def _employers(shared: Record) -> Iterator[Scope]:
    """Scopes that hold every org title, in order."""
    return (scope for scope, _ in org_scopes(shared, np.arange(shared.packed(OrgTitleTable).rows)))


def _with_rough_rises(steps: DecidedSteps) -> DecidedSteps:
    """Pay is one of the signs behind these, so they are rounded until it cannot be worked back from them."""
    rough = steps.select("rise", "level_change", "probability_up").columns
    return steps.replace(**{name: np.round(column, 1) + 0.0 for name, column in rough.items()})


def _other_tables(shared: Record) -> dict[str, PackedTable]:
    """The tables that need no change, and the summaries of families and of the moves between them."""
    tables = {STORED_AS[kind]: shared.packed(kind) for kind in _AS_PUBLISHED if shared.has(kind)}
    for name in shared.tables:
        kind = name.rpartition("-")[0]
        if kind in (FamilyLinks.stored_as, MoveMatrix.stored_as):
            tables[name] = shared.tables[name]
        elif kind == Headcounts.stored_as:
            counts = Headcounts.some(**as_arrays(shared.tables[name].read()))
            tables[name] = PackedTable.of(_blanked(counts, "people_now"))
    return tables


def _header(header: Header, with_pay: bool) -> Header:
    """Without the headers of columns, and without any total from which the leavers could be subtracted."""
    coverage = replace(header.coverage, is_careers_only=True, rosters={}, exit_reasons=(), groups=())
    if not with_pay:
        coverage = replace(coverage, pay_year=None, pay_unit=None)
    counts = header.audit.totals
    totals = RowTotals(**dict.fromkeys(vars(counts)) | {"people": counts.people, "moves": counts.moves})
    of_careers = {Figure.WAITS, Figure.MOVING, Figure.LEVELS, *([Figure.PAY] if with_pay else [])}
    doubts = [
        doubt
        for doubt in header.doubts
        if isinstance(doubt, NoLeavers | Unweighted) or (doubt.bends and of_careers.issuperset(doubt.bends))
    ]
    precedent = replace(header.precedent, columns={}, header_digest=None, reclassifications=())
    return Header(coverage, precedent, replace(header.audit, totals=totals), tuple(doubts))


def _fitted(fitted: Fitted, with_pay: bool) -> Fitted:
    """A typical job's curve of moving goes too, since the leavers are all that parts it from a rare job's."""
    curves, none = fitted.curves, (0.0,) * len(fitted.curves.leaving)
    fitted = replace(fitted, curves=replace(curves, leaving=none, moving=none, leaving_strength=curves.moving_strength))
    if with_pay:
        return fitted
    weights = {name: weight for name, weight in fitted.balanced_weights.items() if name not in _PAY_CRITERIA}
    levels_from = "nothing" if fitted.levels_from == "pay" else fitted.levels_from
    return replace(fitted, raise_rule=RaiseRule(), balanced_weights=weights or {"level": 1.0}, levels_from=levels_from)
