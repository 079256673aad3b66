"""The text in a model: what each org title and job is called, and every spelling that finds it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from careergraph.histories.infer.reading import Reading
from careergraph.inputs.values import SIZE_BANDS
from careergraph.support.arrays import Array, add_up, heaviest_by, look_up, offsets, sort_order
from careergraph.tallies.catalog import Catalog
from careergraph.tallies.schema import (
    GROUP_PREFIX,
    DescribedJobs,
    DescribedOrgTitles,
    GivenFamilies,
    GroupTable,
    OrganizationTable,
)
from careergraph.titles.resolver import CURRENT, FORMER, POOLED, NameTable


def texts(shown: Sequence[str], ids: Array) -> pa.Array:
    """The name of each id, or null for -1 and for a blank name."""
    return pa.array([name or None for name in shown], pa.string()).take(pa.array(ids, pa.int64(), mask=ids < 0))


def spellings(reading: Reading, catalog: Catalog, owner_of_raw_job: Array, owners: int) -> pa.Array:
    """Per org title or title, the input's spellings of it, commonest first."""
    names, held = reading.names, catalog.org_title >= 0
    counts = add_up({"owner": owner_of_raw_job[held], "spelling": names.titles.spelling[held]}, rows=names.rows[held])
    order = sort_order(counts["owner"], -counts["rows"])
    bounds = pa.array(offsets(counts["owner"], owners), pa.int32())
    return pa.ListArray.from_arrays(bounds, texts(names.titles.spellings, counts["spelling"][order]))


def name_table(reading: Reading, catalog: Catalog) -> NameTable:
    held = catalog.org_title >= 0
    own, renamed, title = reading.names.titles.id[held], reading.rules.raw_jobs.title[held], catalog.title[held]
    org_title = catalog.org_title[held]
    index = add_up(
        {
            "key": np.r_[own, renamed, title],
            "org_title": np.r_[org_title, org_title, org_title],
            "kind": np.r_[
                np.where(own == title, CURRENT, np.where(own == renamed, POOLED, FORMER)),
                np.where(renamed == title, CURRENT, POOLED),
                np.full(len(title), CURRENT),
            ].astype(np.int8),
        }
    )
    return NameTable(
        key=np.array(reading.names.titles.keys, object)[index["key"]],
        org_title=index["org_title"],
        kind=index["kind"],
        organization=catalog.org_titles.organization[index["org_title"]],
        title=catalog.org_titles.title[index["org_title"]],
    )


def named_jobs(reading: Reading, catalog: Catalog) -> DescribedJobs:
    names, jobs = reading.names, catalog.jobs
    return DescribedJobs.some(
        job=np.arange(len(jobs), dtype=np.int32),
        title_id=jobs.title,
        title=texts(names.titles.shown, jobs.title),
        organization=texts(names.organizations.shown, jobs.organization),
        industry=texts(names.industries.shown, jobs.industry),
        company_size=texts(SIZE_BANDS, jobs.size),
        spellings=spellings(reading, catalog, catalog.title, len(names.titles.keys)).take(jobs.title),
    )


def named_org_titles(reading: Reading, catalog: Catalog) -> DescribedOrgTitles:
    names, org_titles = reading.names, catalog.org_titles
    return DescribedOrgTitles.some(
        org_title=np.arange(len(org_titles), dtype=np.int32),
        organization_id=org_titles.organization,
        title_id=org_titles.title,
        organization=texts(names.organizations.shown, org_titles.organization),
        title=texts(names.titles.shown, org_titles.title),
        spellings=spellings(reading, catalog, catalog.org_title, len(org_titles)),
    )


def organization_table(reading: Reading, org_titles: DescribedOrgTitles) -> OrganizationTable:
    names = reading.names.organizations
    sizes = add_up({"id": org_titles.organization_id}, holders=org_titles.people, titles=np.ones(len(org_titles), int))
    return OrganizationTable(
        **sizes, key=pa.array(names.keys, pa.string()).take(sizes["id"]), organization=texts(names.shown, sizes["id"])
    )


def given_families(reading: Reading, catalog: Catalog) -> GivenFamilies:
    """Each org title's commonest family in the export."""
    families, given = reading.names.families, GivenFamilies.none(len(catalog.org_titles))
    named = (catalog.org_title >= 0) & (families.id >= 0)
    counts = add_up(
        {"org_title": catalog.org_title[named], "family": families.id[named]}, rows=reading.names.rows[named]
    )
    commonest = heaviest_by(counts["org_title"], counts["rows"], len(catalog.org_titles))
    return replace(given, names=families.shown, family=look_up(counts["family"], commonest))


def group_table(reading: Reading) -> GroupTable | None:
    groups = reading.rules.cells.groups
    return (
        GroupTable(**{GROUP_PREFIX + header: pa.array(values, pa.string()) for header, values in groups.items()})
        if groups
        else None
    )
