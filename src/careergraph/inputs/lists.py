"""Small tables that come with an option: aliases, values per job and reference ladders."""

import tempfile
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from careergraph.errors import InputError, quoted, under
from careergraph.inputs.columns import header_key
from careergraph.inputs.readers.parts import cell_text
from careergraph.inputs.roles import Role
from careergraph.inputs.sources import open_parts
from careergraph.options.reading import ReadOptions


def read_list(
    source: Any, columns: Mapping[str, Role], required: Sequence[str], option: str
) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """The columns known by one of their headers, and all the others by their own, as text."""
    hints = {f"{name}{i}": header for name, role in columns.items() for i, header in enumerate(chain(*role.tiers))}
    with tempfile.TemporaryDirectory(prefix="careergraph-") as folder:
        part = open_parts(source, ReadOptions(column=hints), Path(folder))[0]
        try:
            table = pq.read_table(part.table)
        except (pa.ArrowException, OSError) as error:
            raise InputError(under(option), f"{part.name} cannot be read ({error}).") from error
    headers = part.headers or table.schema.names
    if part.headers and (misshapen := table.filter(table["misshapen"])["line"].to_pylist()):
        raise InputError(
            under(option), f"line {misshapen[0]} of {part.name} has more cells than the header. Quote its commas."
        )
    others = {
        header: [(cell_text(value) or "").strip() for value in column.to_pylist()]
        for header, column in zip(headers, table.columns, strict=False)
        if header
    }
    known = {}
    for name, role in columns.items():
        if found := [header for tier in role.tiers for header in others if header_key(header) in tier]:
            known[name] = others.pop(found[0])
    if missing := [name for name in required if name not in known]:
        raise InputError(
            under(option), f"{part.name} needs a column headed {quoted(missing)}. It has {quoted(headers)}."
        )
    return known, others
