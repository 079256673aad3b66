"""Writing tables as CSV, JSON, Parquet, a workbook or a Stata file, a batch at a time.

Users' text stays text in each.
"""

import csv
import io
import json
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from careergraph.errors import InputError, quoted
from careergraph.messages import Choice, Cure
from careergraph.support.saving import replacing

FILE_FORMATS = {".csv": "csv", ".json": "json", ".parquet": "parquet", ".xlsx": "xlsx", ".dta": "dta"}
MOST_WORKBOOK_ROWS = 1_048_575
MOST_STATA_ROWS = 5_000_000  # they are written at once
_LONGEST_CELL, _DIGITS_IN_A_CELL, _FIRST_WORKBOOK_YEAR = 32_767, 15, 1900
_LONGEST_STATA_LABEL = 80
_STATA_DAY_ZERO = date(1960, 1, 1)
_PLAIN_NUMBER, _PLAIN_DATE = r"^-?(0|[1-9]\d{0,13})(\.\d+)?$", r"^[1-9]\d{3}-\d\d-\d\d$"
_FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r])"
_NUMBER = r"^[+-]?[\d.,]+([eE][+-]?\d+)?$"
_UNPRINTABLE = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]|\r(?!\n)"


@dataclass(frozen=True)
class RowStream:
    schema: pa.Schema
    batches: Iterable[pa.RecordBatch]
    descriptions: Mapping[str, str] = field(default_factory=dict)  # by header, for Stata's variable labels

    @staticmethod
    def of(frame: Any) -> "RowStream":
        table = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata()
        return RowStream(table.schema, table.to_batches(50_000))


def format_of(path: Path) -> str:
    if path.suffix.lower() in (".png", ".svg"):
        raise InputError(f"{path} would hold a table.", Cure("For a picture, use {}.", Choice("chart", str(path))))
    if path.suffix.lower() not in FILE_FORMATS:
        raise InputError(
            f"Cannot tell what kind of file {path} should be. End its name with .csv, .json, .parquet, .xlsx or .dta."
        )
    return FILE_FORMATS[path.suffix.lower()]


def write_rows(rows: RowStream, path: Path) -> None:
    writers = {
        "csv": write_csv,
        "json": write_json,
        "parquet": _write_parquet,
        "xlsx": write_workbook,
        "dta": write_stata,
    }
    write = writers[format_of(path)]
    with replacing(path) as draft, draft.open("wb") as file:
        write(rows, file)


def write_csv(rows: RowStream, file: BinaryIO) -> None:
    may_be_shown = file.isatty() or not file.seekable()  # a pipe often ends at a terminal too, as through `head`

    def write(lines: Iterable[Iterable[object]]) -> None:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(lines)
        file.write((_printable(text.getvalue()) if may_be_shown else text.getvalue()).encode())

    write([_cell_texts(pa.array(rows.schema.names, pa.string())).to_pylist()])
    for batch in rows.batches:
        write(zip(*(_cell_texts(column).to_pylist() for column in batch.columns), strict=True))


def _printable(text: str) -> str:
    return re.sub(_UNPRINTABLE, "\ufffd", text)


def _cell_texts(column: pa.Array) -> pa.Array:
    """A column as CSV cells. A text that a spreadsheet would run as a formula gets a leading apostrophe."""
    kind = column.type
    if pa.types.is_primitive(kind) or pa.types.is_decimal(kind) or pa.types.is_null(kind):
        return column.cast(pa.string())
    if not (pa.types.is_string(kind) or pa.types.is_large_string(kind)):
        texts = [None if value is None else to_json(value, ascii_only=False) for value in column.to_pylist()]
        column = pa.array(texts, pa.string())
    column = column.cast(pa.string())
    is_formula = pc.and_not(pc.match_substring_regex(column, _FORMULA), pc.match_substring_regex(column, _NUMBER))
    return pc.if_else(is_formula, pc.binary_join_element_wise("'", column, ""), column)


def write_json(rows: RowStream, file: BinaryIO) -> None:
    separator = b"[\n"
    for batch in rows.batches:
        if len(batch):
            records = (dict(zip(batch.schema.names, row, strict=True)) for row in _python_rows(batch))
            file.write(separator + ",\n".join(map(to_json, records)).encode())
            separator = b",\n"
    file.write(b"[]\n" if separator == b"[\n" else b"\n]\n")


def _python_rows(batch: pa.RecordBatch) -> Iterator[tuple[Any, ...]]:
    return zip(*map(_python_values, batch.columns), strict=True)


def _python_values(column: pa.Array) -> list[Any]:
    """A column's values. NaN and infinity are None, and dates are text if any is outside Python's years 1 to 9999."""
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_finite(column), column, None)
    try:
        return list(column.to_pylist())
    except OverflowError:
        return list(column.cast(pa.string()).to_pylist())


def to_json(value: object, ascii_only: bool = True, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=ascii_only, indent=indent, default=str)


def _write_parquet(rows: RowStream, file: BinaryIO) -> None:
    import pyarrow.parquet as pq

    with pq.ParquetWriter(file, rows.schema) as writer:
        for batch in rows.batches:
            writer.write_batch(batch)


