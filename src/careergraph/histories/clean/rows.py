"""A batch of whole people as arrays: unreadable rows set aside, and the rest in each person's order of time."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from careergraph.engines.protocol import new_person
from careergraph.histories import fates
from careergraph.histories.rules import ELSEWHERE, Rules
from careergraph.inputs.amounts import HOURS_PER_YEAR
from careergraph.inputs.dates import OPEN, UNREADABLE
from careergraph.inputs.values import Action
from careergraph.support.arrays import Array
from careergraph.support.compiled import kernel

RUNNING = OPEN - 1  # the end of a job that is known to last beyond the as-of date

_EXIT = int(Action.EXIT)

Ties = tuple[Array, Array, Array, Array, Array]


@dataclass(frozen=True)
class Rows:
    """The readable rows. `source` is each one's place in the batch; the rules change `end` and `fate` in place.

    `end_from` is the first day of the day, month or year in which a job ended. Among rows of one day, the lowest
    `priority` prevails.
    """

    source: Array
    person: Array
    post: Array
    organization: Array
    rung: Array
    start: Array
    start_known: Array
    end: Array
    end_from: Array
    precedence: Array
    priority: Array
    action: Array
    pay: Array
    fate: Array


def read_rows(batch: pa.RecordBatch, rules: Rules) -> tuple[Rows, Array]:
    """The readable rows, and the fate so far of every row in the batch."""
    person = np.cumsum(new_person(batch["person"]), dtype=np.int32) - 1
    post, window, start_code = codes(batch, "post"), rules.window, codes(batch, rules.start_role)
    start = rules.cells.dates[rules.start_role].first[start_code]
    end_from, end = _ends(batch, rules, start)
    action, rung, start_known = _actions(batch, rules, end), rules.posts.rung[post], start != OPEN
    no_person, misshapen = (
        flag.to_numpy(zero_copy_only=False) for flag in (batch["person"].is_null(), batch["misshapen"])
    )
    fate = _first_faults(no_person, misshapen, rung, action, start, end)
    if "where" in rules.cells.values:
        rung[~cell_values(batch, rules, "where", True)] = ELSEWHERE
    precedence = cell_values(batch, rules, "primary", 0)
    precedence[action == Action.SECOND_JOB] = 255
    when = _place_in_window(start, end_from, end, precedence, fate, window.as_of, window.last_day_is_open)

    priority, pay = _priority(batch, rules, start_code, action), _yearly_pay(batch, rules)
    source = np.flatnonzero(fate == fates.USED)
    ties = priority, pay, rules.posts.content, post, cell_values(batch, rules, "grade", 0).astype(np.int32, copy=False)
    _sort_each_person(source, person, when, ties)
    post = post[source]
    rows = Rows(
        source=source,
        person=person[source],
        post=post,
        organization=rules.posts.organization[post],
        rung=rung[source],
        start=start[source],
        start_known=start_known[source],
        end=end[source],
        end_from=end_from[source],
        precedence=precedence[source],
        priority=priority[source],
        action=action[source],
        pay=pay[source],
        fate=fate[source],
    )
    return rows, fate


def codes(batch: pa.RecordBatch, name: str) -> Array:
    """In NumPy's own type for indices, with which looking up is three times as fast."""
    widened: Array = batch[name].to_numpy().astype(np.intp)
    return widened


def cell_values(batch: pa.RecordBatch, rules: Rules, role: str, otherwise: float) -> Array:
    if role not in rules.cells.values:
        return np.full(len(batch), otherwise, np.int32 if type(otherwise) is int else None)
    values: Array = rules.cells.values[role][codes(batch, role)]
    return values


def _ends(batch: pa.RecordBatch, rules: Rules, start: Array) -> tuple[Array, Array]:
    if "end" not in rules.cells.dates:
        return np.full(len(batch), OPEN, np.int32), np.full(len(batch), OPEN, np.int32)
    ends, code = rules.cells.dates["end"], codes(batch, "end")
    end_from, end = ends.first[code], ends.last[code]
    # With two digits for its year, a far-future placeholder such as 31-DEC-49 or 12/31/99 falls long before the start.
    early = np.flatnonzero(start - end > 366)
    placeholder = early[ends.short_year[code[early]] & (start[early] != OPEN) & (end[early] != UNREADABLE)]
    end_from[placeholder] = end[placeholder] = OPEN
    return end_from, end


def _actions(batch: pa.RecordBatch, rules: Rules, end: Array) -> Array:
    action = cell_values(batch, rules, "action", 0).astype(np.int8, copy=False)
    if rules.layout == "spells":  # a finished job's action says why it ended, not that it is an exit
        action *= (action == _EXIT) & (end == OPEN)
    elif "status" in rules.cells.values:
        action[cell_values(batch, rules, "status", 0) == _EXIT] = _EXIT
    return action


