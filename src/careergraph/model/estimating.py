"""Adding the estimates to a model. They need only what it stores, so a model of an earlier format gets them too."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import scipy.sparse as sp

from careergraph.estimates.hazards import Prior, Shrinkage, completed, fit_chances
from careergraph.estimates.lead_table import Leads
from careergraph.estimates.leads import TitleFacts, find_leads
from careergraph.estimates.periods import sum_rows
from careergraph.estimates.priors import FOLDS, common_curve, predicted_ratios
from careergraph.estimates.raises import fit_raise_rule
from careergraph.estimates.shrinkage import Spreads, level_strength, usual_spreads
from careergraph.ladders.cues import shared_words
from careergraph.model.evidence import PlaceEvidence, count_turnover, raises_of, weigh_evidence
from careergraph.model.exits import fitted_exits, shrinkage_of
from careergraph.model.pay_and_grades import pay_gap
from careergraph.model.record import Record
from careergraph.model.schema import Exits, JobPriors, JobTable, OrgTitleTable, OrgTurnover, Pairs, Steps, Turnover
from careergraph.model.steps import between, by_whole_titles, count_pairs, within_employers
from careergraph.support import progress
from careergraph.support.arrays import Array, Columns, look_up, position_in, ratio, sum_by
from careergraph.support.sparse import most_alike
from careergraph.support.threads import on_all_cores, working_ahead
from careergraph.tallies.outcomes import NO_PAY, Mark
from careergraph.tallies.schema import OrgJobTable, SpellCounts
from careergraph.titles.spelling import title_words
from careergraph.titles.vectors import letter_vectors, word_vectors
from careergraph.titles.wording import read_wording

MOST_TITLES_WITH_LEADS = 10_000
_MOST_JOBS_TO_LEARN_FROM = 20_000
_MOST_PAIRS_FOR_RAISES = 20_000
_MOST_EMPLOYERS = 200
_ROUNDS_FOR_THE_PRIOR = 12
_JOB_COLUMNS = ("title_id", "title", "people", "movers", "rank", "pay")


def with_estimates(record: Record) -> Record:
    jobs = record.read(JobTable, *_JOB_COLUMNS)
    org_titles = record.read(OrgTitleTable, "organization_id", "title_id", "people")
    evidence, raises, turnover, org_turnover = _walk(record, jobs, org_titles)
    with progress.stage("Estimating shares, waits and destinations"):
        words = [title_words(title) for title in _titles(jobs)]
        facts, leaving, moving = _fit_priors(record, jobs, PlaceEvidence.joined(evidence), turnover, words)
        record = replace(record, facts={**record.facts, "estimates": facts | _fit_raises(record, jobs, raises)})

        def exits_of(part: PlaceEvidence) -> Exits:
            priors = np.outer(leaving[part.places], facts["leaving"]), np.outer(moving[part.places], facts["moving"])
            return fitted_exits(part, *priors, shrinkage_of(record))

        exits = Exits.concatenated(on_all_cores(exits_of, evidence))
        leads, leads_of = _leads(record, jobs, org_titles, words)
    inside = _inside_shares(record, turnover, org_turnover)
    return record.having(
        exits,
        Steps.concatenated(part.steps for part in evidence),
        leads,
        turnover,
        org_turnover,
        JobPriors(leaving=leaving, moving=moving, inside=inside, leads_of=leads_of),
    )


def _titles(jobs: JobTable) -> list[str]:
    """By id. One that is no job's is blank."""
    titles = np.full(int(jobs.title_id.max()) + 1, "", object)
    titles[jobs.title_id] = jobs.title
    return list(titles)


