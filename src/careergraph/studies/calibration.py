"""The backtest of shares and waits: did as many move, and as soon, as the model said?"""

from typing import Any

import numpy as np
import pandas as pd

from careergraph.model import steps
from careergraph.model.schema import Steps
from careergraph.queries.next import spells_in
from careergraph.studies.trial import LEAST_JUDGED, Trial
from careergraph.support.arrays import Array, add_up, following, heaviest_by, look_up, pair_key, position_in, take
from careergraph.tallies.outcomes import LEFT, ONGOING

MONTHS = 24
MOST_STEPS = 5000
_BIN_EDGES = (0.02, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8)
_PART = "shares and waits"


def calibration(trial: Trial) -> tuple[list[dict[str, Any]], pd.DataFrame]:
    bins = pd.DataFrame(columns=["outcome", "predicted", "observed", "spells"])
    if not trial.fitted.audit["ongoing_tenure_known"]:
        return [], bins
    record, judged, floor = trial.fitted, trial.spells, trial.fitted.settings.min_people
    known = record.read(Steps)
    known = known.take(known.observed_people >= floor)
    known = known.take(np.sort(np.argsort(-known.people, kind="stable")[:MOST_STEPS]))
    jobs = np.unique(known.source)
    if not len(jobs):
        return [], bins
    spells = steps.observed(spells_in(record, jobs))
    group, keys = np.searchsorted(jobs, spells.source), pair_key(known.source, known.target)
    kind, group_of_step = (
        position_in(keys, pair_key(spells.source, spells.target)),
        np.searchsorted(jobs, known.source),
    )
    by_step, _ = steps.exit_curves(spells, group, kind, group_of_step, record.settings.horizon_months, floor)
    ending = np.where(spells.target == ONGOING, -1, 2 * group + (spells.target == LEFT))
    by_ending, _ = steps.exit_curves(spells, group, ending, np.arange(2 * len(jobs)) // 2, MONTHS, floor)
    step = np.where(judged.moved, position_in(keys, pair_key(judged.job, following(judged.job))), -1)

    # Only spells that could be watched for the whole two years, so that no censoring needs correcting.
    job = position_in(jobs, judged.job)
    watched = judged.is_new & (judged.entry == 0) & (judged.months_in_view >= MONTHS)
    watched &= look_up(by_ending.follow_up, job, 0) >= MONTHS
    job, person = job[watched], judged.person[watched]
    ended = (judged.months <= MONTHS)[watched] & ~judged.ongoing[watched]
    main_step, moved = heaviest_by(group_of_step, known.people, len(jobs))[job], judged.moved[watched]
    outcomes = {
        "moved": (by_ending.incidence[2 * job, -1], ended & moved),
        "left": (by_ending.incidence[2 * job + 1, -1], ended & ~moved),
        "took the main step": (
            by_step.incidence[main_step, min(MONTHS, record.settings.horizon_months)],
            ended & (step[watched] == main_step),
        ),
    }
    figures = []
    for name, (predicted, happened) in zip(("moves", "leavers", "main steps"), outcomes.values(), strict=True):
        if happened.sum() >= floor:
            figures += trial.figure(
                _PART, f"{name} seen, out of those predicted", person, happened, out_of=predicted, ideal=1
            )
    predicted, happened = outcomes["moved"]
    if happened.sum() >= floor:
        overall = np.average(by_ending.incidence[::2, -1], weights=np.bincount(group, spells.spells, len(jobs)))
        simple = ("one share for all jobs", (happened - overall) ** 2)
        figures += trial.figure(_PART, "Brier score", person, (happened - predicted) ** 2, simple, lower_is_better=True)
        bins = pd.concat([_binned(name, *pair, floor) for name, pair in outcomes.items()], ignore_index=True)
    return figures + _waits(trial, step, by_step.incidence), bins


def _binned(outcome: str, predicted: Array, happened: Array, floor: int) -> pd.DataFrame:
    bins = add_up(
        {"bin": np.digitize(predicted, _BIN_EDGES)},
        spells=np.ones(len(happened), int),
        predicted=predicted,
        happened=happened,
    )
    bins = take(
        bins,
        (bins["spells"] >= LEAST_JUDGED) & (np.minimum(bins["happened"], bins["spells"] - bins["happened"]) >= floor),
    )
    shares = {"predicted": bins["predicted"] / bins["spells"], "observed": bins["happened"] / bins["spells"]}
    return pd.DataFrame({"outcome": outcome, **shares, "spells": bins["spells"]})


def _waits(trial: Trial, step: Array, incidence: Array) -> list[dict[str, Any]]:
    """Where each judged wait falls in its step's fitted curve, over the months in which it could have been seen."""
    judged, horizon = trial.spells, incidence.shape[1] - 1
    timed = judged.is_new & (step >= 0) & (judged.entry >= 0) & (judged.months <= horizon)
    step, months, person = step[timed], judged.months[timed], judged.person[timed]
    first, last = (
        incidence[step, judged.entry[timed]],
        incidence[step, np.clip(judged.months_in_view[timed], months, horizon)],
    )
    # Waits in one month are tied, so each takes a seeded place within that month's rise.
    within_month = np.random.default_rng(trial.fitted.settings.seed).random(len(step))
    reached = incidence[step, months - 1] * (1 - within_month) + incidence[step, months] * within_month
    place, person = (reached - first)[last > first] / (last - first)[last > first], person[last > first]
    return [
        *trial.figure(_PART, "waits shorter than the typical one", person, place < 0.5, ideal=0.5),
        *trial.figure(_PART, "waits within the range shown", person, np.abs(place - 0.5) < 0.25, ideal=0.5),
    ]
