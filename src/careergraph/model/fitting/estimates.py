"""Adding the estimates to a model. They need only what it stores."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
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
    STORED_AS,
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
from careergraph.support.arrays import Array, Columns, Ids, sum_by
from careergraph.support.memory import release_memory
from careergraph.support.packed import PackedTable
from careergraph.support.tables import Table
from careergraph.support.threads import on_all_cores, one_blas_thread

_MOST_PAIRS_FOR_RAISES = 20_000
_JOB_COLUMNS = ("title_id", "title", "people", "movers", "ladder", "rank", "pay")


@one_blas_thread()
def with_estimates(dataset: Dataset) -> tuple[Dataset, Estimated]:
    jobs = dataset.read(JobTable, *_JOB_COLUMNS)
    with progress.stage("Estimating destinations"):
        dataset, rule = with_expected_moves(dataset)
    dataset, evidence = _walk(dataset, rule, jobs)
    release_memory()
    with progress.stage("Estimating shares and waits"):
        turnover = dataset.read(Turnover)
        inside = _inside_shares(dataset, turnover, dataset.read(OrgTurnover, "moved"))
        common, leaving, moving = fit_priors(dataset, jobs, JobEvidence.joined(evidence), turnover, titles_by_id(jobs))
        estimated = Estimated(
            curves=common,
            destinations=rule,
            raise_rule=_fit_raises(dataset, jobs),
            usual_rise=usual_rise(jobs, dataset.read(Steps, "source", "target")),
        )
        priors = JobPriors(leaving=leaving, moving=moving, inside=inside)
        hazards = Hazards.concatenated(on_all_cores(partial(hazards_of_jobs, dataset.floor, common, priors), evidence))
    del evidence
    release_memory()
    return dataset.having(hazards, priors), estimated


class _Chunk(NamedTuple):
    """What is kept of some titles' spells. Each pair is of the jobs and of the org titles."""

    evidence: JobEvidence
    turnover: tuple[list[Columns], list[Columns]]
    behaviour: tuple[Behaviour, Behaviour]


def _walk(dataset: Dataset, rule: DestinationRule, jobs: JobTable) -> tuple[Dataset, list[JobEvidence]]:
    """Adds the steps, turnover and statuses, in one pass through the spells. The evidence is in parts."""

    def reduce(by_job: JobSpells, by_org_title: JobSpells) -> _Chunk:
        return _Chunk(
            weigh_evidence(by_job, jobs.people, Mark.JOB_PAIR, dataset, rule),
            (count_turnover(by_job), count_turnover(by_org_title)),
            (behaviour(dataset, by_job), behaviour(dataset, by_org_title)),
        )

    evidence, behaviours = [], []
    of_jobs, of_org_titles = RunningTurnover(len(jobs)), RunningTurnover(dataset.packed(OrgTitleTable).rows)

    def steps() -> Iterator[Steps]:
        """Yields the steps, which are packed as they come, and gathers the rest."""
        for chunk in walk_spells(dataset, "Counting waits", reduce):
            evidence.append(replace(chunk.evidence, steps=Steps.some()))
            behaviours.append(chunk.behaviour)
            of_jobs.add(chunk.turnover[0])
            of_org_titles.add(chunk.turnover[1])
            yield chunk.evidence.steps

    walked = replace(dataset, tables={**dataset.tables, STORED_AS[Steps]: PackedTable.of_chunks(steps())})
    release_memory()
    turnover = Turnover(**of_jobs.total()), OrgTurnover(**of_org_titles.total())
    return walked.having(*turnover, *status_tables(dataset, behaviours)), evidence


def _fit_raises(dataset: Dataset, jobs: JobTable) -> RaiseRule:
    """From an even sample of the pairs between jobs whose pay is firm."""
    steps = dataset.read(Steps, "source", "target", "moves", "pay_rise", "pay_rise_error")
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
    by_job = statuses(dataset, of_jobs, np.zeros(dataset.job_count, int), _titled(dataset, JobTable, "job"))
    by_org_title = statuses(dataset, of_org_titles, employer, _titled(dataset, OrgTitleTable, "org_title"))
    return Statuses(status=by_job), OrgStatuses(status=by_org_title)


def _titled(dataset: Dataset, kind: type[Table], id_column: str) -> Callable[[Sequence[str]], Ids]:
    """Returns a search for the rows that have some titles. As Python's texts, all of them may take gigabytes."""
    return lambda titles: dataset.read(kind, id_column, title=titles).columns[id_column]
