"""The published titles: their names, counts, levels and pay."""

import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from careergraph.model.figures.band_names import band_may_be_shared
from careergraph.model.figures.keys import keys_in_use
from careergraph.model.figures.scope import all_jobs, linked_occupations, main_jobs, shared_market
from careergraph.model.figures.shared import shared_titles
from careergraph.model.schema import (
    ALL_ORGANIZATIONS,
    NAMED_BY_THE_USER,
    VALUE_PREFIX,
    BandGrades,
    EarlierJobs,
    FamilyTable,
    JobOccupations,
    JobTable,
    LastingKeys,
    Membership,
    OrgMembership,
    OrgTitleTable,
    RecipeLevels,
)
from careergraph.options.settings import JOB_ATTRIBUTES
from careergraph.publishing.selection import Selection
from careergraph.questions.structure.ladder import other_levels
from careergraph.read.tallies.schema import Described, OrganizationTable, OrgJobTable
from careergraph.support.arrays import Array, Ids, Mask, group_ids, look_up, position_in
from careergraph.support.packed import as_arrays
from careergraph.support.tables import Table
from careergraph.words.titles.family_names import name_families, words_of_lines
from careergraph.words.titles.resolver import CURRENT, NameTable
from careergraph.words.titles.spelling import plain_words, title_key, title_words


def _former_names(kept: Selection) -> dict[str, list[str]]:
    """By title. Any other spelling may be one person's, as "Nurse (covering for Jane)" is."""
    former: dict[str, list[str]] = {}
    for rename in kept.record.header.precedent.renames:
        if (rename.people or 0) >= kept.floor.people and rename.old not in former.setdefault(rename.new, []):
            former[rename.new].append(rename.old)
    return former


def _described(kept: Selection, shared: Described) -> dict[str, Any]:
    """What jobs and org titles both have. `shared` is already as others may see it."""
    former = _former_names(kept)
    labels = [name for name in ("title", *JOB_ATTRIBUTES) if name in shared.columns]
    return {
        **{name: pa.array(shared.columns[name], pa.string()) for name in labels},
        **shared.select("people", "movers", "pay", "paid", "grade_rank", "graded").columns,
        "title_id": kept.title[shared.title_id],
        "spellings": pa.array([[title, *former.get(title, ())] for title in shared.title], pa.list_(pa.string())),
    }


def _is_placed(movers: Array, level: Array) -> Mask:
    is_placed: Mask = (movers > 0) | ~np.isnan(level)
    return is_placed


def _ladders(ladder: Ids, is_placed: Mask) -> Array:
    """Numbered from 1 in the same order. A title whose level rests on few people is on a ladder of its own."""
    return group_ids(~is_placed, np.where(is_placed, ladder, np.arange(len(ladder))))[0] + 1


def jobs(kept: Selection) -> JobTable:
    rows = kept.record.derived(shared_market).take(kept.job >= 0)
    return JobTable.some(
        **_described(kept, rows),
        **{name: column for name, column in rows.columns.items() if name.startswith(VALUE_PREFIX)},
        **rows.select("rank", "rank_sd", "level", "desirability").columns,
        job=np.arange(len(rows), dtype=np.int32),
        ladder=_ladders(rows.ladder, _is_placed(rows.movers, rows.rank)),
    )


def org_titles(kept: Selection) -> OrgTitleTable:
    stored = kept.record.packed(OrgTitleTable)
    common = stored.read(*set(stored.column_names) - {"spellings"}).filter(pa.array(kept.org_title >= 0))
    rows = shared_titles(kept.record, OrgTitleTable(**as_arrays(common)))
    return OrgTitleTable.some(
        **_described(kept, rows),
        **rows.select("level", "level_sd", "market_level").columns,
        **kept.counts(rows, "against_pay", "against_grade"),
        org_title=np.arange(len(rows), dtype=np.int32),
        organization_id=kept.organization[rows.organization_id],
        grade=pa.array(np.where(rows.graded > 0, rows.grade, np.array(None)), pa.string()),
        ladder=_ladders(rows.ladder, _is_placed(rows.movers, rows.level)),
        market=_ladders(rows.market, _is_placed(rows.movers, rows.level)),
    )


def recipe_levels(kept: Selection) -> list[Table]:
    if (ranker := kept.record.settings.choices.ranker) == "robust":
        return []
    rows = kept.record.read(OrgTitleTable, "org_title", "organization_id", "movers", "level", "market_level")
    levels = RecipeLevels(**other_levels(kept.record, rows, ranker, whole_market=True))
    is_placed = rows.movers >= kept.floor.people
    shown = RecipeLevels(**{name: np.where(is_placed, column, np.nan) for name, column in levels.columns.items()})
    return [shown.take(kept.org_title >= 0)]


def organizations(kept: Selection) -> OrganizationTable:
    rows = kept.record.read(OrganizationTable)
    employer = kept.record.read(OrgTitleTable, "organization_id").organization_id
    rows = rows.take(kept.organization[rows.id] >= 0)
    return OrganizationTable(
        id=kept.organization[rows.id],
        holders=kept.floor.rounded(rows.holders),
        titles=np.bincount(kept.organization[employer[kept.org_title >= 0]], minlength=len(rows)),
        key=pa.array(rows.key, pa.string()),
        organization=pa.array(rows.organization, pa.string()),
        spellings=OrganizationTable.only_spellings(rows.organization),  # any other may be one person's
    )


