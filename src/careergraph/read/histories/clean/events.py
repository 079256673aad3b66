"""Events that are no change of job, or that mend an earlier one. Each rule walks a person's rows in order."""

import numpy as np

from careergraph.read.histories.clean.rows import Rows, retitle
from careergraph.read.histories.row_status import AFTER_EXIT, BLANK, CANCELLED, NO_TITLE, NOT_PRIMARY, TEMPORARY, USED
from careergraph.read.inputs.values import Action
from careergraph.support.arrays import run_starts
from careergraph.support.compiled import kernel

_TEMPORARY, _CHANGE, _MOVE = int(Action.TEMPORARY), int(Action.CHANGE), int(Action.MOVE)
_CORRECTION, _HIRE, _EXIT = int(Action.CORRECTION), int(Action.HIRE), int(Action.EXIT)
_MOVE_UNDONE, _EXIT_UNDONE = int(Action.MOVE_UNDONE), int(Action.EXIT_UNDONE)
_UNDOING_DAYS = 366
_NO_TITLE = -1


def mend_events(rows: Rows, has_actions: bool) -> None:
    _trust_only_the_last_of_all_exits(rows)
    if has_actions:
        undo_cancelled_events(rows)
    keep_primary_job(rows)
    carry_titles_forward(rows)
    if has_actions:
        apply_corrections(rows)
        set_aside_temporary_postings(rows)


def keep_first_implied_row(rows: Rows, layout: str) -> None:
    """A later row's old title only repeats what the row before it said."""
    is_first = np.diff(rows.person, prepend=-1) != 0
    rows.status[rows.implied & ~(is_first & (layout == "events"))] = BLANK


def _trust_only_the_last_of_all_exits(rows: Rows) -> None:
    """Some exports repeat today's status on all of a leaver's rows."""
    starts = run_starts(rows.person)
    only_exits = np.repeat(
        np.logical_and.reduceat(rows.action == _EXIT, starts), np.diff(starts, append=len(rows.person))
    )
    rows.action[only_exits & np.r_[np.diff(rows.person) == 0, False] & (rows.org_title != -1)] = Action.UNSTATED


@kernel
def keep_primary_job(rows: Rows) -> None:
    """While a job is held, rows of lesser jobs are set aside. An exit from that job counts however it is flagged."""
    person, org_title, precedence = rows.person, rows.org_title, rows.precedence
    held, held_precedence = -1, 0
    for row in range(len(person)):
        if held >= 0 and person[held] != person[row]:
            held = -1
        if rows.status[row] != USED:
            continue
        is_exit = rows.action[row] == _EXIT
        if held >= 0 and precedence[row] > held_precedence and not (is_exit and org_title[row] == org_title[held]):
            rows.status[row] = NOT_PRIMARY
        else:
            held, held_precedence, precedence[row] = -1 if is_exit else row, precedence[row], 0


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
def _previous_used(rows: Rows, row: int) -> int:
    earlier = row - 1
    while earlier >= 0 and rows.person[earlier] == rows.person[row]:
        if rows.status[earlier] == USED:
            return earlier
        earlier -= 1
    return -1


@kernel
def undo_cancelled_events(rows: Rows) -> None:
    """A row such as "Promotion rescinded" takes back the promotion of its day, or else the one just before it."""
    for row in range(len(rows.person)):
        if rows.action[row] != _MOVE_UNDONE and rows.action[row] != _EXIT_UNDONE:
            continue
        rows.status[row] = CANCELLED
        kind, undone = _MOVE if rows.action[row] == _MOVE_UNDONE else _EXIT, row + 1
        if (
            undone == len(rows.person)
            or rows.person[undone] != rows.person[row]
            or rows.start[undone] != rows.start[row]
        ):
            undone = _previous_used(rows, row)
        if undone < 0 or rows.action[undone] != kind or rows.start[row] - rows.start[undone] > _UNDOING_DAYS:
            continue
        before, title = _previous_used(rows, undone), rows.org_title[row]
        restores = before >= 0 and title == rows.org_title[before]
        if kind == _EXIT or restores or title == _NO_TITLE or title == rows.org_title[undone]:
            rows.status[undone] = CANCELLED


@kernel
def carry_titles_forward(rows: Rows) -> None:
    """An event with a blank title is in the job that was held, or that another row of its day names.

    With no such job it stays blank, for `untitled.py`. After an exit, only a hire brings its person back.
    """
    person, org_title = rows.person, rows.org_title
    for row in range(len(person)):
        if org_title[row] != _NO_TITLE or rows.status[row] != USED or rows.action[row] == _EXIT:
            continue
        held, later = _previous_used(rows, row), row + 1
        while later < len(person) and person[later] == person[row] and rows.start[later] == rows.start[row]:
            if (
                org_title[later] != _NO_TITLE
                and rows.status[later] == USED
                and (held < 0 or rows.start[held] < rows.start[row])
            ):
                held = later
            later += 1
        if held >= 0 and rows.action[held] != _EXIT:
            retitle(rows, row, held)
        elif held >= 0 and rows.action[row] != _HIRE:
            rows.status[row] = NO_TITLE


@kernel
def apply_corrections(rows: Rows) -> None:
    """The job that was held had the corrected title all along. Beside another row of its day, it mends only that."""
    person, start = rows.person, rows.start
    for row in range(len(person)):
        if rows.action[row] != _CORRECTION or rows.status[row] != USED:
            continue
        if row + 1 < len(person) and person[row + 1] == person[row] and start[row + 1] == start[row]:
            continue
        earlier = _previous_used(rows, row)
        if earlier < 0 or start[earlier] == start[row] or rows.organization[earlier] != rows.organization[row]:
            continue
        wrong = rows.org_title[earlier]
        while (
            earlier >= 0 and rows.org_title[earlier] == wrong != rows.org_title[row] and rows.action[earlier] != _EXIT
        ):
            retitle(rows, earlier, row)
            earlier = _previous_used(rows, earlier)


@kernel
def set_aside_temporary_postings(rows: Rows) -> None:
    """The posting's rows are set aside until another title, or a promotion that makes it permanent."""
    held = posting = -1
    for row in range(len(rows.person)):
        if held >= 0 and rows.person[held] != rows.person[row]:
            held = posting = -1
        if rows.status[row] != USED:
            continue
        action, title = rows.action[row], rows.org_title[row]
        begins = action == _TEMPORARY and held >= 0 and title != rows.org_title[held]
        goes_on = posting >= 0 and title == rows.org_title[posting] and action < _MOVE
        if begins or goes_on:
            rows.status[row], posting = TEMPORARY, row
        else:
            held, posting = -1 if action == _EXIT else row, -1
