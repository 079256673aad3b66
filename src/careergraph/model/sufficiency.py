"""Whether there is enough data for ladders and routes, in figures and in plain words."""

from typing import Any

import numpy as np

from careergraph.model.transitions import Digest
from careergraph.model.weighing import usable_steps
from careergraph.options.settings import Settings
from careergraph.support.arrays import Columns, sum_by
from careergraph.tallies.catalog import Catalog

MOVES_TO_PLACE = 5


def sufficiency(catalog: Catalog, digest: Digest, rungs: Columns, jobs: Columns, settings: Settings) -> dict[str, Any]:
    pairs, organization = digest.rung_pairs, catalog.rungs["organization"]
    inside = pairs["people"] * (organization[pairs["source"]] == organization[pairs["target"]])
    placed = sum(sum_by(pairs[end], inside, len(organization)) for end in ("source", "target")) >= MOVES_TO_PLACE
    steps = usable_steps(digest.job_steps, catalog.jobs["title"], settings)
    origins = np.unique(steps["source"])
    ladder_coverage = float(rungs["people"][placed].sum() / rungs["people"].sum())
    route_coverage = float(jobs["people"][origins].sum() / max(jobs["people"].sum(), 1))
    return {
        "titles_placed": int(np.count_nonzero(placed)),
        "ladder_coverage": round(ladder_coverage, 2),
        "enough_for_ladders": _verdict(ladder_coverage),
        "route_steps": len(steps["source"]),
        "jobs_with_a_step": len(origins),
        "route_coverage": round(route_coverage, 2),
        "enough_for_routes": _verdict(route_coverage),
    }


def _verdict(coverage: float) -> str:
    return "yes" if coverage >= 0.5 else "thin" if coverage > 0 else "no"
