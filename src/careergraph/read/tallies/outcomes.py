"""The codes in the tally of spells."""

from enum import IntEnum

import numpy as np

from careergraph.support.arrays import Counts, Floats, Mask

# An outcome is the org job moved to, or one of these.
LEFT = -2
ONGOING = -3
RECLASSIFIED = -4  # or any other end that is neither a move nor leaving, as when an employer's rosters stop
# The entry of a spell that counts in no wait. A spell whose start is unknown has, as its months, UNKNOWN less the
# months for which it was seen.
UNKNOWN = -1
ALREADY_THERE = -2  # the entry of a spell that began at an unknown time before it was first watched

RISES_PER_LOG = 200  # a raise is tallied in bins half a percent wide
MOST_RISE = 400
NO_PAY = -MOST_RISE - 1


class Mark(IntEnum):
    """A bit that is set on a person's first spell of its kind, so that marked spells count distinct people.

    The last four instead say how a spell stands among its person's others.
    """

    ORG_TITLE_PAIR = 1  # from this org title to that one, or to that ending
    JOB_PAIR = 2
    TIMED = 8  # from this title to that one, with known months
    DEPARTURE = 32  # a move from this title
    FRESH_PAY = 128  # unlike the others, this is on every move whose new pay was seen within a year or so
    FIRST_IN_GROUP = 256  # with this value of the first group column. Each next column has the next bit

    HELD_BEFORE = 4  # the person had this title in an earlier spell
    RETURNS = 64  # it ends in a move to such a title
    HAS_EARLIER = 16
    HAS_LATER = 16384


# A rehired person's returns to an organization that they had left. The first ones count distinct people.
FIRST_RETURN = 1
LATER_RETURN = 2

WEIGHTS_PER_LOG = 200  # a sampling weight is tallied in bins half a percent wide
_NO_WEIGHT = 1e-15
_TENURE_EDGES = (1, 2, 3, 4, 6, 8, 10, 15, 20)  # years


def weight_bins(weights: Floats) -> Counts:
    bins: Floats = np.rint(np.log(np.clip(weights, _NO_WEIGHT, 1 / _NO_WEIGHT)) * WEIGHTS_PER_LOG)
    return bins.astype(np.int32)


def weights_of(bins: Counts) -> Floats:
    return np.exp(bins / WEIGHTS_PER_LOG)


def tenure_range(months: Counts, is_known: Mask) -> Counts:
    """Returns the range of tenure within which people are compared. An unknown start's is negative, by time seen."""
    served = np.searchsorted(_TENURE_EDGES, months // 12, "right")
    return np.where(is_known, served, -1 - served)
