"""What is our real ladder?"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from careergraph.errors import QueryError
from careergraph.methods.ladders.directions import REAL_STEP
from careergraph.model.figures.keys import job_keys
from careergraph.model.figures.outlook import Outlook
from careergraph.model.figures.pay_and_grades import grade_gap, pay_gaps
from careergraph.model.figures.scope import Scope, family_names, main_jobs, org_membership, org_scopes, org_turnover
from careergraph.model.record import Record
from careergraph.model.schema import OrgTitlePairs, OrgTitleTable, Pairs, RecipeLevels
from careergraph.options.questions import Ladder
from careergraph.questions.common.answers import (
    Answer,
    family_columns,
    list_column,
    shown_counts,
    shown_now,
    text_column,
)
from careergraph.questions.common.lookup import find_org_title, find_organization
from careergraph.questions.common.step_columns import levels_note, step_columns
from careergraph.questions.notes import Note, Reason
from careergraph.read.tallies.schema import SpellCounts
from careergraph.support.arrays import Columns, Ids, Mask, look_up, position_in, run_starts, sum_by, take
from careergraph.words.titles.search import TitleIndex
from careergraph.words.titles.spelling import name_key

AROUND_TITLES = 14
_MOVES_AROUND, _DAMPING = 3, 0.8  # how far a title's surroundings reach, and what each further move counts for
_MOST_TO_RANK_TOGETHER = 50_000  # org titles


def answer(record: Record, question: Ladder) -> Answer:
    org_titles = _select(record, question)
    notes = _notes(record, question, org_titles)
    if question.steps:
        return Answer.of(step_table(record, org_titles, either_end=question.disagreements), notes)
    table = org_title_table(record, org_titles)
    if question.around and len(org_titles):
        table = table.assign(**_main_steps(record, org_titles))
    if not question.disagreements:
        return Answer.of(_highest_first(table, org_titles), notes)
    table = table.assign(finding=np.array(_contrary_moves(record, org_titles), object))
    return Answer.of(_highest_first(table, org_titles), notes, note_columns=["finding"])


def _notes(record: Record, question: Ladder, org_titles: OrgTitleTable) -> list[Note | str]:
    notes: list[Note | str] = []
    if (method := ranker_for(record, question)) != "robust":
        notes.append(Note(Reason.OTHER_RANKER, method=method))
    if question.disagreements:
        if not len(org_titles):
            notes.append(Note(Reason.NO_DISAGREEMENTS))
    elif not_from_moves := levels_note(record):
        notes.append(not_from_moves)
    elif np.isnan(org_titles.level).all():
        notes.append(Note(Reason.NO_LEVELS))
    return notes


def ranker_for(record: Record, question: Ladder) -> str:
    """The ranker that was asked for, or else the recipe's, if the model holds what that needs."""
    can_rank = record.has(SpellCounts) or record.has(RecipeLevels)
    return question.method or (record.settings.choices.ranker if can_rank else "robust")


