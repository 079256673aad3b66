"""Where do people go from a job, how soon, and who feeds it?"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from careergraph.errors import Cure, QueryError
from careergraph.ladders.directions import directions
from careergraph.model import steps
from careergraph.model.record import Record
from careergraph.model.schema import OrgTitlePairs, OrgTitleSteps, OrgTitleTable, Pairs, Steps
from careergraph.model.steps import PlacedSpells
from careergraph.options.declaring import check_range, name_list
from careergraph.options.questions import JobName, Next
from careergraph.queries.answers import describe_job, job_names, text_column, with_notes, years_text
from careergraph.queries.disclosure import Floor
from careergraph.queries.lookup import all_jobs, find_job, find_organization
from careergraph.support.arrays import Array, add_up, look_up, pair_key, position_in, sum_by, take
from careergraph.tallies.outcomes import LEFT, ONGOING, Mark
from careergraph.tallies.schema import OrgJobTable, SpellCounts

MOVERS_ONLY = (
    "These profiles were written at different times, so nobody knows how long the ongoing jobs have lasted. "
    "Shares and waits are among those who moved."
)


def _read_years(given: str | float | Sequence[float]) -> list[float]:
    try:
        years = sorted({float(year) for year in (name_list(given) if isinstance(given, str) else np.atleast_1d(given))})
    except (TypeError, ValueError):
        raise QueryError(Cure(f"{{}} takes numbers, as in 1,2,5, not {given!r}.", "years")) from None
    for year in years or [0]:
        check_range("years", year, 1, 50)
        if year != int(year):  # finer steps would show the month in which one person moved
            raise QueryError(Cure(f"{{}} takes whole years, not {year:g}.", "years"))
    return years


def job_of_org_job(record: Record) -> Array:
    return record.read(OrgJobTable, "job").job


def spells_in(record: Record, jobs: Any, org_titles: Array | None = None) -> PlacedSpells:
    """The tally of spells in some jobs, with each one's source and target job."""
    job = record.derived(job_of_org_job)
    org_jobs = np.flatnonzero(np.isin(job, jobs))
    if org_titles is not None:
        org_jobs = np.intersect1d(org_jobs, record.read(OrgJobTable, "org_job", org_title=org_titles).org_job)
    return steps.between(record.read(SpellCounts, org_job=org_jobs), job)


def _own_org_titles(record: Record, job: int, org: str | None) -> Array | None:
    if org is None:
        return None
    title = record.derived(all_jobs).title_id[job]
    org_titles = record.read(
        OrgTitleTable, "org_title", organization_id=find_organization(record, org), title_id=title
    ).org_title
    if not len(org_titles):
        raise QueryError(f"{org} has no job {describe_job(record.derived(all_jobs), job)!r}.")
    return org_titles


def answer(record: Record, question: Next) -> pd.DataFrame:
    return _feeders(record, question.job) if question.feeders else _destinations(record, question)


def _destinations(record: Record, question: Next) -> pd.DataFrame:
    """A row for each job that enough people moved to, then the other moves, leaving, and still being there."""
    name, served, years = question.job, question.served_months, _read_years(question.years)
    job, floor = find_job(record, name), Floor.of(record)
    spells = spells_in(record, job, _own_org_titles(record, job, name.org))
    if served:
        spells = spells.take(spells.months > served)
    distinct = spells.people(Mark.JOB_PAIR if name.org is None else Mark.ORG_TITLE_TO_JOB)
    counts = add_up({"target": spells.target}, people=distinct)
    listed = take(counts, (counts["target"] >= 0) & (counts["people"] >= floor.people))
    targets = listed["target"][np.argsort(-listed["people"], kind="stable")]
    other, left, still = len(targets), len(targets) + 1, len(targets) + 2

    def row_of(target: Array) -> Array:
        named = look_up(np.argsort(targets), position_in(np.sort(targets), target), other)
        return np.select([target == LEFT, target == ONGOING], [left, still], named)

    row = row_of(spells.target)
    row_people = sum_by(row, distinct, still + 1)
    resting_on = row_people.copy()
    if floor.people > 1:  # one person may have made several of the pooled moves
        resting_on[other] = spells.people(Mark.DEPARTURE)[row == other].sum()
    target = np.r_[targets, -1, -1, -1]
    table = _compare(record, job, target, forwards=True) | {
        "people": floor.counts_of_whole(row_people, resting_on),
        "share_of_movers": np.r_[floor.shares_of_listed(row_people[:left], resting_on[:left]), np.nan, np.nan],
    }
    table = {"outcome": ["moved"] * len(targets) + ["other", "left", "still there"]} | table

    held, spells = spells.spells.sum(), steps.observed(spells, served)
    over_time = record.audit["ongoing_tenure_known"]
    timed, notes = _shares_over_time(record, spells, row_of(spells.target), still, years if over_time else [])
    if over_time and floor.people <= (counted := spells.spells.sum()) < 0.9 * held:
        notes.append(
            f"People counts everyone. Shares and waits rest on the {5 * round(20 * counted / held)}% or "
            "so who could be timed: those with a known "
            "start who were in the job within the observed window."
        )
    frame = pd.DataFrame(table | timed)
    if not row_people[other]:
        frame = frame.drop(index=other)
    if not len(targets):
        notes.append(
            f"The data is too thin here: no one move from this job was made by {floor.people} people"
            + (f" who had served {years_text(served)}." if served else ".")
        )
    return with_notes(frame, notes if over_time else [MOVERS_ONLY, *notes])


