"""Solving routes under a recipe, and choosing the balanced weights at fit time."""

from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np

from careergraph.model import criteria
from careergraph.model.outlook import TimedSteps, steps_of
from careergraph.model.record import Record
from careergraph.model.schema import Ends, Pairs, Steps, TimedPairs, WeightTable
from careergraph.model.scope import Scope
from careergraph.options.settings import Settings
from careergraph.routes import mul_d, selection
from careergraph.routes.graph import StepGraph
from careergraph.routes.policies import best_steps
from careergraph.support import progress
from careergraph.support.arrays import Array

_VECTORS_AT_ONCE = 64
SomePairs = TypeVar("SomePairs", Pairs, TimedPairs, TimedSteps)


def changes_job(pairs: Ends, title: Array, settings: Settings) -> Array:
    """The same title at a new employer is no route step, unless the paper's jobs tell the two apart."""
    identity = title if settings.choices.step_needs_new_title else np.arange(len(title))
    changes: Array = identity[pairs.source] != identity[pairs.target]
    return changes


def usable_steps(steps: SomePairs, title: Array, settings: Settings) -> SomePairs:
    return steps.take(changes_job(steps, title, settings) & (steps.people >= settings.min_evidence))


def scales(raw: Array, moves: Array, settings: Settings) -> Array:
    return criteria.spreads(raw, moves) if settings.choices.scales_criteria else np.ones(raw.shape[1])


def policies(
    graph: StepGraph,
    payoffs: Array,
    weights: Array,
    settings: Settings,
    stay: bool,
    residuals: list[float] | None = None,
) -> Iterator[Array]:
    """The best policy for each weight vector. The paper recipe stops at its sweeps, and notes what change was left."""
    for first in range(0, len(weights), _VECTORS_AT_ONCE):
        block = weights[first : first + _VECTORS_AT_ONCE]
        if settings.choices.stops_at_max_sweeps:
            values, changes = mul_d.plain_values(graph, payoffs, block, settings.gamma, stay, settings.max_sweeps)
            if residuals is not None:
                residuals.append(float(changes[-1].max()))
        else:
            values = mul_d.fast_values(graph, payoffs, block, settings.gamma, stay)
        for vector, value in zip(block, np.ascontiguousarray(values.T), strict=True):
            yield best_steps(graph, payoffs @ vector + settings.gamma * value[graph.target], stay)


def choose_weights(record: Record, pairs: TimedPairs) -> tuple[WeightTable, dict[str, Any]]:
    """The table of every weight vector with its improvements and PIM, and the facts about the one chosen."""
    scope, settings = Scope.of(record), record.settings
    jobs = scope.places
    names = settings.criteria
    values = criteria.criterion_values(scope.places)
    criteria.check_criteria(names, [*criteria.COSTS, *values], "criteria")
    sources = np.unique(record.read(Steps, "source").source)
    steps = criteria.with_costs(
        steps_of(scope, sources, lambda own: usable_steps(own, jobs.title_id, settings)), record
    )
    is_step = pairs.people >= settings.min_evidence
    thin = pairs.take(changes_job(pairs, jobs.title_id, settings) & ~is_step)
    thin_costs = criteria.crude_costs(thin, jobs.people, record.facts["mean_months"])
    raw = criteria.payoffs(names, steps, values)
    actual = steps.moves @ raw + np.array([thin.moves @ criteria.payoffs([n], thin_costs, values)[:, 0] for n in names])
    scale = scales(raw, steps.moves, settings)

    graph = StepGraph.of(steps.source, steps.target, len(jobs.title_id))
    grid = selection.tractable_grid(len(names), settings.grid)
    paths = jobs.path_origins
    residuals: list[float] = []
    with progress.stage("Weighing routes", len(grid)) as advance:
        solved = policies(graph, raw / scale, grid, settings, settings.choices.may_stay, residuals)
        improvements = selection.mean_improvements(graph, raw, solved, paths, actual / max(paths.sum(), 1), advance)
    best = selection.best_vector(improvements / scale, settings.choices.takes_highest_pim)
    table = {f"weight:{name}": grid[:, i] for i, name in enumerate(names)}
    table |= {f"improvement:{name}": improvements[:, i] for i, name in enumerate(names)}
    table["pim"] = selection.pim(improvements)
    return WeightTable(**table), {
        "balanced_weights": dict(zip(names, grid[best].tolist(), strict=True)),
        "pim_is_positive": bool(table["pim"][best] > 0),
        "residual": max(residuals, default=None),
    }
