"""The Gaussian Bayesian network of Xu, Yu, Guo, Teng and Xiong (IJCAI 2018).

A move from title i to j after t months gives the difficulty d = g(t), with t at least 1:

    r_i ~ N(mu0, sigma0^2)        d ~ N(r_j - r_i, 2 beta^2 + s_ij^2)

s_ij^2 is the pair's sample variance of d, or the pooled within-pair variance for a pair timed once. A move of
unknown length (NaN) takes its pair's mean difficulty, or else the overall mean.

`online_ranks` is the paper's Algorithm 1. `exact_ranks` is the posterior of the same model, which has no order.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from careergraph.arrays import Array, group_ids, ratio, sum_by
from careergraph.compiled import kernel
from careergraph.ladders.laplacian import Graph, ladders_of, solve
from careergraph.ladders.variances import relative_variances

TRANSFORMS: dict[str, Callable[[Array], Array]] = {
    "log": np.log,
    "sqrt": np.sqrt,
    "cbrt": np.cbrt,
    "fourth-root": lambda months: months**0.25,
}
INVERSES: dict[str, Callable[[Array], Array]] = {
    "log": np.exp,
    "sqrt": lambda gap: np.maximum(gap, 0) ** 2,
    "cbrt": lambda gap: np.maximum(gap, 0) ** 3,
    "fourth-root": lambda gap: np.maximum(gap, 0) ** 4,
}
_MONTHS_IF_NONE_IS_KNOWN = 24.0


@dataclass(frozen=True)
class Parameters:
    transform: str = "log"
    beta: float = 1.0
    mu0: float = 0.0
    sigma0: float = 5.0


@dataclass(frozen=True)
class Ranks:
    """`variance` is the paper's. `level_sd` leaves out the unknown offset that a whole ladder shares."""

    mean: Array
    variance: Array
    level_sd: Array


def _difficulties(
    source: Array, target: Array, months: Array, count: Array, parameters: Parameters
) -> tuple[Array, Array, Array, Array]:
    """Per move its difficulty and its pair; per pair one of its moves, and the variance of a move."""
    pair, member = group_ids(source, target)
    transform = TRANSFORMS[parameters.transform]
    known = ~np.isnan(months)
    difficulty = transform(np.where(known, np.maximum(months, 1), _MONTHS_IF_NONE_IS_KNOWN))
    timed, total = (sum_by(pair, amount * known * count, len(member)) for amount in (1.0, difficulty))
    if known.any():
        difficulty = np.where(known, difficulty, ratio(total, timed, total.sum() / timed.sum())[pair])
    scatter = sum_by(pair, known * count * (difficulty - ratio(total, timed, 0)[pair]) ** 2, len(member))
    freedom = np.maximum(timed - 1, 0)
    spread = ratio(scatter, freedom, scatter.sum() / max(freedom.sum(), 1))
    return difficulty, pair, member, 2 * parameters.beta**2 + spread


def exact_ranks(source: Array, target: Array, months: Array, count: Array, size: int, parameters: Parameters) -> Ranks:
    difficulty, pair, member, noise = _difficulties(source, target, months, count, parameters)
    moves = sum_by(pair, count, len(member))
    mean_difficulty = sum_by(pair, count * difficulty, len(member)) / moves
    source, target, weight, ridge = source[member], target[member], moves / noise, parameters.sigma0**-2
    ladder = ladders_of(source, target, size)
    titles = np.bincount(ladder)[ladder]
    mean = solve(Graph.of(source, target, size), weight, mean_difficulty, ridge, tolerance=1e-10)
    mean -= sum_by(ladder, mean, size)[ladder] / titles  # no move says anything of a ladder's offset
    relative = relative_variances(source, target, weight, ridge, ladder)
    return Ranks(mean + parameters.mu0, relative + parameters.sigma0**2 / titles, np.sqrt(relative))


def online_ranks(
    source: Array,
    target: Array,
    months: Array,
    size: int,
    parameters: Parameters,
    prior: tuple[Array, Array] | None = None,
) -> Ranks:
    """Moves are taken in the order given. A title still at (mu0, sigma0^2) in `prior` counts as new."""
    difficulty, pair, _, noise = _difficulties(source, target, months, np.ones(len(source)), parameters)
    mean, variance = np.full(size, float(parameters.mu0)), np.full(size, float(parameters.sigma0) ** 2)
    if prior is not None:
        mean[: len(prior[0])], variance[: len(prior[1])] = prior
    seen = (mean != parameters.mu0) | (variance != parameters.sigma0**2)
    _update(source.astype(np.int64), target.astype(np.int64), difficulty, noise[pair], mean, variance, seen)
    return Ranks(mean, variance, np.sqrt(variance))


@kernel
def _update(
    source: Array, target: Array, difficulty: Array, noise: Array, mean: Array, variance: Array, seen: Array
) -> None:
    for move in range(len(source)):
        i, j = source[move], target[move]
        if seen[i] != seen[j]:
            mean[i] = mean[j] = mean[i] if seen[i] else mean[j]
        seen[i] = seen[j] = True
        total = variance[i] + variance[j] + noise[move]
        surprise = difficulty[move] - (mean[j] - mean[i])
        mean[i] -= variance[i] * surprise / total
        mean[j] += variance[j] * surprise / total
        variance[i] *= 1 - variance[i] / total
        variance[j] *= 1 - variance[j] / total