def _shares_over_time(
    record: Record, spells: PlacedSpells, row: Array, exits: int, years: Sequence[float]
) -> tuple[dict[str, Array], list[str]]:
    floor, horizon = Floor.of(record), record.settings.horizon_months if years else steps.MOVERS_HORIZON
    kind, one_group = np.where(row < exits, row, -1), np.zeros(len(row), np.int32)

    def curves_until(month: int) -> Any:
        return steps.exit_curves(spells, one_group, kind, np.zeros(exits, np.int32), month, floor.people)

    curves, events = curves_until(horizon)  # the same horizon as a route's step, so that the waits agree
    seen = np.r_[events.sum(axis=1)[: exits - 2], 0, events[-1].sum(), 0]
    columns = {
        name: floor.figure(np.r_[curves.wait(fraction), np.nan], seen)
        for name, fraction in (("months", 0.5), ("months_low", 0.25), ("months_high", 0.75))
    }
    columns["cut_short"] = (seen >= floor.people) & steps.is_cut_short(curves)[0] & bool(years)
    if not years:
        return columns, []
    asked = np.array([round(year * 12) for year in years])
    last_step = int(curves.follow_up[0])  # when a route's step takes its share
    if asked[-1] > horizon:
        curves, events = curves_until(int(asked[-1]))
    followed, months = int(curves.follow_up[0]), np.union1d(asked, [last_step])
    notes = []
    if followed < asked[-1]:
        notes.append(
            f"Too few people were followed in this job beyond {years_text(followed)} to give later shares."
            if followed
            else "Too few people were seen from their start in this job to give shares over time."
        )
    remaining = _still_seen(spells, months) * (curves.staying[0, months] > 1e-12)
    since_last = np.diff(np.cumsum(events, axis=1)[:, months], axis=1, prepend=0)
    cells, staying = floor.share_table(curves.incidence[:, months], since_last, remaining)
    for name, month in [
        *((f"share_{year:g}y", month) for year, month in zip(years, asked, strict=True)),
        ("share", last_step),
    ]:
        i = np.searchsorted(months, month)
        share = np.r_[cells[:, i], staying[i]] * (1 if 0 < month <= followed else np.nan)
        # An interval is centred on the true share, so it is given only where that is the share shown.
        is_exact = np.r_[np.abs(cells[:, i] - curves.incidence[:, month]) < 1e-4, False] & (share > 0)
        low, high = (np.where(is_exact, np.round(np.r_[bound, 0], 3), np.nan) for bound in curves.interval(month))
        columns |= {name: share, f"{name}_low": low, f"{name}_high": high}
    return columns | {"share_years": np.full(exits + 1, round(last_step / 12, 1) or np.nan)}, notes


def _still_seen(spells: PlacedSpells, months: Array) -> Array:
    """The people known to have lasted each number of months. A repeated spell counts only as a sign of somebody."""
    lasted = spells.months + (spells.target == ONGOING)
    size = int(max(lasted.max(initial=0), months.max(initial=0))) + 2
    distinct, every = (
        np.cumsum(sum_by(lasted, counts, size)[::-1])[::-1] for counts in (spells.people(Mark.OBSERVED), spells.spells)
    )
    seen: Array = np.maximum(distinct, every > 0)[months + 1]
    return seen


