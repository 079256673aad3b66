"""From intervals to one job at a time.

Each rule walks a person's rows in order of start. A row that joins an earlier one gets the fate MERGED, and
`head` points to the row that it joined.
"""

from careergraph.histories.clean.rows import RUNNING
from careergraph.histories.fates import MERGED, SIDE_JOB, USED
from careergraph.support.arrays import Array
from careergraph.support.compiled import kernel

ADJACENT_DAYS = 31
_LOOK_BACK = 16  # jobs held at once, far beyond any real history


@kernel
def join_split_rows(
    person: Array, rung: Array, start: Array, end: Array, end_from: Array, fate: Array, head: Array
) -> None:
    """Rows of one job that touch or overlap are one, even with a side job between them. A, B, A stays three."""
    kept = head[:_LOOK_BACK].copy()
    count = 0
    for row in range(len(person)):
        if row and person[row] != person[row - 1]:
            count = 0
        if fate[row] != USED:
            continue
        latest_other = -RUNNING
        for back in range(count - 1, max(count - _LOOK_BACK, 0) - 1, -1):
            earlier = kept[back % _LOOK_BACK]
            if rung[earlier] != rung[row]:
                if start[earlier] < start[row]:
                    latest_other = max(latest_other, start[earlier])
                continue
            succeeded = latest_other >= end_from[earlier] or (end[earlier] >= RUNNING and latest_other > -RUNNING)
            if end[earlier] + 1 >= start[row] and not succeeded:
                _join(earlier, row, end, end_from, fate, head)
            break
        if fate[row] == USED:
            kept[count % _LOOK_BACK] = row
            count += 1


@kernel
def resolve_overlaps(person: Array, start: Array, end: Array, end_from: Array, precedence: Array, fate: Array) -> None:
    """A finished job inside another is a side job. Otherwise a later start ends the earlier job."""
    main = -1
    for row in range(len(person)):
        if fate[row] != USED:
            continue
        if main >= 0 and person[main] == person[row]:
            same_start = start[row] == start[main]
            if same_start and end[row] == end[main]:
                fate[row] = SIDE_JOB
                continue
            if start[row] < end_from[main]:  # they share more than a boundary day, month or year
                inside = end[row] < RUNNING and end_from[row] <= end[main]
                if same_start and end[row] > end[main] and precedence[row] <= precedence[main]:
                    fate[main] = SIDE_JOB
                elif (
                    same_start or precedence[row] > precedence[main] or (inside and precedence[row] == precedence[main])
                ):
                    fate[row] = SIDE_JOB
                    continue
            end[main] = min(end[main], start[row])
        main = row


@kernel
def join_adjacent(
    person: Array, rung: Array, acting: Array, start: Array, end: Array, end_from: Array, fate: Array, head: Array
) -> None:
    """One job with a short break is one spell. So is a job, acting spells, and the return to that job."""
    previous = substantive = -1
    for row in range(len(person)):
        if fate[row] != USED:
            continue
        if previous < 0 or person[previous] != person[row] or start[row] - end[previous] > ADJACENT_DAYS:
            previous = substantive = -1
        if previous >= 0 and rung[previous] == rung[row]:
            _join(previous, row, end, end_from, fate, head)
        elif substantive >= 0 and rung[substantive] == rung[row]:
            for between in range(substantive + 1, row + 1):
                if fate[between] == USED:
                    _join(substantive, between, end, end_from, fate, head)
            previous = substantive
        else:
            previous = row
            if not acting[row]:
                substantive = row


@kernel
def _join(earlier: int, row: int, end: Array, end_from: Array, fate: Array, head: Array) -> None:
    if end[row] > end[earlier]:
        end[earlier], end_from[earlier] = end[row], end_from[row]
    fate[row], head[row] = MERGED, earlier
