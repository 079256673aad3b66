"""Rows that are not what their person or their title says."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from careergraph.engines.protocol import new_person
from careergraph.histories.clean.rows import Rows, codes
from careergraph.histories.row_status import EMPLOYER_LINE, STAND_IN, USED
from careergraph.histories.rules import Rules
from careergraph.inputs.dates import OPEN
from careergraph.support.arrays import Array, add_up, pair_key, sort_order

MOST_TITLES_ON_A_ROSTER = 5
NAMESAKE_MARK = ", hired "


def separate_namesakes(cells: pa.RecordBatch, rules: Rules) -> pa.RecordBatch:
    """A name that is on one roster with two hire dates is two people, each known by the name and a hire date."""
    if not (rules.people_are_names and "hired" in rules.cells.dates and rules.layout == "snapshots" and len(cells)):
        return cells
    name = np.cumsum(new_person(cells["person"])) - 1
    roster, hired = (rules.cells.dates[role].first[codes(cells, role)] for role in (rules.start_role, "hired"))
    seen = add_up({"name": name, "roster": roster, "hired": hired})
    is_again = (np.diff(seen["name"]) == 0) & (np.diff(seen["roster"]) == 0) & (seen["hired"][1:] != OPEN)
    is_shared = np.isin(name, seen["name"][1:][is_again])
    if not is_shared.any():
        return cells
    people = cells["person"].cast(pa.string())
    with_date = pc.binary_join_element_wise(
        people, pa.array(hired, pa.int32()).cast(pa.date32()).cast(pa.string()), NAMESAKE_MARK
    )
    people = pc.if_else(pa.array(is_shared & (np.abs(hired) < OPEN)), with_date, people)
    return cells.set_column(cells.schema.get_field_index("person"), "person", people).take(
        sort_order(name, hired * is_shared)
    )


def set_aside_shared_names(rows: Rows) -> None:
    """Nobody holds six jobs on one roster. The name stands for many people, whose moves cannot be told apart."""
    held = add_up({"person": rows.person, "roster": rows.start, "org_title": rows.org_title})
    titles = add_up({"person": held["person"], "roster": held["roster"]}, count=np.ones(len(held["person"]), int))
    rows.status[np.isin(rows.person, titles["person"][titles["count"] > MOST_TITLES_ON_A_ROSTER])] = STAND_IN


def set_aside_employer_lines(rows: Rows, employer_named: Array) -> None:
    """A profile lists an employer on a line of its own above the jobs there. Alone, "Freelance" may be both."""
    if (is_line := employer_named >= 0).any():
        has_jobs_there = np.isin(
            pair_key(rows.person, employer_named), pair_key(rows.person, rows.organization)[~is_line]
        )
        rows.status[is_line & has_jobs_there & (rows.status == USED)] = EMPLOYER_LINE
