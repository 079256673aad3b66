"""The rates that have changed since some year, and the years that were unlike the others."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from careergraph.methods.estimates.curves import Z_90
from careergraph.model.figures.band_names import has_grades_for_bands, organization_of
from careergraph.model.figures.comparison import ratio_with_range
from careergraph.model.figures.effects import LEFT, RESIGNED, RETIRED, UP, shows_other_exits
from careergraph.model.figures.events import (
    FREEZE,
    events_of,
    has_a_true_calendar,
    has_reasons,
    laid_off_between,
    lasting_jobs,
    unusual_part,
)
from careergraph.model.figures.flow_counts import as_evidence, count_by_year, people_behind, year_edges, years_named
from careergraph.model.figures.flows import BY_YEAR
from careergraph.model.figures.gaps import Contrast, split_by
from careergraph.model.figures.scope import Scope
from careergraph.model.figures.search import Candidate, candidates_among, strongest_first
from careergraph.model.figures.totals import jobs_in_totals
from careergraph.questions.workforce.memo.story import CHANGE, ODD_YEAR, Bar, Story, is_worth_naming, jobs_in
from careergraph.support.arrays import ratio, sum_by

_MOST_YEARS = 8
_YEARS_FOR_AN_ODD_ONE = 4
# No rate stays quite level. A change must be this large, and surely more than a drift, like for like and as it is.
_LEAST_CHANGE, _A_DRIFT = np.log(1.25), np.log(1.1)
_OF_GOOD_NEWS = 0.5  # what a person counts for
_COUNT_OF = {UP: "moved_up", LEFT: "leavers", RESIGNED: "resignations", RETIRED: "retirements"}


def changes(scope: Scope) -> Iterator[Story]:
    if not has_a_true_calendar(scope):
        return
    split = split_by(scope, BY_YEAR)
    years = split.groups[-_MOST_YEARS:]
    contrasts = [Contrast(years[first:], years[:first]) for first in range(1, len(years))]
    if len(years) >= _YEARS_FOR_AN_ODD_ONE:
        contrasts += [Contrast([year], [other for other in years if other != year]) for year in years[1:-1]]
    sizes = sum_by(split.seen.cells.group, 1.0 * split.seen.cells.months, 0)
    told: dict[tuple[object, ...], Story] = {}
    for outcome in (UP, RESIGNED, RETIRED) if scope.derived(has_reasons) else (UP, LEFT):
        candidates = []
        for contrast in contrasts:
            effects = split.effects(outcome, contrast, scope.derived(lasting_jobs))
            size = np.abs(effects.log_ratio)
            is_wanted = effects.is_sure(outcome) & (size >= _LEAST_CHANGE) & ~effects.is_thin
            is_wanted &= size - Z_90 * np.sqrt(effects.variance) >= _A_DRIFT
            is_wanted &= is_worth_naming(scope, effects.scope, effects.segment)
            is_wanted &= (effects.scope != "band") | has_grades_for_bands(scope.record, organization_of(scope))
            candidates += candidates_among(scope, effects, is_wanted, contrast)
        stories = filter(None, (_story(scope, outcome, each) for each in strongest_first(candidates, outcome, sizes)))
        # Of two changes in one place, the later is the news.
        by_date = sorted(stories, key=lambda story: story.months)
        for story in {(story.kind, story.scope, story.segment): story for story in by_date}.values():
            # Where resigning and retiring changed together, the first tells it.
            told.setdefault((outcome == UP, story.scope, story.segment, story.years, story.ratio > 1), story)
    yield from told.values()


def _story(scope: Scope, outcome: str, candidate: Candidate) -> Story | None:
    """Its rates are plain ones, as the flows give them. There is none if they do not show the change."""
    effect, contrast, floor = candidate.effect, candidate.contrast, scope.record.floor
    kind, segment, edges, named = effect.scope[0], int(effect.segment[0]), year_edges(scope), years_named(scope)
    is_counted = (
        jobs_in(scope, kind, segment) & scope.derived(lasting_jobs) & jobs_in_totals(scope, kind, scope.jobs.people)
    )
    counts, rows = count_by_year(scope, is_counted), np.arange(len(named))
    laid_off = [laid_off_between(scope, after, until)[is_counted].sum() for after, until in pairwise(edges)]
    sums = as_evidence(counts.sums)
    sums = sums | {"leavers": sums["leavers"] - np.array(laid_off) * ratio(sums["leavers"], counts.sums["leavers"], 0)}
    events, years = sums[_COUNT_OF[outcome]], sums["years"]
    is_frozen = np.array(
        [unusual_part(scope.derived(events_of), FREEZE, np.arange(a + 1, b + 1)).any() for a, b in pairwise(edges)]
    )
    is_ours = np.isin(named, contrast.ours) & ~(is_frozen & (outcome == UP))
    is_theirs = np.isin(named, contrast.theirs) & ~(is_frozen & (outcome == UP))
    if not events[is_ours].sum() * events[is_theirs].sum():
        return None
    ours, theirs = (events[own].sum() / years[own].sum() for own in (is_ours, is_theirs))
    if np.log(ours / theirs) * np.sign(effect.log_ratio[0]) < _A_DRIFT:
        return None
    if max(ours, theirs) >= 1 and kind != "all":  # the job was emptied, or is one that people pass through in months
        return None

    is_confidential = people_behind(counts, rows, len(rows))[_COUNT_OF[outcome]] < floor.people
    if outcome in (RESIGNED, RETIRED) and kind == "all":  # nobody else's leavers are published by year
        is_confidential |= shows_other_exits(floor, counts.sums[_COUNT_OF[outcome]], counts.sums["leavers"])
    has_counts, is_shown = not scope.record.coverage.has_weights, np.isin(named, [*contrast.ours, *contrast.theirs])
    counted, headcount = np.where(has_counts, [events, years], np.nan)
    bars = [
        Bar(int(named[row]), events[row] / years[row], is_ours[row], counted[row], headcount[row], is_confidential[row])
        for row in np.flatnonzero(is_shown & (years >= floor.people))
    ]
    first, last = np.flatnonzero(is_ours)[[0, -1]]
    times, low, high = ratio_with_range(effect.log_ratio, effect.variance)[:, 0]
    beyond = abs(ours - theirs) * counts.sums["years"][is_ours].sum()
    is_harmful = (ours < theirs) == (outcome == UP)
    return Story(
        CHANGE if max(contrast.ours) > max(contrast.theirs) else ODD_YEAR,
        outcome,
        kind,
        segment,
        (int(edges[first]) + 1, int(edges[last + 1])),
        scope.jobs.people_now[is_counted].sum(),
        beyond / is_ours.sum() * (1 if is_harmful else _OF_GOOD_NEWS) / (len(named) - last),
        ours,
        theirs,
        times,
        bars,
        range=(low, high),
        beyond=beyond if has_counts else np.nan,
        years=(int(named[first]), int(named[last])),
        is_confidential=bool(effect.confidential[0]),
    )
