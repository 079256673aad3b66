"""Fitting like an earlier model: with its reading, keys, families and bands, unless the evidence is now clear."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from careergraph.methods.estimates.curves import Z_90
from careergraph.model.figures.band_names import grade_names, has_grades_for_bands
from careergraph.model.figures.keys import job_keys, title_keys
from careergraph.model.figures.scope import all_jobs
from careergraph.model.fitting.grade_bands import MOST_BANDS
from careergraph.model.record import Record
from careergraph.model.schema import (
    ALL_ORGANIZATIONS,
    GIVEN,
    NOTHING,
    EarlierJobs,
    FamilyTable,
    JobTable,
    LastingKeys,
    Membership,
    OrgMembership,
    OrgTitleTable,
)
from careergraph.options.calls import Fit
from careergraph.options.settings import Settings
from careergraph.read.tallies.schema import OrganizationTable
from careergraph.support.arrays import (
    Array,
    Columns,
    Counts,
    Ids,
    add_up,
    group_ids,
    heaviest_by,
    look_up,
    pair_key,
    position_in,
    quantile_by,
)
from careergraph.words.titles.resolver import NameTable, resolve
from careergraph.words.titles.spelling import title_key

_SURE_OF_A_FAMILY, _UNSURE = 0.75, 0.5  # confidences
_MOVERS_TO_CHANGE = 10


def options_like(options: Fit, earlier: Record) -> Fit:
    """What the user does not say again is as it was."""
    choices, usual = earlier.header.precedent.choices, Settings()
    if options.recipe not in (usual.recipe, earlier.settings.recipe):
        return options
    settings = {
        each.name: getattr(earlier.settings, each.name)
        for each in Settings.declared()
        if getattr(options, each.name) == getattr(usual, each.name)
    }
    return replace(
        options,
        **settings,
        where=options.where or choices.where,
        group=options.group or earlier.coverage.groups,
        exit_reason=choices.exit_reason | options.exit_reason,
        titles=options.titles or ("free-text" if earlier.header.audit.has_free_text else "official"),
    )


def refreshed(record: Record, earlier: Record, has_given_bands: bool) -> Record:
    """Only bands that come from levels are kept from `earlier`. Grades and the user's own bands are today's."""
    old_jobs, old_titles = earlier.derived(all_jobs), earlier.read(OrgTitleTable, *_OF_ORG_TITLES)
    jobs, titles = record.derived(all_jobs), record.read(OrgTitleTable, *_OF_ORG_TITLES)
    now_called = _titles_now(record, old_jobs)
    record = record.having(_lasting_keys(jobs, earlier, now_called))
    keys = pd.Index(job_keys(earlier, old_jobs.job, old_jobs.title))
    same_job = look_up(
        np.flatnonzero(~keys.duplicated()), keys.unique().get_indexer(pd.Index(job_keys(record, jobs.job, jobs.title)))
    )
    same_title = heaviest_by(now_called + 1, old_jobs.people, titles.title_id.max() + 2)[1:]
    job = np.where(same_job >= 0, same_job, same_title[jobs.title_id])
    org_title = _same_org_titles(record, titles, earlier, old_titles, look_up(old_jobs.title_id, same_title))
    sides = [
        _Side(record.read(Membership), _as_titles(jobs), earlier.read(Membership), _as_titles(old_jobs), job),
        _Side(record.read(OrgMembership), titles, earlier.read(OrgMembership), old_titles, org_title),
    ]
    families, names, market_families = _families(record, earlier, sides)
    old_employer = look_up(old_titles.organization_id, org_title, ALL_ORGANIZATIONS)
    employers: list[tuple[Ids | int, Ids | int]] = [
        (ALL_ORGANIZATIONS, ALL_ORGANIZATIONS),
        (titles.organization_id, old_employer),
    ]
    tables = []
    for side, own, (now, then) in zip(sides, families, employers, strict=True):
        stands = has_grades_for_bands(record, now) | has_grades_for_bands(earlier, then) | has_given_bands
        tables.append(side.now.replace(**own, band=np.where(stands, side.now.band, _bands(side))))
    before, was_named = sides[0].before.look_up(job, 0), earlier.read(FamilyTable).name
    is_elsewhere = names.name[tables[0].family] != was_named[before.family]
    was_in_band = _as_numbered_now(record, earlier, before.band)
    was = EarlierJobs(was_known=job >= 0, band=was_in_band, was_in_another_family=(job >= 0) & is_elsewhere)
    return record.having(*tables, names, was).refitted(
        market_families=market_families, refreshes=earlier.coverage.as_of
    )


_OF_ORG_TITLES = ("organization_id", "title_id", "people", "movers", "level", "level_sd")


@dataclass(frozen=True)
class _Side:
    """The jobs, or the org titles, in both models. `same` has each one's earlier row, or -1."""

    now: Membership
    titles: OrgTitleTable
    before: Membership
    old_titles: OrgTitleTable
    same: Array