@kernel
def _first_faults(no_person: Array, misshapen: Array, rung: Array, action: Array, start: Array, end: Array) -> Array:
    fate = np.zeros(len(rung), np.int8)
    for row in range(len(rung)):
        no_date = start[row] == OPEN and end[row] == OPEN
        if no_person[row] and no_date and rung[row] < 0:
            fate[row] = fates.BLANK
        elif misshapen[row]:
            fate[row] = fates.MISSHAPEN
        elif no_person[row]:
            fate[row] = fates.NO_PERSON
        elif rung[row] < 0 and action[row] != _EXIT:
            fate[row] = fates.NO_TITLE
        elif no_date:
            fate[row] = fates.NO_DATE
        elif start[row] == UNREADABLE:
            fate[row] = fates.BAD_START
        elif end[row] == UNREADABLE:
            fate[row] = fates.BAD_END
        elif end[row] < start[row] != OPEN:
            fate[row] = fates.BACKWARDS
    return fate


@kernel
def _place_in_window(
    start: Array, end_from: Array, end: Array, precedence: Array, fate: Array, as_of: int, last_day_is_open: bool
) -> Array:
    """Cut the dates to what was known on the as-of date. Returns a key for each row's order in time."""
    when = np.empty(len(start), np.int64)
    for row in range(len(start)):
        first, closing, last = start[row] if start[row] != OPEN else end_from[row], end_from[row], end[row]
        running = (last != OPEN) & (last >= as_of if last_day_is_open else closing > as_of)
        closing, last = (
            RUNNING if running else closing,
            RUNNING if running else last if last == OPEN else min(last, as_of),
        )
        fate[row] = fates.TOO_LATE if (fate[row] == fates.USED) & (first > as_of) else fate[row]
        start[row], end_from[row], end[row] = first, closing, last
        # A job that starts and ends in one period comes before the others of that period; then the longest comes first.
        when[row] = (np.int64(first) << 32) + (np.int64(closing > first) << 30) + (precedence[row] << 20) + OPEN - last
    return when


def _priority(batch: pa.RecordBatch, rules: Rules, start_code: Array, action: Array) -> Array:
    """The last row of a day has the highest sequence number, then the latest time, then the weightiest action."""
    lateness = rules.cells.dates[rules.start_role].clock.astype(np.int64)[start_code]
    if "sequence" in rules.cells.values:
        lateness += np.nan_to_num(cell_values(batch, rules, "sequence", 0)).clip(0, 1e12).astype(np.int64) << 19
    priority: Array = -(lateness * 8 + action)
    return priority


def _yearly_pay(batch: pa.RecordBatch, rules: Rules) -> Array:
    if "salary" in rules.cells.values or "salary" not in batch.schema.names:
        pay = cell_values(batch, rules, "salary", np.nan)
    else:
        pay = batch["salary"].to_numpy(zero_copy_only=False)
    periods = cell_values(batch, rules, "pay_basis", float(rules.cells.pay_periods))
    pay = np.where((pay > 0) & (pay < 1e12), pay, np.nan) * periods
    if "fte" in rules.cells.values and not rules.cells.pay_is_full_time:
        fte = cell_values(batch, rules, "fte", 1.0)
        pay /= np.where((fte > 0) & (periods != HOURS_PER_YEAR), fte, 1.0)
    return pay


@kernel
def _tie_break(row: int, ties: Ties) -> tuple[int, int, int, int, int]:
    """Down to the row's own place, so that only rows that say the same thing depend on the order of the input."""
    priority, pay, content_of_post, post, grade = ties
    return priority[row], -int(min(pay[row], 2**30)) if pay[row] > 0 else 0, content_of_post[post[row]], grade[row], row


@kernel
def _sort_each_person(rows: Array, person: Array, when: Array, ties: Ties) -> None:
    """Shell sort of each person's stretch of `rows`, which needs no memory for the usual three or four."""
    low = 0
    while low < len(rows):
        high = low + 1
        while high < len(rows) and person[rows[high]] == person[rows[low]]:
            high += 1
        gap = 1
        while gap < (high - low) // 9:
            gap = 3 * gap + 1
        while gap:
            for i in range(low + gap, high):
                row, j = rows[i], i
                while j - gap >= low:
                    other = rows[j - gap]
                    if when[other] < when[row]:
                        break
                    if when[other] == when[row] and _tie_break(other, ties) < _tie_break(row, ties):
                        break
                    rows[j] = other
                    j -= gap
                rows[j] = row
            gap //= 3
        low = high
