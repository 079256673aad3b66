"""Arrays that are slow to make from O*NET's texts, kept in the user's cache. No text of the user's comes this way."""

import hashlib
import os
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from careergraph.errors import InputError
from careergraph.support.arrays import Columns
from careergraph.support.saving import make_folder, replacing

_WORTH_KEEPING = 10_000  # characters of text


def kept(name: str, made_from: Iterable[str], make: Callable[[], Columns]) -> Columns:
    """The arrays, under a hash of all the texts that they depend on. They are made if they are missing or damaged."""
    key = "\n".join(made_from)
    if len(key) < _WORTH_KEEPING:
        return make()
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "careergraph"
    path = folder / f"{name}-{hashlib.sha256(key.encode()).hexdigest()}.npz"
    with suppress(OSError, ValueError, zipfile.BadZipFile), np.load(path) as stored:
        return dict(stored)
    arrays = make()
    with suppress(InputError), replacing(make_folder(folder) / path.name) as draft, draft.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)
    return arrays


@cache
def our_reading() -> str:
    """The source that says how a text becomes terms. An index depends on it as much as on its texts."""
    words = files("careergraph.words")
    sources = (
        "titles/spelling.py",
        "titles/lexicon.py",
        "titles/vectors.py",
        "occupations/linking.py",
        "occupations/described.py",
    )
    return "".join((words / source).read_text("utf-8") for source in sources)
