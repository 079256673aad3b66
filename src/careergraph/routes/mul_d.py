"""MUL/D, from Oentaryo, Ashok, Lim and Prasetyo, "JobComposer" (2018).

For every weight vector w, solve  U(s, d) = w . f(s, d) + gamma V(d),  where V(s) is the largest U(s, .), or 0 for a
job with no way on. With `stay`, V(s) is never below 0, since staying put is an action worth 0.

`plain_values` is the paper's Algorithm 1. `fast_values` gives the same values to a tolerance, and needs gamma < 1.
"""

from itertools import combinations

import numpy as np

from careergraph.arrays import Array
from careergraph.compiled import kernel, on_all_cores, vector_kernel
from careergraph.errors import ConvergenceError
from careergraph.routes.graph import StepGraph

TOLERANCE = 1e-10
LANES = 16


def weight_grid(criteria: int, divisions: int) -> Array:
    """Every vector of multiples of 1/divisions that sums to 1. The paper's count includes some with a negative weight."""
    cuts = np.array(list(combinations(range(divisions + criteria - 1), criteria - 1)), int)
    grid: Array = (np.diff(cuts, axis=1, prepend=-1, append=divisions + criteria - 1) - 1) / divisions
    return grid


def plain_values(
    graph: StepGraph, payoffs: Array, weights: Array, gamma: float, stay: bool, sweeps: int
) -> tuple[Array, Array]:
    """The values (jobs, vectors), and each sweep's largest change in U (sweeps, vectors)."""
    results = on_all_cores(lambda w: _sweep(graph.starts, graph.target, payoffs @ w, gamma, stay, sweeps), weights)
    return np.column_stack([value for value, _ in results]), np.column_stack([change for _, change in results])


@kernel
def _sweep(starts: Array, target: Array, reward: Array, gamma: float, stay: bool, sweeps: int) -> tuple[Array, Array]:
    utility, value, change = np.zeros(len(target)), np.zeros(len(starts) - 1), np.zeros(sweeps)
    for sweep in range(sweeps):
        for job in range(len(value)):
            best = 0.0 if stay or starts[job] == starts[job + 1] else -np.inf
            for step in range(starts[job], starts[job + 1]):
                updated = reward[step] + gamma * value[target[step]]
                change[sweep] = max(change[sweep], abs(updated - utility[step]))
                utility[step] = updated
                best = max(best, updated)
            value[job] = best
    return value, change


def fast_values(graph: StepGraph, payoffs: Array, weights: Array, gamma: float, stay: bool) -> Array:
    """Values (jobs, vectors). Strongly connected components are solved last first, so one with no cycle takes
    one pass. Updates are in place, and the inner loop runs over a block of weight vectors."""
    order, bounds = _components(graph.starts, graph.target)
    values = np.empty((graph.jobs, len(weights)))
    payoffs = np.ascontiguousarray(payoffs, float)
    largest = float(np.abs(payoffs).max(initial=0) * np.abs(weights).sum(axis=1).max(initial=0))
    most_sweeps = int(np.log(TOLERANCE * (1 - gamma) ** 2) / np.log(gamma)) + 10

    def solve_block(first: int) -> None:
        block = weights[first : first + LANES]
        padded = np.zeros((weights.shape[1], LANES))
        padded[:, : len(block)] = block.T
        value = np.zeros((graph.jobs, LANES))
        tolerance = TOLERANCE * (1 - gamma) * largest
        if not _solve(
            graph.starts, graph.target, payoffs, padded, gamma, stay, order, bounds, tolerance, most_sweeps, value
        ):
            raise ConvergenceError("The routes' values did not settle.")
        values[:, first : first + LANES] = value[:, : len(block)]

    on_all_cores(solve_block, range(0, len(weights), LANES))
    return values


@vector_kernel
def _solve(
    starts: Array, target: Array, payoffs: Array, weights: Array, gamma: float, stay: bool, order: Array,
    bounds: Array, tolerance: float, most_sweeps: int, value: Array,
) -> bool:  # fmt: skip
    best, utility = np.empty(LANES), np.empty(LANES)
    for component in range(len(bounds) - 1):
        for sweep in range(most_sweeps + 1):
            if sweep == most_sweeps:
                return False
            change, loops = 0.0, bounds[component + 1] - bounds[component] > 1
            for job in order[bounds[component] : bounds[component + 1]]:
                best[:] = 0.0 if stay or starts[job] == starts[job + 1] else -1e300
                for step in range(starts[job], starts[job + 1]):
                    loops |= target[step] == job
                    for lane in range(LANES):
                        utility[lane] = gamma * value[target[step], lane]
                    for criterion in range(payoffs.shape[1]):
                        for lane in range(LANES):
                            utility[lane] += payoffs[step, criterion] * weights[criterion, lane]
                    for lane in range(LANES):
                        best[lane] = max(best[lane], utility[lane])
                for lane in range(LANES):
                    change = max(change, abs(best[lane] - value[job, lane]))
                    value[job, lane] = best[lane]
            if not loops or change <= tolerance:
                break
    return True


@kernel
def _components(starts: Array, target: Array) -> tuple[Array, Array]:
    """Tarjan's algorithm: the jobs by strongly connected component, each component after all that it leads to."""
    jobs = len(starts) - 1
    number, lowest = np.zeros(jobs, np.int32), np.zeros(jobs, np.int32)
    path, waiting, order = np.empty(jobs, np.int32), np.empty(jobs, np.int32), np.empty(jobs, np.int32)
    next_step, bounds = starts[:-1].copy(), np.zeros(jobs + 1, np.int32)
    visited = waiting_count = placed = components = 0
    for root in range(jobs):
        path[0], depth = root, -1 if number[root] else 0
        while depth >= 0:
            job = path[depth]
            if not number[job]:
                visited += 1
                number[job] = lowest[job] = visited
                waiting[waiting_count] = job
                waiting_count += 1
            if next_step[job] < starts[job + 1]:
                following = target[next_step[job]]
                if number[following]:
                    lowest[job] = min(lowest[job], lowest[following])
                    next_step[job] += 1
                else:
                    depth += 1
                    path[depth] = following
                continue
            depth -= 1
            if lowest[job] == number[job]:
                while lowest[job] <= jobs:
                    waiting_count -= 1
                    order[placed] = waiting[waiting_count]
                    lowest[order[placed]] = jobs + 1
                    placed += 1
                components += 1
                bounds[components] = placed
    return order, bounds[: components + 1]
