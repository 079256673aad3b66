"""From the tally of spells to the moves between jobs, or between rungs: how many, what share, and how soon."""

import numpy as np

from careergraph.estimates import waits
from careergraph.options.settings import Settings
from careergraph.support.arrays import (
    Array,
    Columns,
    add_up,
    concatenate,
    group_ids,
    pair_key,
    position_in,
    sort_order,
    take,
)
from careergraph.tallies.outcomes import ONGOING, UNKNOWN, Mark, people

MOVERS_HORIZON = 480  # months; where ongoing tenure is unknown, shares are among those who ever moved
_CELLS_AT_ONCE = 100_000  # so that a table of pairs by months stays in the processor's cache


def between(spells: Columns, place_of_position: Array) -> Columns:
    """Spells with a `source` and `target` job or rung. An ending keeps its own code as the target."""
    outcome = spells["outcome"]
    target = np.where(outcome >= 0, place_of_position[np.maximum(outcome, 0)], outcome)
    return spells | {"source": place_of_position[spells["position"]], "target": target}


def _needed(spells: Columns) -> Columns:
    return {name: spells[name] for name in ("source", "target", "months", "entry", "marks", "spells")}


def count_pairs(spells: Columns, mark: Mark) -> Columns:
    moves = take(_needed(spells), (spells["source"] >= 0) & (spells["target"] >= 0))
    timed = moves["spells"] * (moves["months"] >= 0)
    return add_up(
        {"source": moves["source"], "target": moves["target"]},
        moves=moves["spells"],
        people=people(moves, mark),
        arrivals=people(moves, Mark.ARRIVAL),
        timed_moves=timed,
        timed_people=people(moves, Mark.TIMED),
        total_months=timed * moves["months"],
        months_seen=moves["spells"] * np.where(moves["months"] >= 0, moves["months"], UNKNOWN - moves["months"]),
    )


def observed(spells: Columns, served_months: int = 0) -> Columns:
    """The spells that count in waits and shares, with the clock started at time already served."""
    spells = take(spells, np.flatnonzero((spells["entry"] >= 0) & (spells["months"] > served_months)))
    return spells | {
        "months": spells["months"] - served_months,
        "entry": np.maximum(spells["entry"] - served_months, 0),
    }


def exit_curves(
    spells: Columns, group: Array, kind: Array, group_of_kind: Array, horizon: int, floor: int
) -> tuple[waits.Curves, Array]:
    """Curves for observed spells, and per kind and month the distinct people on whom they rest."""
    curves = waits.aalen_johansen(
        group, spells["entry"], spells["months"], spells["target"] != ONGOING, kind, spells["spells"],
        group_of_kind, int(group_of_kind.max(initial=0)) + 1, horizon, min(waits.ENOUGH_AT_RISK, floor),
    )  # fmt: skip
    distinct = spells["spells"] if floor == 1 else people(spells, Mark.OBSERVED)
    events = waits.by_month(kind, spells["months"], distinct, len(group_of_kind), horizon)
    events[:, 1:] *= curves.incidence[:, 1:] > curves.incidence[:, :-1]
    return curves, events


def is_cut_short(curves: waits.Curves) -> Array:
    """Per group, whether many were still there when their curve ends, so that true waits are longer."""
    cut: Array = curves.staying[:, -1] > 0.25
    return cut


def with_waits(pairs: Columns, spells: Columns, settings: Settings, over_time: bool, served_months: int = 0) -> Columns:
    """Each pair's share at the horizon, or as far as its source was followed, and when half of that share had moved.

    The pairs are in order of source, then target.
    """
    horizon = settings.horizon_months if over_time else MOVERS_HORIZON
    wanted = np.flatnonzero(np.isin(spells["source"], pairs["source"]))
    spells = observed(take(_needed(spells), wanted[sort_order(spells["source"][wanted])]), served_months)
    size = _CELLS_AT_ONCE // horizon
    parts = []
    for first in range(0, max(len(pairs["source"]), 1), size):
        some = take(pairs, slice(first, first + size))
        group_of_pair, member = group_ids(some["source"])
        sources = some["source"][member]
        bounds = np.searchsorted(spells["source"], np.r_[sources[:1], sources[-1:] + 1])
        own = take(spells, slice(bounds.min(initial=len(spells["source"])), bounds.max(initial=0)))
        kind = position_in(pair_key(some["source"], some["target"]), pair_key(own["source"], own["target"]))
        group = np.searchsorted(sources, own["source"])
        curves, events = exit_curves(own, group, kind, group_of_pair, horizon, settings.min_people)
        low, high = curves.interval(horizon)
        parts.append(
            {
                "observed_people": events.sum(axis=1).astype(np.int64),
                "share": curves.incidence[:, -1].copy(),
                "share_low": low,
                "share_high": high,
                "share_months": curves.follow_up[group_of_pair] * (1.0 if over_time else np.nan),
                "cut_short": is_cut_short(curves)[group_of_pair] & over_time,
                "wait": curves.wait(0.5),
                "wait_low": curves.wait(0.25),
                "wait_high": curves.wait(0.75),
            }
        )
    return pairs | concatenate(parts)