def titles_and_steps(record: Record, question: Ladder, most: int) -> tuple[pd.DataFrame, pd.DataFrame, int]:
    """An outline of one ladder, the moves between its titles that enough people made, and how many titles there are."""
    org_titles = _select(record, question)
    found, placed = len(org_titles), org_titles.take(~np.isnan(org_titles.level))
    if len(placed):
        ladder = np.bincount(placed.ladder, placed.people).argmax()
        org_titles = placed.take(placed.ladder == ladder) if question.around is None else org_titles
    steps = step_table(record, org_titles).dropna(subset="people")
    steps = steps[steps["people"] >= record.evidence.people_for_a_step]
    busiest = steps[steps["direction"] == "up"].head(most // 2)
    titles = org_title_table(record, org_titles)
    kept = np.sort(outline(titles, most, busiest[["from_title", "to_title"]].to_numpy().ravel()).index)
    steps = steps[steps[["from_title", "to_title"]].isin(org_titles.title[kept]).all(axis=1)]
    return _highest_first(titles.iloc[kept], org_titles.take(kept)), steps, found


def outline(titles: pd.DataFrame, most: int, needed: Iterable[str] = ()) -> pd.DataFrame:
    """At most `most` rows of a ladder, in their own order.

    Those `needed` are picked first, then the top title, then one of each band, and then the most held.
    """
    by_size = titles.sort_values("people", ascending=False, kind="stable")
    well_placed = by_size[by_size["people"].notna() & by_size["level"].notna() & ~by_size["level_is_thin"]]
    first = [*titles.index[titles["title"].isin(list(needed))], *well_placed.nlargest(1, "level").index]
    first += [*well_placed.drop_duplicates("band").index, *by_size.index]
    shown = list(dict.fromkeys(first))[: min(most, max(by_size["people"].count(), 10))]
    return titles[titles.index.isin(shown)]


def has_pay_or_grades(record: Record) -> bool:
    return record.coverage.pay_year is not None or record.coverage.has_grades


def _select(record: Record, question: Ladder) -> OrgTitleTable:
    """The org titles that a question is about, with the levels of the ranker that it asks for."""
    org = question.org
    around = question.around
    family = question.family
    method = ranker_for(record, question)
    where: dict[str, Any] = {} if org is None else {"organization_id": find_organization(record, org)}
    centre = None if around is None else find_org_title(record, around, org)
    if centre is not None:
        where = {"organization_id": record.read(OrgTitleTable, "organization_id", org_title=centre).organization_id}
    org_titles = record.read(OrgTitleTable, **where)
    if method != "robust":
        whole_market = not where or record.organization_count == 1
        org_titles = org_titles.replace(**other_levels(record, org_titles, method, whole_market))
    if centre is not None:
        pairs = record.read(OrgTitlePairs, source=org_titles.org_title)
        org_titles = org_titles.take(
            np.isin(org_titles.org_title, surroundings(pairs, centre, record.settings.min_people))
        )
    if family:
        org_titles = org_titles.take(_in_family(record, org_titles, family))
        if not len(org_titles.org_title):
            near = f" near {around!r}" if around else " here"
            raise QueryError(f"No family{near} is called {family!r}, and no title{near} has those words.")
    if question.disagreements:
        if not has_pay_or_grades(record):
            raise QueryError("These histories have no pay or grades, so nothing can disagree with the ladder.")
        org_titles = org_titles.take((org_titles.against_pay != 0) | (org_titles.against_grade != 0))
    return org_titles


def _in_family(record: Record, org_titles: OrgTitleTable, text: str) -> Mask:
    """Which org titles are in the family that a text names.

    The text is tried as one of the organization's own families, as one of all the data, and last as words of a title.
    """
    named = [i for i, name in enumerate(record.derived(family_names).name) if name_key(name) == name_key(text)]
    if (is_member := np.isin(record.derived(org_membership).family[org_titles.org_title], named)).any():
        return is_member
    jobs = Scope.of(record).jobs
    if named and (is_member := np.isin(org_titles.title_id, jobs.title_id[np.isin(jobs.family, named)])).any():
        return is_member
    return np.isin(np.arange(len(org_titles)), TitleIndex(org_titles.spellings).find(text))


def _contrary_moves(record: Record, org_titles: OrgTitleTable) -> list[Note]:
    """For each title, a note on the busiest move that goes against its pay or grade."""
    pairs = OrgTitlePairs.concatenated(
        record.read(OrgTitlePairs, "source", "target", "people", **{end: org_titles.org_title})
        for end in ("source", "target")
    )
    ends = record.read(OrgTitleTable, org_title=np.r_[pairs.source, pairs.target])
    rows = Pairs.some(**{end: position_in(ends.org_title, pairs.columns[end]) for end in ("source", "target")})
    source, target = ends.take(rows.source), ends.take(rows.target)
    rise = target.level - source.level
    gaps = {"pay": pay_gaps(ends.pay, rows), "grade": grade_gap(source.grade_rank, target.grade_rank)}
    steps = step_table(record, org_titles, either_end=True).fillna({"organization": ""})
    raises = steps.set_index(["organization", "from_title", "to_title"])["pay_change"].to_dict()
    findings = []
    for row in range(len(org_titles)):
        by = "grade" if org_titles.against_grade[row] else "pay"
        touches = (pairs.source == org_titles.org_title[row]) | (pairs.target == org_titles.org_title[row])
        contrary = np.flatnonzero(touches & (np.abs(rise) >= REAL_STEP) & (rise * gaps[by] < 0))
        if len(contrary):
            move = contrary[pairs.people[contrary].argmax()]
            facts = {
                "people": pairs.people[move],
                "is_up": rise[move] > 0,
                "titles": [source.title[move], target.title[move]],
                "values": [source.columns[by][move], target.columns[by][move]],
                "pay_change": raises.get(
                    (source.organization[move] or "", source.title[move], target.title[move]), np.nan
                ),
            }
            findings.append(Note(Reason.CONTRARY_MOVE, by=by, **facts))
        else:
            is_above = org_titles.columns[f"against_{by}"][row] > 0
            findings.append(Note(Reason.SCATTERED_CONTRARY_MOVES, is_above=is_above, by=by))
    return findings


def _highest_first(table: pd.DataFrame, org_titles: OrgTitleTable) -> pd.DataFrame:
    return table.iloc[
        np.lexsort((-np.nan_to_num(table["level"].to_numpy()), org_titles.ladder, org_titles.organization_id))
    ]


def org_title_table(record: Record, org_titles: OrgTitleTable) -> pd.DataFrame:
    """A row for each org title, with its family, levels, headcounts, pay and grade."""
    membership = record.derived(org_membership).take(org_titles.org_title)
    disagreement = np.full(len(org_titles.org_title), None, object)
    for column, verb in (("against_pay", "paid"), ("against_grade", "graded")):
        disagreement[org_titles.columns[column] > 0] = f"{verb} above its level"
        disagreement[org_titles.columns[column] < 0] = f"{verb} below its level"
    contrary = np.abs(np.where(org_titles.against_grade != 0, org_titles.against_grade, org_titles.against_pay))
    return pd.DataFrame(
        {
            "organization": text_column(org_titles.organization),
            "title": text_column(org_titles.title),
            "key": text_column(job_keys(record, record.derived(main_jobs)[org_titles.org_title], org_titles.title)),
            "spellings": list_column(org_titles.spellings),
            **family_columns(record, membership.family, membership.band, org_titles.organization_id),
            "ladder": org_titles.ladder,
            "level": np.round(org_titles.level, 4),
            "level_sd": np.round(org_titles.level_sd, 4),
            "market": org_titles.market,
            "market_level": np.round(org_titles.market_level, 4),
            "level_is_thin": record.evidence.is_thin(org_titles.level, org_titles.movers)
            & (record.fitted.levels_from == "moves"),
            "people": shown_counts(record, org_titles.people),
            "people_now": shown_now(record, record.derived(org_turnover).people_now[org_titles.org_title]),
            "pay": org_titles.pay,
            "grade": text_column(org_titles.grade),
            "disagreement": text_column(disagreement),
            "contrary_moves": shown_counts(record, contrary, contrary > 0),
        }
    )


def other_levels(record: Record, org_titles: OrgTitleTable, method: str, whole_market: bool) -> Columns:
    """The columns `level`, `level_sd` and `market_level` of some org titles, by a ranker other than the default."""
    from careergraph.questions.structure.rankers import moves_between, rank_with

    if method == record.settings.choices.ranker and record.has(RecipeLevels):
        return record.read(RecipeLevels).take(org_titles.org_title).columns
    size, organization = len(org_titles.org_title), org_titles.organization_id
    moves = moves_between(record, org_titles.org_title)
    inside = organization[moves.source] == organization[moves.target]
    if whole_market:
        level, level_sd = rank_with(method, moves.take(inside), size, record.settings)
        market = level if inside.all() else rank_with(method, moves, size, record.settings)[0]
    else:  # the pooled variance and the shuffle span all employers, and one employer's levels must not depend on --org
        everyone = record.read(OrgTitleTable, "org_title", "organization_id", "level", "market_level")
        if len(everyone.org_title) <= _MOST_TO_RANK_TOGETHER:
            return take(other_levels(record, everyone, method, whole_market=True), org_titles.org_title)
        level, level_sd = rank_with(method, moves, size, record.settings)
        market = np.full(size, np.nan)
    unplaced = np.where(np.isnan(org_titles.level), np.nan, 0)
    return {
        "level": level + unplaced,
        "level_sd": level_sd + unplaced,
        "market_level": np.where(np.isnan(org_titles.market_level), np.nan, market),
    }


def surroundings(pairs: Pairs, centre: int, floor: int, most: int = AROUND_TITLES) -> Ids:
    """The org titles that most of an org title's movers come from or go to.

    With P the shares of moves, a title's score is its entry in the sum of (damping * P)^k over k moves from the centre,
    taken both forwards and backwards.
    """
    size = int(max(pairs.source.max(initial=0), pairs.target.max(initial=0), centre)) + 1
    reach = np.zeros(size)
    for near, far in ((pairs.source, pairs.target), (pairs.target, pairs.source)):
        # Thin steps only fill out a title that has no others.
        people = np.where(pairs.people >= floor, pairs.people, 0.01 * (near == centre))
        share = people / (sum_by(near, pairs.people, size)[near] + 1)
        flow = np.zeros(size)
        flow[centre] = 1
        for _ in range(_MOVES_AROUND):
            flow = sum_by(far, flow[near] * share, size) * _DAMPING
            reach += flow
    reach[centre] = np.inf
    nearest = np.argsort(-reach, kind="stable")[:most]
    return nearest[reach[nearest] > 0]


def step_table(record: Record, org_titles: OrgTitleTable, either_end: bool = False) -> pd.DataFrame:
    """The moves between some org titles, or with `either_end` all that touch them, commonest first."""
    ids = org_titles.org_title
    pairs = record.read(OrgTitlePairs, "source", "target", **({} if either_end else {"source": ids}))
    listed = np.isin(pairs.source, ids), np.isin(pairs.target, ids)
    pairs = pairs.take(listed[0] | listed[1] if either_end else listed[1])
    parts = [_steps_of(scope, sources, pairs) for scope, sources in org_scopes(record, np.unique(pairs.source))]
    table = pd.concat(parts or [_steps_of(Scope.of(record), pairs.source, pairs)], ignore_index=True)
    ends = [position_in(ids, pairs.columns[end]) for end in ("source", "target")]
    change = np.round(look_up(org_titles.level, ends[1], np.nan) - look_up(org_titles.level, ends[0], np.nan), 4)
    table["level_change"] = np.where(np.minimum(*ends) >= 0, change, table["level_change"])  # by the ranker asked for
    return table.sort_values("people", ascending=False, kind="stable", ignore_index=True)


def _steps_of(scope: Scope, sources: Ids, pairs: Pairs) -> pd.DataFrame:
    pairs = pairs.take(np.isin(pairs.source - scope.first_id, sources))
    jobs = scope.jobs
    steps = Outlook.of(scope, sources).steps_between(pairs.source - scope.first_id, pairs.target - scope.first_id)
    employer = jobs.organization[steps.source] if scope.organization is not None else np.full(len(steps), scope.name)
    names = {"from_title": text_column(jobs.title[steps.source]), "to_title": text_column(jobs.title[steps.target])}
    return pd.DataFrame(
        {
            "organization": text_column(employer),
            "ladder": jobs.ladder[steps.source],
            **names,
            **step_columns(scope, steps),
        }
    )


def _main_steps(record: Record, org_titles: OrgTitleTable) -> dict[str, Any]:
    """The columns that describe each title's commonest step up. The titles are of one organization."""
    scope, sources = next(org_scopes(record, org_titles.org_title))
    steps = Outlook.of(scope, sources).steps
    steps = steps.take(steps.is_taken & (steps.direction == "up"))
    first = run_starts(steps.source)  # each title's steps are in order of share
    row = look_up(first, position_in(steps.source[first], sources))
    table = pd.DataFrame({"title": text_column(scope.jobs.title[steps.target])} | step_columns(scope, steps)).reindex(
        row
    )
    table["cut_short"] = table["cut_short"].eq(True)
    shown = ("title", "people", "share", "share_years", "months", "median_low", "median_high", "cut_short")
    return {f"next_{name}": table[name].array for name in shown}
