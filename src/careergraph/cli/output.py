"""Where a command's data goes: a table for people, CSV or JSON on standard output, or a file."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from careergraph.cli.terminal import note
from careergraph.errors import InputError
from careergraph.options import check_choice
from careergraph.support.saving import check_destination
from careergraph.support.writing import RowStream, format_of, write_csv, write_json, write_rows


@dataclass(frozen=True)
class Destination:
    format: str | None = None
    file: Path | None = None

    def __post_init__(self) -> None:
        if self.format is not None:
            check_choice("--format", self.format, ("table", "csv", "json"))
        if self.file is not None and self.format not in (None, format_of(self.file)):
            raise InputError(f"--format {self.format} does not match the ending of {self.file}. Leave out --format.")

    @property
    def is_for_people(self) -> bool:
        return self.file is None and self.format in (None, "table")

    def spare(self, inputs: Iterable[Path]) -> None:
        if self.file is not None:
            check_destination(self.file, inputs)

    def write(self, rows: RowStream) -> None:
        if self.file is not None:
            write_rows(rows, self.file)
            note(f"Wrote {self.file}")
        else:
            (write_json if self.format == "json" else write_csv)(rows, sys.stdout.buffer)
            sys.stdout.buffer.flush()

    def show(self, frame: Any, for_people: Callable[[Any], None]) -> None:
        if self.is_for_people:
            for_people(frame)
        else:
            self.write(RowStream.of(frame))
        for text in frame.attrs.get("notes", ()):
            note(text)
