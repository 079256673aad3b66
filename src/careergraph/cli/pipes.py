"""A reader such as `head` may close its pipe early. That is no error: the command's other work goes on."""

import io
import sys
from typing import Any


class _Pipe(io.FileIO):
    reader_has_left = False

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            self.reader_has_left = True
            return len(data)


def tolerant(stream: Any) -> Any:
    """The same stream, on which neither a closed pipe nor a character that it cannot encode raises."""
    if stream.isatty():
        stream.reconfigure(errors="replace")
        return stream
    pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(pipe, stream.encoding, errors="replace", line_buffering=True)


def reader_has_left() -> bool:
    return getattr(getattr(sys.stdout.buffer, "raw", None), "reader_has_left", False)
