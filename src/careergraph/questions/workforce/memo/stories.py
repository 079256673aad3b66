"""What a memo tells: events, gaps between groups, and the jobs that stand apart, most costly first."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from careergraph.methods.estimates.rates import p_value_of_gap
from careergraph.model.figures.comparison import ratio_with_range
from careergraph.model.figures.dated_spells import calendar_month
from careergraph.model.figures.effects import PAY, UP, Effects, exit_outcome
from careergraph.model.figures.events import has_a_true_calendar
from careergraph.model.figures.flow_counts import count_flows, watched_months, year_edges, year_ending
from careergraph.model.figures.flows import BOTTLENECK, HEAVY_LOSSES, FlowTable
from careergraph.model.figures.gaps import Contrast, Split, split_by
from careergraph.model.figures.scope import Scope
from careergraph.model.figures.search import Candidate, candidates_among, strongest_first
from careergraph.model.figures.standing import standing
from careergraph.model.figures.summaries import summary
from careergraph.questions.workforce.memo.changes import changes
from careergraph.questions.workforce.memo.happenings import events
from careergraph.questions.workforce.memo.story import (
    CHANGE,
    GAP,
    HEADCOUNT,
    OF_GROWTH,
    PAY_GAP,
    Story,
    is_worth_naming,
    jobs_in,
    two_bars,
)
from careergraph.support.arrays import Mask, look_up, position_in, ratio, sum_by

# What a person counts for. How a job always was is less news than a change.
_OF_A_STANDING, _OF_A_GAP = 0.5, 2
_LEAST_CHANGE, _LEAST_PEOPLE, _LEAST_PART_OF_ALL = 0.15, 15, 0.004  # in a headcount
_BY_RECLASSIFICATION = 0.25  # of a change, at most
_MAY_BE_RETITLED = 0.5  # of a fall, from which the moves across are worth a word
_OF_ONE_JOB = 0.7  # of a family's story, which is then that job's
# Groups that hardly ever work side by side, as a department and its new name do, are compared on a sliver of their
# time. The ratio can then be many times the plain one.
_MOST_FROM_THE_PLAIN = 3
_YEARS_SINCE, _OPENED_BY_CHANCE = 6, 0.002
_MOST_OF_A_KIND = 3


def stories_of(scope: Scope) -> tuple[list[Story], list[Story]]:
    """Those to tell, and the lesser ones that are left to the tables."""
    found = [*events(scope), *changes(scope), *_headcounts(scope)]
    found += [story for by in scope.record.coverage.groups for story in _gaps(scope, by)]
    found += _standings(scope, found)
    told, lesser, so_far = list[Story](), list[Story](), Counter[tuple[object, ...]]()
    for story in sorted(found, key=lambda each: (not is_recent(scope, each), -each.cost)):
        kind = story.kind, story.by, is_recent(scope, story)
        so_far[kind] += 1
        (told if so_far[kind] <= _MOST_OF_A_KIND else lesser).append(story)
    return told, lesser


def is_recent(scope: Scope, story: Story) -> bool:
    """Whether it began in the last year, or since the model that this one refreshes."""
    if story.kind in (GAP, PAY_GAP, HEADCOUNT, BOTTLENECK, HEAVY_LOSSES) and not story.years:  # of the whole span
        return False
    since = year_edges(scope)[-2]
    if refreshes := scope.record.fitted.refreshes:
        since = min(since, calendar_month(refreshes))
    return bool(story.months[0] > since)


def _gaps(scope: Scope, by: str) -> Iterator[Story]:
    """Each group is set beside all the rest. Of two, the one that fares worse is named."""
    split = split_by(scope, by)
    contrasts = [Contrast([one], [other for other in split.groups if other != one]) for one in split.groups]
    sizes = sum_by(split.seen.cells.group, 1.0 * split.seen.cells.months, 0)
    outcomes = [UP, exit_outcome(scope)] if scope.record.coverage.has_leavers else [UP]
    for outcome in outcomes if split.pay is None else [*outcomes, PAY]:
        candidates = []
        for contrast in contrasts if len(contrasts) > 1 else ():
            effects = split.effects(outcome, contrast)
            fares_worse = (effects.log_ratio < 0) == (outcome in (UP, PAY))
            is_wanted = effects.is_sure(outcome) & (fares_worse | (len(contrasts) > 2))
            is_wanted &= is_worth_naming(scope, effects.scope, effects.segment) & ~_is_only_another_way_up(effects)
            beside_the_plain = ratio(np.exp(effects.log_ratio), np.nan_to_num(effects.crude_ratio, nan=0), 1)
            is_wanted &= np.abs(np.log(beside_the_plain)) <= np.log(_MOST_FROM_THE_PLAIN)
            candidates += candidates_among(scope, effects, is_wanted, contrast)
        told = strongest_first(candidates, outcome, sizes)
        for candidate in told:
            story = _gap(split, by, outcome, *_when_it_opened(split, outcome, candidate))
            yield replace(story, overall=_untold_whole(candidates, told)) if candidate is told[0] else story


def _untold_whole(candidates: Sequence[Candidate], told: Sequence[Candidate]) -> float:
    """The ratio among everybody, where it is sure but a part of them explains it."""
    for each in candidates:
        is_the_whole = each.effect.scope[0] == "all" and each.contrast == told[0].contrast
        is_alike = each.effect.log_ratio[0] * told[0].effect.log_ratio[0] > 0 and not each.effect.confidential[0]
        if is_the_whole and is_alike and not any(each is other for other in told):
            return float(ratio_with_range(each.effect.log_ratio, each.effect.variance)[0, 0])
    return np.nan


def _when_it_opened(split: Split, outcome: str, candidate: Candidate) -> tuple[Candidate, int | None]:
    """A gap since some year, if it is surer then than over all the years, and clearly wider than before."""
    whole, years = candidate.effect, np.unique(split.seen.cells.year).tolist()
    best: tuple[Candidate, int | None] = candidate, None
    if outcome == PAY or whole.is_thin[0] or not has_a_true_calendar(split.scope):
        return best
    for year in years[1:][-_YEARS_SINCE:]:
        rows = split.since(year).effects(outcome, candidate.contrast)
        is_it = (rows.scope == whole.scope[0]) & (rows.segment == whole.segment[0]) & (rows.target == whole.target[0])
        if (
            not len(late := rows.take(is_it & ~rows.is_thin & ~rows.confidential))
            or late.variance[0] <= whole.variance[0]
        ):
            continue
        # A part's estimate less the whole's has the difference of their variances (Hausman, 1978).
        is_wider = (
            p_value_of_gap(late.log_ratio - whole.log_ratio, late.variance - whole.variance)[0] <= _OPENED_BY_CHANCE
        )
        if is_wider and late.p_value[0] < best[0].effect.p_value[0]:
            best = candidate._replace(effect=late.replace(confidential=whole.confidential)), year
    return best


def _is_only_another_way_up(effects: Effects) -> Mask:
    """Groups that take different steps up from a job, but as many, advance alike."""
    jobs = effects.take(effects.scope == "job")
    of_its_job = look_up(jobs.log_ratio, position_in(jobs.segment, effects.segment), np.nan)
    is_evened_out: Mask = (effects.scope == "step") & (of_its_job * effects.log_ratio < effects.log_ratio**2 / 2)
    return is_evened_out


def _gap(split: Split, by: str, outcome: str, candidate: Candidate, since: int | None) -> Story:
    scope, effect, contrast = split.scope, candidate.effect, candidate.contrast
    first, now = scope.derived(watched_months)
    last_year = int(year_ending(scope, np.array([now]))[0])
    if since is not None:
        first = now - 12 * (last_year - since + 1)
    times, low, high = ratio_with_range(effect.log_ratio, effect.variance)[:, 0]
    exact, seen, years, is_thin = (
        math.exp(effect.log_ratio[0]),
        effect.seen[0],
        effect.years[0],
        bool(effect.is_thin[0]),
    )
    if outcome == PAY:
        ours, theirs, beyond, counts = round(100 * times), 100.0, np.nan, (np.nan, effect.people[0])
        cost = abs(exact - 1) * effect.people[0] * scope.jobs.people_now.sum() / scope.jobs.people.sum()
    else:
        expected = (seen or 0.5) / exact
        ours, theirs, beyond = seen / years, expected / years, abs(seen - expected)
        counts, cost = (seen, years), _OF_A_GAP * beyond * 12 / max(now - first, 12)
    if scope.record.coverage.has_weights:  # they are scaled, and count nobody
        counts, beyond = (np.nan, np.nan), np.nan
    return Story(
        PAY_GAP if outcome == PAY else GAP,
        outcome,
        effect.scope[0],
        int(effect.segment[0]),
        (first + 1, now),
        effect.people[0],
        cost,
        ours,
        theirs,
        times,
        two_bars(ours, theirs, *counts, is_thin),
        range=None if is_thin else (low, high),
        beyond=beyond,
        target=int(effect.target[0]),
        years=None if since is None else (since, last_year),
        by=by,
        group=split.names[contrast.ours[0]],
        other_group=split.names[contrast.theirs[0]] if len(contrast.theirs) == 1 else None,
        is_thin=is_thin,
        is_confidential=bool(effect.confidential[0] or (is_thin and seen >= scope.record.floor.people)),
    )


def _standings(scope: Scope, others: Sequence[Story]) -> list[Story]:
    """A family that is mostly one job's story is left to that job, and so is a job whose family says more."""
    now, months = scope.derived(watched_months)[1], int(scope.derived(count_flows).months[0])
    found = []
    for by in ("job", "family"):
        for outcome, effects in standing(scope, by).items():
            for row in np.flatnonzero(
                effects.is_sure(outcome) & is_worth_naming(scope, effects.scope, effects.segment)
            ):
                seen, years, expected = effects.seen[row], effects.years[row], effects.information[row]
                events, headcount = (np.nan, np.nan) if scope.record.coverage.has_weights else (seen, years)
                found.append(
                    Story(
                        BOTTLENECK if outcome == UP else HEAVY_LOSSES,
                        outcome,
                        by,
                        int(effects.segment[row]),
                        (now - months + 1, now),
                        effects.people[row],
                        _OF_A_STANDING * abs(seen - expected) * 12 / months,
                        seen / years,
                        expected / years,
                        round(seen / expected, 2),
                        two_bars(seen / years, expected / years, events, headcount, bool(effects.is_thin[row])),
                        is_thin=bool(effects.is_thin[row]),
                        is_confidential=bool(effects.confidential[row]),
                    )
                )
    changed = [story for story in others if story.kind == CHANGE and story.scope != "all"]
    found = [story for story in found if not any(_is_the_same(scope, story, other) for other in changed)]
    return _once_each(scope, found)


