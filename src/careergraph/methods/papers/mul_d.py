"""MUL/D, from Oentaryo, Ashok, Lim and Prasetyo, "JobComposer" (2018).

Notation:

    f(s, d)  the payoffs of the step from job s to job d, one for each criterion
    w        a weight vector over the criteria, which the paper calls lambda
    gamma    the discount for each further step

For each w, the objective is the greatest discounted sum of rewards along a route from each job (equation 1). That is
the fixed point of

    r(s, d) = w . f(s, d)                 (8)
    U(s, d) = r(s, d) + gamma V(d)        (7)
    V(s)    = max over d of U(s, d)       (3)

where V is 0 for a job with no way on.

`plain_values` is the paper's Algorithm 1, which makes a given number of sweeps. `fast_values` needs gamma < 1. It
solves SIMD_WIDTH vectors at once, and stops when each value is within TOLERANCE of its limit, relative to the
largest reward. It raises ConvergenceError if they do not settle.

We depart from the paper in two ways. With `stay`, staying put is an action worth 0, so V is never negative. And the
grid of weights leaves out the vectors with a negative last weight, which equations 9 and 10 include.
"""

from itertools import combinations

import numpy as np

from careergraph.errors import ConvergenceError
from careergraph.methods.routes.graph import StepGraph
from careergraph.support.arrays import Array, Counts, Floats, Ids
from careergraph.support.compiled import kernel, many_passes, vector_kernel
from careergraph.support.simd import SIMD_WIDTH, greater, largest, load, prefetch, simd_table, store
from careergraph.support.threads import CORES, on_all_cores

TOLERANCE = 1e-10
_STEPS_AHEAD = 16

StepArrays = tuple[Array, Array, Array]  # where each job's steps begin, their targets, and their payoffs


def weight_grid(criteria: int, divisions: int) -> Floats:
    """Every vector of multiples of 1/divisions, none negative, that sums to 1."""
    cuts = np.array(list(combinations(range(divisions + criteria - 1), criteria - 1)), int)
    multiples: Counts = np.diff(cuts, axis=1, prepend=-1, append=divisions + criteria - 1) - 1
    return multiples / divisions


def plain_values(
    graph: StepGraph, payoffs: Floats, weights: Floats, gamma: float, stay: bool, sweeps: int
) -> tuple[Floats, Floats]:
    """V as (jobs, vectors), and each sweep's largest change in U as (sweeps, vectors)."""
    results = on_all_cores(lambda w: _sweep(graph.starts, graph.target, payoffs @ w, gamma, stay, sweeps), weights)
    return np.column_stack([value for value, _ in results]), np.column_stack([change for _, change in results])


@many_passes
@kernel
def _sweep(starts: Ids, target: Ids, reward: Floats, gamma: float, stay: bool, sweeps: int) -> tuple[Floats, Floats]:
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


def fast_values(graph: StepGraph, payoffs: Floats, weights: Floats, gamma: float, stay: bool) -> Floats:
    """V as (jobs, vectors)."""
    values = np.zeros((graph.jobs, len(weights)))
    if not len(graph.target) or not len(weights):
        return values
    tolerance = TOLERANCE * (1 - gamma) * max(payoffs.max(), -payoffs.min()) * np.abs(weights).sum(axis=1).max()
    most_sweeps = int(np.log(TOLERANCE * (1 - gamma) ** 2) / np.log(max(gamma, 0.1))) + 10
    jobs, bounds, steps = _laid_out(graph, payoffs)
    blocks, least = range(0, len(weights), SIMD_WIDTH), 0.0 if stay else -1e300

    def solve(core: int) -> None:
        solved, block = simd_table(len(jobs) + 1), simd_table(weights.shape[1])
        for first in blocks[core::CORES]:
            own = weights[first : first + SIMD_WIDTH]
            block[:] = np.resize(own, (SIMD_WIDTH, weights.shape[1])).T
            if not _sweep_components(steps, bounds, block, gamma, least, tolerance, most_sweeps, solved):
                raise ConvergenceError("The routes' values did not settle.")
            _copy_rows(solved, jobs, values, first, len(own))

    on_all_cores(solve, range(min(CORES, len(blocks))))
    return values


def _laid_out(graph: StepGraph, payoffs: Floats) -> tuple[Array, Array, StepArrays]:
    """The jobs with a way on, in the order of solving; where each component begins; and their steps, renumbered.

    Jobs that are solved together then lie together in memory. All those with no way on share the last number.
    """
    order, bounds = _components(graph.starts, graph.target)
    counts = np.diff(graph.starts)[order]
    jobs = order[counts > 0]
    bounds = np.unique(np.r_[0, np.cumsum(counts > 0)][bounds])
    counts = counts[counts > 0]
    number = np.full(graph.jobs, len(jobs), np.uint32)
    number[jobs] = np.arange(len(jobs))
    starts = np.r_[0, np.cumsum(counts)]
    step = np.repeat(graph.starts[jobs] - starts[:-1], counts) + np.arange(starts[-1])
    target = number[graph.target[step]]
    return jobs, bounds, (starts.astype(np.uint64), target, payoffs.take(step, axis=0).astype(float, copy=False))


@many_passes
@vector_kernel
def _sweep_components(
    steps: StepArrays, bounds: Ids, weights: Floats, gamma: float, least: float, tolerance: float, most_sweeps: int,
    values: Floats,
) -> bool:  # fmt: skip
    """Sweep each component in place until it settles, which takes one pass if it has no cycle.

    After a sweep that changed no value by more than c, each is within gamma c / (1 - gamma) of its limit. A step that
    trails by more than that allows, under every vector, can never be best, and is dropped from `live`.
    """
    (starts, target, payoffs), zero = steps, load(weights, 0) * 0
    live, stops = np.zeros(len(target) + _STEPS_AHEAD, np.uint32), starts[1:].copy()
    for step in range(len(target)):
        live[step] = step
    for component in range(len(bounds) - 1):
        low, high, margin = bounds[component], bounds[component + 1], 1e300
        for job in range(low, high):
            store(values, job, zero)
        for _ in range(most_sweeps):
            change, loops, first, kept = zero, high - low > 1, starts[low], starts[low]
            for job in range(low, high):
                best, before = zero + least, load(values, job)
                for position in range(first, stops[job]):
                    prefetch(values, target[live[position + np.uint64(_STEPS_AHEAD)]])
                    step = live[kept] = live[position]
                    loops |= target[step] == job
                    utility = gamma * load(values, target[step])
                    for criterion in range(payoffs.shape[1]):
                        utility += payoffs[step, criterion] * load(weights, criterion)
                    best = greater(best, utility)
                    kept += np.uint64(largest(utility - before) >= -margin)
                first, stops[job] = stops[job], kept
                change = greater(change, greater(best - before, before - best))
                store(values, job, best)
            if not loops or largest(change) <= tolerance:
                break
            margin = (1 + gamma) * gamma * largest(change) / (1 - gamma) + tolerance
        else:
            return False
    return True


@kernel
def _copy_rows(solved: Floats, jobs: Ids, values: Floats, first: int, count: int) -> None:
    for row in range(len(jobs)):
        out = values[jobs[row], first:]
        for lane in range(count):
            out[lane] = solved[row, lane]


@kernel
def _components(starts: Ids, target: Ids) -> tuple[Ids, Ids]:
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
