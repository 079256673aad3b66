"""How uncertain each level is, relative to the mean level of its own ladder.

That is the diagonal of (L + ridge I)^-1 with the ladder's common offset taken out. It is exact for ladders of up to
EXACT_TITLES titles, or fewer if there are very many large ladders. Larger ones are sampled: perturb the data, solve
again, and see how far each level moves.
"""

import numpy as np
from scipy.linalg import lapack

from careergraph.arrays import Array, offsets, sort_order
from careergraph.compiled import vector_kernel
from careergraph.cores import on_all_cores
from careergraph.errors import ConvergenceError
from careergraph.ladders.laplacian import MAX_ITERATIONS, Graph

EXACT_TITLES = 2000
SAMPLES = 32
_EXACT_WORK = 2e10  # the sum of the cubes of the sizes of the ladders that are solved exactly
_ALWAYS_EXACT_TITLES = 200


def relative_variances(
    source: Array, target: Array, weight: Array, ridge: float, ladder: Array, exact_titles: int | None = None
) -> Array:
    order = sort_order(ladder)
    bounds = offsets(ladder[order], int(ladder.max(initial=-1)) + 1)
    local = np.empty(len(ladder), np.int64)
    local[order] = np.arange(len(ladder)) - bounds[ladder[order]]
    by_ladder = sort_order(ladder[source])
    pair_bounds = offsets(ladder[source][by_ladder], len(bounds) - 1)
    low, high, weight = local[source[by_ladder]], local[target[by_ladder]], weight[by_ladder]
    variance = np.zeros(len(ladder))

    sizes = np.diff(bounds)
    affordable = np.sort(sizes)[np.cumsum(np.sort(sizes).astype(float) ** 3) <= _EXACT_WORK]
    most_exact = exact_titles or np.clip(affordable.max(initial=0), _ALWAYS_EXACT_TITLES, EXACT_TITLES)

    def fill(numbers: Array) -> None:
        for number in numbers:
            pairs, titles = slice(*pair_bounds[number : number + 2]), order[bounds[number] : bounds[number + 1]]
            method = _exact if len(titles) <= most_exact else _sampled
            variance[titles] = method(low[pairs], high[pairs], weight[pairs], ridge, len(titles))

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
    graph = Graph.of(source, target, size)
    listed = np.empty(2 * len(weight), np.float32)
    listed[graph.slots] = weight[:, None]
    signs = np.random.default_rng(0).integers(0, 2**SAMPLES, len(weight) + size, np.uint64)
    variance, settled = _solve_samples(
        graph.source, graph.target, weight, signs, graph.starts, graph.neighbour, listed, ridge, SAMPLES
    )
    if not settled:
        raise ConvergenceError("The levels' error bars did not settle.")
    return variance


@vector_kernel
def _solve_samples(
    source: Array, target: Array, weight: Array, signs: Array, starts: Array, neighbour: Array, listed: Array,
    ridge: float, samples: int,
) -> tuple[Array, bool]:  # fmt: skip
    """Conjugate gradients on all the samples at once, in single precision. Each bit of `signs` shakes one sample."""
    size, lanes = len(starts) - 1, np.uint64(samples)
    residual, diagonal = np.zeros((size, samples), np.float32), np.full(size, ridge, np.float32)
    for pair in range(len(weight)):
        low, high, shake = np.uint64(source[pair]), np.uint64(target[pair]), np.float32(np.sqrt(weight[pair]))
        diagonal[low] += weight[pair]
        diagonal[high] += weight[pair]
        for lane in range(lanes):
            residual[low, lane] += shake if (signs[pair] >> lane) & np.uint64(1) else -shake
        for lane in range(lanes):
            residual[high, lane] -= shake if (signs[pair] >> lane) & np.uint64(1) else -shake
    for node in range(size):
        for lane in range(lanes):
            residual[node, lane] += np.sqrt(ridge) * (1 if (signs[len(weight) + node] >> lane) & np.uint64(1) else -1)
    _centre(residual)

    x, direction, product = np.zeros_like(residual), np.zeros_like(residual), np.empty_like(residual)
    energy, previous, curvature = (
        np.zeros(samples, np.float32),
        np.ones(samples, np.float32),
        np.zeros(samples, np.float32),
    )
    for _ in range(MAX_ITERATIONS):
        energy[:] = curvature[:] = 0
        for node in range(size):
            for lane in range(lanes):
                energy[lane] += residual[node, lane] * residual[node, lane] / diagonal[node]
        if energy.max() < 1e-5 * size:
            break
        for node in range(size):
            for lane in range(lanes):
                direction[node, lane] = (
                    residual[node, lane] / diagonal[node] + energy[lane] / previous[lane] * direction[node, lane]
                )
        _pull(starts, neighbour, listed, direction, product)
        for node in range(size):
            for lane in range(lanes):
                product[node, lane] += np.float32(ridge) * direction[node, lane]
                curvature[lane] += direction[node, lane] * product[node, lane]
        for node in range(size):
            for lane in range(lanes):
                x[node, lane] += energy[lane] / curvature[lane] * direction[node, lane]
                residual[node, lane] -= energy[lane] / curvature[lane] * product[node, lane]
        previous[:] = energy
    # A title's variance given its neighbours is known exactly, so only their mean needs the samples.
    _centre(x)
    _pull(starts, neighbour, listed, x, product)
    variance = np.zeros(size)
    for node in range(size):
        for lane in range(lanes):
            variance[node] += (((diagonal[node] - ridge) * x[node, lane] - product[node, lane]) / diagonal[node]) ** 2
        variance[node] = variance[node] / samples + 1 / diagonal[node]
    return variance, energy.max() < 1e-5 * size


@vector_kernel
def _pull(starts: Array, neighbour: Array, listed: Array, x: Array, out: Array) -> None:
    out[:] = 0
    for node in range(len(x)):
        for k in range(starts[node], starts[node + 1]):
            weight, other = listed[k], neighbour[k]
            for lane in range(np.uint64(x.shape[1])):
                out[node, lane] += weight * (x[node, lane] - x[other, lane])


@vector_kernel
def _centre(x: Array) -> None:
    for lane in range(x.shape[1]):
        mean = 0.0
        for node in range(len(x)):
            mean += x[node, lane] / len(x)
        for node in range(len(x)):
            x[node, lane] -= mean
