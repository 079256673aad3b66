"""From tallies to a model."""

from dataclasses import replace
from typing import Any

import numpy as np

from careergraph.errors import InputError, under
from careergraph.ladders.cues import Wording
from careergraph.model import criteria, levels, pay_and_grades
from careergraph.model.estimating import with_estimates
from careergraph.model.families import with_families
from careergraph.model.given_families import FamilyFile, with_family_file
from careergraph.model.job_values import JobValues, match_job_values
from careergraph.model.move_levels import LEAST_GOING_UP, levels_by_pay, share_going_up
from careergraph.model.record import Record
from careergraph.model.schema import (
    STORED_AS,
    VALUE_PREFIX,
    JobTable,
    Links,
    OrgTitlePairs,
    OrgTitleTable,
    Pairs,
    Ranking,
)
from careergraph.model.sufficiency import judge_sufficiency
from careergraph.model.transitions import count_transitions
from careergraph.model.weighing import changes_job, choose_weights
from careergraph.routes.graph import pagerank
from careergraph.support import progress
from careergraph.support.arrays import heaviest_by, look_up
from careergraph.tallies.schema import SpellCounts, Tallies
from careergraph.titles.spelling import title_words
from careergraph.titles.wording import read_wording


def fit_tallies(tallies: Tallies, job_values: JobValues | None = None, families: FamilyFile | None = None) -> Record:
    settings, transitions = tallies.settings, count_transitions(tallies)
    with progress.stage("Ranking titles"):
        wording = read_wording([title_words(title) for title in tallies.titles])
        org_titles, inside, links, premium = _rank_org_titles(tallies, transitions.org_title_pairs, wording)
        jobs = _rank_jobs(tallies, transitions.job_pairs, wording, org_titles)
    if job_values is not None:
        jobs, org_titles = _with_values(job_values, tallies, jobs, org_titles)
    tested: dict[str, Any] = {}
    if tallies.audit["layout"] == "moves":
        jobs, org_titles, tested = _with_tested_levels(tallies, transitions.job_pairs, wording, jobs, org_titles)

    facts = tested | {
        "mean_months": criteria.mean_months(transitions.job_pairs, settings.min_people),
        "premium": premium,
        "pay_year": tallies.pay_year,
    }
    pairs = Pairs(**transitions.job_pairs.select(*Pairs.names()).columns)
    record = Record(
        settings,
        tallies.audit | judge_sufficiency(tallies, transitions),
        facts,
        {STORED_AS[SpellCounts]: tallies.spells},
    )
    record = with_estimates(
        record.having(tallies.organizations, tallies.names, tallies.org_jobs, org_titles, inside, links, jobs, pairs)
    )
    record = with_families(record, tallies.families if families is None else with_family_file(tallies, families))
    record = record if tallies.groups is None else record.having(tallies.groups)
    weights, chosen = choose_weights(record, transitions.job_pairs)
    return replace(record, facts={**record.facts, **chosen}).having(weights)


def _with_values(
    given: JobValues, tallies: Tallies, jobs: JobTable, org_titles: OrgTitleTable
) -> tuple[JobTable, OrgTitleTable]:
    values = match_job_values(given, tallies.names, jobs)
    if (pay := values.pop("pay", None)) is not None:
        if tallies.pay_year is not None or (pay <= 0).any():
            raise InputError(
                under("job_values"),
                "a column headed pay must be above 0, and is only for data that has no pay of its own.",
            )
        job = look_up(
            tallies.org_jobs.job, heaviest_by(tallies.org_jobs.org_title, tallies.org_jobs.job >= 0, len(org_titles))
        )
        jobs, org_titles = jobs.replace(pay=pay), org_titles.replace(pay=look_up(pay, job, np.nan))
    return jobs.replace(**{VALUE_PREFIX + name: column for name, column in values.items()}), org_titles


def _with_tested_levels(
    tallies: Tallies, pairs: Pairs, wording: Wording, jobs: JobTable, org_titles: OrgTitleTable
) -> tuple[JobTable, OrgTitleTable, dict[str, Any]]:
    """In a table of moves, the jobs and the org titles are the same."""
    going_up = share_going_up(pairs, levels.describe_nodes(jobs, tallies.job_holding, wording), tallies.settings.seed)
    if going_up >= LEAST_GOING_UP:
        source, ranked = "moves", Ranking(**org_titles.select(*Ranking.names()).columns)
    else:
        source, ranked = "nothing" if np.isnan(jobs.pay).all() else "pay", levels_by_pay(jobs.pay, jobs.people)
    ranked = ranked if tallies.audit["has_counts"] else ranked.replace(level_sd=ranked.level * np.nan)
    return (
        jobs.replace(ladder=ranked.ladder, rank=ranked.level, rank_sd=ranked.level_sd, level=ranked.level),
        org_titles.replace(**ranked.columns, market=ranked.ladder, market_level=ranked.level),
        {"levels_from": source, "level_test": round(going_up, 2)},
    )


def _rank_org_titles(
    tallies: Tallies, pairs: Pairs, wording: Wording
) -> tuple[OrgTitleTable, OrgTitlePairs, Links, float | None]:
    described, floor = tallies.org_titles, tallies.settings.min_people
    crossing = described.organization_id[pairs.source] != described.organization_id[pairs.target]
    inside = OrgTitlePairs(**pairs.take(~crossing).columns)
    nodes = levels.describe_nodes(described, tallies.org_title_holding, wording)
    own = levels.rank(inside, nodes)
    market, premium = levels.rank_market(pairs, crossing, nodes, own)
    grade_gap = pay_and_grades.grade_gaps(tallies.grades, tallies.usual_grade, own.level, inside)
    org_titles = OrgTitleTable(
        **described.columns,
        **own.columns,
        market=market.ladder,
        market_level=market.level,
        against_pay=pay_and_grades.contrary_moves(
            inside, own.level, pay_and_grades.pay_gaps(described.pay, inside), floor
        ),
        against_grade=pay_and_grades.contrary_moves(inside, own.level, grade_gap, floor),
    )
    return org_titles, inside, levels.links_between_ladders(pairs, crossing, own.ladder), premium


def _rank_jobs(tallies: Tallies, pairs: Pairs, wording: Wording, org_titles: OrgTitleTable) -> JobTable:
    jobs, holding, settings, title = tallies.jobs, tallies.job_holding, tallies.settings, tallies.jobs.title_id
    ranked: Ranking = org_titles
    are_org_titles = np.array_equal(title, org_titles.title_id) and len(tallies.organizations) == 1
    if not are_org_titles or settings.choices.routes_graduates_only:
        nodes = levels.describe_nodes(jobs, holding, wording)
        ranked = levels.rank(pairs.take(title[pairs.source] != title[pairs.target]), nodes)
    moves = pairs.take(changes_job(pairs, title, settings))
    experience = holding.experience / np.maximum(holding.spells, 1)
    return JobTable(
        **jobs.columns,
        path_origins=holding.path_origins,
        ladder=ranked.ladder,
        rank=ranked.level,
        rank_sd=ranked.level_sd,
        level={"rank": ranked.level, "experience": experience}[settings.choices.job_level],
        desirability=np.log(pagerank(moves.source, moves.target, moves.moves, len(jobs), settings.jump)),
    )
