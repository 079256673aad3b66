"""A batch of whole people as arrays: unreadable rows set aside, and the rest in each person's order of time."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from careergraph.arrays import Array
from careergraph.compiled import kernel
from careergraph.engines.protocol import new_person
from careergraph.histories import fates
from careergraph.histories.dates import OPEN, UNREADABLE
from careergraph.histories.rules import ELSEWHERE, Rules
from careergraph.histories.values import HOURS_PER_YEAR, Action

RUNNING = OPEN - 1  # the end of a job that is known to last beyond the as-of date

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
    post = codes(batch, "post")
    start, end_from, end = _dates(batch, rules)
    action = cell_values(batch, rules, "action", 0)
    if "status" in rules.cells.values and rules.layout != "spells":
        action = np.where(cell_values(batch, rules, "status", 0) == Action.EXIT, Action.EXIT, action)
    if rules.layout == "spells":  # a finished job's action says why it ended, not that it is an exit
        action = np.where((action == Action.EXIT) & (end == OPEN), action, 0)
    rung = rules.posts.rung[post]
    fate = _first_fault(batch, rung, action, start, end)

    start_known = start != OPEN
    start = np.where(start_known, start, end_from)
    fate[(fate == fates.USED) & (start > rules.window.as_of)] = fates.TOO_LATE
    rung = np.where(cell_values(batch, rules, "where", True), rung, ELSEWHERE)
    running = (end >= rules.window.as_of if rules.window.last_day_is_open else end_from > rules.window.as_of) & (
        end != OPEN
    )
    end = np.where(running, RUNNING, np.where(end == OPEN, OPEN, np.minimum(end, rules.window.as_of)))
    end_from = np.where(running, RUNNING, end_from)

    precedence = np.where(action == Action.SECOND_JOB, 255, cell_values(batch, rules, "primary", 0))
    priority = _priority(batch, rules, action)
    pay = _yearly_pay(batch, rules)
    source = np.flatnonzero(fate == fates.USED)
    # A job that starts and ends in one period comes before the others of that period; then the longest comes first.
    when = (start.astype(np.int64) << 32) + ((end_from > start) << 30) + (precedence << 20) + (OPEN - end)
    ties = priority, pay, rules.posts.content, post, cell_values(batch, rules, "grade", 0).astype(np.int32, copy=False)
    _sort_each_person(source, person, when, ties)
    post = post[source]
    rows = Rows(
        source=source,
        person=person[source],
        post=post,
        organization=rules.posts.organization[post],
        rung=rung[source].astype(np.int32, copy=False),
        start=start[source],
        start_known=start_known[source],
        end=end[source].astype(np.int32, copy=False),
        end_from=end_from[source].astype(np.int32, copy=False),
        precedence=precedence[source].astype(np.int32, copy=False),
        priority=priority[source],
        action=action[source].astype(np.int8, copy=False),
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


def _dates(batch: pa.RecordBatch, rules: Rules) -> tuple[Array, Array, Array]:
    start = rules.cells.dates[rules.start_role].first[codes(batch, rules.start_role)]
    if "end" not in rules.cells.dates:
        return start, np.full(len(batch), OPEN, np.int32), np.full(len(batch), OPEN, np.int32)
    ends, code = rules.cells.dates["end"], codes(batch, "end")
    end_from, end = ends.first[code], ends.last[code]
    # With two digits for its year, a far-future placeholder such as 31-DEC-49 or 12/31/99 falls long before the start.
    placeholder = ends.short_year[code] & (start - end > 366) & (start != OPEN) & (end != UNREADABLE)
    end_from[placeholder] = end[placeholder] = OPEN
    return start, end_from, end


def _first_fault(batch: pa.RecordBatch, rung: Array, action: Array, start: Array, end: Array) -> Array:
    no_person = batch["person"].is_null().to_numpy(zero_copy_only=False)
    no_date = (start == OPEN) & (end == OPEN)
    faults = {
        fates.BLANK: no_person & no_date & (rung < 0),
        fates.MISSHAPEN: batch["misshapen"].to_numpy(zero_copy_only=False),
        fates.NO_PERSON: no_person,
        fates.NO_TITLE: (rung < 0) & (action != Action.EXIT),
        fates.NO_DATE: no_date,
        fates.BAD_START: start == UNREADABLE,
        fates.BAD_END: end == UNREADABLE,
        fates.BACKWARDS: (end < start) & (start != OPEN),
    }
    fate = np.zeros(len(batch), np.int8)
    for reason, applies in reversed(faults.items()):
        fate[applies] = reason
    return fate


def _priority(batch: pa.RecordBatch, rules: Rules, action: Array) -> Array:
    """The last row of a day has the highest sequence number, then the latest time, then the weightiest action."""
    lateness = rules.cells.dates[rules.start_role].clock[codes(batch, rules.start_role)].astype(np.int64)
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
