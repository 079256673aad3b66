"""JSON Lines, a JSON array of rows, and JSON Resume."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from careergraph.errors import InputError
from careergraph.inputs.readers.parts import Part, cell_text, text_rows, write_part
from careergraph.inputs.readers.text import TextFile

NumberedRow = tuple[int, dict[str, Any]]


def copy_json_lines(file: TextFile, destination: Path) -> Part:
    def records() -> Iterator[NumberedRow]:
        with file.open() as text:
            for line, content in enumerate(text, 1):
                if content.strip():
                    yield line, _as_row(file, _parse(file, content, line), line)

    return _copy(file, records, destination)


def copy_json(file: TextFile, destination: Path) -> Part:
    with file.open() as text:
        content = text.read()
    lines = content.lstrip().split("\n", 2)
    if len(lines) > 1 and lines[0].rstrip().endswith("}") and lines[1].startswith("{"):
        return copy_json_lines(file, destination)
    document = _parse(file, content, 1)
    if isinstance(document, dict):
        if not isinstance(document.get("work"), list):
            raise InputError(f'{file.path} is neither an array of rows nor a JSON Resume with a "work" list.')
        document = [_resume_job(_as_row(file, job, number)) for number, job in enumerate(document["work"], 1)]
    rows = document if isinstance(document, list) else [document]
    records = [(number, _as_row(file, row, number)) for number, row in enumerate(rows, 1)]
    return _copy(file, lambda: records, destination)


def _resume_job(job: dict[str, Any]) -> dict[str, Any]:
    return {
        "organization": job.get("name") or job.get("company"),  # "company" before version 1.0 of the schema
        "title": job.get("position"),
        "start_date": job.get("startDate"),
        "end_date": job.get("endDate"),
    }


def _parse(file: TextFile, content: str, first_line: int) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        raise InputError(f"{file.path}: line {line:,} is not valid JSON. The file may be truncated.") from error


def _as_row(file: TextFile, value: object, number: int) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{file.path}: record {number:,} is not an object with named fields.")
    return value


def _copy(file: TextFile, records: Callable[[], Iterable[NumberedRow]], destination: Path) -> Part:
    # Any record may be the first to have a field, so they are read twice.
    headers = list({key: None for _, row in records() for key in row})
    if not headers:
        raise InputError(f"{file.path} has no rows.")

    def tables() -> Iterator[pa.Table]:
        remaining = iter(records())
        while batch := list(islice(remaining, 100_000)):
            rows = [[cell_text(row.get(header)) for header in headers] for _, row in batch]
            yield text_rows(rows, np.array([line for line, _ in batch]), len(headers))

    return write_part(str(file.path), headers, tables(), destination)
