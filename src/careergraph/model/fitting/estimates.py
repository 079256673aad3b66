"""Adding the estimates to a model. They need only what it stores."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from careergraph.methods.estimates.raises import RaiseRule, fit_raise_rule
from careergraph.model.figures.directions import usual_rise
from careergraph.model.figures.evidence import JobEvidence, weigh_evidence
from careergraph.model.figures.hazards import hazards_of_jobs
from careergraph.model.figures.pay_and_grades import pay_gap
from careergraph.model.figures.spells import JobSpells, walk_spells
from careergraph.model.figures.turnover import RunningTurnover, count_turnover
from careergraph.model.fitted import DestinationRule, Estimated
from careergraph.model.fitting.destinations import titles_by_id, with_expected_moves
from careergraph.model.fitting.priors import fit_priors
from careergraph.model.fitting.statuses import Behaviour, behaviour, statuses
from careergraph.model.record import Dataset
from careergraph.model.schema import (
    Hazards,
    JobPriors,
    JobTable,
    OrgStatuses,
    OrgTitleTable,
    OrgTurnover,
    Statuses,
    Steps,
    Turnover,
)
from careergraph.read.tallies.outcomes import Mark
from careergraph.read.tallies.schema import OrgJobTable
from careergraph.support import progress
from careergraph.support.arrays import Array, Columns, sum_by
from careergraph.support.memory import release_memory
from careergraph.support.threads import on_all_cores, one_blas_thread

_MOST_PAIRS_FOR_RAISES = 20_000
_JOB_COLUMNS = ("title_id", "title", "people", "movers", "ladder", "rank", "pay")


@one_blas_thread()
def with_estimates(dataset: Dataset) -> tuple[Dataset, Estimated]:
    jobs = dataset.read(JobTable, *_JOB_COLUMNS)
    with progress.stage("Estimating destinations"):
        dataset, rule = with_expected_moves(dataset)
    evidence, turnover, org_turnover, job_statuses = _walk(dataset, rule, jobs)
    release_memory()
    with progress.stage("Estimating shares and waits"):
        inside = _inside_shares(dataset, turnover, org_turnover)
        common, leaving, moving = fit_priors(dataset, jobs, JobEvidence.joined(evidence), turnover, titles_by_id(jobs))
        steps = Steps.concatenated(part.steps for part in evidence)
        estimated = Estimated(
            curves=common,
            destinations=rule,
            raise_rule=_fit_raises(dataset, jobs, steps),
            usual_rise=usual_rise(jobs, steps),
        )
        priors = JobPriors(leaving=leaving, moving=moving, inside=inside)
        hazards = Hazards.concatenated(on_all_cores(partial(hazards_of_jobs, dataset.floor, common, priors), evidence))
    del evidence
    release_memory()
    return dataset.having(hazards, steps, turnover, org_turnover, priors, *job_statuses), estimated


class _Chunk(NamedTuple):
    """What is kept of some titles' spells. Each pair is of the jobs and of the org titles."""

    evidence: JobEvidence
    turnover: tuple[list[Columns], list[Columns]]
    behaviour: tuple[Behaviour, Behaviour]


def _walk(
    dataset: Dataset, rule: DestinationRule, jobs: JobTable
) -> tuple[list[JobEvidence], Turnover, OrgTurnover, tuple[Statuses, OrgStatuses]]:
    """One pass through the spells. The evidence is in parts."""

    def reduce(by_job: JobSpells, by_org_title: JobSpells) -> _Chunk:
        return _Chunk(
            weigh_evidence(by_job, jobs.people, Mark.JOB_PAIR, dataset, rule),
            (count_turnover(by_job), count_turnover(by_org_title)),
            (behaviour(dataset, by_job), behaviour(dataset, by_org_title)),
        )

    evidence, behaviours = [], []
    of_jobs, of_org_titles = RunningTurnover(len(jobs)), RunningTurnover(dataset.packed(OrgTitleTable).rows)
    for chunk in walk_spells(dataset, "Counting waits", reduce):
        evidence.append(chunk.evidence)
        behaviours.append(chunk.behaviour)
        of_jobs.add(chunk.turnover[0])
        of_org_titles.add(chunk.turnover[1])
    turnover, org_turnover = Turnover(**of_jobs.total()), OrgTurnover(**of_org_titles.total())
    return evidence, turnover, org_turnover, status_tables(dataset, behaviours)


def _fit_raises(dataset: Dataset, jobs: JobTable, steps: Steps) -> RaiseRule:
    """From an even sample of the pairs between jobs whose pay is firm."""
    pay = np.where(jobs.people >= dataset.settings.min_people, jobs.pay, np.nan)
    gap = pay_gap(pay[steps.source], pay[steps.target])
    known = np.flatnonzero(~np.isnan(gap + steps.pay_rise))
    known = known[:: len(known) // _MOST_PAIRS_FOR_RAISES + 1]
    steps = steps.take(known)
    return fit_raise_rule(gap[known], steps.pay_rise, steps.pay_rise_error, steps.moves, dataset.settings.min_people)


def _inside_shares(dataset: Dataset, of_jobs: Turnover, of_org_titles: Turnover) -> Array:
    org_jobs = dataset.read(OrgJobTable)
    org_jobs = org_jobs.take(org_jobs.job >= 0)
    overall = min(of_org_titles.moved.sum() / max(of_jobs.moved.sum(), 1), 1) if of_jobs.moved.any() else 1.0
    parts = np.bincount(org_jobs.org_title)[org_jobs.org_title]
    inside = sum_by(org_jobs.job, of_org_titles.moved[org_jobs.org_title] / parts, len(of_jobs))
    shares: Array = np.clip(np.round((inside + 20 * overall) / (of_jobs.moved + 20), 1), 0.05, 1)
    return shares


def status_tables(dataset: Dataset, parts: Sequence[tuple[Behaviour, Behaviour]]) -> tuple[Statuses, OrgStatuses]:
    """From each chunk's behaviour in jobs and in org titles."""
    of_jobs, of_org_titles = zip(*parts, strict=True)
    employer = dataset.read(OrgTitleTable, "organization_id").organization_id
    return (
        Statuses(
            status=statuses(dataset, of_jobs, np.zeros(dataset.job_count, int), dataset.read(JobTable, "title").title)
        ),
        OrgStatuses(status=statuses(dataset, of_org_titles, employer, dataset.read(OrgTitleTable, "title").title)),
    )
