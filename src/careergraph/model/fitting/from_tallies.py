"""From tallies to a model."""

import numpy as np

from careergraph import __version__
from careergraph.methods.ladders.cues import Wording
from careergraph.methods.routes.graph import pagerank
from careergraph.model.figures import criteria, pay_and_grades
from careergraph.model.figures.criteria import changes_job
from careergraph.model.figures.pay_and_grades import grades_of_jobs
from careergraph.model.fitted import Fitted, Ranked
from careergraph.model.fitting import levels
from careergraph.model.fitting.estimates import with_estimates
from careergraph.model.fitting.families import with_families, with_title_bands
from careergraph.model.fitting.given_families import FamilyFile, bands_of_titles, with_family_file
from careergraph.model.fitting.grade_bands import with_grade_bands
from careergraph.model.fitting.job_values import JobValues, with_job_values
from careergraph.model.fitting.levels import with_tested_levels
from careergraph.model.fitting.occupations import Reference, link_jobs
from careergraph.model.fitting.route_weights import with_balanced_weights
from careergraph.model.fitting.sufficiency import with_sufficiency
from careergraph.model.fitting.transitions import count_transitions
from careergraph.model.fitting.wide_levels import MOST_SOLVED_ORG_TITLES, rank_by_effects
from careergraph.model.record import Dataset, Record
from careergraph.model.schema import (
    STORED_AS,
    JobTable,
    Links,
    OrgTitlePairs,
    OrgTitleTable,
    Pairs,
    Ranking,
    TimedPairs,
)
from careergraph.read.tallies.schema import SpellCounts, Tallies
from careergraph.support import progress
from careergraph.support.memory import release_memory
from careergraph.support.packed import PackedTable
from careergraph.support.tables import Table
from careergraph.words.titles.resolver import NameTable
from careergraph.words.titles.vectors import read_wording

_STORED_OF_PAIRS = ("source", "target", "moves", "people")


def fit_tallies(
    tallies: Tallies,
    job_values: JobValues | None = None,
    families: FamilyFile | None = None,
    reference: Reference | None = None,
) -> Record:
    given = tallies.families if families is None else with_family_file(tallies, families)
    title_band = bands_of_titles(tallies, families)
    dataset, ranked, job_pairs = _ranked(tallies, job_values, reference)
    del tallies  # the dataset now holds all of them that is needed, in far less memory
    release_memory()
    dataset, estimated = with_estimates(dataset)
    release_memory()
    dataset, market_families = with_families(dataset, given)
    dataset = with_grade_bands(with_title_bands(dataset, title_band), given.band, title_band)
    release_memory()
    fitted = Fitted(**vars(ranked), **vars(estimated), market_families=market_families)
    return with_balanced_weights(Record.of(dataset, fitted), job_pairs)


def _ranked(
    tallies: Tallies, job_values: JobValues | None, reference: Reference | None
) -> tuple[Dataset, Ranked, TimedPairs]:
    settings, transitions = tallies.settings, count_transitions(tallies)
    header = with_sufficiency(tallies, transitions)
    job_pairs = transitions.job_pairs
    with progress.stage("Ranking titles"):
        wording = read_wording(tallies.titles)
        org_titles, packed, premium = _rank_org_titles(tallies, transitions.org_title_pairs, wording)
        del transitions
        release_memory()
        jobs = _rank_jobs(tallies, job_pairs, wording, org_titles)
    linked = link_jobs(reference, jobs.title.to_pylist(), header.coverage.is_table_of_moves) if reference else None
    jobs, org_titles = with_job_values(job_values, linked.values if linked else {}, tallies, jobs, org_titles)
    ranked = Ranked(
        mean_months=criteria.mean_months(job_pairs, settings.min_people),
        premium=premium,
        release=__version__,
        occupations=linked.source if linked else None,
    )
    if header.coverage.is_table_of_moves:
        jobs, org_titles, ranked = with_tested_levels(tallies, header, jobs, org_titles, ranked)

    packed |= {SpellCounts: tallies.spells, NameTable: tallies.names}
    dataset = Dataset(settings, header, {STORED_AS[kind]: table for kind, table in packed.items()})
    tables = [
        org_titles,
        tallies.organizations,
        tallies.org_jobs,
        jobs,
        Pairs(**job_pairs.select(*_STORED_OF_PAIRS).columns),
        *(linked.tables if linked else ()),
    ]
    with progress.stage("Storing the titles"):
        return (
            dataset.having(*tables, *(each for each in (tallies.groups, tallies.group_pay) if each)),
            ranked,
            job_pairs,
        )


