"""A CV that is a table, such as LinkedIn's, or the one that `cv` writes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from careergraph.errors import InputError, quoted
from careergraph.messages import without_options
from careergraph.options.reading import ReadOptions
from careergraph.read.cvs.entries import (
    KINDS,
    MOST_DETAILS,
    MOST_ENTRIES,
    Entry,
    details_of,
    is_day_first,
    month_or_year,
    shortened,
)
from careergraph.read.histories.table import InputTable, open_source, read_table
from careergraph.read.inputs.columns import header_key
from careergraph.read.inputs.readers.parts import cell_text
from careergraph.read.inputs.values import Action, action_of
from careergraph.words.titles.spelling import title_key

Row = Mapping[str, str]
_OWN_COLUMNS = {"kind": "kind", "match": "match", "employmenttype": "terms", "terms": "terms"}
_DETAILS = ("details", "description", "summary", "highlights")
_MOST_ROWS = 1000  # a roster has many for one job


def table_entries(source: Any) -> list[Entry]:
    try:
        try:
            return _read(source, {})
        except InputError as error:
            if error.option != "column":
                raise
        return _read(source, {"person": None})  # a CV may have columns that no export has
    except InputError as error:
        cure = "Head the columns title, start_date and end_date." if error.option == "column" else ""
        raise InputError(error.message.worded(without_options), cure) from None


def _read(source: Any, column: dict[str, None]) -> list[Entry]:
    options = ReadOptions(column=column)
    with open_source(source, options) as opened:
        table = read_table(opened, options, one_person_allowed=True, earlier=None)
        rows = _rows(table)
    if not rows or len({row.get("person") for row in rows}) > 1:
        raise InputError(f"it must hold one person's jobs, at most {MOST_ENTRIES}.")
    if "start" in table.roles:
        entries = entries_of([row for row in rows if title_key(row["title"])])
        is_ours = any(entry.kind for entry in entries)  # the order of any other table's rows says nothing
        return entries if is_ours else sorted(entries, key=lambda entry: entry.start, reverse=True)
    if "date" not in table.roles:
        raise InputError("no column says when each job began. Head one start_date.")
    return _from_changes(entries_of([{**row, "start": row["date"], "title": _title_after(row)} for row in rows]))


def _rows(table: InputTable) -> list[Row]:
    own = {_OWN_COLUMNS.get(header_key(header)): name for name, header in table.headers.items()}
    columns = {role: name for role, name in (own | dict(table.roles)).items() if role}
    if table.names.rows.sum() > _MOST_ROWS:
        return []
    cells = table.engine.sample("part", _MOST_ROWS + 1).to_pylist()
    told = [name for name, header in table.headers.items() if header_key(header) in _DETAILS]
    told = [name for name in told if name != table.roles.get("title")]
    return [
        {role: (cell_text(row[name]) or "").strip() for role, name in columns.items()}
        | {"details": "\n".join(cell_text(row[name]) or "" for name in told)}
        for row in cells
    ]


def entries_of(rows: Sequence[Row]) -> list[Entry]:
    """Makes entries from cells by role, as they were typed."""
    day_first = is_day_first(row.get(role, "") for row in rows for role in ("start", "end"))

    def dated(row: Row, role: str) -> str:
        if (written := month_or_year(row.get(role, ""), day_first)) is None:
            raise InputError(f"the {role} of {quoted([row['title']])} is no date: {quoted([row[role]])}.")
        return written

    kinds = [" ".join(row.get("kind", "").casefold().replace("-", " ").split()) for row in rows]
    if unknown := set(kinds) - {"", *KINDS}:
        raise InputError(f"{quoted(sorted(unknown))} is no kind of entry. Choose from {', '.join(KINDS)}.")
    return [
        Entry(
            row["title"].removeprefix("'"),  # which keeps a spreadsheet from running it
            row.get("organization", "").removeprefix("'"),
            dated(row, "start"),
            dated(row, "end"),
            kind,
            row.get("match", ""),
            row.get("terms", ""),
            _details(row.get("details", "").removeprefix("'")),
        )
        for row, kind in zip(rows, kinds, strict=True)
    ]


def _details(cell: str) -> str:
    """A cell may have a point on each line."""
    points = cell.strip().splitlines()
    return details_of(point.lstrip("•*- ") for point in points) if len(points) > 1 else shortened(cell, MOST_DETAILS)


def _title_after(change: Row) -> str:
    has_left = any(action_of(change.get(role)) is Action.EXIT for role in ("action", "status"))
    return "" if has_left else change["title"]


def _from_changes(changes: Sequence[Entry]) -> list[Entry]:
    """Each job lasts until a row has another title, or none."""
    in_order = sorted(changes, key=lambda entry: entry.start)
    firsts = [next(run) for _, run in groupby(in_order, lambda entry: (title_key(entry.title), entry.organization))]
    ends = [*(entry.start for entry in firsts[1:]), ""]
    return [replace(entry, end=end) for entry, end in zip(firsts, ends, strict=True) if entry.title]
