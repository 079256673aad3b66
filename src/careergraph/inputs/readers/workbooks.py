"""Spreadsheet workbooks."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook

from careergraph.errors import Cure, InputError, quoted
from careergraph.inputs.readers.parts import HEADER_SEARCH_ROWS, Part, cell_text, header_position, text_rows, write_part


def copy_workbook(path: Path, sheet: str | None, named: Mapping[str, str | None], destination: Path) -> Part:
    sheets = _read_sheets(path, sheet)
    found = {name: header_position(rows[:HEADER_SEARCH_ROWS], named) for name, rows in sheets.items()}
    most_roles = max(roles for _, roles in found.values())
    # Three roles make a history: a person, a title and a date.
    candidates = [name for name, (_, roles) in found.items() if roles >= min(most_roles, 3)]
    if len(candidates) > 1:
        raise InputError(
            f"{path}: the sheets {quoted(candidates)} could each hold histories.", Cure("Choose with {}.", "sheet")
        )
    rows, header = sheets[candidates[0]], found[candidates[0]][0]
    table = text_rows(rows[header + 1 :], np.arange(header + 2, len(rows) + 1), len(rows[header]))
    return write_part(str(path), rows[header], [table], destination)


def _read_sheets(path: Path, wanted: str | None) -> dict[str, list[list[str]]]:
    try:
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        names = [name for name in workbook.sheet_names if wanted is None or name.casefold() == wanted.casefold()]
        if not names:
            raise InputError(f"{path} has no sheet {wanted!r}. Its sheets are {quoted(workbook.sheet_names)}.")
        cells = {name: workbook.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names}
    except CalamineError as error:
        raise InputError(
            f"{path} cannot be read as a workbook ({error}). It may be truncated, locked by a password, or a zip "
            "of other files. Unpack it, or save it again as .xlsx or CSV."
        ) from error
    sheets = {name: [[cell_text(cell) or "" for cell in row] for row in rows] for name, rows in cells.items() if rows}
    if not sheets:
        raise InputError(f"{path} is empty.")
    return sheets
