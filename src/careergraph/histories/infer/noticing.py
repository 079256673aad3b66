"""Dates that say only when a change was noticed. It happened at some time since the roster before."""

import numpy as np

from careergraph.histories.infer.counts import Activity
from careergraph.histories.rules import Noticing
from careergraph.inputs.dates import OPEN, whole_months
from careergraph.support.arrays import Array, pair_key

_LONGEST_GAP = 36  # months
_NEAR_DAYS = 45
_SAME_DAYS = 3


def on_rosters(rosters: Array) -> Noticing:
    months = whole_months(np.diff(rosters, prepend=rosters[:1]).clip(max=OPEN))
    return Noticing(
        rosters, np.where(months > 1200, 0, np.minimum(months, _LONGEST_GAP)) * (months > 1), is_shared=False
    )


def on_piles(activity: Activity) -> Noticing:
    """People resign on any day. If nearly all leave on a few, the table was made from rosters taken on those days."""
    day, left = activity.day, activity.left
    running = np.r_[0, np.cumsum(left)]

    def around(days: int) -> Array:
        total: Array = running[np.searchsorted(day, day + days, "right")] - running[np.searchsorted(day, day - days)]
        return total

    at_once = around(_SAME_DAYS)
    is_pile = (at_once >= 5) & (at_once >= 0.75 * around(_NEAR_DAYS))
    piles = day[is_pile]
    firsts = piles[np.diff(piles, prepend=-OPEN) > 2 * _SAME_DAYS]
    if len(firsts) < 2 or left.sum() < 30 or left[is_pile].sum() < 0.8 * left.sum():
        return Noticing(piles[:0], piles[:0])
    gaps = whole_months(np.diff(firsts))
    months = np.minimum(np.r_[np.median(gaps), gaps], _LONGEST_GAP).astype(np.int32)
    return Noticing(pair_key(0, piles), months[np.searchsorted(firsts, piles, "right") - 1])