def _rank_org_titles(
    tallies: Tallies, pairs: Pairs, wording: Wording
) -> tuple[OrgTitleTable, dict[type[Table], PackedTable], float | None]:
    """Also gives their pairs and links, and the movers' premium."""
    described, floor = tallies.org_titles, tallies.settings.min_people
    crossing = described.organization_id[pairs.source] != described.organization_id[pairs.target]
    if len(described) > MOST_SOLVED_ORG_TITLES and len(tallies.organizations) > 1:
        own, market, premium = rank_by_effects(tallies, pairs, crossing, wording)
    else:
        nodes = levels.describe_nodes(described, tallies.org_title_holding, wording)
        own = levels.rank(pairs.take(~crossing), nodes)
        market, premium = levels.rank_market(pairs, crossing, nodes, own)
    del pairs.returns  # only ranking needs them, and this is where a fit's memory peaks
    links = PackedTable.of_chunks(levels.links_between_ladders(pairs, crossing, own.ladder))
    inside = OrgTitlePairs(**pairs.select(*_STORED_OF_PAIRS).take(~crossing).columns)
    release_memory()
    grade_rank = pay_and_grades.grade_ranks(
        tallies.grades, tallies.usual_grade, described.organization_id, own.level, inside
    )
    paid, graded = (
        pay_and_grades.between_known(inside, people >= floor) for people in (described.paid, described.graded)
    )
    grade_gap = pay_and_grades.grade_gap(grade_rank[graded.source], grade_rank[graded.target])
    org_titles = OrgTitleTable(
        **described.columns | {"grade_rank": grade_rank},
        **own.columns,
        market=market.ladder,
        market_level=market.level,
        against_pay=pay_and_grades.contrary_moves(paid, own.level, pay_and_grades.pay_gaps(described.pay, paid), floor),
        against_grade=pay_and_grades.contrary_moves(graded, own.level, grade_gap, floor),
    )
    return org_titles, {OrgTitlePairs: PackedTable.of(inside), Links: links}, premium


def _rank_jobs(tallies: Tallies, pairs: Pairs, wording: Wording, org_titles: OrgTitleTable) -> JobTable:
    jobs = tallies.jobs
    holding = tallies.job_holding
    settings = tallies.settings
    title = tallies.jobs.title_id
    ranked: Ranking = org_titles
    are_org_titles = np.array_equal(title, org_titles.title_id) and len(tallies.organizations) == 1
    if not are_org_titles or settings.choices.routes_graduates_only:
        nodes = levels.describe_nodes(jobs, holding, wording)
        ranked = levels.rank(pairs.take(title[pairs.source] != title[pairs.target]), nodes)
    moves = pairs.take(changes_job(pairs, title, settings))
    experience = holding.experience / np.maximum(jobs.people, 1)  # JobComposer's equation 15
    return JobTable(
        **jobs.columns | grades_of_jobs(tallies.org_jobs, org_titles, len(jobs), bool(tallies.grades)),
        path_origins=holding.path_origins,
        ladder=ranked.ladder,
        rank=ranked.level,
        rank_sd=ranked.level_sd,
        level={"rank": ranked.level, "experience": experience}[settings.choices.job_level],
        desirability=np.log(pagerank(moves.source, moves.target, moves.moves, len(jobs), settings.jump)),
    )
