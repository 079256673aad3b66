"""The observed window: when the data ends, when it begins to show leavers, and which starts are not real."""

from collections.abc import Mapping
from datetime import date

import numpy as np

from careergraph.histories.infer.counts import Activity, CareerLengths, Entries
from careergraph.inputs.dates import OPEN, UNREADABLE, Dates, day_number
from careergraph.support.arrays import Array, add_up, quantile_by, run_starts, sum_by

STRAY_SHARE = 0.002  # of all dates: a tail this thin, after a long silence, is taken for typing errors
STRAY_SILENCE_DAYS = 120
PILE_PEOPLE = 10
PILE_SHARE = 0.1
PILE_RATIO = 3


def last_day(dates: Mapping[str, Dates], today: date) -> int:
    """The latest date that is not in the future, ignoring a thin tail of strays."""
    now = day_number(today)
    days, rows = [], []
    for role, column in dates.items():
        past = (column.first > UNREADABLE) & (column.first <= (_last_real_end(dates, now) if role == "end" else now))
        days.append(np.minimum(column.last if role in ("end", "exit") else column.first, now)[past])
        rows.append(column.rows[past])
    counts = add_up({"day": np.concatenate(days)}, rows=np.concatenate(rows))
    if not len(counts["day"]):
        return now
    rows_after = counts["rows"].sum() - np.cumsum(counts["rows"])
    silence = np.diff(counts["day"], append=OPEN)
    return int(
        counts["day"][np.argmax((rows_after <= STRAY_SHARE * counts["rows"].sum()) & (silence > STRAY_SILENCE_DAYS))]
    )


def _last_real_end(dates: Mapping[str, Dates], now: int) -> int:
    """Where steady starts stop dead while most jobs stay open, the few ends long after were only planned."""
    starts, ends = dates.get("start"), dates["end"]
    days = np.zeros(0) if starts is None else starts.first[(starts.first > UNREADABLE) & (starts.first <= now)]
    if not len(days) or np.ptp(days) < 3 * 365 or len(np.unique(days[days > days.max() - 365])) < 12:
        return now
    later = ends.rows[(ends.first > days.max() + STRAY_SILENCE_DAYS) & (ends.first < OPEN)].sum()
    return min(int(days.max()) + 31, now) if 0 < 4 * later <= ends.rows[ends.first == OPEN].sum() else now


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
