"""The rungs and jobs of a model, settled by counting each title's holders.

A *rung* is a title in one organization: ladders are made of rungs. A *job* is a title with the attributes chosen by
--job-by: routes are made of jobs. A *position* is a pair of the two, and is the grain of the tallies.
Positions are in order of title, so all the spells of one job, or of one rung, lie close together.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from careergraph.errors import Cure, InputError
from careergraph.histories.infer.reading import Reading
from careergraph.histories.pay import PayIndex, fit_pay_index
from careergraph.options.settings import Settings
from careergraph.support.arrays import (
    Array,
    Columns,
    add_up,
    concatenate,
    group_ids,
    look_up,
    pair_key,
    position_in,
    sum_by,
    take,
)
from careergraph.titles.pooling import pool_titles

HOLDERS_TO_SPLIT = 10  # times --min-evidence: with fewer, a job would hardly have a step of its own


@dataclass(frozen=True)
class Catalog:
    """`jobs`, `rungs` and `positions` are tables. The arrays are per post, with -1 where nobody held it."""

    jobs: Columns
    rungs: Columns
    positions: Columns
    rung: Array
    position: Array
    unrouted_position: Array  # the same rung with no job, for spells that the paper's cleaning removes
    title: Array  # after renames and pooling
    pay_index: PayIndex


def make_catalog(reading: Reading, settings: Settings) -> Catalog:
    rules, names = reading.rules, reading.names
    posts, blank = rules.posts, np.full(len(rules.posts.title), -1, np.int32)
    organization, industry, size = (
        values if attribute in settings.job_by else blank
        for attribute, values in (
            ("organization", posts.organization),
            ("industry", names.industries.id),
            ("company_size", names.size),
        )
    )
    counted = reading.holders
    held = counted["post"]
    title_holders = sum_by(posts.title[held], counted["of_title"], len(names.titles.keys))

    title = posts.title
    if settings.choices.pools_rare_jobs:
        title = look_up(pool_titles(names.titles.shown, names.titles.keys, title_holders), title).astype(np.int32)
        title_holders = sum_by(title[held], counted["of_title"], len(title_holders))
    attributes = take({"title": title, "organization": organization, "industry": industry, "size": size}, held)
    if settings.choices.pools_rare_jobs:
        _pool_attributes(attributes, counted["of_rung"], HOLDERS_TO_SPLIT * settings.min_evidence)

    supported = title_holders[attributes["title"]] >= settings.min_title_support
    if not supported.any():
        raise InputError(
            f"No title has {settings.min_title_support} holders, so there are no jobs to plan routes over.",
            Cure("Lower {}.", "min_title_support"),
        )
    job = np.full(len(held), -1, np.int32)
    job[supported], member = group_ids(*take(attributes, supported).values())
    rungs = add_up({"organization": posts.organization[held], "title": title[held]})
    rung = position_in(pair_key(rungs["organization"], rungs["title"]), pair_key(posts.organization, title))

    jobs_held = np.r_[job, np.full(len(held) if settings.choices.routes_graduates_only else 0, -1)]
    rungs_held = np.resize(rung[held], len(jobs_held))
    position_held, position_member = group_ids(rungs["title"][rungs_held], jobs_held, rungs_held)
    position, unrouted = blank.copy(), blank.copy()
    position[held], unrouted[held] = position_held[: len(held)], position_held[-len(held) :]
    return Catalog(
        jobs=take(take(attributes, supported), member),
        rungs=rungs,
        positions={
            "job": jobs_held[position_member].astype(np.int32),
            "rung": rungs_held[position_member].astype(np.int32),
        },
        rung=rung.astype(np.int32),
        position=position,
        unrouted_position=unrouted,
        title=title,
        pay_index=fit_pay_index(reading.pay_by_year),
    )


def whole_titles(chunks: Iterable[Columns], catalog: Catalog) -> Iterator[Columns]:
    """A tally by position, cut so that no title spans two chunks. Then no job or rung does."""
    title_of_position = catalog.rungs["title"][catalog.positions["rung"]]
    held: list[Columns] = []
    for chunk in chunks:
        title = title_of_position[chunk["position"]]
        last = int(np.searchsorted(title, title[-1])) if len(title) else 0
        if last:
            yield concatenate([*held, take(chunk, slice(last))])
            held = []
        held.append(take(chunk, slice(last, None)))
    yield concatenate(held)


def _pool_attributes(jobs: Columns, holders: Array, enough: int) -> None:
    title = [jobs["title"], jobs["organization"]]
    industry = widen(title, jobs["industry"], holders, enough)
    size = np.where(industry == jobs["industry"], jobs["size"], -1)  # size goes before industry does
    jobs.update(industry=industry, size=widen([*title, industry], size, holders, enough))


def widen(group: Sequence[Array], attribute: Array, holders: Array, enough: int) -> Array:
    """An attribute of jobs, such as company size, with -1 wherever it is pooled.

    A group is split only if two of its values each have enough holders. The rarer values then share one job.
    """
    parent, parents = group_ids(*group)
    cell, member = group_ids(parent, attribute)
    cell_holders = sum_by(cell, holders, len(member))
    stands = (cell_holders >= enough) & (attribute[member] >= 0)
    is_split = sum_by(parent[member], stands, len(parents)) >= 2
    has_one_value = sum_by(parent[member], cell_holders > 0, len(parents)) == 1
    keeps = (stands & is_split[parent[member]]) | (has_one_value[parent[member]] & (cell_holders > 0))
    return np.where(keeps[cell], attribute, -1).astype(np.int32)
