"""A model's steps as a graph with payoffs, and the ways of finding a route in it. A route is a list of steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from careergraph.ladders.directions import REAL_STEP
from careergraph.model import criteria, steps, weighing
from careergraph.model.pay_and_grades import PAY_GAP
from careergraph.model.record import Record
from careergraph.model.schema import JobTable, Steps
from careergraph.queries.lookup import all_jobs
from careergraph.queries.next import spells_in
from careergraph.routes import policies
from careergraph.routes.graph import StepGraph
from careergraph.routes.search import Labels, search
from careergraph.support.arrays import Array, sort_order
from careergraph.tallies.outcomes import Mark

Route = list[int]
Weights = Mapping[str, float]

UNUSUAL_STEP_COST = 12
_PAPER_DESIRABILITY_WEIGHT = 500
_GREEDY = {"greedy-duration": "duration", "greedy-level": "level", "greedy-desirability": "desirability"}


@dataclass(frozen=True)
class Planner:
    """`scale` is each criterion's spread over all the model's steps, and stays as it is when steps are taken out."""

    record: Record
    jobs: JobTable
    steps: criteria.CostedSteps
    values: dict[str, Array]
    scale: Mapping[str, float]

    @staticmethod
    def of(record: Record) -> "Planner":
        jobs, settings = record.derived(all_jobs), record.settings
        stored = weighing.usable_steps(record.read(Steps), jobs.title_id, settings)
        usable = criteria.with_costs(stored, jobs.leavers, record.facts["mean_months"], settings)
        values = criteria.criterion_values(jobs)
        names = [*criteria.COSTS, *values]
        scale = weighing.scales(criteria.payoffs(names, usable, values), usable.moves, settings)
        return Planner(record, jobs, usable, values, dict(zip(names, scale.tolist(), strict=True)))

    @cached_property
    def graph(self) -> StepGraph:
        return StepGraph.of(self.steps.source, self.steps.target, len(self.jobs.job))

    def avoiding(self, avoided: Array) -> "Planner":
        return replace(self, steps=self.steps.take(~avoided[self.steps.target])) if avoided.any() else self

    def after_serving(self, origin: int, months: int) -> "Planner":
        """With the origin's steps worked out again from only those who had served that long."""
        if not months:
            return self
        settings, spells = self.record.settings, spells_in(self.record, origin)
        spells = spells.take(spells.months > months)
        pairs = steps.count_pairs(spells.replace(months=spells.months - months), Mark.JOB_PAIR)
        pairs = pairs.take(np.isin(pairs.target, self.steps.target[self.steps.source == origin]))
        pairs = weighing.usable_steps(pairs, self.jobs.title_id, settings)
        timed = steps.with_waits(pairs, spells, settings, self.record.audit["ongoing_tenure_known"], months)
        own = criteria.with_costs(timed, self.jobs.leavers, self.record.facts["mean_months"], settings)
        merged = own.concatenated([self.steps.take(self.steps.source != origin), own])
        return replace(self, steps=merged.take(sort_order(merged.source)))

    def reachable_from(self, origin: int) -> "Planner":
        """Only the steps that a route from here could take, which is all that its values depend on."""
        reached = policies.reachable(self.graph, origin)
        return replace(self, steps=self.steps.take(np.flatnonzero(reached[self.steps.source])))

    def favouring_usual_steps(self) -> "Planner":
        """With a step's rarity counted again for how much rarer it is than its job's commonest step up.

        The usual way up then costs little even where few take it, and the rare leap over it costs much.
        """
        source, rarity, rank = self.steps.source, self.steps.rarity, self.jobs.rank
        rising = rank[self.steps.target] - rank[source] >= REAL_STEP
        usual = np.full(len(rank), np.inf)
        np.minimum.at(usual, source[rising], rarity[rising])
        return replace(
            self, steps=self.steps.replace(rarity=rarity + UNUSUAL_STEP_COST * np.maximum(rarity - usual[source], 0))
        )

    def is_progress(self, origin: int, last_step: Array) -> Array:
        """Whether routes that end with these steps end higher than they began, and, as far as pay is known, with no
        less pay than at the start or one step before."""
        before, end, pay = self.steps.source[last_step], self.steps.target[last_step], self.jobs.pay
        pay_falls = pay[end] < (1 - PAY_GAP) * np.fmax(pay[origin], pay[before])
        progress: Array = (self.jobs.rank[end] > self.jobs.rank[origin]) & ~pay_falls
        return progress

    def ends_in_progress(self, labels: Labels) -> Array:
        progress: Array = np.r_[False, self.is_progress(int(labels.job[0]), labels.step[1:])]
        return progress

    def scaled_payoffs(self, names: Sequence[str]) -> Array:
        scale = np.array([self.scale[name.removeprefix("-")] for name in names])
        scaled: Array = criteria.payoffs(names, self.steps, self.values) / scale
        return scaled

    def policy(self, weights: Weights, stay: bool) -> Array:
        vector = np.array([list(weights.values())], float)
        payoffs = self.scaled_payoffs(list(weights)) @ vector.T
        return next(weighing.policies(self.graph, payoffs, np.ones((1, 1)), self.record.settings, stay))

    def baseline_policy(self, method: str) -> Array:
        """The paper's baselines. As there, none may stay put while there is a way on."""
        if method.startswith("greedy"):
            score = self.scaled_payoffs([_GREEDY[method]])[:, 0] if method in _GREEDY else self.steps.people
            return policies.best_steps(self.graph, score, stay=False)
        return self.policy(self.baseline_weights(method), stay=False)

    def baseline_weights(self, method: str) -> Weights:
        if method != "equal-weights":
            return {method.removeprefix("utility-"): 1}
        raw_units = not self.record.settings.choices.scales_criteria
        return {"duration": 1, "level": 1, "desirability": _PAPER_DESIRABILITY_WEIGHT if raw_units else 1}

    def routes(self, policy: Array, origins: Array) -> list[Route]:
        bounds, taken = policies.follow(self.graph, policy, origins)
        flat = taken.tolist()
        return [flat[low:high] for low, high in zip(bounds[:-1].tolist(), bounds[1:].tolist(), strict=True)]

    @cached_property
    def shown_rarity(self) -> Array:
        """-log of the share that is shown for a step, or of the shrunk one where none is."""
        has_share = self.steps.observed_people >= self.record.settings.min_people
        rarity: Array = -np.log(np.clip(np.where(has_share, self.steps.share, self.steps.shrunk_share), 1e-12, 1))
        return rarity

    def search(self, origin: int, within_months: float, shrunk: bool = False) -> Labels:
        """Every route that could be best by the figures shown, or with `shrunk`, by the likelihood that is
        optimised."""
        rarity = self.steps.rarity if shrunk else self.shown_rarity
        return search(self.graph, self.steps.months.astype(float), rarity, origin, within_months)

    def gains(self, labels: Labels, names: Sequence[str]) -> Array:
        """Each route's total of each criterion, more being better."""
        origin = np.full(len(labels.job), labels.job[0])
        whole = criteria.Costs(source=origin, target=labels.job, cost_months=labels.months, rarity=labels.rarity)
        return criteria.payoffs(names, whole, self.values)

    def scores(self, labels: Labels, weights: Weights) -> Array:
        per_unit = [weight / self.scale[name.removeprefix("-")] for name, weight in weights.items()]
        scores: Array = self.gains(labels, list(weights)) @ np.array(per_unit)
        return scores
