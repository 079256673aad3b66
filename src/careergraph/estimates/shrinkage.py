"""Moving an expected chance towards what was seen, by a Gamma prior on their ratio:

    ratio = (events + strength) / (expected events + strength)

A count below the floor never enters as itself, so no estimate can be turned back into one person's case.
"""

import numpy as np

from careergraph.estimates.periods import ERA, PERIODS
from careergraph.support.arrays import Array, ratio

_EVENTS_BEHIND_THE_USUAL_SPREAD = 4.0


def level_ratio(events: Array, expected: Array, is_few: Array, strength: float, floor: int) -> Array:
    """Where the count is few, it is replaced by its mean given only that it is below the floor."""
    weight, total, moment = np.ones(len(events)), np.zeros(len(events)), np.zeros(len(events))
    for count in range(floor):  # the negative binomial's terms, each from the last
        total, moment = total + weight, moment + count * weight
        weight = weight * (strength + count) / (count + 1) * expected / (strength + expected)
    level: Array = (np.where(is_few, moment / total, events) + strength) / (expected + strength)
    return level


def with_own_shape(chance: Array, events: Array, at_risk: Array, least: Array, spreads: tuple[float, float]) -> Array:
    """Each row's chances bent first by era and then by period. A part needs `least` events to stand alone."""
    by_era = _bent(chance, events, at_risk, least, ERA, np.zeros(ERA.max() + 1, int), spreads[0])
    return _bent(by_era, events, at_risk, least, np.arange(PERIODS), ERA, spreads[1])


def _bent(chance: Array, events: Array, at_risk: Array, least: Array, part: Array, whole: Array, usual: float) -> Array:
    """`part` is each period's, and `whole` each part's. In a whole, the parts that cannot stand alone share a ratio."""
    in_part, same_whole = _membership(part), 1.0 * (whole[:, None] == whole)
    seen, expected, least = events @ in_part, (chance * at_risk) @ in_part, least[:, None]
    # A row whose parts plainly differ, as under a six-year clock, is shrunk far less than one whose parts do not.
    excess, evidence = excess_variation(seen, expected)
    strength = (
        (evidence + _EVENTS_BEHIND_THE_USUAL_SPREAD) / (np.maximum(excess, 0) + _EVENTS_BEHIND_THE_USUAL_SPREAD * usual)
    )[:, None]
    stands = seen >= least - 1e-9
    pooled, pooled_expected = (seen * ~stands) @ same_whole, (expected * ~stands) @ same_whole
    pooled = np.where((pooled > 0.5) & (pooled < least), least / 2, pooled)
    own = (np.where(stands, seen, pooled) + strength) / (np.where(stands, expected, pooled_expected) + strength)
    own *= ratio(expected @ same_whole, (expected * own) @ same_whole, 1)  # the whole keeps its level
    is_watched = (at_risk @ in_part >= 1) & (seen @ same_whole >= least - 1e-9)
    bent: Array = chance * np.where(is_watched, own, 1)[:, part]
    return bent


def excess_variation(seen: Array, expected: Array) -> tuple[Array, Array]:
    """Per row, Pearson's statistic less what chance gives, and its weight. Their ratio estimates a variance."""
    weight = 1 / (expected + 0.25)
    return (((seen - expected) ** 2 - seen) * weight).sum(axis=1), (expected**2 * weight).sum(axis=1)


def usual_spreads(chance: Array, events: Array, at_risk: Array) -> tuple[float, float]:
    """How much a row's ratio usually varies between eras, and then between periods, as variances."""
    expected, in_era = chance * at_risk, _membership(ERA)
    by_era = ratio(events @ in_era, expected @ in_era, 1)[:, ERA]
    between, within = _pooled_variance(events @ in_era, expected @ in_era), _pooled_variance(events, expected * by_era)
    return max(between, 0.05), max(within, 0.03)


def _pooled_variance(seen: Array, expected: Array) -> float:
    """No one large row may decide it."""
    excess, evidence = excess_variation(seen, expected)
    weight = 1 / (1 + evidence / 20)
    return float((excess @ weight + 2.0) / (evidence @ weight + 20))


def level_strength(seen: Array, expected: Array) -> float:
    """The strength under which the counts are likeliest, with a mild pull towards 3."""
    from scipy.stats import nbinom

    grid, rows = np.geomspace(0.2, 50, 49), expected > 0
    fits = [
        nbinom.logpmf(np.rint(seen[rows]), k, k / (k + expected[rows])).sum() - np.log(k / 3) ** 2 / 2 for k in grid
    ]
    return float(grid[np.argmax(fits)])


def _membership(part: Array) -> Array:
    membership: Array = 1.0 * (part[:, None] == np.arange(part.max() + 1))
    return membership
