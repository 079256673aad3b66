"""Finding the posts of some other table among a model's rungs and jobs."""

from dataclasses import dataclass, replace

import numpy as np

from careergraph.histories.infer.reading import Reading
from careergraph.histories.rules import Rules
from careergraph.inputs.values import SIZE_BANDS
from careergraph.model.record import Record
from careergraph.queries.lookup import all_jobs
from careergraph.support.arrays import Array, group_ids
from careergraph.tallies.naming import title_of_each_key
from careergraph.titles.spelling import name_key


@dataclass(frozen=True)
class Located:
    """Per post, its rung and job or -1. Under `rules`, titles that the model renamed or pooled are one."""

    rules: Rules
    rung: Array
    job: Array


def locate(record: Record, reading: Reading) -> Located:
    names, posts = reading.names, reading.rules.posts
    index, organizations = record.tables.read("names"), record.tables.read("organizations")
    title_of_key = title_of_each_key(index)
    row_of = {
        key: row for row, key in enumerate(zip(index["organization"].tolist(), index["key"].tolist(), strict=True))
    }
    id_of_key = dict(zip(organizations["key"].tolist(), organizations["id"].tolist(), strict=True))
    # Where either side names no employer and the model has just one, there is nothing to tell apart.
    only = len(id_of_key) == 1 and ("" in id_of_key or "organization" not in reading.table.roles)
    organization_of = [organizations["id"][0] if only else id_of_key.get(key, -1) for key in names.organizations.keys]

    jobs = record.derived(all_jobs)
    labels = [[name_key(text) for text in jobs[label]] for label in ("organization", "industry", "company_size")]
    job_of = {key: job for job, key in enumerate(zip(jobs["title_id"].tolist(), *labels, strict=True))}
    # With no industry or size to go by, a title stands for its largest job.
    by_size = np.argsort(jobs["people"], kind="stable")
    largest_job = dict(zip(jobs["title_id"][by_size].tolist(), by_size.tolist(), strict=True))
    sizes, industries = [*map(name_key, SIZE_BANDS), ""], [*names.industries.keys, ""]
    by_employer, unseen = "organization" in record.settings.job_by, int(index["title"].max()) + 1

    kind, member = group_ids(posts.organization, posts.title, names.industries.id, names.size)
    found = np.full((len(member), 3), -1, np.int32)
    for i, post in enumerate(member):
        if posts.title[post] < 0:
            continue
        key, employer = names.titles.keys[posts.title[post]], posts.organization[post]
        row = row_of.get((organization_of[employer], key))
        title = title_of_key.get(key, unseen + posts.title[post]) if row is None else index["title"][row]
        place = (title, names.organizations.keys[employer] if by_employer else "")
        industry, size = industries[names.industries.id[post]], sizes[names.size[post]]
        wider = ((*place, industry, size), (*place, industry, ""), (*place, "", size), (*place, "", ""))
        job = next((job_of[cell] for cell in wider if cell in job_of), largest_job.get(title, -1))
        found[i] = title, -1 if row is None else index["rung"][row], job
    title, rung, job = found[kind].T.copy()
    return Located(replace(reading.rules, posts=posts.retitled(title)), rung, job)
