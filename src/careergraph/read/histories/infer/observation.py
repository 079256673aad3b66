"""How the histories were observed: from when leavers are seen, which starts are real, and how exact the dates are.

The numbers are judgments, which the public histories and the tests bear out. None is fitted.
"""

from datetime import date

import numpy as np

from careergraph.options.reading import ReadOptions
from careergraph.read.header.doubts import AnyDoubt, FirstIntake
from careergraph.read.histories.infer.counts import Activity, CareerLengths, Entries, EntryTitles
from careergraph.read.histories.infer.first_pass import FirstPass
from careergraph.read.histories.infer.free_text import LEAST_TITLES, may_be_profiles
from careergraph.read.histories.infer.layout import is_one_employer
from careergraph.read.histories.infer.leavers import (
    leaving_doubts,
    missing_leavers,
    stays_for_undated_leavers,
    stopped_rosters,
)
from careergraph.read.histories.infer.profiles import some_stop_early
from careergraph.read.histories.infer.window import STRAY_SHARE, least_pile
from careergraph.read.histories.rules import ADJACENT_DAYS, Calendars, Noticing, Observation
from careergraph.read.histories.table import InputTable
from careergraph.read.inputs.dates import OPEN, UNREADABLE, Days, day_number, iso_date, whole_months
from careergraph.support.arrays import Counts, Ids, add_up, quantile_by, run_starts, sum_by

_YEAR = 365
# Leavers are missing before some day.
_LEAST_SEEN, _LEAST_LEAVERS = 8, 20  # leavers after it, and those expected before it
_EARLY_LEAVERS = 0.02  # at most, of all
_OF_THOSE_EXPECTED = 0.05  # and at most so many
_YEARS_WITHOUT_LEAVERS = 3
_LONGEST_LUMP_YEARS = 2
_SHORT_CAREERS = 0.1  # of the leavers
_LATER_HIRES = 0.02  # of all the people
# Profiles were written in different years.
_YEARS_NEEDED, _YEARS_LOOKED_AT = 6, 12
_LEAST_PEOPLE = 20
_CHANGES_IN_THE_LAST_YEAR, _AND_THE_YEAR_BEFORE = 0.25, 0.5  # at most, beside the usual rate

# A pile of starts on the first day.
_SHARE_IN_SENIOR_TITLES = 0.1  # at least, among staff who were already there
_OVER_A_USUAL_INTAKE = 3

# Changes are noticed only on some days.
_LONGEST_GAP = 36  # months
_NEAR_DAYS = 45
_SAME_DAYS = 3
_SHORT_ABSENCE = 185  # days


def infer_observation(table: InputTable, first: FirstPass, options: ReadOptions) -> tuple[Observation, list[AnyDoubt]]:
    """Returns how the histories of a first pass were observed, and the doubts about that."""
    rules = first.rules
    if first.rosters:
        unknown_start, doubts = rules.observation.unknown_start, list[AnyDoubt]()
        noticed: Noticing | None = _noticed_on_rosters(first.rosters.calendars)
    else:
        unknown_start, doubts = _unknown_starts(table, first)
        noticed = _noticed_in_piles(first.activity, rules.organizations)
    if _are_undated_profiles(table, first, options):
        return Observation(rules.window.first_day, unknown_start, noticed, ongoing_tenure_known=False), doubts
    leavers_from = _leavers_from(first)
    stopped, stop_doubts = stopped_rosters(first)
    doubts += stop_doubts
    if missing := missing_leavers(first, leavers_from):
        return Observation(leavers_from, unknown_start, noticed, has_leavers=False, stopped=stopped), [*doubts, missing]
    stays = stays_for_undated_leavers(first)
    doubts += leaving_doubts(table, first, are_stays_guessed=stays is not None)
    return Observation(leavers_from, unknown_start, noticed, stays, stopped=stopped), doubts


def _unknown_starts(table: InputTable, first: FirstPass) -> tuple[Days, list[AnyDoubt]]:
    """Returns, per organization, the day on which a start says only that the data begins, or UNREADABLE."""
    first_day = first.entries.first_days(first.rules.organizations)
    piled, doubts = _piled_first_days(first.entries, len(first_day)), list[AnyDoubt]()
    for day in set(piled.tolist()) - {UNREADABLE}:
        if len(first.entry_titles) and _is_a_first_intake(first.entry_titles, day):
            piled[piled == day] = UNREADABLE
            doubts.append(FirstIntake(int(iso_date(day)[:4])))
    known_piles = [day_number(date.fromisoformat(day)) for day in table.precedent.unknown_start_dates]
    return np.where(np.isin(first_day, known_piles), first_day, piled), doubts


