"""Up, sideways or down."""

import numpy as np

from careergraph.support.arrays import Array

REAL_STEP = 0.5  # a gap nearer to one promotion than to none
MOVERS_FOR_A_FIRM_LEVEL = 10


def directions(gap: Array) -> Array:
    """A word for each gap in the default ranker's levels, or None where the gap is unknown."""
    words = np.array(["down", "sideways", "up", None], object)
    return words[np.where(np.isnan(gap), 3, 1 + (gap >= REAL_STEP) - (gap <= -REAL_STEP))]


def is_thin(level: Array, movers: Array) -> Array:
    """Whether a level rests on only a handful of people's moves."""
    thin: Array = ~np.isnan(level) & (movers < MOVERS_FOR_A_FIRM_LEVEL)
    return thin
