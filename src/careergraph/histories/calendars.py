"""Which layout a table has, and on which days each organization took a roster."""

from functools import partial

import numpy as np
import pyarrow as pa

from careergraph.arrays import Array, Columns, add_up, pair_key
from careergraph.engines.protocol import Tally, collect
from careergraph.errors import InputError
from careergraph.histories.columns import ROSTER_HEADERS, STATUS_HEADERS, header_key
from careergraph.histories.rows import read_rows
from careergraph.histories.rules import Rules
from careergraph.histories.table import Table

_TALLIES = {
    "rosters": Tally(("organization", "day"), ("rows",)),
    "repeats": Tally(("organization", "day", "next_day"), ("rows", "same_job")),
}


def stated_layout(table: Table, chosen: str | None) -> tuple[str | None, str]:
    """The layout if the option or the headers settle it, and the role that dates each row."""
    roles = table.roles
    start_role = "start" if "start" in roles else "date"
    if chosen == "spells" or (chosen is None and "end" in roles):
        return "spells", start_role
    dated_by = "date" if "date" in roles else "start"
    if chosen:
        return chosen, dated_by
    has_actions = "action" in roles and header_key(table.header("action")) not in STATUS_HEADERS
    if has_actions or "sequence" in roles or "person" not in roles:
        return "events", dated_by
    if header_key(table.header(dated_by)) in ROSTER_HEADERS:
        return "snapshots", dated_by
    if "start" in roles and "date" in roles:
        raise InputError(
            f"Either {table.header('start')!r} or {table.header('date')!r} could date each row. "
            "Ignore one with --column start= or --column date=."
        )
    return None, dated_by


def read_calendars(table: Table, rules: Rules) -> tuple[Array, bool]:
    """Each organization's days as sorted keys, and whether people recur on them as they do on rosters."""
    totals = table.engine.tally("Looking for rosters", partial(_count_days, rules=rules), _TALLIES)
    days, repeats = collect(totals["rosters"]), collect(totals["repeats"])
    rosters = pair_key(days["organization"], days["day"])
    at = np.searchsorted(rosters, pair_key(repeats["organization"], repeats["day"]))
    on_next_roster = rosters[at + 1] == pair_key(repeats["organization"], repeats["next_day"])
    pairs = repeats["rows"].sum()
    recurring = (
        pairs > 0
        and repeats["rows"][on_next_roster].sum() >= 0.8 * pairs
        and repeats["same_job"].sum() >= 0.5 * pairs
        and days["rows"].sum() >= 1.5 * len(np.unique(days["day"]))
    )
    return rosters, bool(recurring)


def _count_days(cells: pa.RecordBatch, rules: Rules) -> dict[str, Columns]:
    rows, _ = read_rows(cells, rules)
    organization, day = rows.organization, rows.start
    again = np.flatnonzero((np.diff(rows.person) == 0) & (np.diff(organization) == 0) & (np.diff(day) > 0))
    return {
        "rosters": add_up({"organization": organization, "day": day}, rows=np.ones(len(day), np.int32)),
        "repeats": add_up(
            {"organization": organization[again], "day": day[again], "next_day": day[again + 1]},
            rows=np.ones(len(again), np.int32),
            same_job=rows.rung[again] == rows.rung[again + 1],
        ),
    }