def names(kept: Selection) -> NameTable:
    """A title that is common only over all employers has -1 for its org title and organization."""
    rows = kept.record.read(NameTable)
    former = {title_key(name) for own in _former_names(kept).values() for name in own}
    rows = rows.take((kept.title[rows.title] >= 0) & ((rows.kind == CURRENT) | pd.Index(rows.key).isin(former)))
    org_title, key = kept.org_title[rows.org_title], pd.factorize(rows.key)[0]
    first = group_ids(key, org_title, kept.title[rows.title])[1]
    rows, org_title = rows.take(first), org_title[first]
    return NameTable(
        key=pa.array(rows.key, pa.string()),
        org_title=org_title,
        kind=rows.kind,
        organization=np.where(org_title >= 0, kept.organization[rows.organization], -1),
        title=kept.title[rows.title],
    )


def org_jobs(kept: Selection) -> OrgJobTable:
    """Only each org title's main job, since its others may be one person's."""
    job = look_up(kept.job, kept.record.derived(main_jobs)[kept.org_title >= 0])
    ids = np.arange(len(job), dtype=np.int32)
    return OrgJobTable(org_job=ids, job=job, org_title=ids)


def occupations(kept: Selection) -> list[Table]:
    occupation = kept.record.read(JobOccupations).occupation[kept.job >= 0]
    used = np.unique(occupation[occupation >= 0])
    return [
        kept.record.derived(linked_occupations).take(used),
        JobOccupations(occupation=position_in(used, occupation)),
    ]


def lasting_keys(kept: Selection) -> LastingKeys:
    rows, common = kept.record.derived(keys_in_use), kept.record.derived(all_jobs).title[kept.job >= 0]
    rows = rows.take(np.isin(rows.title, common))
    return rows.replace(people=kept.floor.rounded(rows.people))


def earlier_jobs(kept: Selection) -> EarlierJobs:
    rows, jobs = kept.record.read(EarlierJobs).take(kept.job >= 0), kept.record.derived(all_jobs).take(kept.job >= 0)
    is_placed = jobs.movers >= kept.floor.people
    return EarlierJobs(
        was_known=rows.was_known,
        band=rows.band * band_may_be_shared(kept.record, ALL_ORGANIZATIONS, jobs),
        was_in_another_family=rows.was_in_another_family & is_placed,
    )


def families(kept: Selection) -> FamilyTable:
    """A name stands if enough people's rows have it, or published titles have all its words. Others are made anew."""
    rows = kept.record.read(FamilyTable).take(kept.family >= 0)
    members = _published_members(kept)
    known = {word for title in members["title"].unique() for word in _words(title)} | {"related", *words_of_lines()}
    names = rows.name.tolist()
    for family in np.flatnonzero(rows.named_by < kept.floor.people).tolist():
        if not known.issuperset(plain_words(names[family])):
            own = members[members["family"] == family]
            (name,) = name_families(
                own["title"].tolist(), own["people"].to_numpy(), np.zeros(len(own), int), kept.floor.people
            )
            names[family] = f"{name} ({own['title'].iloc[0]})" if name in names else name
    texts = {"name": pa.array(names, pa.string()), "basis": pa.array(rows.basis, pa.string())}
    return FamilyTable(**texts, named_by=np.full(len(names), NAMED_BY_THE_USER))


def _words(title: str) -> set[str]:
    """As they are written, and with known abbreviations spelled out."""
    return {*plain_words(title), *title_words(title), *re.findall(r"[^\W\d_]+", title.casefold())}


def _published_members(kept: Selection) -> pd.DataFrame:
    """The jobs and the org titles together."""
    parts: list[pd.DataFrame] = []
    for kind, sorted_by, new_id in ((JobTable, Membership, kept.job), (OrgTitleTable, OrgMembership, kept.org_title)):
        titles = kept.record.packed(kind).read("title", "people").filter(pa.array(new_id >= 0)).to_pandas()
        family = kept.family[kept.record.read(sorted_by, "family").family[new_id >= 0]]
        parts.append(titles.assign(family=family, people=kept.floor.rounded(titles["people"].to_numpy())))
    return pd.concat(parts)


def band_grades(kept: Selection) -> BandGrades:
    """The names that enough people's rows have, for all the data and for the published organizations."""
    rows = kept.record.read(BandGrades)
    organization = look_up(kept.organization, rows.organization_id, ALL_ORGANIZATIONS)
    is_published = (organization >= 0) | (rows.organization_id == ALL_ORGANIZATIONS)
    shown = is_published & (rows.people >= kept.floor.people)
    return BandGrades(
        organization_id=organization[shown],
        band=rows.band[shown],
        name=pa.array(rows.name[shown], pa.string()),
        people=kept.floor.rounded(rows.people[shown]),
    )


def membership(kept: Selection, kind: type[Membership], of: type[Described], new_id: Ids) -> Membership:
    rows = kept.record.read(kind).take(new_id >= 0)
    titles = kept.record.read(of, "movers", "graded").take(new_id >= 0)
    is_placed = titles.movers >= kept.floor.people
    organization: Ids | int = ALL_ORGANIZATIONS
    if of is OrgTitleTable:
        organization = kept.record.read(OrgTitleTable, "organization_id").organization_id[new_id >= 0]
    return kind(
        family=kept.family[rows.family],
        suggested=np.where(is_placed, look_up(kept.family, rows.suggested), -1),
        confidence=np.where(is_placed, rows.confidence, np.nan),
        band=rows.band * band_may_be_shared(kept.record, organization, titles),
    )
