"""For a goal: the share of people who reach it in time by any route, and what to say when no route is offered."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import dijkstra

from careergraph.errors import Cure, Message
from careergraph.estimates import waits
from careergraph.model import steps
from careergraph.model.record import Record
from careergraph.model.schema import Ends, Pairs
from careergraph.model.steps import PlacedSpells
from careergraph.queries.answers import allow_time, describe_job, percent_text, years_text
from careergraph.queries.lookup import all_jobs
from careergraph.queries.next import spells_in
from careergraph.queries.planner import Planner
from careergraph.routes.reach import share_reaching
from careergraph.support.arrays import Array, add_up, ratio
from careergraph.tallies.outcomes import LEFT, ONGOING

MOST_SPELLS = 1_500_000  # the jobs on the likeliest ways to a goal are read until they hold this many people
LEAST_LIKELY_WAY = 1e-7


@dataclass(frozen=True)
class Reach:
    """`at_least` if some ways were left out, or some jobs on the way were not followed for long enough."""

    share: float | None
    months: int
    at_least: bool


class _Flows(Ends):
    """The share of a source's entrants who move to the target in exactly that month."""

    month: Array
    share: Array


def _ways(record: Record) -> sp.csr_matrix:
    """Every pair that anybody moved between, at the cost of -log of the share of holders who did."""
    pairs, holders = record.read(Pairs, "source", "target", "people"), record.derived(all_jobs).people
    rarity = 1e-9 - np.log(np.clip(pairs.people / holders[pairs.source], 1e-9, 1))
    return sp.csr_matrix((rarity, (pairs.source, pairs.target)), shape=(len(holders),) * 2)


def _ways_back(record: Record) -> sp.csr_matrix:
    return record.derived(_ways).T.tocsr()


def _rarity_to(record: Record, goals: Array) -> Array:
    rarity: Array = dijkstra(record.derived(_ways_back), indices=goals, min_only=True)
    return rarity


def reach(record: Record, origin: int, goals: Array, months: int, served: int = 0) -> Reach:
    holders = record.derived(all_jobs).people
    through = dijkstra(record.derived(_ways), indices=origin, limit=-np.log(LEAST_LIKELY_WAY)) + _rarity_to(
        record, goals
    )
    through[goals], through[origin] = np.inf, 0
    likeliest = np.argsort(through, kind="stable")[: np.count_nonzero(np.isfinite(through))]
    affordable = np.cumsum(holders[likeliest]) - holders[origin] <= MOST_SPELLS
    on_the_way = np.sort(likeliest[affordable])

    places = np.union1d(on_the_way, goals)
    spells, here = _spells_among(record, on_the_way, places), int(np.searchsorted(places, origin))
    flows, followed = _flows(record, spells, len(places), months)
    start = len(places)  # the person asking, whose clock has already run
    own = steps.observed(spells.take(spells.source == here), served)
    first, first_followed = _flows(record, own.replace(source=own.source - here), 1, months)
    flows = _Flows.concatenated([flows, first.replace(source=np.full(len(first), start, np.int32))])
    is_goal = np.r_[np.isin(places, goals), False]
    share = float(share_reaching(flows.source, flows.target, flows.month, flows.share, is_goal, months)[start, -1])

    followed[here] = first_followed[0]
    likely = through[places] <= np.min(through[places][places != origin], initial=np.inf) + np.log(10)
    cut_short = bool((followed[likely & ~is_goal[:-1]] < months).any() or not affordable.all())
    seen = own.spells.sum()
    return Reach(round(share, 4) if share * seen >= record.settings.min_people - 1e-9 else None, months, cut_short)


def _spells_among(record: Record, jobs: Array, places: Array) -> PlacedSpells:
    """The observed spells in some jobs, with jobs numbered as in `places`. To move anywhere else is to leave."""
    spells = spells_in(record, jobs)
    # The codes of endings are negative, so they index its far end.
    number = np.full(len(record.derived(all_jobs).job) - ONGOING, LEFT, np.int32)
    number[places], number[ONGOING] = np.arange(len(places)), ONGOING
    keys = {
        "source": number[spells.source],
        "target": number[spells.target],
        "months": spells.months,
        "entry": spells.entry,
    }
    return steps.observed(PlacedSpells(**add_up(keys, spells=spells.spells)))


def _flows(record: Record, spells: PlacedSpells, sources: int, months: int) -> tuple[_Flows, Array]:
    """The flows out of each source, and how long each is followed."""
    at_risk = spells.at_risk(spells.source, np.full(len(spells), -1))
    curves = waits.aalen_johansen(at_risk, np.zeros(0, int), sources, months, record.settings.min_people)
    # Each exit in a month takes an equal part of the fall in that month's share still there.
    per_exit = ratio(-np.diff(curves.staying, axis=1, prepend=1), curves.exits, 0)
    moves = spells.take((spells.target >= 0) & (spells.months <= months))
    share = moves.spells * per_exit[moves.source, moves.months]
    return _Flows(source=moves.source, target=moves.target, month=moves.months, share=share), curves.follow_up


def reach_note(found: Reach, goal: str, floor: int) -> str:
    if found.share is None:
        return (
            f"Fewer than {floor} people were seen to reach {goal} within {years_text(found.months)}, so no "
            "share is given."
        )
    return (
        f"{'At least' if found.at_least else 'About'} {percent_text(found.share)} of people in this job reach {goal} "
        f"within {years_text(found.months)}, by any route and at any pace."
    )


def why_no_route(planner: Planner, unrestricted: Planner, origin: int, goals: Array, within_months: float) -> str:
    """The cause, and what would give a route."""
    record, jobs = planner.record, planner.jobs
    goal, evidence = jobs.title[goals[0]], record.settings.min_evidence
    labels = planner.search(origin, np.inf)
    arriving = np.flatnonzero(np.isin(labels.job, goals))
    rarity = _rarity_to(record, goals)
    if len(arriving):
        needed = labels.months[arriving[0]]
        cause = Message(
            f"No route reaches {goal} within {years_text(within_months)} at the typical waits.",
            f"The quickest takes {years_text(needed)}.",
            allow_time(needed),
        )
    elif np.isin(unrestricted.search(origin, np.inf).job, goals).any():
        cause = Message(f"Every route to {goal} is closed.", Cure("Try without {} or {}.", "avoid", "tenure"))
    elif np.isfinite(rarity[origin]):
        cause = Message(
            f"People have gone from here towards {goal}, but every way has a step that fewer than {evidence} took.",
            Cure("Fit again with a lower {} to see such routes.", "min_evidence"),
        )
    else:
        cause = Message(f"In this data, no chain of moves leads from here to {goal}.")
    reached = np.setdiff1d(labels.job[labels.months <= within_months], [origin])
    if not len(reached):
        return cause
    level_gap = np.nan_to_num(np.abs(jobs.rank[reached] - jobs.rank[goals[0]]), nan=np.inf)
    nearest = reached[np.lexsort((level_gap, rarity[reached]))[0]]
    return Message(cause, f"The nearest job that can be reached is {describe_job(jobs, nearest)}.")
