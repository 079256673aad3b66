"""Opening a text file, compressed or not."""

import codecs
import io
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer
import pyarrow as pa

from careergraph.errors import Cure, InputError, under

_CHUNK_BYTES = 1 << 20


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str
    size: int
    last_bytes: bytes

    def open(self) -> io.TextIOWrapper:
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        return io.TextIOWrapper(open_bytes(self.path), encoding=encoding, newline="")


def open_bytes(path: Path) -> pa.NativeFile:
    compression = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}.get(path.suffix.lower())
    return pa.input_stream(str(path), compression=compression)


def inspect_text(path: Path, encoding: str | None) -> TextFile:
    """Read a file through once, for its length, its end and its encoding."""
    sample, last_bytes, size = b"", b"", 0
    with io.BufferedReader(open_bytes(path)) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            if b"\0" not in chunk:
                chunk += stream.readline(_CHUNK_BYTES)  # so that no character is cut in two
            if not sample or (sample.isascii() and not chunk.isascii()):
                sample = chunk
            size, last_bytes = size + len(chunk), chunk[-16:]
    if not size:
        raise InputError(f"{path} is empty.")
    if encoding is None:
        matches = charset_normalizer.from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10.0)
        if (best := matches.best()) is None:
            raise not_text(path)
        encoding = best.encoding
    try:
        return TextFile(path, codecs.lookup(encoding).name, size, last_bytes)
    except LookupError:
        raise InputError(under("encoding"), f"{encoding!r} is not an encoding. Try utf-8, utf-16 or cp1252.") from None


def not_text(path: Path) -> InputError:
    return InputError(
        f"{path} is not text in UTF-8, UTF-16 or Windows-1252, nor Parquet or a workbook.",
        Cure("If it is text in another encoding, name that with {}.", "encoding"),
    )
