"""How uncertain each level is, relative to the mean level of its own ladder.

That is the diagonal of (L + ridge I)^-1 with the ladder's common offset taken out. It is exact for ladders of up to
EXACT_TITLES titles. Larger ones are sampled: perturb the data, solve again, and see how far each level moves.
"""

import numpy as np
import scipy.sparse as sp
from scipy.linalg import lapack

from careergraph.arrays import Array, offsets, sort_order
from careergraph.cores import on_all_cores
from careergraph.errors import ConvergenceError

EXACT_TITLES = 2000
SAMPLES = 64


def relative_variances(
    source: Array, target: Array, weight: Array, ridge: float, ladder: Array, exact_titles: int = EXACT_TITLES
) -> Array:
    order = sort_order(ladder)
    bounds = offsets(ladder[order], int(ladder.max(initial=-1)) + 1)
    local = np.empty(len(ladder), np.int64)
    local[order] = np.arange(len(ladder)) - bounds[ladder[order]]
    by_ladder = sort_order(ladder[source])
    pair_bounds = offsets(ladder[source][by_ladder], len(bounds) - 1)
    low, high, weight = local[source[by_ladder]], local[target[by_ladder]], weight[by_ladder]
    variance = np.zeros(len(ladder))

    def fill(numbers: Array) -> None:
        for number in numbers:
            pairs, titles = slice(*pair_bounds[number : number + 2]), order[bounds[number] : bounds[number + 1]]
            method = _exact if len(titles) <= exact_titles else _sampled
            variance[titles] = method(low[pairs], high[pairs], weight[pairs], ridge, len(titles))

    sizes = np.diff(bounds)
    largest_first = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > 1)]
    on_all_cores(fill, [largest_first[first::16] for first in range(16)])
    return variance


def _exact(source: Array, target: Array, weight: Array, ridge: float, size: int) -> Array:
    links = np.bincount(source * size + target, weight, size * size).reshape(size, size)
    links = links + links.T
    degree = links.sum(axis=1)
    # Giving the offset a precision of its own keeps the matrix well conditioned, and is then taken out exactly.
    offset_precision = degree.mean()
    precision = offset_precision / size - links
    precision[np.diag_indices(size)] += degree + ridge
    factor, _ = lapack.dpotrf(precision.T, lower=True, overwrite_a=True)
    inverse_factor, _ = lapack.dtrtri(factor, lower=True, overwrite_c=True)
    variance: Array = np.einsum("ij,ij->j", inverse_factor, inverse_factor) - 1 / (size * (offset_precision + ridge))
    return np.maximum(variance, 0)


def _sampled(source: Array, target: Array, weight: Array, ridge: float, size: int) -> Array:
    links = sp.csr_matrix((weight, (source, target)), shape=(size, size))
    links = links + links.T
    diagonal = np.asarray(links.sum(axis=1)) + ridge
    random = np.random.default_rng(0)
    pairs = np.arange(len(source))
    shake = sp.csr_matrix((np.r_[np.sqrt(weight), -np.sqrt(weight)], (np.r_[source, target], np.r_[pairs, pairs])))
    residual = shake @ random.choice([-1.0, 1.0], (len(source), SAMPLES))
    residual += np.sqrt(ridge) * random.choice([-1.0, 1.0], (size, SAMPLES))
    residual -= residual.mean(axis=0)
    x, direction, previous = np.zeros_like(residual), np.zeros_like(residual), np.ones(SAMPLES)
    for _ in range(10_000):
        scaled = residual / diagonal
        current = np.einsum("ij,ij->j", residual, scaled)
        if current.max() < 1e-5 * size:
            # A title's variance given its neighbours is known exactly, so only theirs needs the samples.
            through_neighbours = links @ (x - x.mean(axis=0)) / diagonal
            variance: Array = np.mean(through_neighbours**2, axis=1) + 1 / diagonal[:, 0]
            return variance
        direction = scaled + current / previous * direction
        product = diagonal * direction - links @ direction
        step = current / np.einsum("ij,ij->j", direction, product)
        x += step * direction
        residual -= step * product
        previous = current
    raise ConvergenceError("The levels' error bars did not settle.")
