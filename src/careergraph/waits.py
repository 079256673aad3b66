"""Waits and shares from spells that may be unfinished or seen late: the Aalen-Johansen estimator, by whole months.

Each destination, and leaving, is a competing risk. A spell is at risk in month t if entry < t <= months. With n(t)
at risk, d(t) exits of any kind and d_k(t) of kind k,

    S(t) = S(t - 1) (1 - d(t) / n(t))        F_k(t) = F_k(t - 1) + S(t - 1) d_k(t) / n(t)

A curve is followed only while enough spells are at risk, and stays flat beyond that `follow_up`.
"""

from dataclasses import dataclass

import numpy as np

from careergraph.arrays import Array, ratio

ENOUGH_AT_RISK = 5
Z_90 = 1.6448536269514722
_LONGEST_THIN_STRETCH = 12
_NEXT_TO_NOBODY = 0.02


@dataclass(frozen=True)
class Curves:
    """Columns are months from 0. `staying` has a row per group, `incidence` and `variance` one per kind of exit."""

    staying: Array
    incidence: Array
    variance: Array
    follow_up: Array

    def interval(self, month: int) -> tuple[Array, Array]:
        """A 90% Wilson interval for each kind's share, at the sample size that its variance implies."""
        share, variance = np.clip(self.incidence[:, month], 0, 1), self.variance[:, month]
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
    inside = (row >= 0) & (month <= horizon)
    cell = row[inside].astype(np.int64) * (horizon + 1) + month[inside]
    return np.bincount(cell, amount[inside], rows * (horizon + 1)).reshape(rows, horizon + 1).astype(float)


def aalen_johansen(
    group: Array,
    entry: Array,
    months: Array,
    exited: Array,
    kind: Array,
    count: Array,
    group_of_kind: Array,
    groups: int,
    horizon: int,
    enough: int = ENOUGH_AT_RISK,
) -> Curves:
    """`kind` numbers the exits whose curves are wanted, and is -1 for the other exits and for ongoing spells."""
    arriving = by_month(group, entry + 1, count, groups, horizon)
    at_risk = np.cumsum(arriving - by_month(group, months + 1, count, groups, horizon), axis=1)
    exits = by_month(group, months, count * exited, groups, horizon)
    follow_up, well_followed = _follow_up(at_risk, exits, arriving, enough)

    month = np.arange(horizon + 1)
    # With late entry the first months may hold one or two spells, whose exit must not empty the whole curve.
    at_risk = np.where(month <= well_followed[:, None], np.maximum(at_risk, enough), at_risk)
    per_spell = ratio(1.0 * (month <= follow_up[:, None]), at_risk, 0)
    staying = np.cumprod(1 - exits * per_spell, axis=1)
    before = np.hstack([np.ones((groups, 1)), staying[:, :-1]])

    hazard = by_month(kind, months, count, len(group_of_kind), horizon) * per_spell[group_of_kind]
    rise = before[group_of_kind] * hazard
    incidence = np.cumsum(rise, axis=1)
    greenwood = ratio(exits * per_spell, at_risk - exits, 0)[group_of_kind]
    own = rise * per_spell[group_of_kind]

    def so_far(terms: Array) -> Array:
        return np.cumsum(terms, axis=1)

    # The delta-method variance, with each sum over (F(t) - F(u)) expanded into running sums.
    variance = (
        incidence**2 * so_far(greenwood)
        - 2 * incidence * so_far(incidence * greenwood + own)
        + so_far(incidence**2 * greenwood + 2 * incidence * own + own * before[group_of_kind] * (1 - hazard))
    )
    return Curves(staying, incidence, variance, follow_up)


def _follow_up(at_risk: Array, exits: Array, arriving: Array, enough: int) -> tuple[Array, Array]:
    """Per group, the last month that can be spoken of, and the last with enough spells at risk."""
    month = np.arange(at_risk.shape[1])
    last_full = np.maximum.accumulate(np.where(at_risk >= enough, month, 0), axis=1)
    unbroken = np.logical_and.accumulate(month - last_full <= _LONGEST_THIN_STRETCH, axis=1)
    well_followed = np.where(unbroken, last_full, 0).max(axis=1)
    # The last few spells are followed too if none is lost from sight, and none stands for more than two people,
    # or if so few remain that their fate hardly moves a share.
    later = month > well_followed[:, None]
    remaining = np.prod(1 - ratio(exits * ~later, np.maximum(at_risk, enough), 0), axis=1)
    seen_to_the_end = (exits * later).sum(axis=1) + (at_risk - exits)[:, -1]
    at_cut = (at_risk - exits)[np.arange(len(at_risk)), well_followed]
    none_lost = seen_to_the_end == at_cut + (arriving * later).sum(axis=1)
    unweighted = remaining * arriving.sum(axis=1) <= 2 * at_cut + 1e-9
    complete = (well_followed > 0) & ((none_lost & unweighted) | (remaining <= _NEXT_TO_NOBODY))
    return np.where(complete, month[-1], well_followed), well_followed
