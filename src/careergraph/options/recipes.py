"""A recipe is a set of named choices. Code asks for the choice, never for the recipe's name."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Recipe:
    min_evidence: int
    min_title_support: int
    pools_rare_jobs: bool
    routes_graduates_only: bool  # routes count only the work that followed a graduation
    step_needs_new_title: bool  # otherwise the same title in another industry or size is a step too
    tenure_runs_to_next_start: bool  # for the rankers that use tenure
    ranker: str  # what `ladder` shows unless it is told otherwise
    job_level: Literal["rank", "experience"]
    step_duration: Literal["median wait", "movers' mean"]
    estimates_steps: bool  # and keeps routes within an organization, and away from pay cuts
    scales_criteria: bool
    may_stay: bool
    stops_at_max_sweeps: bool  # otherwise routes are solved to a tolerance
    takes_highest_pim: bool  # even where none is positive
    advice: Literal["recommended", "balanced"]


RECIPES = {
    "default": Recipe(
        min_evidence=5,
        min_title_support=1,
        pools_rare_jobs=True,
        routes_graduates_only=False,
        step_needs_new_title=True,
        tenure_runs_to_next_start=False,
        ranker="robust",
        job_level="rank",
        step_duration="median wait",
        estimates_steps=True,
        scales_criteria=True,
        may_stay=True,
        stops_at_max_sweeps=False,
        takes_highest_pim=False,
        advice="recommended",
    ),
    "paper": Recipe(
        min_evidence=1,
        min_title_support=100,
        pools_rare_jobs=False,
        routes_graduates_only=True,
        step_needs_new_title=False,
        tenure_runs_to_next_start=True,
        ranker="gbn-online",
        job_level="experience",
        step_duration="movers' mean",
        estimates_steps=False,
        scales_criteria=False,
        may_stay=False,
        stops_at_max_sweeps=True,
        takes_highest_pim=True,
        advice="balanced",
    ),
}
