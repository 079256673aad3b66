"""Each layout's way of saying when a job ended. Afterwards every used row is an interval."""

import numpy as np

from careergraph.histories.clean.rows import RUNNING, Rows
from careergraph.histories.row_status import AFTER_EXIT, MERGED, NOT_PRIMARY, SIDE_JOB, SUPERSEDED, USED
from careergraph.histories.rules import Rules
from careergraph.inputs.dates import OPEN
from careergraph.inputs.values import Action
from careergraph.support.arrays import Array, pair_key, run_starts
from careergraph.support.compiled import kernel

_EXIT, _CHANGE = int(Action.EXIT), int(Action.CHANGE)


def give_ends(rows: Rows, rules: Rules) -> Array:
    """Set each row's end. Returns the last day on which each row could have been seen."""
    seen_until = np.full(len(rows.start), rules.window.as_of, np.int32)
    if not len(rows.start):
        return seen_until
    if rules.layout == "snapshots":
        rows.status[rows.action == _EXIT] = AFTER_EXIT
        _keep_one_row_a_day(rows, is_roster=True)
        _end_at_next_roster(rows, rules, seen_until)
        return seen_until
    if rules.layout == "events":
        _trust_only_the_last_of_all_exits(rows)
        keep_primary_job(rows)
        _keep_one_row_a_day(rows, is_roster=False)
        ignore_changes_after_exit(rows)
    close_open_ends(rows, rules.layout == "events")
    rows.status[(rows.action == _EXIT) & (rows.status == USED)] = MERGED
    return seen_until


@kernel
def keep_primary_job(rows: Rows) -> None:
    """While a job is held, rows of lesser jobs are set aside. An exit from the very job
    counts however it is flagged."""
    person, org_title, precedence = rows.person, rows.org_title, rows.precedence
    held, held_precedence = -1, 0
    for row in range(len(person)):
        if held >= 0 and person[held] != person[row]:
            held = -1
        is_exit = rows.action[row] == _EXIT
        if held >= 0 and precedence[row] > held_precedence and not (is_exit and org_title[row] == org_title[held]):
            rows.status[row] = NOT_PRIMARY
        else:
            held, held_precedence, precedence[row] = -1 if is_exit else row, precedence[row], 0


def end_at_exit_dates(rows: Rows, exit_day: Array, as_of: int) -> None:
    """A termination date belongs to the person, so it ends only the job that was held then."""
    ends = (exit_day >= rows.start) & (exit_day <= as_of) & (exit_day < rows.end)
    rows.end[ends] = rows.end_from[ends] = exit_day[ends]


def _trust_only_the_last_of_all_exits(rows: Rows) -> None:
    """Some exports repeat today's status on all of a leaver's rows."""
    starts = run_starts(rows.person)
    only_exits = np.repeat(
        np.logical_and.reduceat(rows.action == _EXIT, starts), np.diff(starts, append=len(rows.person))
    )
    rows.action[only_exits & np.r_[np.diff(rows.person) == 0, False] & (rows.org_title != -1)] = Action.UNSTATED


def _keep_one_row_a_day(rows: Rows, is_roster: bool) -> None:
    live = np.flatnonzero(rows.status == USED)
    bounds = np.r_[run_starts(rows.person[live], rows.start[live]), len(live)]
    if len(bounds) <= len(live):
        choose_row_of_day(rows, live, bounds, is_roster)


@kernel
def choose_row_of_day(rows: Rows, live: Array, bounds: Array, is_roster: bool) -> None:
    """Of a day's rows that nothing else ranks, take the job that the history bears out.

    On a roster that is the job already held. Among events it is the one held next, or else the one that is new.
    """
    person, org_title = rows.person, rows.org_title
    chosen = -1
    for day in range(len(bounds) - 1):
        first = live[bounds[day]]
        held = org_title[chosen] if chosen >= 0 and person[chosen] == person[first] else -9
        has_next = day + 2 < len(bounds) and person[live[bounds[day + 1]]] == person[first]
        upcoming = org_title[live[bounds[day + 1]]] if has_next else -9
        best_score = -1
        for row in live[bounds[day] : bounds[day + 1]]:
            if rows.precedence[row] == rows.precedence[first] and rows.priority[row] == rows.priority[first]:
                stays, lasts = org_title[row] == held, org_title[row] == upcoming
                score = 2 * stays + lasts if is_roster else 2 * lasts + (not stays)
                if score > best_score:
                    chosen, best_score = row, score
        for row in live[bounds[day] : bounds[day + 1]]:
            if row != chosen:
                rows.status[row] = (
                    MERGED if org_title[row] == org_title[chosen] else SIDE_JOB if is_roster else SUPERSEDED
                )


@kernel
def ignore_changes_after_exit(rows: Rows) -> None:
    """A final payment or a data change that is booked to the old job does not bring a leaver back."""
    person, action, status = rows.person, rows.action, rows.status
    last, has_left = -1, False
    for row in range(len(person)):
        if last >= 0 and person[last] != person[row]:
            last, has_left = -1, False
        if status[row] != USED:
            continue
        if action[row] == _EXIT:
            has_left = last >= 0
        elif has_left and action[row] == _CHANGE and rows.org_title[row] == rows.org_title[last]:
            status[row] = AFTER_EXIT
        else:
            last, has_left = row, False


@kernel
def close_open_ends(rows: Rows, at_any_employer: bool) -> None:
    """An open-ended job ends at the next start or exit in its organization. A finished acting spell does not end it."""
    person, start, end, status = rows.person, rows.start, rows.end, rows.status
    for row in range(len(person)):
        if status[row] != USED or end[row] != OPEN:
            continue
        for later in range(row + 1, len(person)):
            if person[later] != person[row]:
                break
            if status[later] != USED or start[later] == start[row] or rows.precedence[later] > rows.precedence[row]:
                continue
            if rows.acting[later] and end[later] < RUNNING:
                continue
            names_no_job = rows.action[later] == _EXIT and rows.org_title[later] < 0
            if (
                rows.organization[later] == rows.organization[row]
                or names_no_job
                or (at_any_employer and rows.action[later] != _EXIT)
            ):
                end[row] = rows.end_from[row] = start[later]
                break


def _end_at_next_roster(rows: Rows, rules: Rules, seen_until: Array) -> None:
    """A sighting lasts until its organization's next roster. On the last roster, the job is ongoing."""
    key = pair_key(rows.organization, rows.start)
    rosters = np.r_[-(2**62), rules.rosters, 2**62]
    to_next, from_previous = (
        rosters[np.searchsorted(rosters, key, "right")] - key,
        key - rosters[np.searchsorted(rosters, key) - 1],
    )
    has_next = to_next <= rules.window.as_of - rows.start
    rows.end[:] = rows.end_from[:] = np.where(has_next, rows.start + to_next, RUNNING)
    seen_until[~has_next] = rows.start[~has_next]
    # On an organization's first roster a start is unknown, unless the person was just seen in another job.
    just_seen = np.r_[False, (np.diff(rows.person) == 0) & (np.diff(rows.start) > 0) & (np.diff(rows.start) <= 400)]
    rows.start_known[(from_previous > OPEN * 2) & ~just_seen] = False
