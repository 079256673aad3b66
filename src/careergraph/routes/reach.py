"""The share of people who reach a goal in time by any route, if each job's waits and
shares hold whatever came before."""

import numpy as np

from careergraph.support.arrays import Array
from careergraph.support.compiled import kernel

_BLOCK = 12  # months


@kernel
def share_reaching(source: Array, target: Array, month: Array, share: Array, is_goal: Array, within: int) -> Array:
    """Per job and month t, the share of its entrants who first reach a goal within t months.

    Each flow is the share of a source's entrants who move to the target in exactly that month (at least 1).
    """
    reached = np.zeros((len(is_goal), within + 1))
    for job in range(len(is_goal)):
        reached[job, :] = is_goal[job]
    counted = ~is_goal[source]
    quick, slow = np.flatnonzero(counted & (month < _BLOCK)), np.flatnonzero(counted & (month >= _BLOCK))
    for first in range(1, within + 1, _BLOCK):
        stop = min(first + _BLOCK, within + 1)
        for flow in slow:  # these look back to before the block, so all its months can be done at once
            here, there, wait, part = np.uint64(source[flow]), np.uint64(target[flow]), month[flow], share[flow]
            for left in range(max(first, wait), stop):
                reached[here, np.uint64(left)] += part * reached[there, np.uint64(left - wait)]
        for left in range(first, stop):
            for flow in quick:
                if month[flow] <= left:
                    reached[source[flow], left] += share[flow] * reached[target[flow], left - month[flow]]
    return reached
