"""A CV as an address holds it: a line for each entry, with bars between its cells."""

from collections.abc import Sequence
from dataclasses import astuple, fields

from careergraph.read.cvs.entries import Entry
from careergraph.read.cvs.reading import read_cv
from careergraph.read.cvs.tables import entries_of

MOST_CV_CHARACTERS = 100_000
_CELLS = [field.name for field in fields(Entry)]


def cv_as_text(entries: Sequence[Entry]) -> str:
    rows = ([" ".join(cell.replace("|", "/").split()) for cell in astuple(entry)] for entry in entries)
    return "\n".join(" | ".join(row).rstrip(" |") for row in rows)


def cv_from_text(text: str) -> list[Entry]:
    """The entries in some lines, which may leave out their last cells. Blank text has none."""
    rows = [map(str.strip, line.split("|", len(_CELLS) - 1)) for line in text.splitlines() if line.strip()]
    return read_cv(entries_of([dict(zip(_CELLS, row, strict=False)) for row in rows])) if rows else []
