"""CSV and its relatives, as people save them: any usual separator, a title above the header, rows of uneven length."""

import csv
import io
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from careergraph.errors import InputError
from careergraph.inputs.readers.parts import (
    HEADER_SEARCH_ROWS,
    Part,
    header_position,
    text_rows,
    with_lines,
    write_part,
)
from careergraph.inputs.readers.text import TextFile, not_text, open_bytes
from careergraph.support import progress

_SEPARATORS = ",;\t|"
_HEAD_CHARACTERS = 120_000  # below the csv module's limit on one cell
_BLOCK_BYTES = 16 << 20


def copy_delimited(file: TextFile, named: Mapping[str, str | None], destination: Path) -> Part:
    separator, header_line, headers = find_table(file, named)
    with progress.stage("Reading the file", file.size // _BLOCK_BYTES + 1) as advance:
        tables = _tables(file, separator, header_line, len(headers), advance)
        return write_part(str(file.path), headers, tables, destination)


def find_table(file: TextFile, named: Mapping[str, str | None]) -> tuple[str, int, list[str]]:
    """The separator, and the line (from 1) and cells of the header."""
    with file.open() as text:
        head = text.read(_HEAD_CHARACTERS)
    if "\0" in head or sum(c < " " and not c.isspace() for c in head[:2000]) > 20:
        raise not_text(file.path)
    if not head.strip():
        raise InputError(f"{file.path} is empty.")
    readings = []
    for separator in _SEPARATORS:
        rows = list(islice(csv.reader(io.StringIO(head, newline=""), delimiter=separator), HEADER_SEARCH_ROWS))
        position, roles_named = header_position(rows, named)
        readings.append(((roles_named, len(rows[position])), (separator, position + 1, rows[position])))
    return max(readings, key=lambda reading: reading[0])[1]


def _tables(
    file: TextFile, separator: str, header_line: int, width: int, advance: Callable[[int], None]
) -> Iterator[pa.Table]:
    uneven: list[tuple[int, str]] = []

    def keep_uneven(row: pyarrow.csv.InvalidRow) -> str:
        uneven.append((row.number, row.text))
        return "skip"

    names = [f"c{i}" for i in range(width)]
    reader = pyarrow.csv.open_csv(
        open_bytes(file.path),
        pyarrow.csv.ReadOptions(column_names=names, encoding=file.encoding, block_size=_BLOCK_BYTES, use_threads=False),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=keep_uneven
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    last_line, last_cell = 0, ""
    for batch in reader:
        # Arrow numbers only the rows that it skips; the others fill the lines between.
        skipped = np.array([line for line, _ in uneven if line > last_line], np.int64)
        lines = np.setdiff1d(np.arange(last_line + 1, last_line + 1 + len(batch) + len(skipped)), skipped, True)
        lines = lines[: len(batch)]
        if len(batch):
            last_line, last_cell = int(lines[-1]), batch.columns[-1][-1].as_py()
        yield with_lines(batch.columns, lines).filter(pa.array(lines > header_line))
        advance(1)

    ending = file.last_bytes.replace(b"\0", b"")
    if "\n" in last_cell and not ending.rstrip().endswith(b'"') and last_line > max((n for n, _ in uneven), default=0):
        raise _unclosed_quote(file, last_line)
    uneven = [(line, text) for line, text in uneven if line > header_line]
    rows = [_cells(file, line, text, separator) for line, text in uneven]
    short = [line for (line, _), row in zip(uneven, rows, strict=True) if len(row) < width]
    if len(short) == 1 and short[0] > last_line > header_line and not ending.endswith((b"\n", b"\r")):
        raise InputError(
            f"{file.path} stops in the middle of line {short[0]:,}, so it looks truncated. Export it again, "
            "or, if that line is whole, end it with a line break."
        )
    yield text_rows(rows, np.array([line for line, _ in uneven], np.int64), width)


def _cells(file: TextFile, line: int, text: str, separator: str) -> list[str]:
    try:
        return next(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True), [])
    except csv.Error:
        raise _unclosed_quote(file, line) from None


def _unclosed_quote(file: TextFile, line: int) -> InputError:
    return InputError(
        f"{file.path}: a quotation mark on line {line:,} is not closed properly, so the file is truncated or its "
        "rows run together. Mend that line or export the file again."
    )