def write_workbook(rows: RowStream, file: BinaryIO) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet, written = book.create_sheet("careergraph"), 0
    sheet.freeze_panes = "A2"
    for number, column in enumerate(rows.schema, 1):
        sheet.column_dimensions[get_column_letter(number)].width = 14 if pa.types.is_primitive(column.type) else 34

    def cell(value: Any) -> Any:
        if not isinstance(value := _for_a_workbook(value), str):
            return value
        text = WriteOnlyCell(sheet, value)
        text.data_type = "s"  # even if it begins as a formula does
        return text

    with _closing_on_failure(sheet):
        sheet.append(list(map(cell, rows.schema.names)))
        for batch in rows.batches:
            if (written := written + len(batch)) > MOST_WORKBOOK_ROWS:
                raise InputError(f"A workbook holds at most {MOST_WORKBOOK_ROWS:,} rows. Write .csv or .parquet.")
            for row in _python_rows(batch):
                sheet.append(list(map(cell, row)))
        book.save(packed := io.BytesIO())  # an archive that fails on a full disk fails again when it is collected
    file.write(packed.getbuffer())


@contextmanager
def _closing_on_failure(sheet: Any) -> Iterator[None]:
    """openpyxl spools a sheet to a temporary file. If that is left open, it prints a traceback at exit."""
    try:
        yield
    except BaseException as error:
        with suppress(Exception):
            sheet.close()
        if type(error).__name__ == "SerialisationError":  # from lxml, which openpyxl uses where it is installed
            raise OSError(f"the disk for temporary files failed or is full ({error})") from error
        raise


def _for_a_workbook(value: Any) -> Any:
    """A value as a cell can hold it. Dates before 1900, and numbers that Excel would round, become text."""
    if isinstance(value, date) and value.year < _FIRST_WORKBOOK_YEAR:
        return str(value)
    if isinstance(value, datetime):
        return value.replace(tzinfo=None)
    if isinstance(value, int | Decimal) and abs(value) >= 10**_DIGITS_IN_A_CELL:
        return str(value)
    if not isinstance(value, str | bytes | list | dict):
        return value
    text = value if isinstance(value, str) else to_json(value, ascii_only=False)
    if len(text) > _LONGEST_CELL:
        raise InputError(
            f"A workbook's cell holds at most {_LONGEST_CELL:,} characters, unlike {quoted([text])}.",
            "Write .csv or .parquet.",
        )
    return _printable(text)


def write_stata(rows: RowStream, file: BinaryIO) -> None:
    """The file is for Stata 14 and later. Flags are 0 and 1, and pandas mends the names that Stata forbids."""
    from pandas.errors import InvalidColumnName
    from pandas.io.stata import StataWriterUTF8  # type: ignore[attr-defined]  # its stubs lack it

    batches, held = [], 0
    for batch in rows.batches:
        if (held := held + len(batch)) > MOST_STATA_ROWS:
            raise InputError(f"At most {MOST_STATA_ROWS:,} rows are written for Stata. Write .csv or .parquet.")
        batches.append(batch)
    columns = list(map(_for_stata, pa.Table.from_batches(batches, rows.schema).columns))
    # A date in Stata is a number of days with a format. We count the days, because pandas 2.3 overflows on far
    # dates, and fails if it has to mend any name in a table that has dates.
    dated = [at for at, column in enumerate(columns) if pa.types.is_date(column.type)]
    for at in dated:
        columns[at] = pc.days_between(_STATA_DAY_ZERO, columns[at]).cast(pa.float64())
    frame = pa.table(columns, rows.schema.names).to_pandas()
    labels: dict[str, str] = {}  # by the mended names, which only the writer knows
    with warnings.catch_warnings(action="ignore", category=InvalidColumnName):
        writer = StataWriterUTF8(file, frame, write_index=False, version=118, variable_labels=labels)
    for name, header in zip(writer.varlist, rows.schema.names, strict=True):
        labels[name] = _stata_label(rows.descriptions.get(header, header))
    for at in dated:
        writer.fmtlist[at] = "%td"
    writer.write_file()


def _stata_label(text: str) -> str:
    return textwrap.shorten(_printable(text), _LONGEST_STATA_LABEL, placeholder="...")


def _for_stata(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Text that is all plain numbers or dates becomes those, as a CSV file's columns arrive as text.

    It stays text if two values would become one, as the codes "4.1" and "4.10" would.
    """
    kind = column.type
    if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
        return column.cast(pa.date32(), safe=False)
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind) or pa.types.is_boolean(kind):
        numbers = column.cast(pa.float64())
        return pc.if_else(pc.is_finite(numbers), numbers, None)
    if pa.types.is_integer(kind) and pc.all(pc.less(pc.abs(column), 2**53)).as_py() is not False:
        return column.cast(pa.float64())
    if pa.types.is_nested(kind) or pa.types.is_binary(kind):
        column = pa.chunked_array([[(each and to_json(each, False)) or "" for each in column.to_pylist()]], pa.string())
    texts = pc.replace_substring(column.cast(pa.string()).fill_null(""), "\0", "\ufffd")  # it would end the text
    filled = pc.if_else(pc.equal(texts, ""), None, texts)
    for pattern, plain in ((_PLAIN_NUMBER, pa.float64()), (_PLAIN_DATE, pa.date32())):
        if pc.all(pc.match_substring_regex(filled, pattern)).as_py():
            with suppress(pa.ArrowInvalid):  # such as the 30th of February
                values = filled.cast(plain)
                if pc.count_distinct(values) == pc.count_distinct(filled):
                    return values
    return texts
