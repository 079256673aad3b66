"""Which jobs are there?"""

import numpy as np
import pandas as pd
import pyarrow as pa

from careergraph.model.record import Record
from careergraph.model.schema import VALUE_PREFIX, JobTable, OrgTitleTable
from careergraph.options.questions import JobName, Jobs
from careergraph.queries.answers import job_names, spelling_lists, with_notes
from careergraph.queries.disclosure import Floor
from careergraph.queries.lookup import all_jobs, find_jobs, find_organization, title_keys
from careergraph.support.arrays import Array
from careergraph.tallies.schema import OrgJobTable
from careergraph.titles.search import near_matches, titles_holding
from careergraph.titles.spelling import title_key


def answer(record: Record, question: Jobs, most: int | None = None) -> pd.DataFrame:
    text, org = question.text, question.org
    jobs, floor = record.derived(all_jobs), Floor.of(record)
    found, note = jobs.job, None
    if text and title_key(text):
        found, note = _search(record, text)
    if org is not None:
        org_titles = record.read(OrgTitleTable, "org_title", organization_id=find_organization(record, org)).org_title
        found = found[np.isin(found, record.read(OrgJobTable, "job", org_title=org_titles).job)]
    if note is None:
        # Jobs under the floor are in order of id, since their order by size would hint at their counts.
        found = found[np.argsort(-jobs.people[found] * (jobs.people[found] >= floor.people), kind="stable")]
    return with_notes(describe_jobs(record, found[:most]), [note])


def describe_jobs(record: Record, found: Array) -> pd.DataFrame:
    jobs, floor = record.derived(all_jobs), Floor.of(record)
    rows = jobs.take(found)
    spellings = record.derived(_spellings).take(found).to_pylist()
    values = rows.prefixed(VALUE_PREFIX)
    standard = job_names(jobs, found) | {
        "spellings": spelling_lists(spellings),
        "people": floor.count(rows.people),
        "ladder": rows.ladder,
        "level": floor.job_level(rows, record.settings.choices),
        "level_sd": floor.level_sd(
            rows.rank_sd * (1 if record.settings.choices.job_level == "rank" else np.nan), rows.movers
        ),
        "pay": rows.pay,
    }
    return pd.DataFrame(standard | {name + "_value" * (name in standard): column for name, column in values.items()})


def _spellings(record: Record) -> pa.Array:
    return record.packed(JobTable).read("spellings")["spellings"].combine_chunks()


def _search(record: Record, text: str) -> tuple[Array, str | None]:
    """The jobs with a spelling that holds every word of a text, or else the nearest titles."""
    if text.startswith("#") and text[1:].isdecimal():
        return find_jobs(record, JobName(text)), None
    jobs = record.derived(all_jobs)
    if len(titles := titles_holding(record.derived(title_keys), text)):
        return np.flatnonzero(np.isin(jobs.title_id, titles)), None
    common = np.argsort(-jobs.people, kind="stable")[:20_000]
    near = common[near_matches(text, jobs.title[common].tolist(), jobs.people[common], most=10)]
    return near, f"No title holds {text!r}." + (" These are the nearest." if len(near) else "")


def employers_of(record: Record, job: int) -> list[str]:
    """The organizations that have a job, those with most holders first. A nameless one is ""."""
    held = record.read(OrgJobTable, "org_title", job=job).org_title
    org_titles = record.read(OrgTitleTable, "organization", "people", org_title=held)
    people = org_titles.people * (org_titles.people >= record.settings.min_people)
    return [name or "" for name in org_titles.organization[np.argsort(-people, kind="stable")]]
