"""All the text that a Word file shows, read in one pass over its XML."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser, fromstring

from careergraph.errors import CareerGraphError, InputError
from careergraph.read.cvs.lines import PASTE_IT, Cell, Line, Style, check_length
from careergraph.read.cvs.sections import heading_of

_MOST_UNPACKED_BYTES = 10_000_000
_MARGINS = re.compile(r"word/(header|footer)\d*\.xml")
_BODY = re.compile(r"word/document\d*\.xml")
# Tracked deletions, a text box's second copy for old versions of Word, and formatting.
_UNSEEN = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr"})
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " • "}
_LINES_IN_A_MARGIN = 3


class _WithoutEntities(TreeBuilder):
    def doctype(self, *declared: str | None) -> None:
        raise ValueError("Word writes no document type, and its entities could swell past the limits.")


def word_lines(path: Path) -> list[Line]:
    try:
        with zipfile.ZipFile(path) as archive:
            margins = [part for part in archive.infolist() if _MARGINS.fullmatch(part.filename)]
            body = next(part for part in archive.infolist() if _BODY.fullmatch(part.filename))
            if sum(part.file_size for part in [*margins, body]) > _MOST_UNPACKED_BYTES:
                raise InputError(f"{path.name} unpacks to over {_MOST_UNPACKED_BYTES // 10**6} MB of text.", PASTE_IT)
            lines, characters = [], 0
            for part in [*margins, body]:
                with archive.open(part) as file:
                    root = fromstring(file.read(_MOST_UNPACKED_BYTES), XMLParser(target=_WithoutEntities()))
                for line in _blocks(root):
                    characters += len(line.text) + 1
                    check_length(characters)
                    lines.append(line)
            return lines
    except CareerGraphError:
        raise
    except Exception as error:  # its zip and XML layers each raise their own
        raise InputError(f"{path.name} is damaged, and cannot be read as a Word file.", PASTE_IT) from error


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _outermost(element: Element, *names: str) -> Iterator[Element]:
    """Yields the parts with these names, whatever wraps them: a content control, a tracked insertion or a link."""
    for child in element:
        if _name(child) in names:
            yield child
        elif _name(child) not in _UNSEEN:
            yield from _outermost(child, *names)


def _setting(element: Element, path: str) -> str:
    """Returns the value of a piece of formatting, which is blank where it is absent or turned off."""
    found = element.find("/".join(f"{{*}}{step}" for step in path.split("/")))
    if found is None:
        return ""
    value = next((value for name, value in found.items() if name.endswith("}val")), "on")
    return "" if value in ("0", "false", "off") else value


def _blocks(container: Element) -> Iterator[Line]:
    for block in _outermost(container, "p", "tr"):
        if _name(block) == "p":
            yield from _paragraph(block)
        elif not _setting(block, "trPr/del"):
            yield from _row([[line for line in _blocks(cell) if line.cells] for cell in _outermost(block, "tc")])


def _paragraph(paragraph: Element) -> Iterator[Line]:
    """Yields a paragraph's lines, and then those of the text boxes that are anchored to it."""
    named = _setting(paragraph, "pPr/pStyle")
    is_a_bullet = bool(_setting(paragraph, "pPr/numPr/numId")) or "Bullet" in named
    lines: list[list[Cell]] = [[]]
    for run in _outermost(paragraph, "r"):
        if not _setting(run, "rPr/vanish"):
            face = "/".join([named, *(name for name in ("b", "i") if _setting(run, f"rPr/{name}"))])
            style = Style(
                float(_setting(run, "rPr/sz").removesuffix("pt") or 0) / 2, face + _setting(run, "rPr/rStyle")
            )
            text = "".join((part.text or "") if _name(part) == "t" else _SIGNS.get(_name(part), "") for part in run)
            first, *others = text.split("\n")
            lines[-1].append(Cell(first, style))
            lines += [[Cell(other, style)] for other in others]
    for at, runs in enumerate(lines):
        yield Line(_cells(runs), is_a_bullet=is_a_bullet and at == 0)
    for box in _outermost(paragraph, "txbxContent"):
        yield from _blocks(box)


def _cells(runs: Sequence[Cell]) -> tuple[Cell, ...]:
    """Joins runs. Word breaks them anywhere, so a change of style parts cells only between words."""
    styled: list[Cell] = []
    for run in (run for run in runs if run.text):
        is_within_a_word = bool(styled) and styled[-1].text[-1].isalnum() and run.text[0].isalnum()
        has_no_word = bool(styled) and not any(map(str.isalnum, run.text))
        styled.append(Cell(run.text, styled[-1].style if is_within_a_word or has_no_word else run.style))
    return tuple(
        Cell("".join(run.text for run in alike), style) for style, alike in groupby(styled, lambda run: run.style)
    )


def _row(cells: Sequence[Sequence[Line]]) -> Iterator[Line]:
    """A short cell, as of dates, is read with the first line of the long one beside it. Long ones are columns."""
    cells = [cell for cell in cells if cell]
    if not cells:
        return
    main = max(cells, key=len)
    is_headed = [len(cell) > 1 and any(heading_of(line.text) for line in cell) for cell in cells]
    if any(cell is not main and (len(cell) > _LINES_IN_A_MARGIN or is_headed[at]) for at, cell in enumerate(cells)):
        for at, (first, *rest) in enumerate(cells):
            yield from [replace(first, opens_a_column=at > 0 and is_headed[at], follows_a_gap=True), *rest]
        return
    beside = (line for cell in cells for line in (cell[:1] if cell is main else cell))
    yield replace(main[0], cells=tuple(part for line in beside for part in line.cells), follows_a_gap=True)
    yield from main[1:]