def _are_undated_profiles(table: InputTable, first: FirstPass, options: ReadOptions) -> bool:
    """Tells whether these are resumes of different ages, with nothing to say when each was written."""
    if first.rosters or options.as_of is not None or "observed" in first.rules.cells.dates:
        return False
    may_be_resumes = len(first.names.titles.keys) >= LEAST_TITLES and not is_one_employer(table, first.names)
    if may_be_resumes and _changes_die_away(first.activity, first.rules.window.as_of):
        return True
    # Dates that were taken from rosters bend the hazards, and are an employer's.
    is_from_rosters = _noticed_in_piles(first.activity, first.rules.organizations) is not None
    return may_be_profiles(first) and not is_from_rosters and some_stop_early(first.tenures)


def _leavers_from(first: FirstPass) -> int:
    """Returns the day from which leavers are seen, or UNREADABLE if they always are."""
    rules, stated = first.rules, first.rules.window.first_day
    if first.rosters:
        days = rules.cells.dates[rules.start_role].first
        return max(stated, int(days[days >= first.activity.day[0]].min()))
    if stated != UNREADABLE:
        return stated
    begins = _when_leaving_begins(first.activity, first.entries, first.career_lengths, rules.window.as_of)
    return UNREADABLE if begins is None else begins


def _when_leaving_begins(activity: Activity, entries: Entries, careers: CareerLengths, as_of: int) -> int | None:
    """Returns the day before which leavers are missing, if people were long at work while hardly anybody left.

    The hazard of leaving is taken to be constant before some day and after it. With n leavers in an exposure of E
    person-days on each side, that day maximises the Poisson log-likelihood

        n_before log(n_before / E_before) + n_after log(n_after / E_after).
    """
    day, left = activity.day, activity.left
    if left.sum() < _LEAST_SEEN:
        return None
    exposure = np.r_[0, np.cumsum(np.cumsum(activity.starts - activity.ends) * np.diff(day, append=as_of))]
    before, after = exposure[:-1], exposure[-1] - exposure[:-1]
    left_before = np.cumsum(left) - left
    # The likeliest day for the rate of leaving to jump, among days that people left.
    possible = np.flatnonzero((left > 0) & (before > 0) & (after > 0) & (left_before <= _EARLY_LEAVERS * left.sum()))
    if not len(possible):
        return None
    early, late = left_before[possible], left.sum() - left_before[possible]
    log_likelihood = early * np.log(np.maximum(early, 1) / before[possible]) + late * np.log(late / after[possible])
    change = possible[log_likelihood.argmax()]
    # Rosters notice leavers in lumps. The first lump left during the time that it would take at the later rate.
    later_leavers = left[change + 1 :].sum()
    if not later_leavers:
        return None
    lump_exposure = left[change] * after[change] / later_leavers
    begins = int(max(np.interp(before[change] - lump_exposure, before, day), day[change] - _LONGEST_LUMP_YEARS * _YEAR))
    exposed_before = np.interp(begins, day, before)
    expected = exposed_before * (left.sum() - left_before[change]) / (exposure[-1] - exposed_before)
    # Where everybody serves a fixed term, the first years have no leavers either, but then no career is short.
    short_careers = careers.leavers[(careers.years + 1) * _YEAR <= (begins - day[0]) / 2].sum()
    long_before = begins - day[0] > _YEARS_WITHOUT_LEAVERS * _YEAR and short_careers >= _SHORT_CAREERS * left.sum()
    # In a closed cohort nobody leaves early either, but then nobody is hired later.
    still_hiring = entries.people[entries.day >= begins].sum() >= _LATER_HIRES * entries.people.sum()
    are_missing = expected >= _LEAST_LEAVERS and left_before[change] <= _OF_THOSE_EXPECTED * expected
    return begins if long_before and still_hiring and are_missing else None


