"""From the tally of spells to the moves between jobs, or between org titles: how many, what share, and how soon."""

import numpy as np

from careergraph.estimates import waits
from careergraph.model.schema import Ends, Steps, TimedPairs, Waits
from careergraph.options.settings import Settings
from careergraph.support.arrays import (
    Array,
    add_up,
    group_ids,
    pair_key,
    position_in,
    sort_order,
)
from careergraph.tallies.outcomes import ONGOING, UNKNOWN, Mark
from careergraph.tallies.schema import SpellCounts

MOVERS_HORIZON = 480  # months; where ongoing tenure is unknown, shares are among those who ever moved
_CELLS_AT_ONCE = 100_000  # so that a table of pairs by months stays in the processor's cache


class PlacedSpells(Ends):
    """Counted spells with their `source` and `target` job or org title. An ending keeps its own code as the target."""

    months: Array
    entry: Array
    marks: Array
    spells: Array

    def people(self, mark: Mark) -> Array:
        marked: Array = self.spells * ((self.marks & int(mark)) != 0)
        return marked

    def at_risk(self, group: Array, kind: Array) -> waits.AtRisk:
        exited = self.target != ONGOING
        return waits.AtRisk(
            group=group, entry=self.entry, months=self.months, exited=exited, kind=kind, count=self.spells
        )


def between(spells: SpellCounts, place_of_org_job: Array) -> PlacedSpells:
    return PlacedSpells(
        source=place_of_org_job[spells.org_job],
        target=np.where(spells.outcome >= 0, place_of_org_job[np.maximum(spells.outcome, 0)], spells.outcome),
        months=spells.months,
        entry=spells.entry,
        marks=spells.marks,
        spells=spells.spells,
    )


def count_pairs(spells: PlacedSpells, mark: Mark) -> TimedPairs:
    moves = spells.take((spells.source >= 0) & (spells.target >= 0))
    timed = moves.spells * (moves.months >= 0)
    sums = add_up(
        {"source": moves.source, "target": moves.target},
        moves=moves.spells,
        people=moves.people(mark),
        arrivals=moves.people(Mark.ARRIVAL),
        timed_moves=timed,
        timed_people=moves.people(Mark.TIMED),
        total_months=timed * moves.months,
        months_seen=moves.spells * np.where(moves.months >= 0, moves.months, UNKNOWN - moves.months),
    )
    return TimedPairs(**sums)


def observed(spells: PlacedSpells, served_months: int = 0) -> PlacedSpells:
    """The spells that count in waits and shares, with the clock started at time already served."""
    spells = spells.take(np.flatnonzero((spells.entry >= 0) & (spells.months > served_months)))
    return spells.replace(months=spells.months - served_months, entry=np.maximum(spells.entry - served_months, 0))


def exit_curves(
    spells: PlacedSpells, group: Array, kind: Array, group_of_kind: Array, horizon: int, floor: int
) -> tuple[waits.Curves, Array]:
    """Curves for observed spells, and per kind and month the distinct people on whom they rest."""
    at_risk = spells.at_risk(group, kind)
    curves = waits.aalen_johansen(at_risk, group_of_kind, int(group_of_kind.max(initial=0)) + 1, horizon, floor)
    distinct = spells.spells if floor == 1 else spells.people(Mark.OBSERVED)
    events = waits.by_month(kind, spells.months, distinct, len(group_of_kind), horizon)
    events[:, 1:] *= curves.incidence[:, 1:] > curves.incidence[:, :-1]
    return curves, events


def is_cut_short(curves: waits.Curves) -> Array:
    """Per group, whether many were still there when their curve ends, so that true waits are longer."""
    cut: Array = curves.staying[:, -1] > 0.25
    return cut


def with_waits(
    pairs: TimedPairs, spells: PlacedSpells, settings: Settings, over_time: bool, served_months: int = 0
) -> Steps:
    """Each pair's share at the horizon, or as far as its source was followed, and when half of that share had moved.

    The pairs are in order of source, then target.
    """
    horizon = settings.horizon_months if over_time else MOVERS_HORIZON
    wanted = np.flatnonzero(np.isin(spells.source, pairs.source))
    spells = observed(spells.take(wanted[sort_order(spells.source[wanted])]), served_months)
    size = _CELLS_AT_ONCE // horizon
    parts = []
    for first in range(0, max(len(pairs.source), 1), size):
        some = pairs.take(slice(first, first + size))
        group_of_pair, member = group_ids(some.source)
        sources = some.source[member]
        bounds = np.searchsorted(spells.source, np.r_[sources[:1], sources[-1:] + 1])
        own = spells.take(slice(bounds.min(initial=len(spells.source)), bounds.max(initial=0)))
        kind = position_in(pair_key(some.source, some.target), pair_key(own.source, own.target))
        group = np.searchsorted(sources, own.source)
        curves, events = exit_curves(own, group, kind, group_of_pair, horizon, settings.min_people)
        low, high = curves.interval(horizon)
        parts.append(
            Waits(
                observed_people=events.sum(axis=1).astype(np.int64),
                share=curves.incidence[:, -1].copy(),
                share_low=low,
                share_high=high,
                share_months=curves.follow_up[group_of_pair] * (1.0 if over_time else np.nan),
                cut_short=is_cut_short(curves)[group_of_pair] & over_time,
                wait=curves.wait(0.5),
                wait_low=curves.wait(0.25),
                wait_high=curves.wait(0.75),
            )
        )
    return Steps(**pairs.columns, **Waits.concatenated(parts).columns)
