"""Layoffs, freezes and intakes. Each is told by its shape on the calendar, and is then kept out of other rates.

A month is set beside the same month of the other years, so a yearly round of hiring or promotion is no event. Where
changes were noticed only on rosters that are far apart, whole years are set beside each other instead.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, SupportsFloat

import numpy as np

from careergraph.methods.estimates.rates import p_value_of_as_few, p_value_of_as_many
from careergraph.model.figures.dated_spells import dated_spells, directions_of, seasonal_jobs
from careergraph.model.figures.flow_counts import watched_months, year_edges
from careergraph.model.figures.scope import Scope
from careergraph.model.figures.spells import JobSpells
from careergraph.model.figures.statuses import Status, status_of
from careergraph.read.inputs.exit_reasons import Exit
from careergraph.read.tallies.outcomes import LEFT, ONGOING
from careergraph.support.arrays import Array, Columns, Counts, Floats, Ids, Mask, ratio, run_starts, sum_by
from careergraph.support.tables import Table, Texts
from careergraph.words.titles.lexicon import UNTITLED, says_it_is_temporary

LAYOFF, FREEZE, INTAKE = "layoff", "freeze", "intake"
_BY_CHANCE = 0.002  # that a calendar with no event of a kind seems to have one
_A_SPIKE, _AN_EXODUS = 3, 2  # times the usual
_LEAST_PEOPLE, _LEAST_PART_OF_ALL = 10, 0.02  # beyond the usual
_LEAST_PART_DISMISSED = 0.005  # a stated reason tells more than a count does
_A_FREEZE, _SHORTEST_FREEZE = 0.15, 6  # of the usual promotions, at most; months
_WITH_A_REASON = 0.7  # of the leavers, in every year
_LEAVERS_TO_TELL = 20  # in a year
_MONTHS_BETWEEN, _ALWAYS_RARE = 36, 3  # events of one kind
_EXITS_A_MONTH, _MONTHS_WITHOUT = 3, 0.6  # with so many, true dates leave fewer of the months without any
_LEAST_YEARS, _MOST_MONTHS = 2, 240


class Events(Table):
    kind: Texts
    first: Counts  # calendar months, both included
    last: Counts
    seen: Floats
    usual: Floats


Event = tuple[str, int, int, float, float]  # a row of those


class Series(NamedTuple):
    """Counts in periods that follow each other. Period i is after the month `edges[i]`, up to `edges[i + 1]`."""

    edges: Counts
    counts: Floats
    person_months: Floats
    follows_staff: bool  # exits and promotions do. Hires may, or may stay level while the staff grows

    @property
    def is_monthly(self) -> bool:
        return bool((np.diff(self.edges) == 1).all())


def lasting_jobs(scope: Scope) -> Mask:
    """Per job. That casual staff come and go is no news, and people with no title hold no one job."""
    is_lasting = ~scope.derived(seasonal_jobs) & (scope.derived(status_of) != Status.TEMPORARY)
    return np.where([title == UNTITLED or says_it_is_temporary(title) for title in scope.jobs.title], False, is_lasting)


def series_of(scope: Scope, kind: str) -> Series:
    """The exits that may be a layoff's, the moves up, or the hires."""
    first, by_month = scope.derived(_calendar)
    name = {LAYOFF: "dismissed" if scope.derived(has_reasons) else "left", FREEZE: "up", INTAKE: "hired"}[kind]
    timed = "hired" if kind == INTAKE else "left"
    is_dated = by_month[f"{timed} on a known date"].sum() >= by_month[timed].sum() / 2
    edges = np.arange(first, first + len(by_month[name]) + 1) if is_dated else year_edges(scope)
    at = np.clip(edges - first, 0, len(by_month[name]))
    counts, person_months = (np.diff(np.r_[0, np.cumsum(by_month[each])][at]) for each in (name, "staff"))
    return Series(edges, counts, person_months, follows_staff=kind != INTAKE)


def events_of(scope: Scope) -> Events:
    found = []
    if _has_years_to_compare(scope):
        layoffs, hires, least = series_of(scope, LAYOFF), series_of(scope, INTAKE), _LEAST_PART_OF_ALL
        found += _spikes(LAYOFF, layoffs, _LEAST_PART_DISMISSED if scope.derived(has_reasons) else least)
        if hires.is_monthly:
            found += _spikes(INTAKE, hires, least)
        # Between two rosters, whoever left cannot be seen to have moved up.
        leaving = ratio(layoffs.counts, layoffs.person_months, 0)
        emptied = [] if layoffs.is_monthly else layoffs.edges[1:][leaving > _AN_EXODUS * np.median(leaving)].tolist()
        found += [each for each in _freezes(series_of(scope, FREEZE)) if each[2] not in emptied]
    return _as_events(found, scope)


