"""The default ranker. A typical promotion is 1.

    level_t  = own_t + the sum of its words' effects
    expected = 1 + clip(cue_j - cue_i, -0.5, 0.5) * 30 / (30 + n)       for n moves from i to j
    minimise   sum n rho(level_j - level_i - expected) + (0.01 |own|^2 + 0.1 |effects|^2) / 2

rho is quadratic from -1 to +0.1 and linear outside, so a move that skips levels costs little, and sideways moves
and demotions pull with bounded force. It is solved by a fixed number of rounds, each of which
reweights the pairs, solves for the levels, and refits the words' effects.

Moves between employers expect the movers' premium in place of 1, and that is estimated along with the levels.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import LinearOperator, cg

from careergraph.arrays import Array, ratio, sum_by, weighted_quantile
from careergraph.compiled import kernel
from careergraph.errors import ConvergenceError
from careergraph.ladders.laplacian import Graph, solve
from careergraph.ladders.variances import relative_variances

LINEAR_ABOVE, LINEAR_BELOW = 0.1, 1.0
TITLE_RIDGE, WORD_RIDGE = 0.01, 0.1
CUE_LIMIT, CUE_FADES_AT = 0.5, 30.0
ROUNDS = 8
ROUND_TOLERANCE, FINAL_TOLERANCE = 1e-3, 1e-4
MOVE_SD, MISFIT = 0.4, 6.0


@dataclass(frozen=True)
class Levels:
    level: Array
    premium: float | None


def robust_levels(
    source: Array,
    target: Array,
    moves: Array,
    cue: Array,
    words: sp.csr_matrix,
    ladder: Array,
    crossing: Array | None = None,
    premium: float | None = None,
) -> Levels:
    """`crossing` marks the pairs between employers. Their premium is estimated unless it is given."""
    graph, moves = Graph.of(source, target, len(cue)), moves.astype(float)
    crossing = np.zeros(len(moves), bool) if crossing is None else crossing
    estimating = premium is None and crossing.any() and not crossing.all()
    lean = np.clip(graph.gaps(cue), -CUE_LIMIT, CUE_LIMIT) * CUE_FADES_AT / (CUE_FADES_AT + moves)
    expected = lean + np.where(crossing, 1.0 if premium is None else premium, 1.0)
    weight, level, by_words, totals = moves.copy(), np.zeros(len(cue)), np.zeros(len(cue)), sum_by(crossing, moves, 2)
    for remaining in reversed(range(ROUNDS)):
        level = solve(
            graph, weight, expected, TITLE_RIDGE, ROUND_TOLERANCE if remaining else FINAL_TOLERANCE, level, by_words
        )
        by_words = _word_effects(level, words, ladder) if remaining else by_words
        inside, across = ratio(_reweight(graph.source, graph.target, level, moves, expected, crossing, weight), totals)
        if estimating:
            np.add(lean, np.clip(across / max(inside, 0.5), 0, 1), out=expected, where=crossing)
    unit = _typical_promotion(graph.gaps(level)[~crossing], moves[~crossing])
    return Levels(level / unit, float(across / unit) if crossing.any() else None)


@kernel
def _reweight(
    source: Array, target: Array, level: Array, moves: Array, expected: Array, crossing: Array, weight: Array
) -> Array:
    """Set each pair's weight for the next round. Returns the levels gained within employers, and between them."""
    gained = np.zeros(2)
    for pair in range(len(moves)):
        gap = level[target[pair]] - level[source[pair]]
        weight[pair] = moves[pair] / max(
            1, (gap - expected[pair]) / LINEAR_ABOVE, (expected[pair] - gap) / LINEAR_BELOW
        )
        gained[int(crossing[pair])] += moves[pair] * gap
    return gained


def _word_effects(level: Array, words: sp.csr_matrix, ladder: Array) -> Array:
    """What each title's words add up to, by ridge regression of levels on words within ladders."""
    if not words.nnz:
        return np.zeros(len(level))
    titles, by_word = np.bincount(ladder)[ladder], words.T.tocsr()

    def centred(values: Array) -> Array:
        within: Array = values - np.bincount(ladder, values)[ladder] / titles
        return within

    damping, count = WORD_RIDGE / TITLE_RIDGE, words.shape[1]
    normal = LinearOperator(
        (count, count), lambda effects: by_word @ centred(words @ effects) + damping * effects, dtype=float
    )
    effects, failed = cg(
        normal, by_word @ centred(level), M=sp.diags(1 / (np.diff(by_word.indptr) + damping)), rtol=1e-3
    )
    if failed:
        raise ConvergenceError("The effects of the titles' words did not settle.")
    return centred(words @ effects)


def _typical_promotion(gap: Array, moves: Array) -> float:
    """The median gap of the moves that rise by over half a step, held near 1."""
    rising = gap > 0.5
    if not rising.any():
        return 1.0
    thousandths = np.rint(np.clip(gap[rising], 0.8, 1.25) * 1000).astype(np.int32)
    return weighted_quantile(thousandths, moves[rising].astype(np.int64)) / 1000


def level_sd(source: Array, target: Array, moves: Array, level: Array, ladder: Array) -> Array:
    gap, of_pair = level[target] - level[source], ladder[source]
    misfit = ratio(sum_by(of_pair, (gap - np.rint(gap)) ** 2, len(level)), np.bincount(of_pair, minlength=len(level)))
    weight = 1 / (MOVE_SD**2 / moves + MISFIT * misfit[of_pair])
    sd: Array = np.sqrt(relative_variances(source, target, weight, 0.0, ladder))
    return sd
