"""The linear algebra that the rankers share.

Pairs (source, target) with weights w give the Laplacian L = B' W B, where B x = x[target] - x[source]. Every ranker
here minimises  sum w (B x - y)^2 + ridge |x|^2,  so it solves  (L + ridge I) x = B' W y.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from careergraph.arrays import Array, sum_by
from careergraph.compiled import vector_kernel
from careergraph.errors import ConvergenceError

MAX_ITERATIONS = 20_000


@dataclass(frozen=True)
class Graph:
    """Pairs, and the same pairs listed under each of their two ends."""

    source: Array
    target: Array
    size: int
    starts: Array
    neighbour: Array
    pair: Array

    @staticmethod
    def of(source: Array, target: Array, size: int) -> "Graph":
        starts, neighbour, pair = _list_by_end(source.astype(np.int32), target.astype(np.int32), size)
        return Graph(source, target, size, starts, neighbour, pair)

    def gaps(self, level: Array) -> Array:
        gaps: Array = level[self.target] - level[self.source]
        return gaps

    def net_inflow(self, flow: Array) -> Array:
        net: Array = sum_by(self.target, flow, self.size) - sum_by(self.source, flow, self.size)
        return net

    def degree(self, weight: Array) -> Array:
        degree: Array = sum_by(self.target, weight, self.size) + sum_by(self.source, weight, self.size)
        return degree


def ladders_of(source: Array, target: Array, size: int) -> Array:
    """A number for each set of titles that moves connect."""
    links = sp.csr_matrix((np.ones(len(source), bool), (source, target)), shape=(size, size))
    ladder: Array = connected_components(links, directed=False)[1]
    return ladder


@vector_kernel
def _list_by_end(source: Array, target: Array, size: int) -> tuple[Array, Array, Array]:
    starts = np.zeros(size + 1, np.int64)
    for pair in range(len(source)):
        starts[source[pair] + 1] += 1
        starts[target[pair] + 1] += 1
    for node in range(size):
        starts[node + 1] += starts[node]
    filled = starts[:-1].copy()
    neighbour, pairs = np.empty(starts[-1], np.uint32), np.empty(starts[-1], np.uint32)
    for pair in range(len(source)):
        for end, other in ((source[pair], target[pair]), (target[pair], source[pair])):
            neighbour[filled[end]], pairs[filled[end]] = other, pair
            filled[end] += 1
    return starts, neighbour, pairs


@vector_kernel
def _pull(starts: Array, neighbour: Array, weight: Array, x: Array, out: Array) -> None:
    for node in range(len(out)):
        total, own = 0.0, x[node]
        for k in range(starts[node], starts[node + 1]):
            total += weight[k] * (own - x[neighbour[k]])
        out[node] = total


def solve(
    graph: Graph,
    weight: Array,
    expected_gap: Array,
    ridge: float,
    tolerance: float,
    start: Array | None = None,
    words: sp.csr_matrix | None = None,
    word_ridge: float = 0.0,
) -> tuple[Array, Array]:
    """Preconditioned conjugate gradients. Returns the levels, and the unknowns from which to start again.

    With `words`, a level is the title's own term plus one term per word, and the word terms are unknowns too.
    It stops when no unknown's residual, over its own weight, exceeds the tolerance, so thin titles count as
    much as busy ones.
    """
    size = graph.size
    words = sp.csr_matrix((size, 0)) if words is None else words
    by_word, listed_weight, pulled = words.T.tocsr(), weight[graph.pair], np.empty(size)
    ridges = np.r_[np.full(size, ridge), np.full(words.shape[1], word_ridge)]

    def levels(unknowns: Array) -> Array:
        level: Array = unknowns[:size] + words @ unknowns[size:] if words.shape[1] else unknowns
        return level

    def per_unknown(per_title: Array) -> Array:
        return np.concatenate([per_title, by_word @ per_title]) if words.shape[1] else per_title

    def times_matrix(unknowns: Array) -> Array:
        _pull(graph.starts, graph.neighbour, listed_weight, levels(unknowns), pulled)
        product: Array = per_unknown(pulled) + ridges * unknowns
        return product

    inverse_diagonal = 1 / (per_unknown(graph.degree(weight)) + ridges)
    x = np.zeros(len(ridges)) if start is None else start.copy()
    residual = per_unknown(graph.net_inflow(weight * expected_gap)) - times_matrix(x)
    direction, previous = np.zeros(len(x)), 1.0
    for _ in range(MAX_ITERATIONS):
        scaled = residual * inverse_diagonal
        if np.abs(scaled).max(initial=0) <= tolerance:
            return levels(x), x
        current = _dot(residual, scaled)
        direction = scaled + current / previous * direction
        product = times_matrix(direction)
        step = current / _dot(direction, product)
        x += step * direction
        residual -= step * product
        previous = current
    raise ConvergenceError(f"The levels did not settle in {MAX_ITERATIONS:,} iterations.")


@vector_kernel
def _dot(first: Array, second: Array) -> float:
    # BLAS would split this among threads, and the last digits would then depend on the machine's load settings.
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total
