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
LANES = 16
Problem = tuple[Array, Array, Array, Array, float, bool]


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
    if not len(graph.target):
        return np.zeros_like(values)
    # Jobs are renumbered in the order of solving, so that memory is read from front to back.
    place = np.argsort(order).astype(np.uint32)
    starts, target, payoffs = _renumbered(
        graph.starts, graph.target, np.ascontiguousarray(payoffs, float), order, place
    )
    tolerance = (
        TOLERANCE * (1 - gamma) * max(payoffs.max(), -payoffs.min()) * np.abs(weights).sum(axis=1).max(initial=0)
    )
    most_sweeps = int(np.log(TOLERANCE * (1 - gamma) ** 2) / np.log(max(gamma, 0.1))) + 10

    def solve_blocks(firsts: range) -> None:
        value, shortlist = np.empty((graph.jobs, LANES)), np.empty(len(target), np.int64)
        for first in firsts:
            block = weights[first : first + LANES]
            padded = np.ascontiguousarray(np.resize(block, (LANES, block.shape[1])).T, float)
            if not _solve(
                (starts, target, payoffs, padded, gamma, stay), bounds, tolerance, most_sweeps, value, shortlist
            ):
                raise ConvergenceError("The routes' values did not settle.")
            _copy_out(value, place, values, first, len(block))

    on_all_cores(solve_blocks, [range(core * LANES, len(weights), CORES * LANES) for core in range(CORES)])
    return values


@kernel
def _renumbered(starts: Array, target: Array, payoffs: Array, order: Array, place: Array) -> tuple[Array, Array, Array]:
    new_starts, new_target, new_payoffs = (
        np.zeros(len(starts), np.int64),
        np.empty(len(target), np.uint32),
        np.empty_like(payoffs),
    )
    filled = 0
    for number, job in enumerate(order):
        for step in range(starts[job], starts[job + 1]):
            new_target[filled] = place[target[step]]
            for criterion in range(payoffs.shape[1]):
                new_payoffs[filled, criterion] = payoffs[step, criterion]
            filled += 1
        new_starts[number + 1] = filled
    return new_starts, new_target, new_payoffs


@kernel
def _copy_out(value: Array, place: Array, values: Array, first: int, lanes: int) -> None:
    for job in range(len(place)):
        for lane in range(lanes):
            values[job, first + lane] = value[place[job], lane]


@vector_kernel
def _solve(problem: Problem, bounds: Array, tolerance: float, most_sweeps: int, value: Array, shortlist: Array) -> bool:
    """In a component with cycles, each full sweep shortlists the steps that were best for some vector. Sweeps over
    those alone then do most of the converging, but only a full sweep can end it."""
    starts, target, payoffs, weights, gamma, stay = problem
    best, utility, winner = np.empty(LANES), np.empty(LANES), np.empty(LANES, np.int64)
    listed_until = np.empty(len(value), np.int64)
    value[:] = 0
    for component in range(len(bounds) - 1):
        first, stop = bounds[component], bounds[component + 1]
        loops, is_full, full_sweeps, short_sweeps, enough = stop - first > 1, True, 0, 0, 0.0
        while True:
            change = 0.0
            for job in range(first, stop):
                least = 0.0 if stay or starts[job] == starts[job + 1] else -1e300
                for lane in range(LANES):
                    best[lane], winner[lane] = least, -1
                for at in range(starts[job], starts[job + 1] if is_full else listed_until[job]):
                    step = np.uint64(at if is_full else shortlist[at])  # unsigned, to skip the check for negative indices
                    following = target[step]
                    loops |= following == job
                    for lane in range(LANES):
                        utility[lane] = gamma * value[following, lane]
                    for criterion in range(payoffs.shape[1]):
                        payoff = payoffs[step, criterion]
                        for lane in range(LANES):
                            utility[lane] += payoff * weights[criterion, lane]
                    for lane in range(LANES):
                        winner[lane] = at if utility[lane] > best[lane] else winner[lane]
                        best[lane] = max(best[lane], utility[lane])
                for lane in range(LANES):
                    change = max(change, abs(best[lane] - value[job, lane]))
                    value[job, lane] = best[lane]
                if is_full and loops:
                    until = starts[job]
                    for lane in range(LANES):
                        is_new = winner[lane] >= 0
                        for at in range(starts[job], until):
                            is_new &= shortlist[at] != winner[lane]
                        if is_new:
                            shortlist[until] = winner[lane]
                            until += 1
                    listed_until[job] = until
            if is_full:
                if not loops or change <= tolerance:
                    break
                full_sweeps, short_sweeps, enough = (
                    full_sweeps + 1,
                    0,
                    max(tolerance / 2, change * 0.1 ** (2 ** min(full_sweeps, 5))),
                )
                if full_sweeps > most_sweeps:
                    return False
            short_sweeps += 1
            is_full = not is_full and (change <= enough or short_sweeps > most_sweeps)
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
