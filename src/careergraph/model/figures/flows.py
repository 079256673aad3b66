"""Who came, moved and left over the last few years, and which segments stand apart from their peers."""

from itertools import compress

import numpy as np
import pandas as pd

from careergraph.methods.estimates.curves import with_range
from careergraph.methods.estimates.rates import discoveries, p_value_of_as_few, p_value_of_as_many, shrunk_rates
from careergraph.model.figures.dated_spells import seasonal_jobs, whole_outlook
from careergraph.model.figures.flow_counts import (
    COUNT_BEHIND,
    COUNT_OF_RATE,
    COUNT_OF_REASON,
    COUNTS_OF_PEOPLE,
    FLOW_COUNTS,
    as_evidence,
    count_by_group,
    count_by_year,
    count_flows,
    once_in_each_title,
    people_behind,
    year_edges,
    year_ending,
)
from careergraph.model.figures.outlook import rounded_shares
from careergraph.model.figures.scope import Scope, family_names, group_columns, segment_of_jobs
from careergraph.model.figures.totals import (
    holders_at_unpublished_titles,
    jobs_in_totals,
    shared_reasons,
    with_few_joined,
)
from careergraph.model.floor import Floor
from careergraph.model.record import Record
from careergraph.model.schema import NOTHING
from careergraph.options.questions import KINDS_OF_SEGMENT
from careergraph.support.arrays import Array, Columns, Counts, Ids, Mask, ratio, sum_by
from careergraph.support.tables import Table, Texts

SEASONAL = "seasonal"  # a finding, where most of the leavers are
BY_YEAR = "year"
# How far from its peers a segment must plainly be.
_HEAVY_LOSS, _BOTTLENECK, _DEAD_END = 1.3, 0.7, 0.25
_LEAST_WATCHED = 0.25  # of the time that a year's headcount implies
_GO_ON_FROM_A_TOP = 0.1  # of those who climb to it


class FlowTable(Table):
    """A row for each segment. Its other columns have prefixes:

    count:   each of the FLOW_COUNTS
    share:   each of the OUTCOMES with its range, and each reason for leaving
    rate:    turnover and promotion_rate, which are published only where their counts are
    times:   for "up" and "left", its rate over its peers', and under p_value: the p-value of that
    shared:  `holders` and each count, as others see it. A published table has these in the place of the exact ones
    part:    each reason's part of the leavers, as others see it
    """

    stored_as = "flows"

    by: Texts
    segment: Ids
    name: Texts  # of a group or a year
    months: Array
    holders: Counts  # at any time in the window
    finding: Texts


def ways_to_split(record: Record) -> list[str]:
    return [*(name for name in record.coverage.groups if name not in (*KINDS_OF_SEGMENT, BY_YEAR)), BY_YEAR]


def flows_by(scope: Scope, by: str) -> FlowTable:
    """No share or finding depends on a count below the floor, beyond that it is one."""
    return _of_jobs(scope, by) if by in KINDS_OF_SEGMENT else _of_groups_or_years(scope, by)


def _of_groups_or_years(scope: Scope, by: str) -> FlowTable:
    floor = scope.record.floor
    if by == BY_YEAR:
        named = year_ending(scope, year_edges(scope)[1:] - 6)  # for the nearest anniversary of the data's end
        counts, names = count_by_year(scope), list[str | None](map(str, named))
    else:
        group, values = pd.factorize(group_columns(scope.record)[by], sort=True)
        counts, names = count_by_group(scope, group, len(values)), [*values, None]
    rows = np.arange(len(counts.sums["years"]))
    sums, people = _with_holders(counts.sums, by), people_behind(counts, rows, len(rows))

    def counted_in(name: str) -> Array:
        return rows if by == BY_YEAR else with_few_joined(floor, people[name])

    once_each = once_in_each_title(counts, rows, len(rows))
    joined = {name: sum_by(counted_in("holders"), column, len(rows)) for name, column in sums.items()}
    evidence, is_none = _evident(as_evidence(joined), once_each, floor.people), np.zeros(len(rows), bool)
    # An employer whose rosters stop keeps its last headcount, but nobody there is watched any more.
    held = np.minimum(sums["people_start"], sums["people_now"]) * counts.months / 12
    is_watched = (sums["years"] >= _LEAST_WATCHED * held) | (by != BY_YEAR)
    shares = _shares(evidence, as_evidence(sums), is_none, floor.people)
    to_share = {name: sum_by(counted_in(name), sums[name], len(rows)) for name in COUNTS_OF_PEOPLE}
    # A count that has taken in more than a few from other groups would be false, so it is withheld too.
    behind = people | {name: people[name] * (to_share[name] - sums[name] < floor.people) for name in to_share}
    table = _table(
        by, rows, counts.months, sums, {name: np.where(is_watched, own, np.nan) for name, own in shares.items()}
    )
    # Groups and years differ in their jobs, so it is for `compare` to say which stand apart.
    tests = _tests(evidence, rows * 0, is_none, is_none, floor.people)
    # A group may be one published job and one other person, whose reason for leaving it would then give.
    table = table.replace(**tests, **_as_shared(floor, to_share, behind, np.full(len(rows), by == BY_YEAR)))
    rates = _rates(table, joined, sums, floor)
    table = table.replace(**{name: np.where(is_watched, rate, np.nan) for name, rate in rates.items()})
    return table.take(slice(len(names))).replace(name=np.array(names, object))


