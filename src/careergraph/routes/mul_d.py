"""MUL/D, from Oentaryo, Ashok, Lim and Prasetyo, "JobComposer" (2018).

For every weight vector w, solve  U(s, d) = w . f(s, d) + gamma V(d),  where V(s) is the largest U(s, .), or 0 for a
job with no way on. With `stay`, V(s) is never below 0, since staying put is an action worth 0.

`plain_values` is the paper's Algorithm 1. `fast_values` gives the same values to a tolerance, and needs gamma < 1.
"""

from itertools import combinations

import numpy as np

from careergraph.arrays import Array
from careergraph.compiled import kernel, vector_kernel
from careergraph.cores import CORES, on_all_cores
from careergraph.errors import ConvergenceError
from careergraph.routes.graph import StepGraph

TOLERANCE = 1e-10
MOST_LANES = 64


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
    values = np.zeros((graph.jobs, len(weights)))
    if not len(graph.target) or not len(weights):
        return values
    order, bounds = _components(graph.starts, graph.target)
    tolerance = TOLERANCE * (1 - gamma) * max(payoffs.max(), -payoffs.min()) * np.abs(weights).sum(axis=1).max()
    most_sweeps = int(np.log(TOLERANCE * (1 - gamma) ** 2) / np.log(max(gamma, 0.1))) + 10
    padding = ((0, 0), (0, max(3 - payoffs.shape[1], 0)))
    payoffs, weights = (np.pad(table, padding) if padding[1][1] else table for table in (payoffs, weights))
    steps = (graph.starts, graph.target.astype(np.uint32), np.ascontiguousarray(payoffs, float))
    lanes = min(-(-len(weights) // CORES), MOST_LANES)

    def solve_block(first: int) -> None:
        block = np.ascontiguousarray(weights[first : first + lanes].T, float)
        if not _solve(steps, block, gamma, stay, (order, bounds), tolerance, most_sweeps, values, np.uint64(first)):
            raise ConvergenceError("The routes' values did not settle.")

    on_all_cores(solve_block, range(0, len(weights), lanes))
    return values


@vector_kernel
def _solve(
    steps: tuple[Array, Array, Array], weights: Array, gamma: float, stay: bool, components: tuple[Array, Array],
    tolerance: float, most_sweeps: int, values: Array, column: np.uint64,
) -> bool:  # fmt: skip
    """In a component with cycles, each full sweep shortlists the steps that are best for some vector. Sweeps over
    those alone then do most of the converging, but only a full sweep can end it.

    Indices are unsigned, which spares the check for negative ones and lets the loops over lanes use vector instructions.
    """
    (starts, target, payoffs), (order, bounds), lanes = steps, components, np.uint64(weights.shape[1])
    best, further = np.empty(lanes), np.zeros(lanes)
    shortlist, listed_until = np.empty(len(target), np.uint32), starts[:-1].copy()
    for component in range(len(bounds) - 1):
        loops = bounds[component + 1] - bounds[component] > 1
        is_full, full_sweeps, short_sweeps, enough = True, 0, 0, 0.0
        while True:
            unsettled, threshold = False, tolerance if is_full else enough
            for place in range(bounds[component], bounds[component + 1]):
                job = np.uint64(order[place])
                first, stop = starts[order[place]], starts[order[place] + 1]
                if first == stop:
                    continue
                for lane in range(lanes):
                    best[lane] = 0.0 if stay else -1e300
                # A full sweep lists the steps that led when they were met, and then keeps those that still lead.
                for over_all in (True, False):
                    if over_all and not is_full:
                        continue
                    until = first
                    for at in range(first, stop if over_all else listed_until[job]):
                        step = np.uint32(at) if over_all else shortlist[at]
                        following, leads = target[step], 0
                        loops |= following == job
                        for criterion in range(3, payoffs.shape[1]):
                            kept, payoff = 1.0 * (criterion > 3), payoffs[step, criterion]
                            for lane in range(lanes):
                                further[lane] = kept * further[lane] + payoff * weights[criterion, lane]
                        a, b, c = payoffs[step, 0], payoffs[step, 1], payoffs[step, 2]
                        for lane in range(lanes):
                            reward = a * weights[0, lane] + b * weights[1, lane] + c * weights[2, lane] + further[lane]
                            utility = reward + gamma * values[following, column + lane]
                            leads |= utility >= best[lane] - tolerance
                            best[lane] = max(best[lane], utility)
                        if leads or not is_full:
                            shortlist[until] = step
                            until += 1
                    listed_until[job] = until
                    if until - first <= 1:
                        break
                moved = 0
                for lane in range(lanes):
                    moved |= abs(best[lane] - values[job, column + lane]) > threshold
                    values[job, column + lane] = best[lane]
                unsettled |= moved > 0
            if is_full:
                if not loops or not unsettled:
                    break
                full_sweeps, short_sweeps = full_sweeps + 1, 0
                enough = max(tolerance / 2, tolerance / TOLERANCE * 0.1 ** (2 ** min(full_sweeps - 1, 5)))
                if full_sweeps > most_sweeps:
                    return False
            short_sweeps += 1
            is_full = not is_full and (not unsettled or short_sweeps > most_sweeps)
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
