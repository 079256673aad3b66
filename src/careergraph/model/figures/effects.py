"""The one table of effects: an outcome, who and where, what was seen, and how sure it is. Nothing here is rounded.

An effect sets some people beside others: a group beside the rest (`gaps.py`), some years beside the others (also
there), or a job or family beside its peers (`standing.py`). Whether it is clear is decided here, once. Every `finding`
column reads that, and the memo tells the strongest of those that are.

The risk of calling anything clear where nothing differs is one in twenty, over the whole search. It is shared equally
among outcomes and ways to split people, then among contrasts and kinds of segment, and last among segments by how much
evidence each has. So hundreds of thin jobs do not drown one busy step (Genovese, Roeder and Wasserman, 2006).
"""

import numpy as np
import pandas as pd

from careergraph.model.figures.events import has_reasons
from careergraph.model.figures.scope import Scope
from careergraph.model.floor import HIDDEN_AMONG, Floor
from careergraph.support.arrays import Array, Counts, Floats, Ids, Mask, ratio
from careergraph.support.tables import Table, Texts

UP, LEFT, RESIGNED, PAY = "up", "left", "resigned", "pay"
_RISK = 0.05
_OUTCOMES_OF_A_GROUP, _OTHER_SEARCHES = 3, 4  # the others are two outcomes, by place and by time
LEAST_GAP = {UP: 0.1, LEFT: 0.1, RESIGNED: 0.1, PAY: 0.02}  # in logs. A smaller one is no finding, however sure


class Effects(Table):
    """Of one contrast in one outcome, a row for each segment."""

    scope: Texts  # all, family, band, job or step
    segment: Ids
    target: Ids  # of a step, or else -1
    seen: Floats  # the events of those whom it is about. NaN for pay
    years: Floats  # their time at risk
    people: Counts
    log_ratio: Floats  # like for like
    variance: Floats
    crude_ratio: Floats
    information: Floats  # how much evidence there is. It says nothing of the result
    p_value: Floats
    risk: Floats  # its share of the whole search's
    fewest: Array  # the events, or for pay the people, of the side that has fewer
    is_thin: Mask  # too few people on one side had the outcome for a ratio to be shown
    confidential: Mask  # beside other figures, it would be that of a few people

    def is_clear(self, outcome: str) -> Mask:
        return (self.p_value <= self.risk) & (np.abs(self.log_ratio) >= LEAST_GAP[outcome])


def exit_outcome(scope: Scope) -> str:
    """The one that is searched: resigning, where the data has reasons."""
    return RESIGNED if scope.derived(has_reasons) else LEFT


def with_risks(scope: Scope, effects: Effects, contrasts: int) -> Effects:
    """Gives each row its share of the risk. `contrasts` is how many like this one the search makes."""
    searches = _OTHER_SEARCHES + _OUTCOMES_OF_A_GROUP * len(scope.record.coverage.groups)
    kind, kinds = pd.factorize(effects.scope)
    of_its_kind = ratio(effects.information, np.bincount(kind, effects.information)[kind], 0)
    return effects.replace(risk=_RISK / searches / contrasts / max(len(kinds), 1) * of_its_kind)


def shows_other_exits(floor: Floor, resigned: Array, left: Array) -> Mask:
    """Whether a count of resignations, beside that of all leavers, would tell how a few people left."""
    is_telling: Mask = (left - resigned < floor.people) & (resigned < HIDDEN_AMONG)
    return is_telling
