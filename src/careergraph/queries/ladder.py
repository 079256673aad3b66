"""What is our real ladder?"""

from typing import Any

import numpy as np
import pandas as pd

from careergraph.errors import QueryError
from careergraph.ladders.directions import REAL_STEP, directions
from careergraph.model.record import Record
from careergraph.model.schema import OrgTitlePairs, OrgTitleSteps, OrgTitleTable, Steps, Waits
from careergraph.options.questions import Ladder
from careergraph.queries.answers import spelling_lists, text_column, with_notes
from careergraph.queries.disclosure import Floor
from careergraph.queries.lookup import find_org_title, find_organization, title_keys
from careergraph.support.arrays import Array, Columns, heaviest_by, look_up, pair_key, position_in, sum_by, take
from careergraph.titles.search import titles_holding

AROUND_TITLES = 14


class _Titles(OrgTitleTable):
    """`level` is by the ranker that was asked for. Directions always go by `rank`, the default ranker's level."""

    rank: Array

    @staticmethod
    def read(record: Record, **wanted: Any) -> "_Titles":
        stored = record.read(OrgTitleTable, **wanted)
        return _Titles(**stored.columns, rank=stored.level)


def answer(record: Record, question: Ladder) -> pd.DataFrame:
    org_titles, pairs = _select(record, question, with_pairs=question.steps)
    method = ranker_for(record, question)
    notes = [None if method == "robust" else f"Levels are in the units of {method}, not in typical promotions."]
    if question.disagreements:
        notes.append(None if len(org_titles.org_title) else "No title's pay or grade goes against most of its moves.")
    elif np.isnan(org_titles.level).all():
        notes.append("Nobody moved between these titles, so they have no levels.")
    if question.steps:
        return with_notes(step_table(record, org_titles, pairs, either_end=question.disagreements), notes)
    main_steps = _main_steps(record, org_titles, pairs) if question.around else {}
    return with_notes(_highest_first(org_title_table(record, org_titles).assign(**main_steps), org_titles), notes)


def ranker_for(record: Record, question: Ladder) -> str:
    return question.method or record.settings.choices.ranker


