"""Whether there is enough data for ladders and routes, in figures and in plain words."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from careergraph.methods.estimates.curves import Z_90
from careergraph.model.figures.criteria import is_well_trodden
from careergraph.model.fitting import levels
from careergraph.model.fitting.transitions import Transitions
from careergraph.model.schema import Pairs
from careergraph.read.header.doubts import LadderByChance
from careergraph.read.header.records import Header, Sufficiency
from careergraph.read.tallies.schema import Described, Tallies
from careergraph.support.arrays import Counts, Ids, position_in
from careergraph.support.packed import as_arrays
from careergraph.words.titles.vectors import read_wording

MOVES_TO_PLACE = 5
_MOST_JOBS = 5000  # the most held
_LEAST_HOLDERS = 10  # with fewer, one person's move in and move out would each be judged by the other
_LEAST_JUDGED = 30


def with_sufficiency(tallies: Tallies, transitions: Transitions) -> Header:
    org_titles = tallies.org_titles
    placed = _movers_within(transitions.org_title_pairs, org_titles.organization_id) >= MOVES_TO_PLACE
    counted = [name for name in transitions.job_pairs.column_names if name in Pairs.names() and name != "returns"]
    job_pairs = Pairs(**as_arrays(transitions.job_pairs.read(*counted)))
    steps = job_pairs.take(is_well_trodden(job_pairs, tallies.jobs.title_id, tallies.settings))
    origins = np.unique(steps.source)
    ladder_coverage = float(org_titles.people[placed].sum() / org_titles.people.sum())
    share_held = tallies.job_holding.spells / max(tallies.org_title_holding.spells.sum(), 1)
    route_coverage = float(share_held[origins].sum())
    test = held_out_moves(tallies, job_pairs)
    judged = Sufficiency(
        titles_placed=int(np.count_nonzero(placed)),
        ladder_coverage=round(ladder_coverage, 2),
        enough_for_ladders=_verdict(ladder_coverage),
        held_out_up=test.going_up if test.can_tell else None,
        held_out_moves=test.moves if test.can_tell else None,
        route_steps=len(steps.source),
        jobs_with_a_step=len(origins),
        route_coverage=round(route_coverage, 2),
        enough_for_routes=_verdict(route_coverage),
        kept_for_routes=round(float(share_held.sum()), 2),
    )
    header = tallies.header
    doubts = [LadderByChance(test.going_up)] if test.is_by_chance and not header.coverage.is_table_of_moves else []
    return replace(header, audit=replace(header.audit, sufficiency=judged), doubts=(*header.doubts, *doubts))


def _movers_within(pairs: Pairs, organization: Ids) -> Counts:
    """Returns the people who moved into or out of each org title, without changing employer."""
    inside = pairs.people * (organization[pairs.source] == organization[pairs.target])
    movers = np.zeros(len(organization), inside.dtype)
    for end in (pairs.source, pairs.target):
        np.add.at(movers, end, inside)
    return movers


def _verdict(coverage: float) -> str:
    return "yes" if coverage >= 0.5 else "thin" if coverage > 0 else "no"


class HeldOut(NamedTuple):
    moves: int
    going_up: float  # chance is 0.5

    @property
    def can_tell(self) -> bool:
        return self.moves >= _LEAST_JUDGED

    @property
    def is_by_chance(self) -> bool:
        return self.can_tell and self.going_up < max(0.5 + Z_90 * (0.25 / self.moves) ** 0.5, 0.55)


def held_out_moves(tallies: Tallies, pairs: Pairs) -> HeldOut:
    """A random half of the moves between jobs, by the levels that the other half gives to both their ends."""
    common = np.count_nonzero(tallies.jobs.people >= _LEAST_HOLDERS)
    jobs = np.sort(np.argsort(-tallies.jobs.people, kind="stable")[: np.clip(common, 1, _MOST_JOBS)])
    title, job = tallies.jobs.title_id[jobs], position_in(jobs, np.arange(len(tallies.jobs)))
    is_common = job >= 0
    pairs = pairs.replace(weights=pairs.weighted_moves).take(is_common[pairs.source] & is_common[pairs.target])
    source, target = job[pairs.source], job[pairs.target]
    pairs = Pairs.some(source=source, target=target, moves=pairs.moves, weights=pairs.weights)
    pairs = pairs.take(title[source] != title[target])
    nodes = levels.describe_nodes(
        Described.some(title_id=np.arange(len(jobs)), people=tallies.jobs.people[jobs]),
        tallies.job_holding.take(jobs),
        read_wording([tallies.titles[each] for each in title.tolist()]),
    )
    half = np.random.default_rng(tallies.settings.seed).binomial(pairs.moves, 0.5)
    each = pairs.weights / pairs.moves
    ranked = levels.rank(pairs.replace(moves=half, weights=half * each).take(half > 0), nodes)
    judged = (pairs.moves - half) * (ranked.ladder[pairs.source] == ranked.ladder[pairs.target])
    rises = (np.sign(np.nan_to_num(ranked.level[pairs.target] - ranked.level[pairs.source])) + 1) / 2
    return HeldOut(
        int(judged.sum()), round(float(np.average(rises, weights=judged * each)), 2) if judged.any() else 0.5
    )
