"""What counts as a step, in level or in a title's rank."""

from careergraph.support.arrays import Floats, Mask

REAL_STEP = 0.5  # a gap nearer to one promotion than to none
_MOST_SENIORITY_IN_A_STEP = 1.5


def is_next_rank(is_same_series: Mask, rise_in_seniority: Floats) -> Mask:
    """Whether each move is to the next rank in the same work, as from Clerk I to Clerk II, or to Senior Clerk."""
    return is_same_series & (rise_in_seniority > 0) & (rise_in_seniority <= _MOST_SENIORITY_IN_A_STEP)
