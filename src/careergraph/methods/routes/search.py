"""Exact search from one origin, for goals, time limits and the trade-off frontier.

Gains in level, desirability and pay depend only on a route's ends. So among routes to one job, only those that no
other beats on both months and rarity (-log share) can matter. Label-setting search finds exactly those, quickest
first. Costs are never negative, so none of them has a loop.
"""

import heapq
from dataclasses import dataclass

import numpy as np

from careergraph.methods.routes.graph import StepGraph
from careergraph.support.arrays import Array, Floats, Ids
from careergraph.support.compiled import kernel, many_passes

MOST_LABELS = 100_000
MOST_ON_FRONTIER = 500
_TIE = 1e-9


@dataclass(frozen=True)
class Labels:
    """Routes in order of months. Label 0 is staying at the origin. If `cut`, the slower ones were not reached."""

    job: Ids
    months: Floats
    rarity: Floats
    step: Ids
    parent: Ids
    cut: bool

    def steps(self, label: int) -> list[int]:
        steps = []
        while label:
            steps.append(int(self.step[label]))
            label = self.parent[label]
        return steps[::-1]


def search(
    graph: StepGraph, months: Floats, rarity: Floats, origin: int, within: float, most: int = MOST_LABELS
) -> Labels:
    """The routes from the origin that take at most `within` months, and that no other to the same job beats."""
    links, costs, cut = _settle(graph.starts, graph.target, months, rarity, int(origin), float(within), most)
    return Labels(links[:, 0], costs[:, 0], costs[:, 1], links[:, 1], links[:, 2], cut)


@many_passes
@kernel
def _settle(
    starts: Ids, target: Ids, months: Floats, rarity: Floats, origin: int, within: float, most: int
) -> tuple[Array, Array, bool]:
    """Each label's job, step and parent, its months and rarity, and whether there were more than `most`."""
    links, costs = np.empty((most, 3), np.int64), np.empty((most, 2))
    least_rarity = np.full(len(starts) - 1, np.inf)
    queue = [(0.0, 0.0, origin, -1, -1)]
    count = 0
    while queue:
        time, cost, job, step, parent = heapq.heappop(queue)
        if cost >= least_rarity[job] - _TIE:  # an earlier label here is as quick and as likely
            continue
        if count == most:
            return links, costs, True
        least_rarity[job] = cost
        links[count, 0], links[count, 1], links[count, 2] = job, step, parent
        costs[count, 0], costs[count, 1] = time, cost
        for onward in range(starts[job], starts[job + 1]):
            if time + months[onward] <= within + _TIE and cost + rarity[onward] < least_rarity[target[onward]] - _TIE:
                heapq.heappush(queue, (time + months[onward], cost + rarity[onward], target[onward], onward, count))
        count += 1
    return links[:count], costs[:count], False


def undominated(gains: Floats, most: int = MOST_ON_FRONTIER) -> tuple[Ids, bool]:
    """The rows that no other row equals or beats in every column (the first of equals stays), best first in the
    first column; and whether there were more."""
    order = np.lexsort(np.round(-gains, 9).T[::-1])
    kept = _sift(np.ascontiguousarray(gains[order]), most + 1)
    return order[kept[:most]], len(kept) > most


@many_passes
@kernel
def _sift(gains: Floats, most: int) -> Ids:
    kept, count = np.empty(most, np.int64), 0
    for row in range(len(gains)):
        beaten = False
        for other in kept[:count]:
            beaten = True
            for column in range(gains.shape[1]):
                beaten &= gains[other, column] >= gains[row, column] - _TIE
            if beaten:
                break
        if not beaten:
            kept[count] = row
            count += 1
            if count == most:
                break
    return kept[:count]


def compile_searches() -> None:
    """Compiles the searches. A fit compiles every other loop that questions need, so a newcomer then waits only
    once."""
    one_step, cost = StepGraph.of(np.array([0]), np.array([1]), 2), np.zeros(1)
    search(one_step, cost, cost, 0, 1)
    undominated(np.zeros((1, 1)))
