"""The share of people who reach a goal in time by any route, if each job's waits and
shares hold whatever came before."""

import numpy as np

from careergraph.arrays import Array
from careergraph.compiled import kernel


@kernel
def share_reaching(source: Array, target: Array, month: Array, share: Array, is_goal: Array, within: int) -> Array:
    """Per job and month t, the share of its entrants who first reach a goal within t months.

    Each flow is the share of a source's entrants who move to the target in exactly that month (at least 1).
    """
    reached = np.zeros((len(is_goal), within + 1))
    for job in range(len(is_goal)):
        reached[job, :] = is_goal[job]
    for left in range(1, within + 1):
        for flow in range(len(source)):
            if month[flow] <= left and not is_goal[source[flow]]:
                reached[source[flow], left] += share[flow] * reached[target[flow], left - month[flow]]
    return reached