def _of_jobs(scope: Scope, by: str) -> FlowTable:
    counts, floor = scope.derived(count_flows), scope.record.floor
    segments, segment = np.unique(segment_of_jobs(scope, by), return_inverse=True)
    of_jobs = _with_holders(counts.sums, by)

    def summed(is_counted: Array | bool) -> Columns:
        return {name: sum_by(segment, column * is_counted, len(segments)) for name, column in of_jobs.items()}

    is_counted = jobs_in_totals(scope, by, _with_holders(counts.sums, "job")["holders"])
    sums, all_year = summed(True), summed(is_counted & ~scope.derived(seasonal_jobs))
    people, is_top = people_behind(counts, segment, len(segments)), _tops(scope, by, segments)
    once_each = once_in_each_title(counts, segment, len(segments))
    evidence = _evident(as_evidence(summed(is_counted)), once_each, floor.people)
    shares = _shares(evidence, as_evidence(sums), is_top, floor.people)

    peers = scope.jobs.band if by == "job" else np.zeros(len(segments), int)
    band = {"job": scope.jobs.band, "band": segments}.get(by)
    can_rise = np.ones(len(segments), bool) if band is None else (band > 0) & (band < band.max())
    is_tested = (all_year["people_now"] >= floor.people) & (all_year["years"] >= 2 * floor.people)
    if by == "family":  # the titles that have none are no segment to find anything about
        is_tested &= scope.record.derived(family_names).basis[segments] != NOTHING
    evidence = _evident(as_evidence(all_year), once_each, floor.people)
    tests = _tests(evidence, peers, is_tested, can_rise & ~is_top, floor.people)
    tests["finding"][all_year["leavers"] < summed(is_counted)["leavers"] / 2] = SEASONAL

    to_share = {
        name: sum_by(segment, of_jobs[name] * jobs_in_totals(scope, by, of_jobs[name]), len(segments))
        for name in COUNTS_OF_PEOPLE
    }
    # All the data's reasons, less each organization's, would be those of the few who work elsewhere.
    may_give_reasons = ~floor.is_few(sum_by(segment, holders_at_unpublished_titles(scope), len(segments)))
    table = _table(by, segments, np.full(len(segments), counts.months[0]), sums, shares)
    table = table.replace(**tests, **_as_shared(floor, to_share, people, may_give_reasons))
    return table.replace(**_rates(table, summed(is_counted), sums, floor))


def _rates(table: FlowTable, in_totals: Columns, exact: Columns, floor: Floor) -> Columns:
    """The columns under rate:, each of which is events over person-years. A few person-years give no rate.

    A rate that is published comes from the sums `in_totals`, so that it does not give away a few people.
    """

    def per_year(sums: Columns, count: str) -> Array:
        weighted = as_evidence(sums)
        return np.where(sums["years"] >= floor.people, np.round(ratio(weighted[count], weighted["years"]), 3), np.nan)

    return {
        f"rate:{name}": np.where(table.columns[f"shared:{count}"], per_year(in_totals, count), per_year(exact, count))
        for name, count in COUNT_OF_RATE.items()
    }


def _with_holders(sums: Columns, by: str) -> Columns:
    """The sums, and `holders`: all who were there at any time. Only to a job is a move an arrival."""
    holders = sums["people_start"] + sums["hired"] + sums["rehired"] + sums["reclassified_in"]
    return sums | {"holders": holders + sums["moved_in"] if by == "job" else holders}


def _table(by: str, segments: Ids, months: Array, sums: Columns, shares: Columns) -> FlowTable:
    return FlowTable.some(
        by=np.full(len(segments), by, object),
        segment=segments,
        name=np.full(len(segments), None, object),
        months=months,
        holders=np.rint(sums["holders"]).astype(np.int64),
        **{f"count:{name}": np.rint(sums[name]).astype(np.int64) for name in FLOW_COUNTS},
        **{f"share:{name}": np.round(column, 3) for name, column in shares.items()},
    )