def _as_titles(jobs: JobTable) -> OrgTitleTable:
    sizes = jobs.select("people", "movers").columns
    return OrgTitleTable.some(**sizes, organization_id=np.zeros(len(jobs), int), level=jobs.rank, level_sd=jobs.rank_sd)


def _titles_now(record: Record, old_jobs: JobTable) -> Array:
    """Per earlier job, the title that its name now leads to, or -1."""
    keys = list(map(title_key, old_jobs.title))
    return resolve(record.read(NameTable, key=keys), keys).title


def _lasting_keys(jobs: JobTable, earlier: Record, now_called: Ids) -> LastingKeys:
    """A title that was there before keeps its own key. A new name takes that of the largest title that it replaces."""
    old_jobs, title_of = earlier.derived(all_jobs), dict(zip(jobs.title_id.tolist(), jobs.title, strict=True))
    keys, rows = title_keys(earlier, old_jobs.title), dict[str, tuple[str, int, bool]]()
    for at in np.argsort(old_jobs.people, kind="stable").tolist():
        if (title := title_of.get(now_called[at])) is not None:
            is_its_own = title_key(title) == title_key(old_jobs.title[at])
            if is_its_own or not rows.get(title, (0, 0, False))[2]:
                rows[title] = keys[at], old_jobs.people[at], is_its_own
    kept = [(title, key, people) for title, (key, people, _) in rows.items() if key != title_key(title)]
    title, key, people = np.array(kept, object).reshape(-1, 3).T
    return LastingKeys(title=title, key=key, people=people.astype(np.int64))


def _same_org_titles(
    record: Record, titles: OrgTitleTable, earlier: Record, old_titles: OrgTitleTable, old_title: Ids
) -> Array:
    now, before = record.read(OrganizationTable), earlier.read(OrganizationTable)
    row = np.zeros(1, int) if len(now) == len(before) == 1 else pd.Index(before.key).get_indexer(pd.Index(now.key))
    employer = look_up(before.id, row)[np.searchsorted(now.id, titles.organization_id)]
    known = pair_key(old_titles.organization_id, old_titles.title_id)
    return position_in(known, pair_key(employer, old_title[titles.title_id]))


def _families(record: Record, earlier: Record, sides: Sequence[_Side]) -> tuple[list[Columns], FamilyTable, int]:
    """Each side's columns, the names, and how many of those are the market's. The user's own families stand."""
    fresh, old = record.read(FamilyTable), earlier.read(FamilyTable)
    if GIVEN in fresh.basis:
        return [{} for _ in sides], fresh, record.fitted.market_families
    both = FamilyTable.concatenated([old, fresh])
    chosen = [_family_of(side, both.basis, len(old)) for side in sides]
    is_markets = np.r_[
        np.arange(len(old)) < earlier.fitted.market_families, np.arange(len(fresh)) < record.fitted.market_families
    ]
    used = np.unique(np.concatenate([own for columns in chosen for own in columns.values()]))
    used = used[used >= 0]
    used = used[np.argsort(~is_markets[used], kind="stable")]
    number = np.full(len(both), -1, np.int32)
    number[used] = np.arange(len(used))
    names = both.take(used)
    for at in np.flatnonzero(
        (used >= len(old)) & np.isin(names.name, old.name[used[used < len(old)]]) & is_markets[used]
    ):
        if names.basis[at] != NOTHING:
            names.name[at] += " (new)"
    columns = [{name: look_up(number, own) for name, own in each.items()} for each in chosen]
    return columns, names, int(is_markets[used].sum())


