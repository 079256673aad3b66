"""Writing the site's folder, so that it is either whole or untouched, and nobody else's file is lost."""

import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from careergraph.errors import InputError, quoted

LISTING = "careergraph-site.txt"
_FIRST_LINE = "careergraph wrote these files, and replaces them when it writes this site again."


def write_folder(folder: Path, files: Iterable[tuple[str, str]]) -> list[str]:
    """Write texts under their paths, in the place of any earlier site, and return the paths.

    A new folder is its owner's alone. One that was there keeps its permissions.
    """
    try:
        _check_replaceable(folder)
        with tempfile.TemporaryDirectory(dir=folder.resolve().parent, prefix=".careergraph-") as beside:
            draft = Path(beside) / "draft"
            draft.mkdir(0o700)
            written = []
            for name, text in files:
                (draft / name).parent.mkdir(exist_ok=True)
                (draft / name).write_text(text, encoding="utf-8")
                written.append(name)
            (draft / LISTING).write_text("\n".join([_FIRST_LINE, *written, ""]), encoding="utf-8")
            _check_replaceable(folder)  # a file may have been put there meanwhile
            _swap(draft, folder.resolve(), Path(beside) / "earlier")
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror or error}. Any earlier site is untouched.") from error
    return written


def _swap(draft: Path, folder: Path, aside: Path) -> None:
    try:
        if folder.exists():
            shutil.copymode(folder, draft)
            folder.rename(aside)
        draft.rename(folder)
    finally:
        if aside.exists() and not folder.exists():
            aside.rename(folder)


def _check_replaceable(folder: Path) -> None:
    if not folder.resolve().parent.is_dir():
        raise InputError(f"Cannot write {folder}: the folder {folder.parent} does not exist.")
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the site.")
    if Path.cwd().is_relative_to(folder.resolve()):
        raise InputError(f"The site would replace the folder that you are in. Name another, such as {folder / 'site'}.")
    held = {path.relative_to(folder).as_posix() for path in folder.iterdir()}
    if ours := _listed(folder):
        held = {path.relative_to(folder).as_posix() for path in folder.rglob("*")}
    if others := sorted(held - ours):
        raise InputError(
            f"{folder} holds {quoted(others, 3)}, which careergraph did not write as part of a site.",
            "Name a new or empty folder, or move what is yours out of this one.",
        )


def _listed(folder: Path) -> set[str]:
    """The files and folders of an earlier site, or none if there is no site here."""
    listing = folder / LISTING
    lines = listing.read_text(encoding="utf-8", errors="replace").splitlines() if listing.is_file() else []
    if lines[:1] != [_FIRST_LINE]:
        return set()
    return {LISTING, *lines[1:], *(name.partition("/")[0] for name in lines[1:])}
