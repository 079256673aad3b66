"""Whether there is enough data for ladders and routes, in figures and in plain words."""

from typing import Any

import numpy as np

from careergraph.model.transitions import Transitions
from careergraph.model.weighing import usable_steps
from careergraph.tallies.schema import Tallies

MOVES_TO_PLACE = 5


def judge_sufficiency(tallies: Tallies, transitions: Transitions) -> dict[str, Any]:
    pairs, org_titles, jobs = transitions.org_title_pairs, tallies.org_titles, tallies.jobs
    organization = org_titles.organization_id
    inside = pairs.people * (organization[pairs.source] == organization[pairs.target])
    touching = np.zeros(len(organization), inside.dtype)
    for end in (pairs.source, pairs.target):
        np.add.at(touching, end, inside)
    placed = touching >= MOVES_TO_PLACE
    steps = usable_steps(transitions.job_pairs, jobs.title_id, tallies.settings)
    origins = np.unique(steps.source)
    ladder_coverage = float(org_titles.people[placed].sum() / org_titles.people.sum())
    route_coverage = float(jobs.people[origins].sum() / max(jobs.people.sum(), 1))
    return {
        "titles_placed": int(np.count_nonzero(placed)),
        "ladder_coverage": round(ladder_coverage, 2),
        "enough_for_ladders": _verdict(ladder_coverage),
        "route_steps": len(steps.source),
        "jobs_with_a_step": len(origins),
        "route_coverage": round(route_coverage, 2),
        "enough_for_routes": _verdict(route_coverage),
    }


def _verdict(coverage: float) -> str:
    return "yes" if coverage >= 0.5 else "thin" if coverage > 0 else "no"
