"""A place's destinations: its own steps, and its title's leads among the places of the scope."""

import numpy as np
import pandas as pd

from careergraph.estimates.lead_table import Leads
from careergraph.estimates.raises import RaiseRule
from careergraph.model.pay_and_grades import pay_gap
from careergraph.model.record import Record
from careergraph.model.schema import Destinations, JobPriors, Steps
from careergraph.model.scope import Places, Scope
from careergraph.options.settings import JOB_ATTRIBUTES
from careergraph.support.arrays import (
    Array,
    Columns,
    first_of_each,
    group_ids,
    heaviest_by,
    look_up,
    matches,
    pair_key,
    position_in,
    sum_by,
)

_FILLERS = 12
_FILLERS_WEIGHT = 0.02


def list_destinations(scope: Scope, sources: Array, steps: Steps) -> Destinations:
    """`steps` are those of the sorted `sources`. Both are by place."""
    record, places, floor = scope.record, scope.places, scope.record.settings.min_people
    seen = steps.take(steps.people >= floor)
    seen_moves = sum_by(seen.source, seen.moves, len(places))
    other_moves = places.moved - seen_moves
    other_moves = np.where((other_moves >= floor) & (places.leaving_movers >= floor), other_moves, floor / 2)

    leads = _leads(scope, sources, seen)
    # Nobody is listed as going where, had so many gone, it would have been seen.
    of_exit = np.minimum(leads.weight, max(floor - 1, 0.5) / other_moves[leads.source])
    rare = steps.take(steps.people < floor)
    source, target = np.r_[steps.source, leads.source], np.r_[steps.target, leads.target]
    first = group_ids(source, target)[1]
    source, target = source[first], target[first]
    keys = pair_key(source, target)
    step = steps.look_up(position_in(pair_key(steps.source, steps.target), keys), np.nan)
    lead = position_in(pair_key(leads.source, leads.target), keys)
    people = np.nan_to_num(step.people).astype(np.int32)
    is_seen = people >= floor
    # A rare step that --min-evidence lets routes take shares evenly what the leads leave.
    unlisted = np.maximum(1 - sum_by(leads.source, of_exit, len(places)), 0) / np.maximum(
        other_moves, np.bincount(rare.source, minlength=len(places)) + 1
    )
    of_exit = np.where(is_seen, 1, np.where(lead >= 0, look_up(of_exit, lead, 0.0), unlisted[source]))

    moves = np.nan_to_num(step.moves).astype(np.int32)
    share = np.where(is_seen, moves, of_exit * other_moves[source]) / (seen_moves + other_moves)[source]
    gap = level_gap(places, source, target)
    by_likeness = np.round(look_up(leads.rise, lead, np.nan), 1)
    table = Destinations(
        source=source.astype(np.int32),
        target=target.astype(np.int32),
        people=people,
        moves=moves,
        is_seen=is_seen,
        is_lead=lead >= 0,
        of_exit=_two_digits(of_exit),
        share_of_movers=_two_digits(share),
        rise=np.where(np.isnan(gap), by_likeness, gap),
        rise_by_likeness=by_likeness,
        lender=look_up(leads.lender, lead).astype(np.int32),
        is_backed=look_up(leads.is_backed, lead, False).astype(bool),
        timed_people=np.nan_to_num(step.timed_people).astype(np.int32),
        mean_months=step.mean_months,
        **pay_changes(record, places.pay[source], places.pay[target], step.pay_rise, step.pay_rise_error),
    )
    return table.take(np.lexsort((target, -share, ~is_seen, source)))


def level_gap(places: Places, source: Array, target: Array) -> Array:
    """NaN between ladders, which share no scale. The same title at another employer is no rise."""
    gap = np.where(places.ladder[source] == places.ladder[target], places.rank[target] - places.rank[source], np.nan)
    return np.where(places.title_id[source] == places.title_id[target], 0, gap)


def pay_changes(record: Record, source_pay: Array, target_pay: Array, median: Array, error: Array) -> Columns:
    gap = pay_gap(source_pay, target_pay)
    change = RaiseRule(**record.facts["estimates"]["raise_rule"]).combine(gap, median, error)
    is_known = ~(np.isnan(gap) & np.isnan(median)) & (record.facts["pay_year"] is not None)
    names = ("pay_change", "pay_change_low", "pay_change_high")
    return {
        name: np.where(is_known, np.round(values, 2) + 0.0, np.nan) for name, values in zip(names, change, strict=True)
    }


def _two_digits(values: Array) -> Array:
    unit = 10 ** (np.floor(np.log10(np.maximum(values, 1e-12))) - 1)
    rounded: Array = np.round(np.floor(values / unit + 1e-9) * unit, 12)
    return rounded


def _leads(scope: Scope, sources: Array, seen: Steps) -> Leads:
    """By place, and in order. Each one's weight is its part of the source's other moves."""
    record, places = scope.record, scope.places
    title = look_up(record.read(JobPriors, "leads_of").leads_of, places.job[sources])
    stored = record.read(Leads, source=np.unique(title))
    owner, row = matches(stored.source, title)
    leads = stored.take(row)
    unlisted = np.maximum(1 - sum_by(owner, leads.weight, len(sources)), 0.01)
    source = sources[owner]
    leads = leads.replace(
        source=source, target=_place_for(scope, leads.target, source), lender=_place_for(scope, leads.lender, source)
    )
    if scope.organization is not None:
        leads = Leads.concatenated([leads, _fillers(places, sources, record.settings.min_people)])
    keys = pair_key(leads.source, leads.target)
    is_new = (leads.target >= 0) & (leads.target != leads.source) & ~np.isin(keys, pair_key(seen.source, seen.target))
    leads = leads.take(is_new)
    leads = leads.take(group_ids(leads.source, leads.target)[1])
    owner = np.searchsorted(sources, leads.source)
    return leads.replace(weight=leads.weight / (sum_by(owner, leads.weight, len(sources)) + unlisted)[owner])


def _place_for(scope: Scope, title: Array, beside: Array) -> Array:
    """The place with each title and the labels of the place beside it, or else with any industry or size, or -1."""
    places = scope.places
    if scope.organization is not None:
        return position_in(
            pair_key(places.organization_id, places.title_id), pair_key(places.organization_id[beside], title)
        )
    labels = scope.derived(_labels)
    keys = pair_key(places.title_id, labels)
    order = np.argsort(keys)
    alike = look_up(order, position_in(keys[order], pair_key(title, labels[beside])))
    if "organization" in scope.record.settings.job_by:
        return alike
    return np.where(
        alike >= 0, alike, look_up(heaviest_by(places.title_id, places.people, places.title_id.max() + 1), title)
    )


def _labels(scope: Scope) -> Array:
    return group_ids(*(pd.factorize(scope.places.columns[name])[0] for name in JOB_ATTRIBUTES))[0]


def _fillers(places: Places, sources: Array, floor: int) -> Leads:
    """An organization may have few of a title's leads, so its largest titles are added."""
    size, employer = places.people // floor, places.organization_id
    largest = np.flatnonzero(first_of_each(employer, size, _FILLERS))
    owner, row = matches(employer[largest], employer[sources])
    weight = size[largest[row]]
    return Leads(
        source=sources[owner],
        target=largest[row],
        weight=_FILLERS_WEIGHT * weight / sum_by(owner, weight, len(sources))[owner],
        rise=np.full(len(row), np.nan),
        lender=np.full(len(row), -1),
        is_backed=np.zeros(len(row), bool),
    )
