"""How uncertain each level is, relative to the mean level of its own ladder.

That is the diagonal of (L + ridge I)^-1 with the ladder's common offset taken out. It is exact for ladders of up to
EXACT_TITLES titles: more if the ladder is thin, and fewer if there are very many large ladders. Larger ones are
sampled: perturb the data, solve again, and see how far each level moves.
"""

import numpy as np

from careergraph.errors import ConvergenceError
from careergraph.methods.ladders.graph import Graph
from careergraph.methods.ladders.laplacian import MAX_ITERATIONS, Matrix
from careergraph.support.arrays import Array, Floats, Ids
from careergraph.support.compiled import many_passes, vector_kernel
from careergraph.support.simd import SIMD_WIDTH, largest, load, simd_table, store

EXACT_TITLES = 2000
_EXACT_WORK = 2e10  # the sum of the cubes of the sizes of the ladders that are solved exactly
_ALWAYS_EXACT_TITLES = 200
# A ladder with so few pairs is the hardest to sample and the easiest to invert, so it counts as that much smaller.
_THIN_PAIRS_PER_TITLE, _THIN_DISCOUNT = 2, 3


def relative_variances(graph: Graph, weight: Floats, ridge: float, exact_titles: int | None = None) -> Floats:
    """Each title's variance, from each pair's weight. A ladder with more than `exact_titles` is sampled."""
    sizes = graph.titles_per_ladder
    is_thin = graph.entries_per_ladder <= 2 * _THIN_PAIRS_PER_TITLE * sizes
    effort = np.where(is_thin, sizes / _THIN_DISCOUNT, sizes)
    affordable = np.sort(effort)[np.cumsum(np.sort(effort) ** 3) <= _EXACT_WORK]
    is_exact = effort <= np.clip(affordable.max(initial=0), _ALWAYS_EXACT_TITLES, EXACT_TITLES)
    if exact_titles is not None:
        is_exact = sizes <= exact_titles
    matrix = (graph.starts, graph.neighbour, weight[graph.pair], float(ridge))
    variance = np.zeros(len(graph.title))

    def invert(spans: Ids) -> None:
        width = -(-int(np.diff(spans).max()) // SIMD_WIDTH)
        _exact(matrix, spans, simd_table(SIMD_WIDTH * width**2), variance)

    def sample(spans: Ids) -> None:
        for low, high in spans.tolist():
            variance[low:high] = _sampled(graph, matrix, low, high)

    graph.by_ladders(invert, is_exact & (sizes > 1))
    graph.by_ladders(sample, ~is_exact & (sizes > 1))
    return np.maximum(variance, 0)[graph.position]


@vector_kernel
def _exact(matrix: Matrix, spans: Ids, scratch: Floats, variance: Floats) -> None:
    """Sets the variances of the ladders in `spans`, by inverting each one's matrix.

    Z is the inverse with the last title tied down by a precision t, which keeps it well conditioned. With u = Z 1,
    and C taking out the mean, Sherman and Morrison's formula unties it:

        C Z C + ridge (C u)(C u)' / (t u[-1])
    """
    starts, neighbour, weight, ridge = matrix
    for ladder in range(len(spans)):
        low, size = np.int64(spans[ladder, 0]), np.int64(spans[ladder, 1] - spans[ladder, 0])
        width = -(-size // SIMD_WIDTH)
        table = scratch[: size * width].reshape(size, width * SIMD_WIDTH)
        table[:] = 0
        for row in range(size):
            table[row, row] = ridge
            for entry in range(starts[low + row], starts[low + row + 1]):
                table[row, row] += weight[entry]
                table[row, neighbour[entry] - low] -= weight[entry]
        tie = table[size - 1, size - 1]
        table[size - 1, size - 1] += tie
        _invert(table, scratch)
        sums, mean = np.zeros(size), 0.0
        for row in range(size):
            for column in range(np.uint64(size)):
                sums[row] += table[row, column]
            mean += sums[row] / size
        for row in range(size):
            centred = table[row, row] - (2 * sums[row] - mean) / size
            variance[low + row] = centred + ridge * (sums[row] - mean) ** 2 / (tie * sums[size - 1])


@vector_kernel
def _invert(table: Floats, lanes: Floats) -> None:
    """Inverts `table` in place, by L D L' and Takahashi's recurrence. `lanes` is the same memory, SIMD_WIDTH to a row.

    Titles with few pairs come first, so most multipliers are zero, and the rows that they would add are skipped.
    """
    size = len(table)
    rows, factors, pivots = np.empty(size, np.int64), np.empty(size), np.empty(size)
    for k in range(size):
        count = np.int64(0)
        for earlier in range(k):
            rows[count], factors[count] = earlier, table[earlier, k] * pivots[earlier]
            count += factors[count] != 0
        _take_away(lanes, table.shape[1] // SIMD_WIDTH, k, rows, factors, count, 1.0)
        pivots[k] = 1 / table[k, k]
    for k in range(size - 1, -1, -1):
        count = np.int64(0)
        for later in range(k + 1, size):
            rows[count], factors[count] = later, table[k, later] * pivots[k]
            count += factors[count] != 0
        _take_away(lanes, table.shape[1] // SIMD_WIDTH, k, rows, factors, count, 0.0)
        table[k, k] = pivots[k]
        for i in range(count):
            table[k, k] -= factors[i] * table[k, rows[i]]
        for later in range(k + 1, size):
            table[later, k] = table[k, later]


@vector_kernel
def _take_away(lanes: Floats, width: int, k: int, rows: Ids, factors: Floats, count: np.int64, kept: float) -> None:
    """From the diagonal on, row k becomes `kept` times itself, less each of `rows` times its factor."""
    for part in range(k // SIMD_WIDTH, width):
        total = kept * load(lanes, k * width + part)
        for i in range(count):
            total = total - factors[i] * load(lanes, rows[i] * width + part)
        store(lanes, k * width + part, total)


def _sampled(graph: Graph, matrix: Matrix, low: int, high: int) -> Floats:
    """One ladder's variances, from SIMD_WIDTH samples in single precision."""
    entries = slice(graph.starts[low], graph.starts[high])
    own = (
        graph.starts[low : high + 1] - graph.starts[low],
        graph.neighbour[entries] - np.uint32(low),
        matrix[2][entries].astype(np.float32),
        matrix[3],
    )
    x, residual, direction, product = (simd_table(high - low, np.float32) for _ in range(4))
    diagonal = _perturb(own, graph.pair[entries], graph.sign[entries], residual)
    residual -= residual.mean(axis=0, dtype=float).astype(np.float32)
    if not _solve_samples(own, diagonal, x, residual, direction, product):
        raise ConvergenceError("The levels' error bars did not settle.")
    # A title's variance given its neighbours is known exactly, so only their mean needs the samples.
    x -= x.mean(axis=0, dtype=float).astype(np.float32)
    _multiply(own, x, product)
    x -= product / diagonal[:, None]
    variance: Floats = np.einsum("ij,ij->i", x, x) / SIMD_WIDTH + 1 / diagonal
    return variance


@vector_kernel
def _perturb(matrix: Matrix, pair: Ids, sign: Array, noise: Floats) -> Floats:
    """Fill `noise` with samples whose covariance is the matrix, and return its diagonal."""
    starts, _, weight, ridge = matrix
    diagonal = np.empty(len(noise), np.float32)
    for position in range(len(noise)):
        diagonal[position] = ridge
        _add_signs(noise, position, np.uint64(2 * position + 1), np.float32(np.sqrt(ridge)))
        for entry in range(starts[position], starts[position + 1]):
            diagonal[position] += weight[entry]
            _add_signs(noise, position, np.uint64(2 * pair[entry]), np.float32(sign[entry] * np.sqrt(weight[entry])))
    return diagonal


@vector_kernel
def _add_signs(noise: Floats, position: int, seed: np.uint64, amount: np.float32) -> None:
    """Each lane's sign is a bit of SplitMix64, so both ends of a pair draw the same."""
    bits = (seed + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    signs = np.uint32(bits >> np.uint64(32))
    for lane in range(np.uint64(noise.shape[1])):
        noise[np.uint64(position), lane] += amount if np.uint32(signs >> np.uint32(lane)) & np.uint32(1) else -amount


@many_passes
@vector_kernel
def _solve_samples(
    matrix: Matrix, diagonal: Floats, x: Floats, residual: Floats, direction: Floats, product: Floats
) -> bool:
    """Conjugate gradients in every lane at once."""
    zero = load(x, 0)
    previous = zero + 1
    for _ in range(MAX_ITERATIONS):
        energy = curvature = zero + 1e-30  # a lane that is already solved must not divide 0 by 0
        for position in range(len(x)):
            energy += load(residual, position) * load(residual, position) * (1 / diagonal[position])
        if largest(energy) < 1e-5 * len(x):
            return True
        turn = energy / previous
        for position in range(len(x)):
            store(
                direction,
                position,
                load(residual, position) * (1 / diagonal[position]) + turn * load(direction, position),
            )
        _multiply(matrix, direction, product)
        for position in range(len(x)):
            curvature += load(direction, position) * load(product, position)
        length, previous = energy / curvature, energy
        for position in range(len(x)):
            store(x, position, load(x, position) + length * load(direction, position))
            store(residual, position, load(residual, position) - length * load(product, position))
    return False


@vector_kernel
def _multiply(matrix: Matrix, x: Floats, out: Floats) -> None:
    starts, neighbour, weight, ridge = matrix
    for position in range(len(x)):
        own = load(x, position)
        total = ridge * own
        for entry in range(starts[position], starts[position + 1]):
            total += weight[entry] * (own - load(x, neighbour[entry]))
        store(out, position, total)
