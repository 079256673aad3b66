"""The rankers other than the default, run on demand from a model's tallies."""

import numpy as np

from careergraph.errors import Cure, QueryError
from careergraph.ladders import baselines, gbn
from careergraph.model.record import Record
from careergraph.model.steps import between
from careergraph.options.settings import Settings
from careergraph.support.arrays import Array, Columns, add_up, position_in, take

MOST_PAIRS_TO_LAYER = 200_000


def moves_between(record: Record, rungs: Array) -> Columns:
    """The moves among some rungs, numbered by their place in that sorted array, with NaN for unknown months."""
    positions = record.tables.read("positions")
    place = position_in(rungs, positions["rung"])
    everything = {} if (place >= 0).all() else {"position": positions["position"][place >= 0]}
    spells = between(
        record.tables.read("spells", ("position", "outcome", "months", "gap", "spells"), **everything), place
    )
    spells = take(spells, spells["target"] >= 0)
    keys = {
        "source": spells["source"],
        "target": spells["target"],
        "months": np.maximum(spells["months"] + spells["gap"], -1),
    }
    moves = add_up(keys, moves=spells["spells"])
    return moves | {"months": np.where(moves["months"] >= 0, moves["months"], np.nan)}


def rank_with(method: str, moves: Columns, size: int, settings: Settings) -> tuple[Array, Array]:
    """Levels in the method's own units, and their standard deviations, which are NaN if it has none."""
    source, target, months, count = (moves[name] for name in ("source", "target", "months", "moves"))
    parameters = gbn.Parameters(settings.transform, settings.beta, settings.mu0, settings.sigma0)
    if method == "gbn":
        ranks = gbn.exact_ranks(source, target, months, count, size, parameters)
        return ranks.mean, ranks.level_sd
    if method in ("gbn-online", "trueskill"):  # these depend on the order of moves
        shuffled = np.random.default_rng(settings.seed).permutation(np.repeat(np.arange(len(count)), count))
        if method == "trueskill":
            return baselines.trueskill(source[shuffled], target[shuffled], size)
        ranks = gbn.online_ranks(source[shuffled], target[shuffled], months[shuffled], size, parameters)
        return ranks.mean, ranks.level_sd
    pairs = add_up({"source": source, "target": target}, moves=count)
    if method != "springrank" and len(pairs["moves"]) > MOST_PAIRS_TO_LAYER:
        raise QueryError(
            f"{method} takes at most {MOST_PAIRS_TO_LAYER:,} pairs of titles.", Cure("Narrow it with {}.", "org")
        )
    solver = {"springrank": baselines.springrank, "agony": baselines.agony, "dot": baselines.dot}[method]
    return solver(pairs["source"], pairs["target"], pairs["moves"], size), np.full(size, np.nan)
