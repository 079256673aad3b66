"""Waits and shares from spells that may be unfinished or seen late: the Aalen-Johansen estimator, by whole months.

Each destination, and leaving, is a competing risk. A spell is at risk in month t if entry < t <= months. With n(t)
at risk, d(t) exits of any kind and d_k(t) of kind k,

    S(t) = S(t - 1) (1 - d(t) / n(t))        F_k(t) = F_k(t - 1) + S(t - 1) d_k(t) / n(t)

A curve is followed only while enough spells are at risk, and stays flat beyond that `follow_up`.
"""

from dataclasses import dataclass

import numpy as np

from careergraph.support.arrays import Array, ratio, sum_by
from careergraph.support.tables import Table

ENOUGH_AT_RISK = 5
Z_90 = 1.6448536269514722
_LONGEST_THIN_STRETCH = 12
_NEXT_TO_NOBODY = 0.02


class AtRisk(Table):
    group: Array
    entry: Array
    months: Array
    exited: Array
    kind: Array  # numbers the exits whose curves are wanted, and is -1 for other exits and for ongoing spells
    count: Array


@dataclass(frozen=True)
class Curves:
    """Columns are months from 0. `incidence` has a row per kind of exit, and the others one per group."""

    staying: Array
    incidence: Array
    follow_up: Array
    at_risk: Array
    exits: Array
    group_of_kind: Array

    def variance(self, month: int) -> Array:
        """Of each kind's share at that month, by the delta method."""
        incidence, at_risk, exits = (table[:, : month + 1] for table in (self.incidence, self.at_risk, self.exits))
        # Only the months in which a kind's curve rises add terms of its own.
        kind, when = np.nonzero(incidence[:, 1:] != incidence[:, :-1])
        group, now = self.group_of_kind[kind], incidence[kind, when + 1]
        rise, to_come = now - incidence[kind, when], incidence[kind, -1] - now
        own = rise / at_risk[group, when + 1] * (self.staying[group, when] - rise - 2 * to_come)
        greenwood, later = (
            ratio(exits, at_risk * (at_risk - exits), 0)[self.group_of_kind],
            incidence[:, -1:] - incidence,
        )
        variance: Array = np.einsum("km,km,km->k", later, later, greenwood) + sum_by(kind, own, len(incidence))
        return variance

    def interval(self, month: int) -> tuple[Array, Array]:
        """A 90% Wilson interval for each kind's share, at the sample size that its variance implies."""
        share, variance = np.clip(self.incidence[:, month], 0, 1), self.variance(month)
        k = Z_90**2 * ratio(np.maximum(variance, 0), share * (1 - share))
        half_width = np.sqrt(k * share * (1 - share) + k * k / 4)
        return np.maximum((share + k / 2 - half_width) / (1 + k), 0), (share + k / 2 + half_width) / (1 + k)

    def wait(self, fraction: float) -> Array:
        """The month by which that fraction of each kind's final share had gone; NaN if none went."""
        final = self.incidence[:, -1]
        month = np.argmax(self.incidence >= final[:, None] * (fraction - 1e-9), axis=1)
        return np.where(final > 0, month, np.nan)


def by_month(row: Array, month: Array, amount: Array, rows: int, horizon: int) -> Array:
    """A table of amounts by row and month. Rows below 0 and months past the horizon are left out."""
    cell = np.where((row >= 0) & (month <= horizon), row * np.int64(horizon + 1) + month, rows * (horizon + 1))
    return np.bincount(cell, amount, rows * (horizon + 1) + 1)[:-1].reshape(rows, horizon + 1).astype(float, copy=False)


def aalen_johansen(
    spells: AtRisk, group_of_kind: Array, groups: int, horizon: int, enough: int = ENOUGH_AT_RISK
) -> Curves:
    """`enough` can only lower the number of spells that must be at risk."""
    group, months, count, enough = spells.group, spells.months, spells.count, min(enough, ENOUGH_AT_RISK)
    arriving = by_month(group, spells.entry + 1, count, groups, horizon)
    at_risk = np.cumsum(arriving - by_month(group, months + 1, count, groups, horizon), axis=1)
    exits = by_month(group, months, count * spells.exited, groups, horizon)
    follow_up, well_followed = _follow_up(at_risk, exits, arriving, enough)

    month = np.arange(horizon + 1)
    # With late entry the first months may hold one or two spells, whose exit must not empty the whole curve.
    at_risk = np.where(month <= well_followed[:, None], np.maximum(at_risk, enough), at_risk)
    per_spell = ratio(1.0 * (month <= follow_up[:, None]), at_risk, 0)
    staying = np.cumprod(1 - exits * per_spell, axis=1)
    before = np.hstack([np.ones((groups, 1)), staying[:, :-1]])

    rise = by_month(spells.kind, months, count, len(group_of_kind), horizon) * (before * per_spell)[group_of_kind]
    return Curves(staying, np.cumsum(rise, axis=1), follow_up, at_risk, exits, group_of_kind)


def _follow_up(at_risk: Array, exits: Array, arriving: Array, enough: int) -> tuple[Array, Array]:
    """Per group, the last month that can be spoken of, and the last with enough spells at risk."""
    month = np.arange(at_risk.shape[1])
    last_full = np.maximum.accumulate(np.where(at_risk >= enough, month, 0), axis=1)
    unbroken = np.logical_and.accumulate(month - last_full <= _LONGEST_THIN_STRETCH, axis=1)
    well_followed = np.where(unbroken, last_full, 0).max(axis=1)
    # The last few spells are followed too if none is lost from sight, and none stands for more than two people,
    # or if so few remain that their outcome hardly moves a share.
    later = month > well_followed[:, None]
    remaining = np.prod(1 - ratio(exits * ~later, np.maximum(at_risk, enough), 0), axis=1)
    seen_to_the_end = (exits * later).sum(axis=1) + (at_risk - exits)[:, -1]
    at_cut = (at_risk - exits)[np.arange(len(at_risk)), well_followed]
    none_lost = seen_to_the_end == at_cut + (arriving * later).sum(axis=1)
    unweighted = remaining * arriving.sum(axis=1) <= 2 * at_cut + 1e-9
    complete = (well_followed > 0) & ((none_lost & unweighted) | (remaining <= _NEXT_TO_NOBODY))
    return np.where(complete, month[-1], well_followed), well_followed
