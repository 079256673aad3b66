"""Refusing a table of which too little can be read, or whose people cannot be told apart."""

import numpy as np

from careergraph.errors import Cure, InputError, Message, name_column, quoted
from careergraph.histories import fates
from careergraph.histories.rules import Rules
from careergraph.histories.table import Table
from careergraph.inputs.columns import NAME_HEADERS, header_key
from careergraph.inputs.dates import UNREADABLE
from careergraph.support.arrays import Columns

MOST_UNREADABLE = 0.2


def refuse_unreadable(table: Table, rules: Rules, counts: Columns) -> None:
    rows = np.zeros(fates.FATE_COUNT, np.int64)
    rows[counts["fate"]] = counts["rows"]
    wanted = rows.sum() - rows[fates.BLANK] - rows[fates.NOT_WANTED]
    unreadable = rows[list(fates.UNREADABLE_FATES)].sum()
    if unreadable > MOST_UNREADABLE * wanted:
        worst = max(fates.UNREADABLE_FATES, key=lambda fate: rows[fate])
        raise InputError(
            f"{unreadable:,} of {wanted:,} rows cannot be read, which is over a fifth.",
            _cause(table, rules, worst, int(rows[worst])),
        )
    if not rows[fates.USED]:
        reasons = [f"{reason} ({rows[fate]:,})" for fate, reason in fates.REASONS.items() if rows[fate]]
        raise InputError(f"No rows are left to read. Set aside: {', '.join(reasons) or 'none, as none holds a job'}.")


def refuse_row_numbers(table: Table, counts: Columns, people: int) -> None:
    """A bare "id" that never repeats may count the rows, while another column names the people."""
    names = [header for header in table.headers.values() if header_key(header) in NAME_HEADERS]
    never_repeats = 1 < people == counts["rows"][counts["fate"] == fates.USED].sum()
    if names and never_repeats and "person" in table.roles and header_key(table.header("person")) == "id":
        raise InputError(
            f"The column {table.header('person')!r} is different on every row, so it may number the rows.",
            f"It or {quoted(names)} identifies a person.",
            name_column("Say which with {}.", "person"),
        )


def _cause(table: Table, rules: Rules, fate: int, rows: int) -> str:
    if fate == fates.MISSHAPEN:
        return f"{rows:,} have more cells than the header. Put quotation marks around cells that hold the separator."
    if fate == fates.BACKWARDS:
        return Message(
            f"In {rows:,}, the column {table.header('end')!r} is earlier than {table.header(rules.start_role)!r}.",
            Cure("If the two are swapped, name them with {} start=HEADER {} end=HEADER.", "column", "column"),
        )
    role = {fates.NO_PERSON: "person", fates.NO_TITLE: "title", fates.BAD_END: "end"}.get(fate, rules.start_role)
    cure = name_column("Mend them, or name the right column with {}.", role)
    if fate in (fates.BAD_START, fates.BAD_END):
        texts = table.texts(role)
        examples = sorted(str(texts[i]) for i in np.flatnonzero(rules.cells.dates[role].first == UNREADABLE))
        return Message(f"In {rows:,}, the column {table.header(role)!r} is not a date: {quoted(examples, 3)}.", cure)
    return Message(f"In {rows:,}, the column {table.header(role)!r} is blank.", cure)
