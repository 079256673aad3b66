"""The routes that a plan offers, each named for its strength."""

from collections.abc import Callable
from typing import Any

import numpy as np

from careergraph.ladders.directions import REAL_STEP
from careergraph.queries.planner import Planner, Route, Weights
from careergraph.routes.search import Labels
from careergraph.support.arrays import Array

RECOMMENDED_WEIGHTS = {"level": 0.7, "desirability": 0.1, "duration": 0.1, "likelihood": 0.1}
_GOAL_WEIGHTS = {"likelihood": 0.75, "duration": 0.25}
RECOMMENDED_YEARS = 15
CAREER_YEARS = 30
LEAST_TRAVELLED = 0.01  # a recommended route goes on past a step up only while this share of people would
# What a route must gain for each factor of e by which it is rarer, so that noise does not pick a freak path.
_WORTH_OF_RARITY = {"months": 3.0, "level": 0.3, "log pay": 0.05}


def _mul_d(planner: Planner, origins: Array, weights: Weights) -> list[Route]:
    return planner.routes(planner.policy(weights, stay=planner.record.settings.choices.may_stay), origins)


def _searched(planner: Planner, origin: int, weights: Weights, months: float, must_progress: bool) -> Route:
    """MUL/D knows of no time limit and no condition on a route's end. This is the best route that meets them."""
    labels = planner.search(origin, months, shrunk=True)
    scores = planner.scores(labels, weights)
    return labels.steps(int(np.argmax(scores * planner.ends_in_progress(labels) if must_progress else scores)))


def weighted(planner: Planner, origins: Array, weights: Weights, months: float) -> list[Route]:
    return [
        route if in_time(planner, route, months) == route else _searched(planner, origin, weights, months, False)
        for origin, route in zip(origins.tolist(), _mul_d(planner, origins, weights), strict=True)
    ]


def recommended(planner: Planner, origins: Array, months: float) -> list[Route]:
    planner = planner.favouring_usual_steps()
    rank, source = planner.jobs.rank, planner.steps.source
    has_step_up = np.isin(origins, source[rank[planner.steps.target] - rank[source] >= REAL_STEP])
    routes = []
    for origin, whole, can_rise in zip(
        origins.tolist(), _mul_d(planner, origins, RECOMMENDED_WEIGHTS), has_step_up, strict=True
    ):
        route = _while_travelled(planner, origin, in_time(planner, whole, months))
        if whole and not route:
            route = _while_travelled(planner, origin, _searched(planner, origin, RECOMMENDED_WEIGHTS, months, True))
        if can_rise and not route:  # a real step up that people take is better advice than staying, however rare
            labels = planner.search(origin, months)
            route = likeliest(labels, real_steps_up(planner, labels))
        routes.append(route)
    return routes


def _while_travelled(planner: Planner, origin: int, route: Route) -> Route:
    """The longest start of a route that is progress, and is either well travelled or no more than one real step up."""
    if not route:
        return route
    steps, rank = np.array(route), planner.jobs.rank
    progress = planner.is_progress(origin, steps)
    steps_up = progress & (rank[planner.steps.target[steps]] - rank[origin] >= REAL_STEP)
    travelled = np.exp(-np.cumsum(planner.shown_rarity[steps])) >= LEAST_TRAVELLED
    stops = np.flatnonzero(progress & (travelled | (np.cumsum(steps_up) - steps_up == 0)))
    return route[: stops[-1] + 1] if len(stops) else []


def in_time(planner: Planner, route: Route, months: float) -> Route:
    if not route:
        return route
    return route[: int(np.searchsorted(np.cumsum(planner.steps.months[route]), months + 1e-9, "right"))]


def best(labels: Labels, allowed: Array, *costs: Array) -> Route:
    """The allowed route that is least by the first cost, with ties going to the next."""
    candidates = np.flatnonzero(allowed)
    keys = [np.round(cost[candidates].astype(float), 9) for cost in reversed(costs)]
    return labels.steps(int(candidates[np.lexsort(keys)[0]])) if len(candidates) else []


def likeliest(labels: Labels, allowed: Array) -> Route:
    return best(labels, allowed, labels.rarity, labels.months)


def real_steps_up(planner: Planner, labels: Labels) -> Array:
    rank = planner.jobs.rank[labels.job]
    rising: Array = (rank - rank[0] >= REAL_STEP) & planner.ends_in_progress(labels)
    return rising


def open_routes(planner: Planner, labels: Labels, recommended_months: float, months: float) -> dict[str, Route]:
    origin, rank, pay = labels.job[:1], planner.jobs.rank, np.log(planner.jobs.pay)
    steps_up, estimated = real_steps_up(planner, labels), labels.any_step(planner.steps.estimated)
    worth = {unit: price * labels.rarity for unit, price in _WORTH_OF_RARITY.items()}
    found = {
        "recommended": recommended(planner, origin, recommended_months)[0],
        "balanced": weighted(planner, origin, planner.record.facts["balanced_weights"], months)[0],
        "fastest": best(labels, steps_up, estimated, labels.months + worth["months"]),
        "likeliest": likeliest(labels, steps_up),
        "highest": best(labels, steps_up, worth["level"] - rank[labels.job]),
        "best paid": best(labels, pay[labels.job] > pay[origin], worth["log pay"] - pay[labels.job]),
    }

    def end(route: Route) -> int:
        return int(planner.steps.target[route[-1]])

    # A name must be true of the routes shown, so it passes to any other that turns out better at it.
    rising = [route for route in found.values() if route and rank[end(route)] - rank[origin] >= REAL_STEP]
    paying = [route for route in found.values() if route and pay[end(route)] > pay[origin]]
    contests: dict[str, tuple[list[Route], Callable[[Route], Any]]] = {
        "fastest": (
            rising,
            lambda route: (planner.steps.estimated[route].any(), planner.steps.months[route].sum()),
        ),
        "highest": (rising, lambda route: -rank[end(route)]),
        "best paid": (paying, lambda route: -pay[end(route)]),
    }
    return found | {
        name: min([found[name], *rivals], key=cost) for name, (rivals, cost) in contests.items() if found[name]
    }


def goal_routes(planner: Planner, labels: Labels, ends: Array) -> dict[str, Route]:
    return {
        "recommended": best(labels, ends, -planner.scores(labels, _GOAL_WEIGHTS), labels.rarity),
        "fastest": best(labels, ends, labels.months, labels.rarity),
        "likeliest": likeliest(labels, ends),
    }