def _as_shared(floor: Floor, sums: Columns, people: Columns, may_give_reasons: Mask) -> Columns:
    """The columns under shared: and part:."""
    sums = {name: np.rint(column).astype(np.int64) for name, column in sums.items()}
    of_reason, behind = (np.array([each[name] for name in COUNT_OF_REASON.values()]) for each in (sums, people))
    reasons, parts = shared_reasons(floor, sums["leavers"], of_reason, behind * may_give_reasons)
    counts = {name: floor.of_enough_people(sums[name], people[name]) for name in COUNTS_OF_PEOPLE}
    counts |= dict(zip(COUNT_OF_REASON.values(), reasons, strict=True))
    columns = {f"shared:{name}": count for name, count in counts.items()}
    return columns | {f"part:{kind}": part for kind, part in zip(COUNT_OF_REASON, parts, strict=True)}


def _shares(evidence: Columns, exact: Columns, is_top: Mask, floor: int) -> Columns:
    """Each outcome's yearly share. That of leaving is divided among the reasons by their `exact` counts."""
    rates = {
        outcome: shrunk_rates(evidence[name], evidence["years"], is_top * int(outcome == "up"), floor)
        for outcome, name in COUNT_BEHIND.items()
    }
    total = sum((rate for rate, _ in rates.values()), np.zeros(len(is_top)))
    shares: Columns = {}
    for outcome, (rate, variance) in rates.items():
        shares |= rounded_shares(outcome, with_range(rate * ratio(-np.expm1(-total), total, 1), variance))
    for kind, name in COUNT_OF_REASON.items():
        shares[kind] = shares["left"] * ratio(exact[name], exact["leavers"])
    return shares


def _evident(sums: Columns, people: Columns, floor: int) -> Columns:
    """What a few people did again and again is little more evidence than if each had done it once."""
    return sums | {
        name: np.where(people[name] < floor, np.minimum(sums[name], floor - 1), sums[name])
        for name in COUNT_BEHIND.values()
    }


def _tops(scope: Scope, by: str, segments: Ids) -> Array:
    """The segments with nothing above them, whose few moves up should not be taken to be like other segments'."""
    jobs, floor = scope.jobs, scope.record.settings.min_people
    band = jobs.band * (jobs.people >= floor)
    if by != "job":
        return np.isin(segments, [band.max()] if by == "band" else [])
    highest = np.zeros(jobs.family.max() + 2, band.dtype)
    np.maximum.at(highest, jobs.family, band)
    steps = scope.derived(whole_outlook).steps
    up = steps.take((steps.people >= floor) & (steps.direction == "up"))
    climbing_in, climbing_on = (sum_by(end, up.people, len(jobs)) for end in (up.target, up.source))
    ends_a_track = (climbing_in > 0) & (climbing_on <= _GO_ON_FROM_A_TOP * climbing_in)
    is_top: Array = ends_a_track | ((jobs.band > 0) & (jobs.band >= highest[jobs.family]))
    return is_top


def _tests(sums: Columns, peers: Ids, is_tested: Mask, can_rise: Mask, floor: int) -> Columns:
    """A segment must stand apart both from all the others and from its peers. A job's are those of its band."""
    everybody = np.zeros(len(peers), int)

    def expected(events: Array, among: Ids) -> Array:
        others, their_years = (np.bincount(among, values)[among] - values for values in (events, sums["years"]))
        return np.where(others >= floor, sums["years"] * ratio(others, their_years, 0), 0)

    # Each doubt goes against a finding: an unclear move may have been up, and a hidden count may be anything below.
    up = np.maximum(sums["moved_up"], floor - 1) + sums["moved_unclear"] * (sums["moved_unclear"] >= floor)
    left = sums["leavers"] * (sums["leavers"] >= floor)
    usual_up = np.minimum(expected(sums["moved_up"], peers), expected(sums["moved_up"], everybody))
    usual_left = np.maximum(expected(sums["leavers"], peers), expected(sums["leavers"], everybody))
    p_value = {
        "left": np.where(is_tested & (usual_left > 0), p_value_of_as_many(left, _HEAVY_LOSS * usual_left), np.nan),
        "up": np.where(is_tested & can_rise, p_value_of_as_few(up, _BOTTLENECK * usual_up), np.nan),
    }
    loses, stalls = map(discoveries, p_value.values())
    stall = np.where(up <= _DEAD_END * usual_up, "dead end", "bottleneck")
    found = [
        ", ".join(compress([name, "heavy losses"], [slow, heavy])) or None
        for name, slow, heavy in zip(stall.tolist(), stalls, loses, strict=True)
    ]
    times = {
        name: np.where(sums[COUNT_BEHIND[name]] >= floor, ratio(sums[COUNT_BEHIND[name]], usual), np.nan)
        for name, usual in (("left", usual_left), ("up", usual_up))
    }
    return {
        "finding": np.array(found, object),
        **{f"p_value:{name}": 2 ** np.ceil(np.log2(np.maximum(own, 1e-12))) for name, own in p_value.items()},
        **{f"times:{name}": np.round(own * 20) / 20 for name, own in times.items()},
    }
