"""A long table in the explorer: filtered, sorted and a page at a time, all by its address."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from careergraph.ui.text.tables import TextTable
from careergraph.ui.web.visit import Visit
from careergraph.words.titles.spelling import plain_words

PAGE_ROWS = 50
_BAND_UNDER = {"Band": "band", "Bands": "lowest_band", "From": "from_band", "To": "to_band"}
_FIGURE = re.compile(r"[-+]?\d[\d,]*\.?\d*")


def page_of(visit: Visit) -> slice:
    text = visit.text("page")[:6]
    page = max(int(text), 1) if text.isascii() and text.isdigit() else 1
    return slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS)


@dataclass(frozen=True)
class Paged:
    table: TextTable
    rows: slice
    found: int
    sorts: Mapping[str, str]  # by header, the address that sorts by it
    order: Mapping[str, str]  # of the one that it is sorted by


def paged(table: TextTable, visit: Visit) -> Paged:
    """The page of a table that an address asks for. Its `sort` is a header, with a minus for the largest first."""
    wanted, header = plain_words(visit.text("filter")), visit.text("sort").removeprefix("-")
    names = [" ".join(plain_words(" ".join(cells[: table.names]))) for cells in table.cells]
    found = [at for at, name in enumerate(names) if all(word in name for word in wanted)]
    is_falling = visit.text("sort").startswith("-")
    if header in table.headers:
        column = table.headers.index(header)
        keys = {at: _sort_key(table, at, column) for at in found}
        known = sorted((at for at in found if keys[at] is not None), key=keys.__getitem__, reverse=is_falling)
        found = [*known, *(at for at in found if keys[at] is None)]

    def sorted_by(column: int, name: str) -> str:
        falls = not is_falling if name == header else column >= table.names
        return visit.again(sort=f"-{name}" if falls else name, page=None)

    shown = found[page_of(visit)]
    return Paged(
        replace(table, cells=[table.cells[at] for at in shown], rows=[table.rows[at] for at in shown]),
        page_of(visit),
        len(found),
        {name: sorted_by(column, name) for column, name in enumerate(table.headers)},
        {header: "descending" if is_falling else "ascending"},
    )


def _sort_key(table: TextTable, row: int, column: int) -> Any:
    """Bands go by their numbers, since their names may sort in any order."""
    cell = table.cells[row][column]
    if (band := _BAND_UNDER.get(table.headers[column], "")) in table.rows[row]:
        return table.rows[row][band]
    if column < table.names:
        return cell.casefold() or None
    figure = _FIGURE.search(cell)
    return float(figure[0].replace(",", "")) if figure else None
