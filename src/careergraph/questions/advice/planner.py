"""A model's steps as a graph with payoffs, and the ways of finding a route in it. A route is a list of steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from careergraph.methods.routes import policies
from careergraph.methods.routes.graph import StepGraph
from careergraph.methods.routes.search import Labels, search
from careergraph.model.figures import criteria
from careergraph.model.figures.scope import Scope, ScopeJobs
from careergraph.model.record import Record
from careergraph.model.schema import Ends
from careergraph.options.questions import Plan
from careergraph.questions.advice.assessment import (
    Assessed,
    Barrier,
    follows_a_paper,
    route_steps,
    steps_for,
    with_barriers,
)
from careergraph.questions.advice.person import Person
from careergraph.questions.advice.preparation import goal_needs_study
from careergraph.support.arrays import Array, Ids, Mask, pair_key, position_in, sort_order

Route = list[int]
Weights = Mapping[str, float]

_PAPER_DESIRABILITY_WEIGHT = 500
_GREEDY = {"greedy-duration": "duration", "greedy-level": "level", "greedy-desirability": "desirability"}


@dataclass(frozen=True)
class Planner:
    """`scale` is each criterion's spread over all the model's steps, and stays as it is when steps are taken out.

    `shared` has the steps that others see. Advice takes those first, and the rest only where they give out.
    """

    scope: Scope
    steps: Assessed
    values: dict[str, Array]
    scale: Mapping[str, float]
    person: Person | None = None
    shared: "Planner | None" = None

    @staticmethod
    def of(scope: Scope) -> "Planner":
        settings, jobs = scope.record.settings, scope.jobs
        steps = route_steps(scope)
        values, taken = criteria.criterion_values(jobs), steps.take(steps.moves > 0)
        names = [*criteria.COSTS, *values]
        scale = criteria.scales(criteria.payoffs(names, taken, values), taken.moves, settings)
        return Planner(scope, steps, values, dict(zip(names, scale.tolist(), strict=True)))

    @property
    def record(self) -> Record:
        return self.scope.record

    @property
    def jobs(self) -> ScopeJobs:
        return self.scope.jobs

    @staticmethod
    def asked(scope: Scope, question: Plan, person: Person | None = None, goals: Ids | None = None) -> "Planner":
        """Every step that a route might take, with the question's barriers. Only a limit bars a step to a goal."""
        planner = scope.derived(Planner.of)
        steps = with_barriers(scope, planner.steps, question)
        if person is None:
            return replace(planner, steps=steps)
        own = steps_for(scope, person, question)
        own = own.replace(barriers=own.barriers & ~Barrier.NOT_WORTH_IT)  # a route is judged by where it ends
        is_wanted = own.is_for_routes & criteria.changes_job(own, scope.jobs.title_id, scope.record.settings)
        if goals is not None and scope.record.settings.takes_rare_steps:  # it may be rare, since it was asked for
            is_wanted |= np.isin(own.target, goals) & (
                own.is_taken | (own.share_of_movers >= scope.record.evidence.least_share)
            )
        planner = replace(planner, steps=steps.take(steps.source != person.origin), person=person)
        planner = planner.adding(own.take(is_wanted))
        if goals is None:
            return planner
        steps = planner.steps
        barriers = np.where(np.isin(steps.target, goals), steps.barriers & Barrier.LIMIT, steps.barriers)
        if goal_needs_study(scope, person.origin, goals, question.education):
            barriers &= ~Barrier.STUDY
        return replace(planner, steps=steps.replace(barriers=barriers))

    def passable(self, lifted: Barrier = Barrier.NONE) -> "Planner":
        """The steps that nothing bars, with long shots. An estimate is left out where people took a step up."""
        steps = self.steps
        is_open = ~steps.is_barred(~(lifted | Barrier.LONG_SHOT))
        was_taken_up = ~steps.is_barred(~lifted) & steps.is_taken & steps.leans_up
        is_outdone = ~steps.is_taken & np.isin(steps.source, steps.source[was_taken_up])
        return self.keeping(is_open & (~is_outdone | self.is_opened_by_an_earlier_job))

    def open_steps(self, question: Plan, goals: Ids | None = None) -> "Planner":
        """The passable steps, with those that others see as their `shared` part."""
        scope, person, planner = self.scope, self.person, self.passable()
        if not scope.has_detail or follows_a_paper(scope, question):
            return planner
        if goals is not None:
            goals = goals[scope.shared.jobs.people[goals] > 0]
        if (person and not scope.shared.jobs.people[person.origin]) or (goals is not None and not len(goals)):
            return planner
        shared = Planner.asked(scope.shared, question, person and person.as_shared(scope), goals)
        return planner._around(shared.passable(), self.steps)

    def _around(self, shared: "Planner", exact: Assessed) -> "Planner":
        """This planner with a shared part, all of whose steps it then has. `exact` has those with their own counts."""
        taken = exact.take(np.isin(_keys(exact), _keys(shared.steps)[shared.steps.is_taken]))
        return replace(self.adding(shared.steps).adding(taken), shared=shared)

    def from_shared(self, route: Route) -> Route:
        """A route of the shared part, by this planner's numbers for its steps."""
        return [self._shared_steps[step] for step in route]

    @cached_property
    def _shared_steps(self) -> list[int]:
        return [] if self.shared is None else position_in(_keys(self.steps), _keys(self.shared.steps)).tolist()

    def adding(self, steps: Assessed) -> "Planner":
        """Each takes the place of any between the same jobs."""
        is_replaced = np.isin(_keys(self.steps), _keys(steps))
        merged = steps.concatenated([self.steps.take(~is_replaced), steps])
        return replace(self, steps=merged.take(sort_order(merged.source, merged.target)))

    @property
    def is_opened_by_an_earlier_job(self) -> Mask:
        if self.person is None:
            return np.zeros(len(self.steps), bool)
        is_opened: Array = (self.steps.source == self.person.origin) & np.isin(
            self.steps.similar_job, list(self.person.earlier)
        )
        return is_opened

    def keeping(self, kept: Mask) -> "Planner":
        return replace(self, steps=self.steps.take(kept))

    @cached_property
    def graph(self) -> StepGraph:
        return StepGraph.of(self.steps.source, self.steps.target, len(self.jobs.job))

    def reachable_from(self, origin: int) -> "Planner":
        """Only the steps that a route from here could take, which is all that its values depend on."""
        reached = policies.reachable(self.graph, origin)
        shared = self.shared and self.shared.reachable_from(origin)
        return replace(self, steps=self.steps.take(reached[self.steps.source]), shared=shared)

    def scaled_payoffs(self, names: Sequence[str]) -> Array:
        scale = np.array([self.scale[name.removeprefix("-")] for name in names])
        scaled: Array = criteria.payoffs(names, self.steps, self.values) / scale
        return scaled

    def policy(self, weights: Weights, stay: bool) -> Array:
        vector = np.array([list(weights.values())], float)
        payoffs = self.scaled_payoffs(list(weights)) @ vector.T
        return next(criteria.best_policies(self.graph, payoffs, np.ones((1, 1)), self.record.settings, stay))

    def baseline_policy(self, method: str) -> Array:
        """The paper's baselines. As there, none may stay put while there is a way on."""
        if method.startswith("greedy"):
            score = self.scaled_payoffs([_GREEDY[method]])[:, 0] if method in _GREEDY else 1.0 * self.steps.people
            return policies.best_steps(self.graph, score, stay=False)
        return self.policy(self.baseline_weights(method), stay=False)

    def baseline_weights(self, method: str) -> Weights:
        if method != "equal-weights":
            return {method.removeprefix("utility-"): 1}
        raw_units = not self.record.settings.choices.scales_criteria
        return {"duration": 1, "level": 1, "desirability": _PAPER_DESIRABILITY_WEIGHT if raw_units else 1}

    def routes(self, policy: Array, origins: Ids) -> list[Route]:
        bounds, taken = policies.follow(self.graph, policy, origins)
        flat = taken.tolist()
        return [flat[low:high] for low, high in zip(bounds[:-1].tolist(), bounds[1:].tolist(), strict=True)]

    @cached_property
    def is_trodden(self) -> Mask:
        is_trodden: Array = self.steps.people >= self.record.evidence.people_for_a_step
        return is_trodden

    def search(self, origin: int, within_months: float, trodden_onward: bool = False) -> Labels:
        """Every route that could be best by the figures shown. With `trodden_onward`, only a first step may be rare."""
        is_open = self.is_trodden | (self.steps.source == origin) | (not trodden_onward)
        months = np.where(is_open, self.steps.cost_months, np.inf)
        return search(self.graph, months, self.steps.rarity, origin, within_months)

    def gains(self, labels: Labels, names: Sequence[str]) -> Array:
        """Each route's total of each criterion, more being better."""
        origin = np.full(len(labels.job), labels.job[0])
        whole = criteria.Costs(source=origin, target=labels.job, cost_months=labels.months, rarity=labels.rarity)
        return criteria.payoffs(names, whole, self.values)

    def scores(self, labels: Labels, weights: Weights) -> Array:
        per_unit = [weight / self.scale[name.removeprefix("-")] for name, weight in weights.items()]
        scores: Array = self.gains(labels, list(weights)) @ np.array(per_unit)
        return scores


def _keys(steps: Ends) -> Array:
    return pair_key(steps.source, steps.target)
