"""From whatever the user passed to a list of parts."""

import glob
import os
from pathlib import Path
from typing import Any

import pyarrow as pa

from careergraph.errors import Cure, InputError
from careergraph.inputs.readers.delimited import copy_delimited
from careergraph.inputs.readers.json_records import copy_json, copy_json_lines
from careergraph.inputs.readers.parts import Part
from careergraph.inputs.readers.text import inspect_text
from careergraph.options.reading import ReadOptions

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_spark_frame(source: object) -> bool:
    return type(source).__module__.startswith("pyspark.sql")


def input_paths(source: Any) -> list[Path]:
    """The files and folders that a source names, with patterns expanded. Empty for a table in memory."""
    paths: dict[Path, Path] = {}
    for item in _items(source):
        if isinstance(item, str | os.PathLike) and not _is_address(item):
            path = Path(item).expanduser()
            matches = [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
            if not matches:
                raise InputError(f"There is no file {item}.")
            paths |= {match.resolve(): match for match in matches}
    return list(paths.values())


def open_parts(source: Any, options: ReadOptions, scratch: Path) -> list[Part]:
    parts = [_file_part(path, options, scratch / f"file{i}.parquet") for i, path in enumerate(input_paths(source))]
    for i, item in enumerate(_items(source)):
        if is_spark_frame(item):
            parts.append(Part("the table", item))
        elif _is_address(item):
            if options.engine != "spark":
                raise InputError(
                    f"{item} is not a local file.",
                    Cure("Download it, or read Parquet there with {}.", "engine", value="spark"),
                )
            parts.append(Part(item, item))
        elif not isinstance(item, str | os.PathLike):
            from careergraph.inputs.readers.frames import copy_frame

            parts.append(copy_frame(item, scratch / f"frame{i}.parquet"))
    if not parts:
        raise InputError("No histories were given.")
    return parts


def _items(source: Any) -> list[Any]:
    return list(source) if isinstance(source, list | tuple) else [source]


def _is_address(item: object) -> bool:
    return isinstance(item, str) and "://" in item


def _file_part(path: Path, options: ReadOptions, destination: Path) -> Part:
    if path.is_dir():
        if not any(path.rglob("*.parquet")):
            raise InputError(f"{path} is a folder with no Parquet in it. Name its files, as in {path / '*.csv'}.")
        return Part(str(path), path)
    if not path.is_file():
        raise InputError(f"{path} is not an ordinary file. Histories are read twice, so save them to a file first.")
    endings = {ending.lower() for ending in path.suffixes[-2:]}
    try:
        with path.open("rb") as file:
            signature = file.read(4)
        if signature == b"PAR1":
            return Part(str(path), path)
        if signature in _WORKBOOK_SIGNATURES:
            from careergraph.inputs.readers.workbooks import copy_workbook

            return copy_workbook(path, options.sheet, options.column, destination)
        text = inspect_text(path, options.encoding)
        if endings & {".jsonl", ".ndjson"}:
            return copy_json_lines(text, destination)
        if ".json" in endings:
            return copy_json(text, destination)
        return copy_delimited(text, options.column, destination)
    except (UnicodeError, pa.ArrowException, OSError) as error:
        if isinstance(error, OSError) and error.errno:
            raise
        if isinstance(error, UnicodeError) or "UTF8" in str(error):
            raise InputError(
                f"{path} is not all in one text encoding.", Cure("Name the right one with {}.", "encoding")
            ) from error
        raise InputError(f"{path} cannot be read ({error}). It looks truncated or damaged: export it again.") from error


def resolved_paths(*sources: Any) -> tuple[Path, ...]:
    """Every file that was read, which no output may replace."""
    return tuple(path.resolve() for source in sources for path in input_paths(source))
