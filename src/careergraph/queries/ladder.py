"""What is our real ladder?"""

from typing import Any

import numpy as np
import pandas as pd

from careergraph.errors import QueryError
from careergraph.ladders.directions import REAL_STEP, directions
from careergraph.model.record import Record
from careergraph.options.questions import Ladder
from careergraph.queries.answers import spelling_lists, with_notes
from careergraph.queries.disclosure import Floor
from careergraph.queries.lookup import find_organization, find_rung, titles_holding
from careergraph.support.arrays import Array, Columns, heaviest_by, look_up, pair_key, position_in, sum_by, take

AROUND_TITLES = 14
_STEP_FIGURES = (
    "cut_short",
    "observed_people",
    "share",
    "share_low",
    "share_high",
    "share_months",
    "wait",
    "wait_low",
    "wait_high",
)


def answer(record: Record, question: Ladder) -> pd.DataFrame:
    rungs, pairs = _select(record, question, with_pairs=question.steps)
    method = ranker_for(record, question)
    notes = [None if method == "robust" else f"Levels are in the units of {method}, not in typical promotions."]
    if question.disagreements:
        notes.append(None if len(rungs["rung"]) else "No title's pay or grade goes against most of its moves.")
    elif np.isnan(rungs["level"]).all():
        notes.append("Nobody moved between these titles, so they have no levels.")
    if question.steps:
        return with_notes(step_table(record, rungs, pairs, either_end=question.disagreements), notes)
    main_steps = _main_steps(record, rungs, pairs) if question.around else {}
    return with_notes(_highest_first(rung_table(record, rungs).assign(**main_steps), rungs), notes)


def ranker_for(record: Record, question: Ladder) -> str:
    return question.method or record.settings.choices.ranker


