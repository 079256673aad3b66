"""`mul_d` beside QuantEcon's DiscreteDP."""

import numpy as np
import scipy.sparse as sp
from quantecon.markov import DiscreteDP

import careergraph as cg
from benchmarks.timing import best_of, report, timed

GAMMA = 0.7
# All 121 vectors that the paper counts, those with a negative last weight included.
WEIGHTS = np.array([(i / 10, j / 10, 1 - i / 10 - j / 10) for i in range(11) for j in range(11)])


def skewed_graph(jobs, moves):
    """A few hub jobs and a long tail, with payoffs of the paper's three kinds."""
    random = np.random.default_rng(0)
    popularity = random.permutation(np.arange(1, jobs + 1) ** -0.7)
    ends = random.choice(jobs, (2, int(moves * 1.3)), p=popularity / popularity.sum())
    ends[:, 0] = 0, jobs - 1
    _, first = np.unique(ends[0] * jobs + ends[1], return_index=True)
    source, target = ends[:, np.sort(first[ends[0, first] != ends[1, first]])[:moves]]
    order = np.lexsort((target, source))
    source, target = source[order], target[order]
    level, desirability = random.normal(size=jobs), np.log(popularity)
    gains = [value[target] - value[source] for value in (level, desirability)]
    return source, target, np.column_stack([-random.lognormal(0, 0.6, len(source)), *gains])


def quantecon_solver(source, target, payoffs, jobs):
    """The problem is set up once, and each vector starts from the values of the one before."""
    ends = np.setdiff1d(np.arange(jobs), source)
    order = np.argsort(np.r_[source, ends], kind="stable")
    state, following = np.r_[source, ends][order], np.r_[target, ends][order]
    payoffs = np.vstack([payoffs, np.zeros((len(ends), 3))])[order]
    moves = sp.csr_matrix((np.ones(len(state)), following, np.arange(len(state) + 1)), shape=(len(state), jobs))
    problem = DiscreteDP(np.zeros(len(state)), moves, GAMMA, state, following)

    def solve(method, weights):
        values = [None]
        for vector in weights:
            problem.R = payoffs @ vector
            values.append(problem.solve(method, v_init=values[-1], epsilon=1e-8, max_iter=1000).v)
        return np.column_stack(values[1:])

    return solve


def compare(name, jobs, moves, target_ratio):
    source, target, payoffs = skewed_graph(jobs, moves)
    solve = quantecon_solver(source, target, payoffs, jobs)
    trials = {
        method: best_of(2, lambda method=method: solve(method, WEIGHTS[56:59]))[0][0] for method in ("vi", "mpi", "pi")
    }
    fastest = min(trials, key=trials.get)

    def ours():
        return cg.mul_d(source, target, payoffs, WEIGHTS, GAMMA)

    before, _ = best_of(3, ours)[0]
    peer_time, expected = timed(solve, fastest, WEIGHTS)
    after, values = best_of(2, ours)[0]
    np.testing.assert_allclose(values, expected, atol=1e-6)
    report(f"mul_d, {name}", min(before, after), f"QuantEcon ({fastest})", peer_time, target_ratio)


def paper_size():
    compare("255,691 jobs and 265,533 moves", 255_691, 265_533, 30)


def dense():
    compare("50,000 jobs and 2 million moves", 50_000, 2_000_000, 15)
