"""Routes as a table: a row per step, with step 0 the origin."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from careergraph.ladders.directions import directions
from careergraph.model.schema import VALUE_PREFIX
from careergraph.queries.answers import job_names, text_column
from careergraph.queries.disclosure import Floor
from careergraph.queries.planner import Planner, Route
from careergraph.support.arrays import look_up, preceding


@dataclass(frozen=True)
class NamedRoute:
    origin: int
    name: str
    steps: Route
    also: str | None = None


def route_table(planner: Planner, routes: Sequence[NamedRoute]) -> pd.DataFrame:
    jobs, record, floor = planner.jobs, planner.record, Floor.of(planner.record)
    lengths = np.array([len(route.steps) + 1 for route in routes], np.int64)
    route = np.repeat(np.arange(len(routes)), lengths)
    taken = np.fromiter(chain.from_iterable([-1, *route.steps] for route in routes), np.int64, len(route))
    is_step = taken >= 0
    steps = planner.steps.look_up(taken, 0)
    origin = np.array([route.origin for route in routes], np.int64)[route]
    job = np.where(is_step, steps.target, origin)
    rows = jobs.take(job)

    figures = floor.step_figures(steps)
    estimated = steps.estimated.astype(bool)
    if record.settings.choices.step_duration == "movers' mean":  # which has no range
        rests_on = np.where(estimated, steps.people, steps.timed_people)
        figures |= {"months_low": np.nan, "months_high": np.nan, "cut_short": False}
    else:
        rests_on = steps.people
    if record.facts["mean_months"] is None:
        rests_on = rests_on * ~estimated
    figures["months"] = floor.figure(steps.months, rests_on, 1)

    def change(values: np.ndarray) -> np.ndarray:
        return np.where(is_step, values - preceding(values), np.nan)

    level = floor.job_level(rows, record.settings.choices)
    table = pd.DataFrame(
        {
            "origin": origin,
            "route": text_column(np.array([route.name for route in routes], object)[route]),
            "also": text_column(np.array([route.also for route in routes], object)[route]),
            "step": np.arange(len(route)) - (np.cumsum(lengths) - lengths)[route],
            **job_names(jobs, job),
            **figures,
            "estimated": estimated,
            "level": level,
            "level_change": np.round(change(level), 4),
            "direction": text_column(directions(change(rows.rank))),
            "pay": rows.pay,
            "pay_change": np.round(np.expm1(change(np.log(rows.pay))), 3),
        }
    )
    # A total with a hidden part would give that part away, so it is hidden too.
    waited = pd.Series(np.where(is_step, table["months"], 0)).groupby(route)
    table["total_months"] = waited.cumsum(skipna=False).round(1)
    table["total_estimated"] = table["estimated"].groupby(route).cummax()
    table["total_cut_short"] = table["cut_short"].groupby(route).cummax()
    weakness = pd.Series(np.where(is_step, look_up(planner.shown_rarity, taken, 0), -1))
    table["weakest"] = is_step & (weakness.groupby(route).transform("idxmax") == np.arange(len(route)))
    for name, values in rows.prefixed(VALUE_PREFIX).items():
        table[name + "_value" * (name in table)] = values
    return table
