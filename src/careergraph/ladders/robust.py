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
    crossing_step = 1.0 if premium is None else premium
    weight, level, by_words = moves, np.zeros(len(cue)), np.zeros(len(cue))
    for remaining in reversed(range(ROUNDS)):
        expected = np.where(crossing, crossing_step, 1.0) + lean
        tolerance = ROUND_TOLERANCE if remaining else FINAL_TOLERANCE
        level = solve(graph, weight, expected, TITLE_RIDGE, tolerance, level, by_words)
        by_words = _word_effects(level, words, ladder) if remaining else by_words
        gap = graph.gaps(level)
        weight = moves / np.maximum(1, np.maximum((gap - expected) / LINEAR_ABOVE, (expected - gap) / LINEAR_BELOW))
        if estimating:
            across, inside = (np.average(gap[which], weights=moves[which]) for which in (crossing, ~crossing))
            crossing_step = float(np.clip(across / max(inside, 0.5), 0, 1))
    unit = _typical_promotion(gap[~crossing], moves[~crossing])
    gained = float(np.average(gap[crossing], weights=moves[crossing])) / unit if crossing.any() else None
    return Levels(level / unit, gained)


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
    return float(np.clip(weighted_quantile(gap[rising], moves[rising]), 0.8, 1.25)) if rising.any() else 1.0


def level_sd(source: Array, target: Array, moves: Array, level: Array, ladder: Array) -> Array:
    gap, of_pair = level[target] - level[source], ladder[source]
    misfit = ratio(sum_by(of_pair, (gap - np.rint(gap)) ** 2, len(level)), np.bincount(of_pair, minlength=len(level)))
    weight = 1 / (MOVE_SD**2 / moves + MISFIT * misfit[of_pair])
    sd: Array = np.sqrt(relative_variances(source, target, weight, 0.0, ladder))
    return sd