def _is_the_same(scope: Scope, standing: Story, change: Story) -> bool:
    is_alike = standing.outcome == change.outcome and (standing.ratio > 1) == (change.ratio > 1)
    return (
        is_alike
        and not (jobs_in(scope, standing.scope, standing.segment) & ~jobs_in(scope, change.scope, change.segment)).any()
    )


def _once_each(scope: Scope, stories: Sequence[Story]) -> list[Story]:
    """Of a family and its jobs that tell the same, the family, unless one job is most of it."""
    kept = list(stories)
    for family in (story for story in stories if story.scope == "family"):
        jobs = [
            story
            for story in stories
            if story.scope == "job" and scope.jobs.family[story.segment] == family.segment
            if (story.outcome, story.ratio > 1) == (family.outcome, family.ratio > 1)
        ]
        is_one_jobs = any(story.cost >= _OF_ONE_JOB * family.cost for story in jobs)
        kept = [story for story in kept if story not in ([family] if is_one_jobs else jobs)]
    return kept


def _headcounts(scope: Scope) -> list[Story]:
    """These are counts, so they take no test. One that is within the usual ups and downs is left out."""
    now, found = scope.derived(watched_months)[1], []
    for by in ("job", "family"):
        rows = summary(scope, FlowTable, by)
        counts, shared = rows.prefixed("count:"), rows.prefixed("shared:")
        start, end = counts["people_start"], counts["people_now"]
        change, across = end - start, counts["moved_sideways"] + counts["moved_unclear"]
        least = np.maximum(_LEAST_CHANGE * start, 2 * np.sqrt(start + end)).clip(
            max(_LEAST_PEOPLE, _LEAST_PART_OF_ALL * end.sum())
        )
        beyond_the_whole = (end - start * ratio(end.sum(), start.sum(), 1)) * np.sign(change)
        # A title that is new or gone is more often a new name than new work.
        is_told = (np.minimum(np.abs(change), beyond_the_whole) >= least) & (
            np.minimum(start, end) >= np.maximum(start, end) / 4
        )
        is_told &= ratio(counts["reclassified_in"] - counts["reclassified_out"], change, 0) <= _BY_RECLASSIFICATION
        is_told &= is_worth_naming(scope, rows.by, rows.segment)
        for row in np.flatnonzero(is_told):
            may_be_retitled = by == "job" and across[row] >= -change[row] * _MAY_BE_RETITLED > 0
            found.append(
                Story(
                    HEADCOUNT,
                    HEADCOUNT,
                    by,
                    int(rows.segment[row]),
                    (now - int(rows.months[row]) + 1, now),
                    end[row],
                    abs(change[row]) * (OF_GROWTH if change[row] > 0 else 1) * 12 / rows.months[row],
                    end[row],
                    start[row],
                    round(end[row] / start[row], 2),
                    two_bars(end[row], start[row])[::-1],
                    moved_across=across[row] * may_be_retitled,
                    shared_counts=(shared["people_now"][row], shared["people_start"][row]),
                )
            )
    return _once_each(scope, found)
