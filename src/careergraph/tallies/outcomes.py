"""The codes in the tally of spells."""

from enum import IntEnum

# An outcome is the org job moved to, or one of these.
LEFT = -2
ONGOING = -3
# The entry of a spell that counts in no wait, and months that are not known. A move whose start is unknown has
# UNKNOWN less the months for which the job was seen, since its wait was at least that.
UNKNOWN = -1


class Mark(IntEnum):
    """Each is set on a person's first spell of its kind, so marked spells count distinct people."""

    ORG_TITLE_PAIR = 1  # from this org title to that one, or to that ending
    JOB_PAIR = 2
    ORG_TITLE_TO_JOB = 4
    TIMED = 8  # from this title to that one, with known months
    OBSERVED = 16  # the same, within the observed window
    DEPARTURE = 32  # a move from this title
    ARRIVAL = 64  # a move into that title