def hiring_freezes(scope: Scope) -> Events:
    """They bend no rate, so they are no part of `events_of`."""
    return _as_events(_freezes(series_of(scope, INTAKE)) if _has_years_to_compare(scope) else [], scope)


def _has_years_to_compare(scope: Scope) -> bool:
    return has_a_true_calendar(scope) and len(year_edges(scope)) > _LEAST_YEARS


def _as_events(found: Sequence[Event], scope: Scope) -> Events:
    """What happens every few years is how the place works, and is left out."""
    kinds = [each[0] for each in found]
    most = max(np.ptp(year_edges(scope)) / _MONTHS_BETWEEN, _ALWAYS_RARE) if found else 0
    found, types = [each for each in found if kinds.count(each[0]) <= most], (object, int, int, float, float)
    return Events(**{name: np.array([each[at] for each in found], types[at]) for at, name in enumerate(Events.names())})


def unusual_part(events: Events, kind: str, months: Array) -> Floats:
    """Per calendar month, the part of its hires or exits that belongs to an event. For a freeze it is 1 inside one."""
    part, own = np.zeros(len(months)), events.take(events.kind == kind)
    for first, last, seen, usual in zip(own.first, own.last, own.seen, own.usual, strict=True):
        part[(months >= first) & (months <= last)] = 1 if kind == FREEZE else 1 - usual / seen
    return part


def laid_off(scope: Scope, spells: JobSpells) -> Floats:
    """Per spell, the part of its exit that belongs to a layoff."""
    may_be = (spells.target == LEFT) & scope.derived(lasting_jobs)[spells.source]
    if scope.derived(has_reasons):
        may_be &= spells.exit_reason == Exit.DISMISSED
    return np.where(may_be, unusual_part(scope.derived(events_of), LAYOFF, spells.end_month), 0)


def laid_off_between(scope: Scope, after: int, until: int) -> Floats:
    """Per job, its exits in layoffs between two calendar months."""
    total, events = np.zeros(len(scope.jobs)), scope.derived(events_of)
    if ((events.kind == LAYOFF) & (events.last > after) & (events.first <= until)).any():
        for spells in dated_spells(scope):
            is_between = (spells.end_month > after) & (spells.end_month <= until)
            total += sum_by(spells.source, spells.spells * laid_off(scope, spells) * is_between, len(total))
    return total


def has_a_true_calendar(scope: Scope) -> bool:
    """Whether periods can be set beside each other. Between uneven rosters, one year may hold two summers. Spells
    that were made from a few rosters end on those rosters' dates, and do not say so."""
    if scope.record.coverage.why_no_future or (np.abs(np.diff(year_edges(scope)) - 12) > 1).any():
        return False
    exits = scope.derived(_calendar)[1]["left on a known date"]
    return not (len(exits) and exits.sum() >= _EXITS_A_MONTH * len(exits) and np.mean(exits == 0) > _MONTHS_WITHOUT)


def has_reasons(scope: Scope) -> bool:
    """Whether resignations can be counted. Reasons that were first recorded in some year would seem to rise then."""
    if "resigned" not in scope.record.coverage.exit_reasons:
        return False
    by_month = scope.derived(_calendar)[1]
    year = np.arange(len(by_month["left"]))[::-1] // 12
    left, stated = (np.bincount(year, by_month[name]) for name in ("left", "stated"))
    is_stated = (stated >= _WITH_A_REASON * left) | (left < _LEAVERS_TO_TELL)
    return bool(is_stated.all() and stated.sum() >= _WITH_A_REASON * left.sum())


