"""Writing a file so that it is either whole or untouched."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from careergraph.errors import InputError


def check_destination(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any work is done, a place that cannot be written or that holds an input."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not an ordinary file. Name a file to write.")
    if not path.resolve().parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    for source in inputs:
        if path.exists() and source.exists() and (path.samefile(source) or source.resolve() in path.resolve().parents):
            raise InputError(f"{path} is an input and would be overwritten. Choose another name for the output.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path, readable by its owner only, that takes the place of `path` once it is complete."""
    check_destination(path)
    path = path.resolve()
    try:
        # Windows ignores a file's mode. There the file takes on the private folder's rights, and keeps them.
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".careergraph-") as folder:
            draft = Path(folder) / "draft"
            draft.touch(0o600)
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}. Any earlier file is untouched.") from error


def make_folder(path: Path) -> Path:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {path}: {error.strerror}.") from error
    return path


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
