"""Levels for a table of moves. Flows between whole occupations run both ways about equally, and then give none."""

import numpy as np

from careergraph.model import levels
from careergraph.model.schema import Pairs, Ranking
from careergraph.support.arrays import Array, weighted_quantile

LEAST_GOING_UP = 0.6
_PAY_PER_LEVEL = 1.2


def share_going_up(pairs: Pairs, nodes: levels.Nodes, seed: int) -> float:
    """Of a random half of the moves, by the levels that the other half gives. Chance is 0.5."""
    half = np.random.default_rng(seed).binomial(pairs.moves, 0.5)
    level = levels.rank(pairs.replace(moves=half).take(half > 0), nodes).level
    rises = (np.sign(np.nan_to_num(level[pairs.target] - level[pairs.source])) + 1) / 2
    return float(rises @ (pairs.moves - half) / max((pairs.moves - half).sum(), 1))


def levels_by_pay(pay: Array, people: Array) -> Ranking:
    """A level is a fifth more pay, and 0 is the median."""
    is_paid = ~np.isnan(pay)
    level = np.log(pay / weighted_quantile(pay[is_paid], people[is_paid])) / np.log(_PAY_PER_LEVEL)
    return Ranking(
        ladder=np.where(is_paid, 1, 1 + np.cumsum(~is_paid)).astype(np.int32), level=level, level_sd=level * np.nan
    )