def _walk(
    record: Record, jobs: JobTable, org_titles: OrgTitleTable
) -> tuple[list[PlaceEvidence], Steps, Turnover, Turnover]:
    """The evidence is in parts. Also gives the raises of some pairs, however rare."""
    org_jobs, settings = record.read(OrgJobTable), record.settings
    share_for_raises = min(1.0, _MOST_PAIRS_FOR_RAISES / max(record.packed(Pairs).rows, 1))

    def reduce(spells: SpellCounts) -> tuple[int, PlaceEvidence, Steps, list[Columns]]:
        by_job = between(spells, org_jobs.job)
        by_org_title = within_employers(between(spells, org_jobs.org_title), org_titles.organization_id)
        drawn = by_job.take((by_job.source * 0.6180339887 % 1 < share_for_raises) & (by_job.pay_rise != NO_PAY))
        pairs = count_pairs(drawn, Mark.JOB_PAIR)
        median, error, paid = raises_of(pairs, drawn, 1)
        raises = Steps.some(source=pairs.source, target=pairs.target, moves=paid, pay_rise=median, pay_rise_error=error)
        counts = [*count_turnover(by_job), *count_turnover(by_org_title)]
        return int(spells.spells.sum()), weigh_evidence(by_job, jobs.people, Mark.JOB_PAIR, settings), raises, counts

    sums: list[Columns] = [{}, {}]
    evidence, raises = [], []
    with progress.stage("Counting waits", record.audit["spells"]) as advance:
        chunks = by_whole_titles(record.packed(SpellCounts), org_titles.title_id[org_jobs.org_title])
        for spells, own_evidence, own_raises, counts in working_ahead(reduce, chunks):
            evidence.append(own_evidence)
            raises.append(own_raises)
            for number, columns in enumerate(counts):
                _add_to(sums[number // 2], columns, (len(jobs), len(org_titles))[number // 2])
            advance(spells)
    of_jobs, of_org_titles = (own | {"hired": np.maximum(own.pop("started") - own["moved_in"], 0)} for own in sums)
    return (
        evidence,
        Steps.concatenated(raises),
        Turnover(**_without_starts(of_jobs)),
        OrgTurnover(**_without_starts(of_org_titles)),
    )


def _without_starts(columns: Columns) -> Columns:
    return {name: columns[name] for name in Turnover.names()}


def _add_to(sums: Columns, counts: Columns, places: int) -> None:
    for name in counts.keys() - {"place"}:
        if name not in sums:
            sums[name] = np.zeros(places, np.int32)
        sums[name][counts["place"]] += counts[name].astype(np.int32)


def _fit_priors(
    record: Record, jobs: JobTable, evidence: PlaceEvidence, turnover: Turnover, words: Sequence[Sequence[str]]
) -> tuple[dict[str, Any], Array, Array]:
    """The common curves and the shrinkage, and each job's two ratios to the curves."""
    table = evidence.table
    floor = record.settings.min_people
    places = len(evidence.places)
    can_leave = record.audit["ongoing_tenure_known"]

    def by_kind(events: Array) -> tuple[Array, Array]:
        return events[table.is_leaving], sum_rows(events * ~table.is_leaving[:, None], table.place, places)

    events, at_risk = table.events, table.at_risk
    for _ in range(2 if len(table.unknown) else 0):
        leaving, moving = (np.tile(common_curve(seen, at_risk, floor), (places, 1)) for seen in by_kind(events))
        prior = Prior(leaving, moving, evidence.share_of_moves, evidence.people_per_event)
        chance, _ = fit_chances(
            table, prior, Shrinkage(floor, 2.0, 2.0, Spreads(0.1, 0.2, 0.05)), _ROUNDS_FOR_THE_PRIOR
        )
        events, at_risk = completed(table, chance)

    features = _features(jobs, turnover, words, floor)
    fold = _folds(words)[jobs.title_id]
    largest = np.sort(np.argsort(-jobs.people[evidence.places], kind="stable")[:_MOST_JOBS_TO_LEARN_FROM])
    facts: dict[str, Any] = {}
    ratios, fitted = [], []
    for kind, seen in zip(("leaving", "moving"), by_kind(events), strict=True):
        curve = common_curve(seen, at_risk, floor) * (can_leave or kind == "moving")
        total, expected = seen.sum(axis=1), at_risk @ curve
        is_enough = total.sum() >= 10 * floor  # or one person could bend the regression
        own = (
            predicted_ratios(features, evidence.places[largest], total[largest], expected[largest], fold)
            if is_enough
            else np.ones(len(jobs))
        )
        ratios.append(np.exp(np.rint(np.log(own) * 20) / 20))
        expected = expected * ratios[-1][evidence.places]
        facts |= {
            kind: [float(f"{chance:.2g}") for chance in curve],
            f"{kind}_strength": level_strength(total, expected) if is_enough else 0.5,
        }
        fitted.append((np.outer(ratio(total, at_risk @ curve, 0), curve), seen, at_risk))
    spreads = usual_spreads(*(np.vstack(part) for part in zip(*fitted, strict=True)))
    facts["has_waits"] = bool(by_kind(events)[1].sum() >= floor)
    return facts | {"spreads": [float(f"{spread:.1g}") for spread in spreads]}, ratios[0], ratios[1]


def _folds(words: Sequence[Sequence[str]]) -> Array:
    """By the title's own letters, so that no other title changes its fold."""
    return np.array([zlib.crc32(" ".join(own).encode()) % FOLDS for own in words])


def _features(jobs: JobTable, turnover: Turnover, words: Sequence[Sequence[str]], floor: int) -> sp.csr_matrix:
    wording = read_wording(words)
    level = np.where(jobs.movers >= floor, jobs.rank, np.nan)
    entered = turnover.hired + turnover.moved_in
    numbers = [
        np.full(len(jobs), 5.0),
        np.nan_to_num(np.clip(level - np.median(np.nan_to_num(level)), -3, 3)) / 2,
        np.log(np.maximum(jobs.people, floor) / 20) / 2,
        wording.seniority[jobs.title_id],
        np.where(entered >= floor, np.rint(4 * ratio(turnover.hired, entered, 0)) / 2 - 1, 0),
    ]
    return sp.hstack(
        [np.column_stack(numbers), shared_words(wording.words)[jobs.title_id], word_vectors(words)[jobs.title_id]],
        "csr",
    )


def _fit_raises(record: Record, jobs: JobTable, raises: Steps) -> dict[str, Any]:
    gap = pay_gap(jobs.pay[raises.source], jobs.pay[raises.target])
    raises, gap = raises.take(~np.isnan(gap)), gap[~np.isnan(gap)]
    rule = fit_raise_rule(gap, raises.pay_rise, raises.pay_rise_error, raises.moves, record.settings.min_people)
    return {"raise_rule": {"effects": list(map(float, rule.effects)), "spread": rule.spread}}


def _inside_shares(record: Record, of_jobs: Turnover, of_org_titles: Turnover) -> Array:
    org_jobs = record.read(OrgJobTable)
    org_jobs = org_jobs.take(org_jobs.job >= 0)
    overall = min(of_org_titles.moved.sum() / max(of_jobs.moved.sum(), 1), 1) if of_jobs.moved.any() else 1.0
    parts = np.bincount(org_jobs.org_title)[org_jobs.org_title]
    inside = sum_by(org_jobs.job, of_org_titles.moved[org_jobs.org_title] / parts, len(of_jobs))
    shares: Array = np.clip(np.round((inside + 20 * overall) / (of_jobs.moved + 20), 1), 0.05, 1)
    return shares


def _leads(
    record: Record, jobs: JobTable, org_titles: OrgTitleTable, words: Sequence[Sequence[str]]
) -> tuple[Leads, Array]:
    """They are found between titles, whatever their industry or employer. Also gives each job's `leads_of`."""
    people = sum_by(jobs.title_id, jobs.people, len(words))
    chosen = np.sort(np.argsort(-people, kind="stable")[: min(MOST_TITLES_WITH_LEADS, np.count_nonzero(people))])
    row = position_in(chosen, np.arange(max(len(words), org_titles.title_id.max() + 1)))
    count = len(chosen)
    wording = read_wording([words[title] for title in chosen])
    by_words = word_vectors(words)

    def table(rows: Array, columns: Array, amounts: Array, width: int) -> sp.csr_matrix:
        kept = (rows >= 0) & (columns >= 0) & (amounts > 0)
        return sp.csr_matrix((amounts[kept].astype(float), (rows[kept], columns[kept])), (count, width))

    pairs = record.read(Pairs, "source", "target", "people")
    of_job = row[jobs.title_id]
    source, target = of_job[pairs.source], of_job[pairs.target]
    placed = jobs.people * ~np.isnan(jobs.rank)
    largest_employers = np.argsort(-np.bincount(org_titles.organization_id, org_titles.people), kind="stable")[
        :_MOST_EMPLOYERS
    ]
    employer = position_in(np.sort(largest_employers), org_titles.organization_id)
    facts = TitleFacts(
        people=people[chosen],
        level=ratio(
            sum_by(jobs.title_id, placed * np.nan_to_num(jobs.rank), len(words)),
            sum_by(jobs.title_id, placed, len(words)),
        )[chosen],
        seniority=wording.seniority,
        stem=wording.stem,
        words=by_words[chosen],
        letters=letter_vectors([words[title] for title in chosen]),
        employers=table(row[org_titles.title_id], employer, org_titles.people, len(largest_employers)),
        movers=table(source, target, pairs.people * (source != target), count),
    )
    leads = find_leads(facts, record.settings.min_people)
    titles = {name: look_up(chosen, leads.columns[name]).astype(np.int32) for name in ("source", "target", "lender")}
    leads_of = np.arange(len(words), dtype=np.int32)
    others = np.flatnonzero((row[: len(words)] < 0) & (people > 0))
    leads_of[others] = chosen[most_alike(by_words[others], facts.words)]
    return leads.replace(**titles), leads_of[jobs.title_id]