def titles_and_steps(record: Record, question: Ladder, most: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The most held titles of a ladder, and the moves between them that enough people made."""
    rungs, _ = _select(record, question, with_pairs=False)
    held = rungs["people"] * (rungs["people"] >= record.settings.min_people)
    if question.around is None and np.count_nonzero(held) >= 10:
        most = min(most, int(np.count_nonzero(held)))
    rungs = take(rungs, np.sort(np.argsort(-held, kind="stable")[:most]))
    steps = record.tables.read("rung_steps", source=rungs["rung"])
    return _highest_first(rung_table(record, rungs), rungs), step_table(record, rungs, steps)


def has_pay_or_grades(record: Record) -> bool:
    return record.facts["pay_year"] is not None or "grade" in record.audit["columns"]


def _select(record: Record, question: Ladder, with_pairs: bool) -> tuple[Columns, Columns]:
    org, around, family, method = question.org, question.around, question.family, ranker_for(record, question)
    where: dict[str, Any] = {} if org is None else {"organization_id": find_organization(record, org)}
    centre = None if around is None else find_rung(record, around, org)
    if centre is not None:
        where = {"organization_id": record.tables.read("rungs", ("organization_id",), rung=centre)["organization_id"]}
    rungs = record.tables.read("rungs", **where)
    rungs["rank"] = rungs["level"]
    if method != "robust":
        rungs |= _other_levels(record, rungs, method, whole_market=not where or record.audit["organizations"] == 1)
    pairs = read_pairs(record, rungs["rung"] if where else None) if with_pairs or centre is not None else {}
    if centre is not None:
        rungs = take(rungs, np.isin(rungs["rung"], surroundings(pairs, centre, record.settings.min_people)))
    if family:
        rungs = take(rungs, np.isin(rungs["title_id"], titles_holding(record, family)))
        if not len(rungs["rung"]):
            raise QueryError(f"No title here holds {family!r}. Try a shorter word.")
    if question.disagreements:
        if not has_pay_or_grades(record):
            raise QueryError("These histories have no pay or grades, so nothing can disagree with the ladder.")
        rungs = take(rungs, (rungs["against_pay"] != 0) | (rungs["against_grade"] != 0))
    return rungs, pairs


def _highest_first(table: pd.DataFrame, rungs: Columns) -> pd.DataFrame:
    return table.iloc[
        np.lexsort((-np.nan_to_num(table["level"].to_numpy()), rungs["ladder"], rungs["organization_id"]))
    ]


def rung_table(record: Record, rungs: Columns) -> pd.DataFrame:
    floor = Floor.of(record)
    disagreement = np.full(len(rungs["rung"]), None, object)
    for column, verb in (("against_pay", "paid"), ("against_grade", "graded")):
        disagreement[rungs[column] > 0] = f"{verb} above its level"
        disagreement[rungs[column] < 0] = f"{verb} below its level"
    contrary = np.abs(np.where(rungs["against_grade"] != 0, rungs["against_grade"], rungs["against_pay"]))
    return pd.DataFrame(
        {
            "organization": pd.array(rungs["organization"], "str"),
            "title": pd.array(rungs["title"], "str"),
            "spellings": spelling_lists(rungs["spellings"]),
            "ladder": rungs["ladder"],
            "level": floor.level(rungs["level"], rungs["movers"]),
            "level_sd": floor.level_sd(rungs["level_sd"], rungs["movers"]),
            "market": rungs["market"],
            "market_level": floor.level(rungs["market_level"], rungs["movers"]),
            "people": floor.count(rungs["people"]),
            "pay": rungs["pay"],
            "grade": pd.array(rungs["grade"], "str"),
            "disagreement": pd.array(disagreement, "str"),
            "contrary_moves": floor.count(contrary),
        }
    )


def _other_levels(record: Record, rungs: Columns, method: str, whole_market: bool) -> Columns:
    from careergraph.queries.rankers import moves_between, rank_with

    size, organization = len(rungs["rung"]), rungs["organization_id"]
    moves = moves_between(record, rungs["rung"])
    inside = organization[moves["source"]] == organization[moves["target"]]
    if whole_market:
        level, level_sd = rank_with(method, take(moves, inside), size, record.settings)
        market = level if inside.all() else rank_with(method, moves, size, record.settings)[0]
    else:  # the pooled variance and the shuffle span all employers, and one employer's levels must not depend on --org
        everyone = record.tables.read("rungs", ("rung", "organization_id", "level", "market_level"))
        if len(everyone["rung"]) <= 50_000:
            return take(_other_levels(record, everyone, method, whole_market=True), rungs["rung"])
        level, level_sd = rank_with(method, moves, size, record.settings)
        market = np.full(size, np.nan)
    unplaced = np.where(np.isnan(rungs["level"]), np.nan, 0)
    return {
        "level": level + unplaced,
        "level_sd": level_sd + unplaced,
        "market_level": np.where(np.isnan(rungs["market_level"]), np.nan, market),
    }


def read_pairs(record: Record, sources: Array | None) -> Columns:
    """The moves within organizations from some rungs, with waits for those that enough people made."""
    where = {} if sources is None else {"source": sources}
    pairs, steps = record.tables.read("rung_pairs", **where), record.tables.read("rung_steps", **where)
    step = position_in(pair_key(steps["source"], steps["target"]), pair_key(pairs["source"], pairs["target"]))
    return pairs | {name: look_up(steps[name], step, np.nan) for name in _STEP_FIGURES}


def surroundings(pairs: Columns, centre: int, floor: int, most: int = AROUND_TITLES) -> Array:
    """The rungs that most of a rung's movers come from or go to, in up to three moves."""
    size = int(max(pairs["source"].max(initial=0), pairs["target"].max(initial=0), centre)) + 1
    reach = np.zeros(size)
    for near, far in (("source", "target"), ("target", "source")):
        # Thin steps only fill out a title that has no others.
        people = np.where(pairs["people"] >= floor, pairs["people"], 0.01 * (pairs[near] == centre))
        share = people / (sum_by(pairs[near], pairs["people"], size)[pairs[near]] + 1)
        flow = np.zeros(size)
        flow[centre] = 1
        for _ in range(3):
            flow = sum_by(pairs[far], flow[pairs[near]] * share, size) * 0.8
            reach += flow
    reach[centre] = np.inf
    nearest = np.argsort(-reach, kind="stable")[:most]
    return nearest[reach[nearest] > 0]


def step_table(record: Record, rungs: Columns, pairs: Columns, either_end: bool = False) -> pd.DataFrame:
    listed = np.isin(pairs["source"], rungs["rung"]), np.isin(pairs["target"], rungs["rung"])
    pairs = take(pairs, listed[0] | listed[1] if either_end else listed[0] & listed[1])
    if either_end:
        rungs = record.tables.read("rungs", rung=np.union1d(pairs["source"], pairs["target"]))
        rungs["rank"] = rungs["level"]
    floor = Floor.of(record)
    pairs = take(pairs, np.argsort(-pairs["people"] * (pairs["people"] >= floor.people), kind="stable"))
    source, target = (np.searchsorted(rungs["rung"], pairs[end]) for end in ("source", "target"))
    level = floor.level(rungs["level"], rungs["movers"])
    return pd.DataFrame(
        {
            "organization": pd.array(rungs["organization"][source], "str"),
            "ladder": rungs["ladder"][source],
            "from_title": pd.array(rungs["title"][source], "str"),
            "to_title": pd.array(rungs["title"][target], "str"),
            "direction": pd.array(directions(rungs["rank"][target] - rungs["rank"][source]), "str"),
            "level_change": np.round(level[target] - level[source], 4),
            "pay_change": np.round(rungs["pay"][target] / rungs["pay"][source] - 1, 3),
            **floor.step_figures(pairs),
        }
    )


def _main_steps(record: Record, rungs: Columns, pairs: Columns) -> dict[str, Any]:
    """Each title's commonest step up, if enough people went there."""
    floor = Floor.of(record)
    pairs = take(pairs, np.isin(pairs["source"], rungs["rung"]) & (pairs["people"] >= floor.people))
    ends = record.tables.read("rungs", ("rung", "title", "level"), rung=np.r_[rungs["rung"], pairs["target"]])
    source, target = (np.searchsorted(ends["rung"], pairs[end]) for end in ("source", "target"))
    pairs = take(pairs, ends["level"][target] - ends["level"][source] >= REAL_STEP)
    row = heaviest_by(np.searchsorted(rungs["rung"], pairs["source"]), pairs["people"], len(rungs["rung"]))
    main = {name: look_up(column, row, 0) for name, column in pairs.items()}
    titles = look_up(ends["title"], np.where(row >= 0, position_in(ends["rung"], main["target"]), -1), None)
    figures = floor.step_figures(main)
    return {"next_title": pd.array(titles, "str")} | {
        f"next_{name}": figures[name] for name in ("people", "share", "share_years", "months", "cut_short")
    }
