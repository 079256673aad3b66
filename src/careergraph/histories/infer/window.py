"""The observed window: when the data ends, when it begins to show leavers, and which starts are not real."""

from collections.abc import Mapping
from datetime import date

import numpy as np

from careergraph.histories.infer.counts import Activity, CareerLengths, Entries, EntryTitles
from careergraph.inputs.dates import OPEN, UNREADABLE, Dates, day_number, iso_date
from careergraph.support.arrays import Array, add_up, quantile_by, run_starts, sum_by, weighted_quantile

STRAY_SHARE = 0.002  # of all dates
STRAY_DATES = 3  # or this many, in a small file
STRAY_RATIO = 20
PLANNED_RATIO = 8
STRAY_SILENCE_DAYS = 120
PILE_PEOPLE = 10
PILE_SHARE = 0.1
PILE_RATIO = 3


def last_day(dates: Mapping[str, Dates], today: date) -> tuple[int, list[str]]:
    """The latest date that is neither in the future, a stray nor a planned end, and which of those rules applied."""
    now = day_number(today)
    last_end, doubts = _last_real_end(dates["start"], dates["end"], now) if {"start", "end"} <= {*dates} else (now, [])
    days, rows = [], []
    for role, column in dates.items():
        past = (column.first > UNREADABLE) & (column.first <= (last_end if role == "end" else now))
        days.append(np.minimum(column.last if role in ("end", "exit") else column.first, now)[past])
        rows.append(column.rows[past])
    counts = add_up({"day": np.concatenate(days)}, rows=np.concatenate(rows))
    if not len(counts["day"]):
        return now, doubts
    last = _last_before_strays(counts["day"], counts["rows"])
    if strays := counts["day"][counts["day"] > last].tolist():
        doubts.append(f"Dates from {iso_date(strays[0])} on come long after all the others, and were taken for slips.")
    return last, doubts


def _last_before_strays(day: Array, rows: Array) -> int:
    """Strays are a handful of dates after a silence that is far longer than any before it, as 2026 for 2016 is."""
    running = np.cumsum(rows)
    after, gap_after = running[-1] - running, np.diff(day)
    for cut in np.flatnonzero(
        (after[:-1] <= max(STRAY_DATES, STRAY_SHARE * running[-1])) & (gap_after > STRAY_SILENCE_DAYS)
    ):
        since = np.searchsorted(day, day[cut] - max(day[-1] - day[cut], 365))
        longest_gap = gap_after[max(since - 1, 0) : cut].max(initial=0)
        if rows[since : cut + 1].sum() >= STRAY_RATIO * after[cut] and gap_after[cut] >= 2 * longest_gap > 0:
            return int(day[cut])
    return int(day[-1])


def _last_real_end(starts: Dates, ends: Dates, now: int) -> tuple[int, list[str]]:
    """Where steady starts stop dead, later ends were only planned if they are far rarer, or in the future."""
    days = starts.first[(starts.first > UNREADABLE) & (starts.first <= now)]
    if not len(days) or np.ptp(days) < 3 * 365 or len(np.unique(days[days > days.max() - 365])) < 12:
        return now, []
    stop = int(days.max())
    later = (ends.first > stop + STRAY_SILENCE_DAYS) & (ends.first < OPEN)
    if not (later & (ends.first <= now)).any():
        return now, []
    # Half of the later ends come within this span, so it is their rate at its highest.
    span = weighted_quantile(ends.first[later], ends.rows[later]) - stop
    before, after = (ends.rows[(ends.first > low) & (ends.first <= low + span)].sum() for low in (stop - span, stop))
    mostly_open = 4 * ends.rows[later].sum() <= ends.rows[ends.first == OPEN].sum()
    if mostly_open and (before >= PLANNED_RATIO * after or ends.first[later].max() > now):
        return min(stop + 31, now), [f"No job starts after {iso_date(stop)}. The few later ends were taken as planned."]
    return now, [f"No job starts after {iso_date(stop)}, but jobs go on ending. Those ends were taken as real."]


def ends_mark_the_export(ends: Dates, day: int) -> bool:
    """Whether no job is ongoing but a crowd of them end on the data's last day."""
    on_last_day = ends.rows[(ends.first <= day) & (ends.last >= day)].sum()
    return bool(not (ends.first > day).any() and on_last_day >= max(PILE_PEOPLE, PILE_SHARE * ends.rows.sum()))


def piled_first_days(entries: Entries, organizations: int) -> Array:
    """Per organization, the first day if those already there were all given it as their start, else UNREADABLE.

    `entries` counts people by the organization and day of their first spell. A first day is a pile when it
    dwarfs the later intakes. Where nobody enters later, it is one cohort whose starts are real.
    """
    overall = add_up({"day": entries.day}, people=entries.people)
    everywhere = _piles(np.zeros(len(overall["day"]), np.int32), overall["day"], overall["people"], 1)[0]
    own = _piles(entries.organization, entries.day, entries.people, organizations)
    return np.where(own == UNREADABLE, everywhere, own).astype(np.int32)


