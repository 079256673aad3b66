"""The user's histories as one table inside an engine, with its columns assigned to roles."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from careergraph.engines.protocol import Encoding, Engine
from careergraph.errors import Cure, InputError, name_column, quoted
from careergraph.inputs.columns import assign_roles, find_header, header_key
from careergraph.inputs.readers.parts import Part
from careergraph.inputs.roles import RESUME_HEADERS, ROLES, Grain
from careergraph.inputs.sources import is_spark_frame, open_parts
from careergraph.options.reading import ReadOptions


@dataclass(frozen=True)
class InputTable:
    """`headers` and `roles` are keyed by, and point to, the engine's names for the columns."""

    engine: Engine
    files: Sequence[str]
    headers: Mapping[str, str]
    roles: Mapping[str, str]
    where: Mapping[str, Sequence[str]]
    distinct: Mapping[str, pa.Table]
    earlier: Mapping[str, Any]  # the audit of a model that was fitted on the same kind of export, or empty

    def header(self, role: str) -> str:
        return self.headers[self.roles[role]]

    def texts(self, role: str) -> list[str | None]:
        texts: list[str | None] = self.distinct[role].column(0).to_pylist()
        return texts


@contextmanager
def open_table(
    source: Any, options: ReadOptions, one_person_allowed: bool, earlier: Mapping[str, Any] | None
) -> Iterator[InputTable]:
    """Everything that is copied or spilled lives in one private folder, which goes when this ends."""
    try:
        with tempfile.TemporaryDirectory(prefix="careergraph-") as folder:
            parts = open_parts(source, options, Path(folder))
            with closing(_start_engine(parts, options, Path(folder))) as engine:
                yield _encode(engine, parts, options, one_person_allowed, earlier)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"Cannot read {error.filename}: {error.strerror}."
            if isinstance(error, PermissionError)
            else f"The disk failed or is full ({error}). Free some space, or set TMPDIR to a larger disk."
        ) from error


def _start_engine(parts: Sequence[Part], options: ReadOptions, scratch: Path) -> Engine:
    has_spark_frame = any(is_spark_frame(part.table) for part in parts)
    if has_spark_frame and options.engine == "duckdb":
        raise InputError("A Spark DataFrame needs the Spark engine. Leave out engine='duckdb'.")
    if has_spark_frame or options.engine == "spark":
        from careergraph.engines.spark import SparkEngine

        return SparkEngine(parts, scratch, options.memory_bytes)
    from careergraph.engines.duck import DuckDBEngine

    return DuckDBEngine(scratch, options.memory_bytes)


def _encode(
    engine: Engine,
    parts: Sequence[Part],
    options: ReadOptions,
    one_person_allowed: bool,
    earlier: Mapping[str, Any] | None,
) -> InputTable:
    headers, roles, names = _line_up(engine, parts, options, earlier)
    if "person" not in roles:
        unknown = [
            h for name, h in headers.items() if name not in roles.values() and header_key(h) not in RESUME_HEADERS
        ]
        if not one_person_allowed or (any(unknown) and "person" not in options.column):
            raise InputError(
                "No column looks like a person's id.",
                name_column("Name it with {}.", "person"),
                Cure("If this is one person's history, say {}.", "column", value="person=")
                if one_person_allowed
                else "",
                f"The columns are {quoted(headers.values(), 40)}.",
            )
    engine.stack(parts, names)
    where = {
        list(headers)[find_header(list(headers.values()), header, "where")]: wanted
        for header, wanted in options.where.items()
    }
    codes = {"raw_job": [column for role, column in roles.items() if ROLES[role].grain is Grain.JOB]}
    codes |= {role: [column] for role, column in roles.items() if ROLES[role].grain is Grain.ROW}
    codes |= {"where": list(where)} if where else {}
    numbers = {}
    if "salary" in roles and _is_number(engine.schema().field(roles["salary"]).type):
        numbers["salary"] = codes.pop("salary")[0]  # too many distinct values to list, and no need to
    distinct = engine.encode(Encoding(roles.get("person"), codes, numbers))
    if not len(distinct["raw_job"]):
        raise InputError(f"{parts[0].name} has a header but no rows.")
    earlier = earlier if earlier and _earlier_columns(earlier, headers.values()) else {}
    return InputTable(engine, [part.name for part in parts], headers, roles, where, distinct, earlier)


def _is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind))


def _earlier_columns(earlier: Mapping[str, Any] | None, headers: Iterable[str]) -> dict[str, str | None]:
    """A model's roles, if these are the very columns that it was fitted on."""
    if earlier is None or {*earlier["columns"].values(), *earlier["ignored_columns"]} != set(headers) - {""}:
        return {}
    return dict.fromkeys(ROLES) | dict(earlier["columns"])


def _line_up(
    engine: Engine, parts: Sequence[Part], options: ReadOptions, earlier: Mapping[str, Any] | None
) -> tuple[dict[str, str], dict[str, str], list[list[str]]]:
    """Match the parts' columns by role, and the remaining ones by header."""
    headers: dict[str, str] = {}
    name_of: dict[object, str] = {}
    roles: dict[str, str] = {}
    names = []
    for part in parts:
        own_headers = engine.headers(part) if part.headers is None else part.headers
        named = {**_earlier_columns(earlier, own_headers), **options.column}
        try:
            role_at = {position: role for role, position in assign_roles(own_headers, named).items()}
        except InputError as error:
            raise InputError(f"{part.name}:", error.message) from None
        differing = {"person", "organization", "start", "end", "date"} & (set(role_at.values()) ^ set(roles))
        if roles and differing:
            raise InputError(
                f"Only one of {parts[0].name} and {part.name} has a column for {quoted(sorted(differing))}.",
                Cure("Give the files the same columns, or ignore a role with {}.", "column", value="ROLE="),
            )
        own_names = []
        for position, header in enumerate(own_headers):
            identity = role_at.get(position) or (header.casefold(), own_headers[:position].count(header))
            name = name_of.setdefault(identity, f"c{len(name_of)}")
            if name in own_names:  # two headers that differ only in case
                name = name_of.setdefault((part.name, position), f"c{len(name_of)}")
            headers.setdefault(name, header)
            own_names.append(name)
        roles |= {role: own_names[position] for position, role in role_at.items()}
        names.append(own_names)
    return headers, roles, names