def _calendar(scope: Scope) -> tuple[int, Columns]:
    """A month, and counts in the lasting jobs for each month after it."""
    watched_from, now = scope.derived(watched_months)
    first = max(watched_from, now - _MOST_MONTHS)
    months, totals = max(now - first, 0), dict[str, Array]()

    def by_month(month: Array, count: Array) -> Array:
        return sum_by(np.clip(month - first, 0, months + 1), 1.0 * count, months + 2)

    for chunk in dated_spells(scope):
        spells = chunk.take(scope.derived(lasting_jobs)[chunk.source])
        began, has_left = spells.start_month, spells.target == LEFT
        is_a_hire = spells.is_a_hire
        at_the_end = {
            "left": has_left,
            "left on a known date": has_left & (spells.end_within <= 1),
            "dismissed": has_left & (spells.exit_reason == Exit.DISMISSED),
            "stated": has_left & (spells.exit_reason > Exit.OTHER),
            "up": directions_of(scope, spells) == "up",
        }
        at_the_start = {"hired": is_a_hire, "hired on a known date": is_a_hire & (spells.start_within <= 1)}
        own = {name: by_month(spells.end_month, spells.spells * is_so) for name, is_so in at_the_end.items()}
        own |= {name: by_month(began, spells.spells * is_so) for name, is_so in at_the_start.items()}
        gone = by_month(spells.end_month + 1, spells.spells * (spells.target != ONGOING))
        own["staff"] = np.cumsum(by_month(began + 1, spells.spells) - gone)
        totals = {name: totals.get(name, 0) + counts[1:-1] for name, counts in own.items()}
    return first, totals


def _of_its_like(series: Series) -> Iterator[Ids]:
    """For each period, the others that it is set beside."""
    periods = np.arange(len(series.counts))
    is_staffed = series.person_months >= series.person_months.max(initial=0) / 10
    for period in periods:
        is_alike = (periods % 12 == period % 12) | (not series.is_monthly)
        yield periods[is_alike & is_staffed & (periods != period) & is_staffed[period]]


def _usual_counts(series: Series, typical: Callable[[Floats], SupportsFloat], alone: float) -> list[Floats]:
    """What each period would have at the typical rate of its like, and at their typical count if that may be what
    holds. An event must stand out from both. `alone` is for a period with no like."""
    like = list(_of_its_like(series))

    def of(values: Floats) -> Floats:
        return np.array([typical(values[others]) if len(others) else alone for others in like])

    by_rate = of(ratio(series.counts, series.person_months, 0)) * np.maximum(series.person_months, 1)
    return [by_rate] if series.follows_staff else [by_rate, of(series.counts)]


def _spikes(kind: str, series: Series, least_part: float) -> list[Event]:
    """Periods with far more than the usual. Those that follow each other are one event."""
    rate = ratio(series.counts, series.person_months, 0)
    if len(rate) < 3:
        return []
    # A rare thing has a median of 0, so the usual is at least the mean without the highest few.
    least = np.minimum(rate, np.quantile(rate, 0.95, method="lower")) @ series.person_months
    least = max(least, 1) / max(series.person_months.sum(), 1)
    like = _usual_counts(series, lambda others: np.quantile(others, 0.5, method="higher"), alone=np.inf)
    usual = np.max([*like, least * np.maximum(series.person_months, 1)], axis=0)
    staff = series.person_months / np.diff(series.edges)
    is_a_spike = series.counts >= np.maximum(_A_SPIKE * usual, usual + np.maximum(_LEAST_PEOPLE, least_part * staff))
    is_a_spike &= p_value_of_as_many(series.counts, np.minimum(usual, series.counts)) <= _BY_CHANCE / len(rate)
    periods = np.flatnonzero(is_a_spike)
    runs = np.split(periods, run_starts(periods - np.arange(len(periods)))[1:]) if len(periods) else []
    return [
        (kind, series.edges[run[0]] + 1, series.edges[run[-1] + 1], series.counts[run].sum(), usual[run].sum())
        for run in runs
    ]


def _freezes(series: Series) -> list[Event]:
    """The stretches with hardly any promotions, surest first. One at the very start may be a gap in the data."""
    usual = np.min(_usual_counts(series, np.mean, alone=0), axis=0)
    start, stop = np.triu_indices(len(usual) + 1, 1)
    seen, expected = (
        np.r_[0, np.cumsum(each)][stop] - np.r_[0, np.cumsum(each)][start] for each in (series.counts, usual)
    )
    is_open = (series.edges[stop] - series.edges[start] >= _SHORTEST_FREEZE) & (seen <= _A_FREEZE * expected)
    is_open &= p_value_of_as_few(seen, expected) <= _BY_CHANCE / max(len(usual), 1)
    # The log of the likelihood ratio, for a rate that is a twentieth of the usual. Of equals, the longest is taken.
    sureness = 0.95 * expected + np.log(0.05) * seen + 1e-6 * (stop - start)
    found = []
    while is_open.any():
        best = int(np.where(is_open, sureness, -np.inf).argmax())
        if series.counts[: start[best]].sum() > _A_FREEZE * usual[: start[best]].sum():
            found.append((FREEZE, series.edges[start[best]] + 1, series.edges[stop[best]], seen[best], expected[best]))
        is_open &= (stop <= start[best]) | (start >= stop[best])
    return found