def _piles(group: Array, day: Array, people: Array, groups: int) -> Array:
    piles = np.full(groups, UNREADABLE)
    total = sum_by(group, people, groups)
    running = np.cumsum(people) - (np.cumsum(total) - total)[group]
    beyond_strays = np.flatnonzero(running > STRAY_SHARE * total[group])
    first = beyond_strays[run_starts(group[beyond_strays])]
    piles[group[first]] = day[first]
    is_pile = people[first] >= np.maximum(PILE_PEOPLE, PILE_SHARE * total[group[first]])
    later = (day > piles[group]) & np.isin(group, group[first[is_pile]])
    usual_intake = quantile_by(group[later], people[later], people[later], groups)[group[first]]
    piles[group[first][~(is_pile & (people[first] >= PILE_RATIO * usual_intake))]] = UNREADABLE
    return piles


def is_a_first_intake(titles: EntryTitles, first_day: int) -> bool:
    """With dates by year only, a large first year may be real. Staff already there would hold the senior titles too."""
    first, size = titles.day == first_day, int(titles.title.max(initial=0)) + 1
    at_first, later = (sum_by(titles.title[which], titles.people[which], size) for which in (first, ~first))
    at_first, later = at_first / max(at_first.sum(), 1), later / max(later.sum(), 1)
    return bool(at_first[at_first > PILE_RATIO * later].sum() < PILE_SHARE)


def when_leaving_begins(activity: Activity, entries: Entries, careers: CareerLengths, as_of: int) -> int | None:
    """The day before which leavers are missing, if people were long at work while hardly anybody left.

    `activity` counts the spells that start, end, and end in leaving on each day.
    """
    day, left = activity.day, activity.left
    if left.sum() < 20:
        return None
    exposure = np.r_[0, np.cumsum(np.cumsum(activity.starts - activity.ends) * np.diff(day, append=as_of))]
    before, after = exposure[:-1], exposure[-1] - exposure[:-1]
    left_before = np.cumsum(left) - left
    # The likeliest day for the rate of leaving to jump, among days that people left.
    possible = np.flatnonzero((left > 0) & (before > 0) & (after > 0) & (left_before <= 0.02 * left.sum()))
    if not len(possible):
        return None
    early, late = left_before[possible], left.sum() - left_before[possible]
    likelihood = early * np.log(np.maximum(early, 1) / before[possible]) + late * np.log(late / after[possible])
    change = possible[likelihood.argmax()]
    # Rosters notice leavers in lumps. The first lump left during the time that it would take at the later rate.
    later_leavers = left[change + 1 :].sum()
    if not later_leavers:
        return None
    lump_exposure = left[change] * after[change] / later_leavers
    begins = int(max(np.interp(before[change] - lump_exposure, before, day), day[change] - 2 * 365))
    exposed_before = np.interp(begins, day, before)
    expected = exposed_before * (left.sum() - left_before[change]) / (exposure[-1] - exposed_before)
    # Where everybody serves a fixed term, the first years have no leavers either, but then no career is short.
    short_careers = careers.leavers[(careers.years + 1) * 365 <= (begins - day[0]) / 2].sum()
    long_before = begins - day[0] > 3 * 365 and short_careers >= 0.1 * left.sum()
    # In a closed cohort nobody leaves early either, but then nobody is hired later.
    still_hiring = entries.people[entries.day >= begins].sum() >= 0.02 * entries.people.sum()
    return (
        begins if long_before and still_hiring and expected >= 20 and left_before[change] <= 0.05 * expected else None
    )


def profiles_differ_in_age(activity: Activity, as_of: int) -> bool:
    """Whether "ongoing" jobs pile up while changes die away, as when resumes were written in different years."""
    years_back = (as_of - activity.day) // 365
    recent = years_back < 12
    if not recent.any() or years_back.max() < 6:
        return False
    ends = sum_by(years_back[recent], activity.ends[recent], 12)
    net_starts = sum_by(years_back[recent], (activity.starts - activity.ends)[recent], 12)
    at_work = (activity.starts - activity.ends).sum() - np.cumsum(net_starts) + net_starts / 2
    rate = ends / np.maximum(at_work, 1)
    usual = np.median(rate[2:][at_work[2:] >= 20]) if (at_work[2:] >= 20).any() else 0.0
    return bool(usual * at_work[0] >= 20 and rate[0] < usual / 4 and rate[1] < usual / 2)
