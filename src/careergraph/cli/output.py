"""Where a command's data goes: a table for people, CSV or JSON on standard output, or a file."""

import errno
import io
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from careergraph.cli.terminal import note
from careergraph.errors import InputError
from careergraph.options.declaring import Option, Options, check_choice
from careergraph.support.saving import check_destination

if TYPE_CHECKING:
    from careergraph.questions.common.answers import Answer
    from careergraph.support.writing import RowStream


@dataclass(frozen=True)
class Destination(Options):
    format: Annotated[str | None, Option("table (default), csv or json.", "NAME")] = None
    output: Annotated[str | None, Option("Write a .csv, .json, .parquet, .xlsx or .dta file.", "FILE", short="-o")] = (
        None
    )

    def __post_init__(self) -> None:
        from careergraph.support.writing import format_of

        if self.format is not None:
            self._set("format", self.format.lower())
            check_choice("format", self.format, ("table", "csv", "json"))
        if self.file is not None and self.format not in (None, format_of(self.file)):
            raise InputError(f"--format {self.format} does not match the ending of {self.file}. Leave out --format.")

    @property
    def file(self) -> Path | None:
        return None if self.output is None else Path(self.output)

    @property
    def is_for_people(self) -> bool:
        return self.file is None and self.format in (None, "table")

    def check_against(self, inputs: Iterable[Path]) -> None:
        """Refuse to write over any of the command's inputs."""
        if self.file is not None:
            check_destination(self.file, inputs)

    def write(self, rows: "RowStream") -> None:
        from careergraph.support.writing import write_csv, write_json, write_rows

        if self.file is not None:
            write_rows(rows, self.file)
            note(f"Wrote {self.file}")
        else:
            wanted = replace(rows, batches=takewhile(lambda _: not reader_has_left(), rows.batches))
            (write_json if self.format == "json" else write_csv)(wanted, sys.stdout.buffer)
            sys.stdout.buffer.flush()

    def write_frame(self, frame: Any) -> None:
        from careergraph.support.writing import RowStream
        from careergraph.ui.text.fields import describe

        descriptions = {name: text for name in frame.columns if (text := describe(str(name)))}
        self.write(replace(RowStream.of(frame), descriptions=descriptions))

    def write_answer(self, answer: "Answer") -> None:
        """Write the table as data, and the notes to standard error."""
        from careergraph.ui.text.notes import notes_of, table_of

        self.write_frame(table_of(answer))
        for text in notes_of(answer):
            note(text)


class _Pipe(io.FileIO):
    """A reader such as `head` may close its pipe early. That is no error: the command's other work goes on."""

    has_failed = False

    def write(self, data: Any, /) -> int:
        if self.has_failed:
            return len(data)
        try:
            return super().write(data)
        except OSError as error:
            # The rest is dropped after any failure, or the flush at exit would fail again, with a traceback.
            self.has_failed = True
            if not is_a_closed_pipe(error, os.name):
                raise
            return len(data)


def is_a_closed_pipe(error: OSError, system: str) -> bool:
    """Whether a write failed because its reader left. Windows, whose `os.name` is "nt", calls that EINVAL."""
    return isinstance(error, BrokenPipeError) or (system == "nt" and error.errno == errno.EINVAL)


def tolerant(stream: Any) -> Any:
    """The same stream, on which neither a closed pipe nor a character that it cannot encode raises."""
    if stream.isatty():
        stream.reconfigure(errors="replace")
        return stream
    pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(pipe, stream.encoding, errors="replace", line_buffering=True)


def reader_has_left() -> bool:
    return getattr(getattr(sys.stdout.buffer, "raw", None), "has_failed", False)
