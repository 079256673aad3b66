"""From whatever a coach was sent to its entries."""

import os
import re
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from careergraph.errors import InputError, quoted
from careergraph.messages import under
from careergraph.read.cvs.entries import MOST_ENTRIES, STUDY, Entry
from careergraph.read.cvs.finding import find_entries
from careergraph.read.cvs.json_resume import json_resume_entries
from careergraph.read.cvs.kinds import with_kinds
from careergraph.read.cvs.lines import MOST_CHARACTERS, Line, text_lines
from careergraph.read.cvs.tables import table_entries
from careergraph.read.cvs.word import word_lines
from careergraph.read.inputs.columns import header_score
from careergraph.read.inputs.readers.text import inspect_text
from careergraph.words.titles.spelling import MAX_TITLE_LENGTH

MOST_BYTES = 10_000_000
_TEXT_ENDINGS = ("", ".txt", ".text", ".md")
_OTHER_DOCUMENTS = (".doc", ".docx", ".rtf", ".odt", ".pages", ".html", ".htm")
_PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".heic")
_LINES_ABOVE_A_HEADER = 5
_MOST_WITH_STUDIES = 200


def read_cv(source: Any) -> list[Entry]:
    """Returns a CV's entries, latest first. A text with a line break is the CV itself, and "-" is standard input."""
    try:
        entries = _entries(source)
        if sum(entry.kind != STUDY for entry in entries) > MOST_ENTRIES or len(entries) > _MOST_WITH_STUDIES:
            raise InputError(
                f"it must hold one person's jobs, at most {MOST_ENTRIES}, and {_MOST_WITH_STUDIES} entries in all."
            )
        if too_long := [entry.title for entry in entries if len(entry.title) > MAX_TITLE_LENGTH]:
            raise InputError(f"a title has at most {MAX_TITLE_LENGTH} characters, unlike {quoted(too_long, 1)}.")
    except InputError as error:
        raise InputError(under("cv"), error.message) from None
    return with_kinds(entries)


def _entries(source: Any) -> list[Entry]:
    if isinstance(source, list) and source and all(isinstance(entry, Entry) for entry in source):
        return source
    if isinstance(source, str) and (source == "-" or "\n" in source):
        return _from_text(sys.stdin.read(MOST_CHARACTERS + 1) if source == "-" else source)
    if not isinstance(source, str | os.PathLike) or not (path := Path(source).expanduser()).is_file():
        return table_entries(source)
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path.name} has over {MOST_BYTES // 10**6} MB, which is the limit for a CV.")
    return _from_file(path)


def _from_file(path: Path) -> list[Entry]:
    content, ending = path.read_bytes(), path.suffix.lower()
    if b"%PDF-" in content[:1024] or ending == ".pdf":
        from careergraph.read.cvs.pdfs import pdf_lines  # pdfminer is slow to load

        return _from_lines(pdf_lines(path))
    if zipfile.is_zipfile(path) and b"word/" in content and ending in ("", ".docx"):
        return _from_lines(word_lines(path))
    if ending in _OTHER_DOCUMENTS:
        raise InputError(
            f"{path.name} is locked, damaged, or in a format that cannot be read.",
            "Save it as .docx or PDF with no password, or paste its text.",
        )
    if ending in _PICTURES:
        raise InputError(f"{path.name} is a picture, and holds no text. Ask for the original, or type the jobs in.")
    if ending not in _TEXT_ENDINGS:
        return (ending == ".json" and json_resume_entries(content)) or table_entries(path)
    with inspect_text(path, None).open() as file:
        file.reconfigure(errors="replace")
        return _from_text(file.read(MOST_CHARACTERS + 1))


def _from_text(text: str) -> list[Entry]:
    lines = text_lines(text)
    if _has_a_header(text):
        with tempfile.TemporaryDirectory(prefix="careergraph-") as folder:
            (path := Path(folder) / "cv.csv").write_text(text, "utf-8", "replace")
            return table_entries(path)
    return _from_lines(lines)


def _from_lines(lines: list[Line]) -> list[Entry]:
    if not (entries := find_entries(lines)):
        raise InputError(
            "no job was found in it. Each needs its dates on or beside its line, as in “Cashier, Oak Stores, "
            "2019 - 2022”."
        )
    return entries


def _has_a_header(text: str) -> bool:
    rows = (re.split("[,;\t|]", line) for line in text.splitlines()[:_LINES_ABOVE_A_HEADER])
    return any(header_score(cells, {}) >= 2 for cells in rows)