def _changes_die_away(activity: Activity, as_of: int) -> bool:
    """Tells whether "ongoing" jobs pile up while changes die away, as when hardly any resume is recent."""
    years_back = (as_of - activity.day) // _YEAR
    recent = years_back < _YEARS_LOOKED_AT
    if not recent.any() or years_back.max() < _YEARS_NEEDED:
        return False
    ends = sum_by(years_back[recent], activity.ends[recent], _YEARS_LOOKED_AT)
    net_starts = sum_by(years_back[recent], (activity.starts - activity.ends)[recent], _YEARS_LOOKED_AT)
    at_work = (activity.starts - activity.ends).sum() - np.cumsum(net_starts) + net_starts / 2
    rate = ends / np.maximum(at_work, 1)
    usual = np.median(rate[2:][at_work[2:] >= _LEAST_PEOPLE]) if (at_work[2:] >= _LEAST_PEOPLE).any() else 0.0
    return bool(
        usual * at_work[0] >= _LEAST_PEOPLE
        and rate[0] < _CHANGES_IN_THE_LAST_YEAR * usual
        and rate[1] < _AND_THE_YEAR_BEFORE * usual
    )


def _piled_first_days(entries: Entries, organizations: int) -> Days:
    """Returns each organization's first day, if those already there were all given it as a start, else UNREADABLE.

    A first day is a pile when it dwarfs the later intakes. Where nobody enters later, it is one cohort whose starts are
    real.
    """
    overall = add_up({"day": entries.day}, people=entries.people)
    everywhere = _piles(np.zeros(len(overall["day"]), np.int32), overall["day"], overall["people"], 1)[0]
    own = _piles(entries.organization, entries.day, entries.people, organizations)
    return np.where(own == UNREADABLE, everywhere, own).astype(np.int32)


def _piles(group: Ids, day: Days, people: Counts, groups: int) -> Days:
    piles = np.full(groups, UNREADABLE)
    total = sum_by(group, people, groups)
    running = np.cumsum(people) - (np.cumsum(total) - total)[group]
    beyond_strays = np.flatnonzero(running > STRAY_SHARE * total[group])
    first = beyond_strays[run_starts(group[beyond_strays])]
    piles[group[first]] = day[first]
    is_pile = people[first] >= least_pile(total[group[first]])
    later = (day > piles[group]) & np.isin(group, group[first[is_pile]])
    usual_intake = quantile_by(group[later], people[later], people[later], groups)[group[first]]
    piles[group[first][~(is_pile & (people[first] >= _OVER_A_USUAL_INTAKE * usual_intake))]] = UNREADABLE
    return piles


def _is_a_first_intake(titles: EntryTitles, first_day: int) -> bool:
    """Tells whether a large first year is a real intake. Staff already there would hold the senior titles too."""
    first, size = titles.day == first_day, int(titles.title.max(initial=0)) + 1
    at_first, later = (sum_by(titles.title[which], titles.people[which], size) for which in (first, ~first))
    at_first, later = at_first / max(at_first.sum(), 1), later / max(later.sum(), 1)
    return bool(at_first[at_first > _OVER_A_USUAL_INTAKE * later].sum() < _SHARE_IN_SENIOR_TITLES)


def _noticed_on_rosters(calendars: Calendars) -> Noticing:
    """A change that a roster shows happened at some time since the roster before."""
    months = whole_months(np.diff(calendars.days, prepend=calendars.days[:1]).clip(max=OPEN))
    months = np.where(months > 1200, 0, np.minimum(months, _LONGEST_GAP)) * (months > 1)
    return Noticing(calendars, months, _SHORT_ABSENCE)


def _noticed_in_piles(activity: Activity, organizations: int) -> Noticing | None:
    """Finds the days on which changes were noticed, in a table that gives dates as if they were exact.

    People resign on any day. If nearly all leave on a few, the table was made from rosters taken on those days.
    """
    day, left = activity.day, activity.left
    running = np.r_[0, np.cumsum(left)]

    def around(days: int) -> Counts:
        total: Counts = running[np.searchsorted(day, day + days, "right")] - running[np.searchsorted(day, day - days)]
        return total

    at_once = around(_SAME_DAYS)
    is_pile = (at_once >= 5) & (at_once >= 0.75 * around(_NEAR_DAYS))
    piles = day[is_pile]
    firsts = piles[np.diff(piles, prepend=-OPEN) > 2 * _SAME_DAYS]
    if len(firsts) < 2 or left.sum() < 30 or left[is_pile].sum() < 0.8 * left.sum():
        return None
    gaps = whole_months(np.diff(firsts))
    if np.median(gaps) > _LONGEST_GAP:  # rosters are taken more often than that, so these are the ends of fixed terms
        return None
    months = np.minimum(np.r_[np.median(gaps), gaps], _LONGEST_GAP).astype(np.int32)
    return Noticing(
        Calendars.shared(piles, organizations), months[np.searchsorted(firsts, piles, "right") - 1], ADJACENT_DAYS
    )