def titles_and_steps(record: Record, question: Ladder, most: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The most held titles of a ladder, and the moves between them that enough people made."""
    org_titles, _ = _select(record, question, with_pairs=False)
    held = org_titles.people * (org_titles.people >= record.settings.min_people)
    if question.around is None and np.count_nonzero(held) >= 10:
        most = min(most, int(np.count_nonzero(held)))
    org_titles = org_titles.take(np.sort(np.argsort(-held, kind="stable")[:most]))
    steps = record.read(OrgTitleSteps, source=org_titles.org_title)
    return _highest_first(org_title_table(record, org_titles), org_titles), step_table(record, org_titles, steps)


def has_pay_or_grades(record: Record) -> bool:
    return record.facts["pay_year"] is not None or "grade" in record.audit["columns"]


def _select(record: Record, question: Ladder, with_pairs: bool) -> tuple[_Titles, Steps]:
    org, around, family, method = question.org, question.around, question.family, ranker_for(record, question)
    where: dict[str, Any] = {} if org is None else {"organization_id": find_organization(record, org)}
    centre = None if around is None else find_org_title(record, around, org)
    if centre is not None:
        where = {"organization_id": record.read(OrgTitleTable, "organization_id", org_title=centre).organization_id}
    org_titles = _Titles.read(record, **where)
    if method != "robust":
        whole_market = not where or record.audit["organizations"] == 1
        org_titles = org_titles.replace(**_other_levels(record, org_titles, method, whole_market))
    pairs = (
        read_pairs(record, org_titles.org_title if where else None)
        if with_pairs or centre is not None
        else Steps.some()
    )
    if centre is not None:
        org_titles = org_titles.take(
            np.isin(org_titles.org_title, surroundings(pairs, centre, record.settings.min_people))
        )
    if family:
        org_titles = org_titles.take(np.isin(org_titles.title_id, titles_holding(record.derived(title_keys), family)))
        if not len(org_titles.org_title):
            raise QueryError(f"No title here holds {family!r}. Try a shorter word.")
    if question.disagreements:
        if not has_pay_or_grades(record):
            raise QueryError("These histories have no pay or grades, so nothing can disagree with the ladder.")
        org_titles = org_titles.take((org_titles.against_pay != 0) | (org_titles.against_grade != 0))
    return org_titles, pairs


def _highest_first(table: pd.DataFrame, org_titles: OrgTitleTable) -> pd.DataFrame:
    return table.iloc[
        np.lexsort((-np.nan_to_num(table["level"].to_numpy()), org_titles.ladder, org_titles.organization_id))
    ]


def org_title_table(record: Record, org_titles: OrgTitleTable) -> pd.DataFrame:
    floor = Floor.of(record)
    disagreement = np.full(len(org_titles.org_title), None, object)
    for column, verb in (("against_pay", "paid"), ("against_grade", "graded")):
        disagreement[org_titles.columns[column] > 0] = f"{verb} above its level"
        disagreement[org_titles.columns[column] < 0] = f"{verb} below its level"
    contrary = np.abs(np.where(org_titles.against_grade != 0, org_titles.against_grade, org_titles.against_pay))
    return pd.DataFrame(
        {
            "organization": text_column(org_titles.organization),
            "title": text_column(org_titles.title),
            "spellings": spelling_lists(org_titles.spellings),
            "ladder": org_titles.ladder,
            "level": floor.level(org_titles.level, org_titles.movers),
            "level_sd": floor.level_sd(org_titles.level_sd, org_titles.movers),
            "market": org_titles.market,
            "market_level": floor.level(org_titles.market_level, org_titles.movers),
            "people": floor.count(org_titles.people),
            "pay": org_titles.pay,
            "grade": text_column(org_titles.grade),
            "disagreement": text_column(disagreement),
            "contrary_moves": floor.count(contrary),
        }
    )


def _other_levels(record: Record, org_titles: OrgTitleTable, method: str, whole_market: bool) -> Columns:
    from careergraph.queries.rankers import moves_between, rank_with

    size, organization = len(org_titles.org_title), org_titles.organization_id
    moves = moves_between(record, org_titles.org_title)
    inside = organization[moves.source] == organization[moves.target]
    if whole_market:
        level, level_sd = rank_with(method, moves.take(inside), size, record.settings)
        market = level if inside.all() else rank_with(method, moves, size, record.settings)[0]
    else:  # the pooled variance and the shuffle span all employers, and one employer's levels must not depend on --org
        everyone = record.read(OrgTitleTable, "org_title", "organization_id", "level", "market_level")
        if len(everyone.org_title) <= 50_000:
            return take(_other_levels(record, everyone, method, whole_market=True), org_titles.org_title)
        level, level_sd = rank_with(method, moves, size, record.settings)
        market = np.full(size, np.nan)
    unplaced = np.where(np.isnan(org_titles.level), np.nan, 0)
    return {
        "level": level + unplaced,
        "level_sd": level_sd + unplaced,
        "market_level": np.where(np.isnan(org_titles.market_level), np.nan, market),
    }


def read_pairs(record: Record, sources: Array | None) -> Steps:
    """The moves within organizations from some org titles, with waits for those that enough people made."""
    where = {} if sources is None else {"source": sources}
    pairs, steps = record.read(OrgTitlePairs, **where), record.read(OrgTitleSteps, **where)
    step = position_in(pair_key(steps.source, steps.target), pair_key(pairs.source, pairs.target))
    return Steps(**pairs.columns, **steps.select(*Waits.names()).look_up(step, np.nan).columns)


def surroundings(pairs: Steps, centre: int, floor: int, most: int = AROUND_TITLES) -> Array:
    """The org titles that most of an org title's movers come from or go to, in up to three moves."""
    size = int(max(pairs.source.max(initial=0), pairs.target.max(initial=0), centre)) + 1
    reach = np.zeros(size)
    for near, far in ((pairs.source, pairs.target), (pairs.target, pairs.source)):
        # Thin steps only fill out a title that has no others.
        people = np.where(pairs.people >= floor, pairs.people, 0.01 * (near == centre))
        share = people / (sum_by(near, pairs.people, size)[near] + 1)
        flow = np.zeros(size)
        flow[centre] = 1
        for _ in range(3):
            flow = sum_by(far, flow[near] * share, size) * 0.8
            reach += flow
    reach[centre] = np.inf
    nearest = np.argsort(-reach, kind="stable")[:most]
    return nearest[reach[nearest] > 0]


def step_table(record: Record, org_titles: _Titles, pairs: Steps, either_end: bool = False) -> pd.DataFrame:
    listed = np.isin(pairs.source, org_titles.org_title), np.isin(pairs.target, org_titles.org_title)
    pairs = pairs.take(listed[0] | listed[1] if either_end else listed[0] & listed[1])
    if either_end:
        org_titles = _Titles.read(record, org_title=np.union1d(pairs.source, pairs.target))
    floor = Floor.of(record)
    pairs = pairs.take(np.argsort(-pairs.people * (pairs.people >= floor.people), kind="stable"))
    source, target = (np.searchsorted(org_titles.org_title, end) for end in (pairs.source, pairs.target))
    level = floor.level(org_titles.level, org_titles.movers)
    return pd.DataFrame(
        {
            "organization": text_column(org_titles.organization[source]),
            "ladder": org_titles.ladder[source],
            "from_title": text_column(org_titles.title[source]),
            "to_title": text_column(org_titles.title[target]),
            "direction": text_column(directions(org_titles.rank[target] - org_titles.rank[source])),
            "level_change": np.round(level[target] - level[source], 4),
            "pay_change": np.round(org_titles.pay[target] / org_titles.pay[source] - 1, 3),
            **floor.step_figures(pairs),
        }
    )


def _main_steps(record: Record, org_titles: OrgTitleTable, pairs: Steps) -> dict[str, Any]:
    """Each title's commonest step up, if enough people went there."""
    floor = Floor.of(record)
    pairs = pairs.take(np.isin(pairs.source, org_titles.org_title) & (pairs.people >= floor.people))
    ends = record.read(
        OrgTitleTable, "org_title", "title", "level", org_title=np.r_[org_titles.org_title, pairs.target]
    )
    source, target = (np.searchsorted(ends.org_title, end) for end in (pairs.source, pairs.target))
    pairs = pairs.take(ends.level[target] - ends.level[source] >= REAL_STEP)
    row = heaviest_by(np.searchsorted(org_titles.org_title, pairs.source), pairs.people, len(org_titles.org_title))
    main = pairs.look_up(row, 0)
    titles = look_up(ends.title, np.where(row >= 0, position_in(ends.org_title, main.target), -1), None)
    figures = floor.step_figures(main)
    return {"next_title": text_column(titles)} | {
        f"next_{name}": figures[name] for name in ("people", "share", "share_years", "months", "cut_short")
    }