def _compare(record: Record, job: int, others: Array, forwards: bool) -> dict[str, Any]:
    """The other jobs' names and levels, and the change from this job to each of them, or from each to this."""
    jobs, floor, sign = record.derived(all_jobs), Floor.of(record), 1 if forwards else -1
    level = floor.job_level(jobs.take(np.r_[job, others]), record.settings.choices)
    level[1:][others < 0] = np.nan
    rank_gap = sign * (look_up(jobs.rank, others, np.nan) - jobs.rank[job])
    same_title = (others >= 0) & (jobs.title_id[others] == jobs.title_id[job])
    names = job_names(jobs, others)
    return names | {
        "direction": text_column(np.where(same_title, "sideways", directions(rank_gap))),
        "same_title": same_title,
        "level": level[1:],
        "level_change": np.round(sign * (level[1:] - level[0]), 4) + 0.0,
        "pay_change": np.round((look_up(jobs.pay, others, np.nan) / jobs.pay[job]) ** sign - 1, 3),
    }


def _feeders(record: Record, name: JobName) -> pd.DataFrame:
    """The jobs that people came from. `share` is of each feeder's own people, as in a route's step."""
    job, floor = find_job(record, name), Floor.of(record)
    org_titles = _own_org_titles(record, job, name.org)
    if org_titles is None:
        pairs, timed = record.read(Pairs, target=job), record.read(Steps, target=job)
    else:
        pairs, timed = record.read(OrgTitlePairs, target=org_titles), record.read(OrgTitleSteps, target=org_titles)
    timed = timed.take(np.argsort(-timed.people, kind="stable"))
    source = timed.source if org_titles is None else _main_jobs(record, timed.source)
    is_listed = (timed.people >= floor.people) & (source >= 0)
    timed, source = timed.take(is_listed), source[is_listed]
    rest = pairs.take(~np.isin(pair_key(pairs.source, pairs.target), pair_key(timed.source, timed.target)))

    row_people, resting_on = np.r_[timed.people, rest.people.sum()], np.r_[timed.people, rest.arrivals.sum()]
    figures = floor.step_figures(timed.look_up(np.r_[np.arange(len(timed)), -1], 0))
    frame = pd.DataFrame(
        {"outcome": ["moved"] * len(source) + ["other"]}
        | _compare(record, job, np.r_[source, -1], forwards=False)
        | figures
        | {
            "people": floor.count(row_people, resting_on),
            "share_of_arrivals": floor.shares_of_listed(row_people, resting_on),
        }
    )
    notes = [
        None if record.audit["ongoing_tenure_known"] else MOVERS_ONLY,
        None if len(source) else f"The data is too thin here: no one job sent {floor.people} people to this one.",
    ]
    return with_notes(frame if row_people[-1] else frame.iloc[:-1], notes)


def _main_jobs(record: Record, org_titles: Array) -> Array:
    org_jobs, holders = record.read(OrgJobTable, org_title=org_titles), record.derived(all_jobs).people
    order = np.argsort(look_up(holders, org_jobs.job), kind="stable")
    job_of = dict(zip(org_jobs.org_title[order].tolist(), org_jobs.job[order].tolist(), strict=True))
    return np.array([job_of[org_title] for org_title in org_titles.tolist()], np.int64)


def curve(record: Record, question: Next) -> pd.DataFrame:
    """Over the months, the shares that have moved, have left, and are still there."""
    job, floor = find_job(record, question.job), Floor.of(record)
    spells = steps.observed(spells_in(record, job, _own_org_titles(record, job, question.org)), question.served_months)
    kind = np.select([spells.target == ONGOING, spells.target == LEFT], [-1, 1], 0)
    one_group, horizon = np.zeros(len(kind), np.int32), record.settings.horizon_months
    curves, events = steps.exit_curves(spells, one_group, kind, np.zeros(2, np.int32), horizon, floor.people)
    months = floor.curve_points(events) if record.audit["ongoing_tenure_known"] else np.zeros(0, int)
    months = months[_still_seen(spells, months) >= floor.people]
    moved, left = np.round(curves.incidence[:, months], 4)
    notes = [None if record.audit["ongoing_tenure_known"] else MOVERS_ONLY]
    return with_notes(
        {"months": months, "moved": moved, "left": left, "still_there": np.round(1 - moved - left, 4)}, notes
    )