def _family_of(side: _Side, basis: Array, earlier_families: int) -> Columns:
    """By their places among the earlier families and then the fresh ones."""
    now, before, is_known = side.now, side.before.look_up(side.same, 0), side.same >= 0
    # Each fresh family stands for the earlier one that most of its people were in.
    fresh, member = group_ids(side.titles.organization_id, now.family)
    votes = add_up({"fresh": fresh[is_known], "old": before.family[is_known]}, people=side.titles.people[is_known])
    stands_for = look_up(votes["old"], heaviest_by(votes["fresh"], votes["people"], len(member)))
    is_unplaced = basis[earlier_families + now.family[member]] == NOTHING
    is_its_own = (stands_for < 0) | (is_unplaced != (basis[stands_for] == NOTHING))
    stands_for = np.where(is_its_own, earlier_families + now.family[member], stands_for)
    is_clear = (now.confidence >= _SURE_OF_A_FAMILY) & (before.confidence < _UNSURE) & (basis[before.family] != GIVEN)
    is_clear |= basis[before.family] == NOTHING
    stays = is_known & ~(is_clear & (side.titles.movers >= _MOVERS_TO_CHANGE))
    family = np.where(stays, before.family, stands_for[fresh])
    # The evidence that was not clear enough is still worth a look.
    looks_elsewhere = (family != stands_for[fresh]) & (now.confidence >= _SURE_OF_A_FAMILY)
    return {"family": family, "suggested": np.where(looks_elsewhere, stands_for[fresh], -1)}


def _as_numbered_now(record: Record, earlier: Record, band: Counts) -> Counts:
    """Earlier bands of all the data, or 0 for those that are gone. A new grade moves the numbers of those above it."""
    if not any(has_grades_for_bands(each, ALL_ORGANIZATIONS) for each in (record, earlier)):
        return band
    bands = np.arange(1, MOST_BANDS + 1)
    number = {name: own for name, own in zip(grade_names(record, ALL_ORGANIZATIONS, bands), bands, strict=True) if name}
    return np.array([number.get(name, 0) for name in grade_names(earlier, ALL_ORGANIZATIONS, band)], np.int8)


def _bands(side: _Side) -> Array:
    """On the earlier scale. A band changes only if its level has moved clearly, and by half a band or more."""
    titles, group = side.titles, side.titles.organization_id
    old = side.old_titles.select("level", "level_sd").look_up(side.same, np.nan)
    band = look_up(side.before.band, side.same, 0)
    is_placed = (band > 0) & ~np.isnan(titles.level + old.level)

    def usual(values: Array) -> Array:
        weight = np.sqrt(titles.people) * is_placed
        return quantile_by(group, np.nan_to_num(values), weight, group.max() + 1)[group]

    highest = np.zeros(group.max() + 1)
    np.maximum.at(highest, group, band)
    fresh = np.clip(np.rint(titles.level - usual(titles.level - band)), 1, np.maximum(highest[group], 1))
    fresh = np.where((highest[group] > 0) & ~np.isnan(fresh), fresh, side.now.band)
    shift = np.abs(titles.level - old.level - usual(titles.level - old.level))
    is_clear = shift > np.maximum(Z_90 * np.nan_to_num(np.hypot(titles.level_sd, old.level_sd)), 0.5)
    return np.where((band > 0) & ~is_clear, band, fresh).astype(np.int8)
