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
_STEPS_PER_JOB_TO_SHORTLIST = 8
_ROUNDS_TO_FORGET = 1  # after these the shortlist only grows, so it must end


def weight_grid(criteria: int, divisions: int) -> Array:
    """Every vector of multiples of 1/divisions that sums to 1. The paper's count includes
    some with a negative weight."""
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
    """Values (jobs, vectors), to a tolerance relative to the largest reward."""
    vectors = len(weights)
    if not len(graph.target) or not vectors:
        return np.zeros((graph.jobs, vectors))
    # The compiled loops take 32 lanes at a time, and are slow on a remainder, so a block is filled up with repeats.
    lanes = vectors if vectors < 8 else 32 if vectors <= 32 * CORES else 64
    weights = np.resize(weights, (-(-vectors // lanes) * lanes, weights.shape[1]))
    values = _aligned_zeros(graph.jobs, len(weights))
    tolerance = TOLERANCE * (1 - gamma) * max(payoffs.max(), -payoffs.min()) * np.abs(weights).sum(axis=1).max()
    most_sweeps = int(np.log(TOLERANCE * (1 - gamma) ** 2) / np.log(max(gamma, 0.1))) + 10
    if payoffs.shape[1] < 3:
        payoffs, weights = (np.pad(table, ((0, 0), (0, 3 - table.shape[1]))) for table in (payoffs, weights))
    whole = (graph.starts, graph.target.astype(np.uint32), np.ascontiguousarray(payoffs, float))
    is_dense = len(graph.target) > _STEPS_PER_JOB_TO_SHORTLIST * graph.jobs
    components = None if is_dense else _components(*whole[:2])

    def solve_block(first: int) -> None:
        block = (np.ascontiguousarray(weights[first : first + lanes].T, float), gamma, stay, values, np.uint64(first))
        no_marks = np.zeros(0, bool)
        if components is not None:
            if _sweep_components(whole, block, components, tolerance, most_sweeps, no_marks):
                return
        else:
            # A sweep over all steps shortlists those that are best for some vector. They are few and have few cycles,
            # so solving them alone is quick. It ends when a sweep over all steps changes nothing.
            listed, one_component = (
                np.zeros(len(graph.target), bool),
                (np.arange(graph.jobs, dtype=np.int32), np.array([0, graph.jobs], np.int32)),
            )
            for round_ in range(most_sweeps):
                listed &= round_ > _ROUNDS_TO_FORGET
                if _sweep_components(whole, block, one_component, tolerance, 1, listed):
                    return
                steps = np.flatnonzero(listed)
                short = (np.searchsorted(steps, graph.starts), whole[1][steps], whole[2].take(steps, axis=0))
                rough = max(tolerance * 1e8 / 100.0 ** min(round_, 5), tolerance / 4)  # early lists will still change
                _sweep_components(short, block, _components(*short[:2]), rough, most_sweeps, no_marks)
        raise ConvergenceError("The routes' values did not settle.")

    on_all_cores(solve_block, range(0, len(weights), lanes))
    return values[:, :vectors]


def _aligned_zeros(rows: int, columns: int) -> Array:
    """Beginning on a cache line, so that two cores never write to the same one."""
    memory = np.zeros(rows * columns + 8)
    first = -memory.ctypes.data % 64 // 8
    return memory[first : first + rows * columns].reshape(rows, columns)


@vector_kernel
def _sweep_components(
    steps: tuple[Array, Array, Array], block: tuple[Array, float, bool, Array, np.uint64],
    components: tuple[Array, Array], tolerance: float, most_sweeps: int, leading: Array,
) -> bool:  # fmt: skip
    """Sweep each strongly connected component in turn, last first, so that one with no cycle takes one pass.
    Returns whether all settled. If `leading` is not empty, the steps that are best for some vector are marked in it.

    Updates are in place, and the inner loops run over a block of weight vectors. Indices are unsigned, which spares
    the check for negative ones and lets those loops use vector instructions.
    """
    (starts, target, payoffs), (weights, gamma, stay, values, column), (order, bounds) = steps, block, components
    lanes, all_settled = np.uint64(weights.shape[1]), True
    best, further, leader = np.empty(lanes), np.zeros(lanes), np.zeros(lanes, np.int64)
    for component in range(len(bounds) - 1):
        loops, unsettled = bounds[component + 1] - bounds[component] > 1, 0
        for _ in range(most_sweeps):
            unsettled = 0
            for place in range(bounds[component], bounds[component + 1]):
                job, first, stop = np.uint64(order[place]), starts[order[place]], starts[order[place] + 1]
                if first == stop:
                    continue
                for lane in range(lanes):
                    best[lane], leader[lane] = 0.0 if stay else -1e300, first
                for step in range(first, stop):
                    following = target[step]
                    loops |= following == job
                    for criterion in range(3, payoffs.shape[1]):
                        kept, payoff = 1.0 * (criterion > 3), payoffs[step, criterion]
                        for lane in range(lanes):
                            further[lane] = kept * further[lane] + payoff * weights[criterion, lane]
                    a, b, c = payoffs[step, 0], payoffs[step, 1], payoffs[step, 2]
                    for lane in range(lanes):
                        reward = a * weights[0, lane] + b * weights[1, lane] + c * weights[2, lane] + further[lane]
                        utility = reward + gamma * values[following, column + lane]
                        leader[lane] = step if utility > best[lane] else leader[lane]
                        best[lane] = max(best[lane], utility)
                for lane in range(lanes):
                    unsettled |= abs(best[lane] - values[job, column + lane]) > tolerance
                    values[job, column + lane] = best[lane]
                if len(leading) and first < stop:
                    for lane in range(lanes):
                        leading[leader[lane]] = True
            if not loops or not unsettled:
                break
        all_settled &= not loops or not unsettled
    return all_settled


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
