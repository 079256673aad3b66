"""The linear algebra that the rankers share.

Pairs (source, target) with weights w give the Laplacian L = B' W B, where B x = x[target] - x[source]. Every ranker
here minimises  sum w (B x - y)^2 + ridge |x|^2,  so it solves  (L + ridge I) x = B' W y.
"""

from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from careergraph.arrays import Array
from careergraph.compiled import kernel, vector_kernel
from careergraph.cores import CORES
from careergraph.errors import ConvergenceError

MAX_ITERATIONS = 20_000
_PAIRS_FOR_THREADS = 200_000


@dataclass(frozen=True)
class Graph:
    """Pairs, and the same pairs listed under each of their two ends."""

    source: Array
    target: Array
    size: int
    starts: Array
    neighbour: Array
    slots: Array  # (pairs, 2): where each pair is listed

    @staticmethod
    def of(source: Array, target: Array, size: int) -> "Graph":
        source, target = source.astype(np.int32, copy=False), target.astype(np.int32, copy=False)
        return Graph(source, target, size, *_list_by_end(source, target, size))

    def gaps(self, level: Array) -> Array:
        gaps: Array = level[self.target] - level[self.source]
        return gaps


def ladders_of(source: Array, target: Array, size: int) -> Array:
    """A number for each set of titles that moves connect."""
    links = sp.csr_matrix((np.ones(len(source), bool), (source, target)), shape=(size, size))
    ladder: Array = connected_components(links, directed=False)[1]
    return ladder


@kernel
def _list_by_end(source: Array, target: Array, size: int) -> tuple[Array, Array, Array]:
    starts = np.zeros(size + 1, np.int64)
    for pair in range(len(source)):
        starts[source[pair] + 1] += 1
        starts[target[pair] + 1] += 1
    for node in range(size):
        starts[node + 1] += starts[node]
    filled = starts[:-1].copy()
    neighbour, slots = np.empty(starts[-1], np.uint32), np.empty((len(source), 2), np.uint32)
    for pair in range(len(source)):
        for side, (end, other) in enumerate(((source[pair], target[pair]), (target[pair], source[pair]))):
            neighbour[filled[end]], slots[pair, side] = other, filled[end]
            filled[end] += 1
    return starts, neighbour, slots


@kernel
def _assemble(
    source: Array, target: Array, slots: Array, weight: Array, gap: Array, size: int
) -> tuple[Array, Array, Array]:
    """The weights as listed under each end, and per title their sum and B' W y."""
    listed, degree, inflow = np.empty(2 * len(weight)), np.zeros(size), np.zeros(size)
    for pair in range(len(weight)):
        listed[slots[pair, 0]] = listed[slots[pair, 1]] = weight[pair]
        degree[source[pair]] += weight[pair]
        degree[target[pair]] += weight[pair]
        inflow[source[pair]] -= weight[pair] * gap[pair]
        inflow[target[pair]] += weight[pair] * gap[pair]
    return listed, degree, inflow


def solve(
    graph: Graph,
    weight: Array,
    expected_gap: Array,
    ridge: float,
    tolerance: float,
    start: Array | None = None,
    prior: Array | float = 0.0,
) -> Array:
    """Conjugate gradients with a diagonal preconditioner. The ridge pulls each level towards its `prior`.

    It stops when no title's residual, over its own weight, exceeds the tolerance, so thin titles count as much as
    busy ones.
    """
    listed_weight, degree, inflow = _assemble(graph.source, graph.target, graph.slots, weight, expected_gap, graph.size)
    inverse_diagonal, pulled = 1 / (degree + ridge), np.empty(graph.size)
    shares = np.searchsorted(
        graph.starts, np.linspace(0, graph.starts[-1], (len(weight) > _PAIRS_FOR_THREADS) * (CORES - 1) + 2)
    )
    shares[0], shares[-1] = 0, graph.size
    level = np.zeros(graph.size) if start is None else start.copy()
    with ThreadPoolExecutor(CORES) as pool:

        def times_matrix(x: Array) -> Array:
            parts = [
                partial(_pull, graph.starts, graph.neighbour, listed_weight, ridge, x, pulled, *rows)
                for rows in pairwise(shares)
            ]
            others = [pool.submit(part) for part in parts[1:]]
            parts[0]()
            wait(others)
            return pulled

        residual = inflow + ridge * prior - times_matrix(level)
        direction = residual * inverse_diagonal
        energy, worst = float((residual * direction).sum()), np.abs(direction).max(initial=0)
        for _ in range(MAX_ITERATIONS):
            if worst <= tolerance:
                return level
            energy, worst = _step(level, residual, direction, times_matrix(direction), inverse_diagonal, energy)
    raise ConvergenceError(f"The levels did not settle in {MAX_ITERATIONS:,} iterations.")


@kernel
def _pull(
    starts: Array, neighbour: Array, weight: Array, ridge: float, x: Array, out: Array, first: int, stop: int
) -> None:
    for node in range(first, stop):
        own = x[node]
        total = ridge * own
        for k in range(
            np.uint64(starts[node]), np.uint64(starts[node + 1])
        ):  # unsigned, to skip the check for negative indices
            total += weight[k] * (own - x[neighbour[k]])
        out[node] = total


@vector_kernel
def _step(
    level: Array, residual: Array, direction: Array, product: Array, inverse_diagonal: Array, energy: float
) -> tuple[float, float]:
    curvature = new_energy = worst = 0.0
    for i in range(len(level)):
        curvature += direction[i] * product[i]
    length = energy / curvature
    for i in range(len(level)):
        level[i] += length * direction[i]
        residual[i] -= length * product[i]
        new_energy += residual[i] * residual[i] * inverse_diagonal[i]
        worst = max(worst, abs(residual[i] * inverse_diagonal[i]))
    for i in range(len(level)):
        direction[i] = residual[i] * inverse_diagonal[i] + new_energy / energy * direction[i]
    return new_energy, worst
