"""The linear algebra that the rankers share.

Pairs (source, target) with weights w give the Laplacian L = B' W B, where B x = x[target] - x[source]. Every ranker
here minimises  sum w (B x - y)^2 + ridge |x|^2,  so it solves  (L + ridge I) x = B' W y.
"""

from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from careergraph.errors import ConvergenceError
from careergraph.methods.ladders.graph import Graph
from careergraph.support.arrays import Array, Floats, Ids
from careergraph.support.compiled import kernel, many_passes, vector_kernel
from careergraph.support.threads import CORES

MAX_ITERATIONS = 20_000
_ENTRIES_TO_SHARE = 1_000_000  # a ladder with more is worked on by all the cores together

Matrix = tuple[Array, Array, Array, float]  # a graph's starts and neighbours, a weight per entry, and the ridge


def least_squares(graph: Graph, weight: Floats, gap: Floats, ridge: float, tolerance: float) -> Floats:
    """Each title's level, from each pair's weight and expected gap."""
    level = np.zeros(len(graph.title))
    inflow = _inflow(graph.starts, graph.pair, graph.sign, weight * gap)
    solve(graph, weight[graph.pair], inflow, ridge, tolerance, level)
    return level[graph.position]


@kernel
def _inflow(starts: Ids, pair: Ids, sign: Array, amount: Floats) -> Floats:
    """B' times an amount for each pair, by position."""
    inflow = np.zeros(len(starts) - 1)
    for position in range(len(inflow)):
        for entry in range(starts[position], starts[position + 1]):
            inflow[position] += sign[entry] * amount[pair[entry]]
    return inflow


def solve(graph: Graph, weight: Floats, right_side: Floats, ridge: float, tolerance: float, level: Floats) -> None:
    """Conjugate gradients with a diagonal preconditioner, from `level` and into it. All is by entry and by position.

    A ladder is done when no title's residual, over its own weight, exceeds the tolerance, so thin titles count as much
    as busy ones.
    """
    matrix = (graph.starts, graph.neighbour, weight, float(ridge))
    work = np.empty((4, len(level)))  # the residual, the direction, its product, and 1 / the diagonal
    work[0] = right_side
    is_shared = graph.entries_per_ladder > _ENTRIES_TO_SHARE
    settled = graph.by_ladders(lambda spans: _solve_each(matrix, level, work, tolerance, spans), ~is_shared)
    for ladder in np.flatnonzero(is_shared):
        settled.append(
            _solve_together(matrix, level, work, tolerance, graph.shares(*graph.bounds[ladder : ladder + 2]))
        )
    if not all(settled):
        raise ConvergenceError(f"The levels did not settle in {MAX_ITERATIONS:,} iterations.")


@many_passes
@kernel
def _solve_each(matrix: Matrix, level: Floats, work: Floats, tolerance: float, spans: Ids) -> bool:
    """Solves each ladder in `spans` on this core, and says whether all settled."""
    for ladder in range(len(spans)):
        low, high = spans[ladder, 0], spans[ladder, 1]
        _multiply(matrix, level, work[2], low, high)
        (energy, worst), steps = _begin(matrix, work, low, high), 0
        while not worst <= tolerance:
            if (steps := steps + 1) > MAX_ITERATIONS:
                return False
            _multiply(matrix, work[1], work[2], low, high)
            energy, worst = _step(level, work, low, high, energy)
    return True


def _solve_together(
    matrix: Matrix, level: Floats, work: Floats, tolerance: float, shares: list[tuple[np.uint64, np.uint64]]
) -> bool:
    """Solves one ladder with each core multiplying a share of it, and says whether it settled."""
    low, high = shares[0][0], shares[-1][1]
    with ThreadPoolExecutor(CORES) as pool:

        def multiply(x: Floats) -> None:
            others = [pool.submit(_multiply, matrix, x, work[2], *share) for share in shares[1:]]
            _multiply(matrix, x, work[2], *shares[0])
            wait(others)

        multiply(level)
        energy, worst = _begin(matrix, work, low, high)
        for _ in range(MAX_ITERATIONS):
            if worst <= tolerance:
                return True
            multiply(work[1])
            energy, worst = _step(level, work, low, high, energy)
    return False


@kernel
def _multiply(matrix: Matrix, x: Floats, out: Floats, low: np.uint64, high: np.uint64) -> None:
    """Sets `out` to (L + ridge I) x between two positions. Indices are unsigned, which spares the check for negative
    ones."""
    starts, neighbour, weight, ridge = matrix
    for position in range(low, high):
        own = x[position]
        total = ridge * own
        for entry in range(starts[position], starts[position + np.uint64(1)]):
            total += weight[entry] * (own - x[neighbour[entry]])
        out[position] = total


@vector_kernel
def _begin(matrix: Matrix, work: Floats, low: np.uint64, high: np.uint64) -> tuple[float, float]:
    """Starts conjugate gradients. With r the residual and D the diagonal, it gives r' D^-1 r and the largest |r /
    D|."""
    starts, _, weight, ridge = matrix
    residual, direction, product, inverse_diagonal = work[0], work[1], work[2], work[3]
    energy = worst = 0.0
    for position in range(low, high):
        diagonal = ridge
        for entry in range(starts[position], starts[position + np.uint64(1)]):
            diagonal += weight[entry]
        inverse_diagonal[position] = 1 / diagonal
        residual[position] -= product[position]
        direction[position] = residual[position] / diagonal
        energy += residual[position] * direction[position]
        worst = max(worst, abs(direction[position]))
    return energy, worst


@vector_kernel
def _step(level: Floats, work: Floats, low: np.uint64, high: np.uint64, energy: float) -> tuple[float, float]:
    """Takes one step of conjugate gradients, and gives the same two figures as `_begin`."""
    residual, direction, product, inverse_diagonal = work[0], work[1], work[2], work[3]
    curvature = new_energy = worst = 0.0
    for i in range(low, high):
        curvature += direction[i] * product[i]
    length = energy / curvature
    for i in range(low, high):
        level[i] += length * direction[i]
        residual[i] -= length * product[i]
        new_energy += residual[i] * residual[i] * inverse_diagonal[i]
        worst = max(worst, abs(residual[i] * inverse_diagonal[i]))
    for i in range(low, high):
        direction[i] = residual[i] * inverse_diagonal[i] + new_energy / energy * direction[i]
    return new_energy, worst
