"""A PDF's letters, gathered into pieces of text that each have a place and a style."""

import io
import logging
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar, LTContainer
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import stream_value

from careergraph.errors import CareerGraphError, InputError
from careergraph.read.cvs.columns import Piece, in_reading_order
from careergraph.read.cvs.lines import PASTE_IT, Cell, Line, Style, check_length

MOST_PAGES = 20
_MOST_UNPACKED_BYTES = 200_000_000  # photographs count too
_MOST_DRAWING_BYTES = 4_000_000
_LETTERS_IN_A_PAGE_OF_TEXT = 40
# Gaps, as shares of the letters' size.
_BETWEEN_WORDS = 0.1
_BETWEEN_PIECES = 1.1
_BETWEEN_CELLS = 0.7  # where no space is drawn, on a page that draws its spaces
_RIM = 0.06  # the share of a page, at its top and its foot, that has running heads
_PAGE_NUMBER = re.compile(r"(page )?\d\d?( ?(of|/) ?\d)?", re.IGNORECASE)


class _Letters(PDFPageAggregator):
    """Collects each page's letters, and stops as soon as there are too many."""

    letters = 0
    drawing_bytes = 0

    def render_char(self, *args: Any, **kwargs: Any) -> float:
        self.letters += 1
        check_length(self.letters)
        return super().render_char(*args, **kwargs)

    def paint_path(self, *args: Any, **kwargs: Any) -> None:
        """Rules and shapes are not kept."""


class _Interpreter(PDFPageInterpreter):
    """Counts what it is asked to draw, each time, since a small figure can be drawn without end."""

    device: _Letters

    def execute(self, streams: Sequence[object]) -> None:
        for stream in streams:
            self.device.drawing_bytes += len(stream_value(stream).get_data())
            if self.device.drawing_bytes > _MOST_DRAWING_BYTES:
                raise InputError(f"it has over {_MOST_DRAWING_BYTES // 10**6} MB of text and drawings.", PASTE_IT)
        super().execute(streams)


def pdf_lines(path: Path) -> list[Line]:
    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)  # it warns of every flaw in a font
    content = path.read_bytes()
    if _unpacks_too_far(content):
        raise InputError(f"{path.name} unpacks to over {_MOST_UNPACKED_BYTES // 10**6} MB.", PASTE_IT)
    try:
        pages = list(islice(PDFPage.get_pages(io.BytesIO(content)), MOST_PAGES + 1))
        if len(pages) > MOST_PAGES:
            raise InputError(f"{path.name} has over {MOST_PAGES} pages, which is the limit for a CV.")
        pieces = list(_pieces_of(pages))
    except PDFEncryptionError:
        raise InputError(f"{path.name} is locked by a password. Save a copy without one.", PASTE_IT) from None
    except CareerGraphError:
        raise
    except Exception as error:  # a damaged PDF can make the parser raise anything
        raise InputError(f"{path.name} is damaged, and cannot be read as a PDF.", PASTE_IT) from error
    if sum(letter.isalpha() for piece in pieces for letter in piece.text) < _LETTERS_IN_A_PAGE_OF_TEXT:
        raise InputError(f"{path.name} holds no text. If it is a scan, ask for the original, or type the jobs in.")
    return in_reading_order(pieces)


def _unpacks_too_far(content: bytes) -> bool:
    room = _MOST_UNPACKED_BYTES
    for part in content.split(b"endstream"):
        packed, unpacker = part.partition(b"stream")[2].lstrip(b"\r\n"), zlib.decompressobj()
        with suppress(zlib.error):  # it is not packed
            while packed and room > 0 and not unpacker.eof:
                room -= len(unpacker.decompress(packed, 2**22))
                packed = unpacker.unconsumed_tail
    return room <= 0


def _pieces_of(pages: Sequence[PDFPage]) -> Iterator[Piece]:
    """The pages are laid end to end, so that a column runs on from one to the next. Running heads are left out."""
    fonts, foot = PDFResourceManager(), 0.0
    device = _Letters(fonts)
    in_rims: Counter[str] = Counter()
    found: list[tuple[Piece, bool]] = []
    for page in pages:
        _Interpreter(fonts, device).process_page(page)
        drawn = device.get_result()
        foot += drawn.height
        pieces = [_piece(_words(stretch), foot) for stretch in _stretches(list(_letters_in(drawn)))]
        middle, reach = foot - drawn.height / 2, (0.5 - _RIM) * drawn.height
        on_page = [(piece, abs(piece.baseline - middle) > reach) for piece in pieces]
        in_rims.update({piece.text for piece, is_in_rim in on_page if is_in_rim})
        found += on_page
    for piece, is_in_rim in found:
        if not (is_in_rim and (in_rims[piece.text] > 1 or _PAGE_NUMBER.fullmatch(piece.text))):
            yield piece


def _letters_in(part: Any) -> Iterator[LTChar]:
    if isinstance(part, LTChar) and part.size > 0:
        yield part
    elif isinstance(part, LTContainer):
        for inner in part:
            yield from _letters_in(inner)


def _stretches(letters: Sequence[LTChar]) -> list[list[LTChar]]:
    """Returns the letters of each unbroken stretch of text, with the spaces within it."""
    stretches: list[list[LTChar]] = []
    last, draws_spaces = None, any(letter.get_text().isspace() for letter in letters)
    for letter in letters:
        if not letter.get_text().isspace():
            is_level = last is not None and abs(letter.matrix[5] - last.matrix[5]) <= letter.size / 2
            lacks_a_space = draws_spaces and last is not None and stretches[-1][-1] is last
            widest = _BETWEEN_CELLS if lacks_a_space else _BETWEEN_PIECES
            if last is None or not is_level or abs(letter.x0 - last.x1) > widest * letter.size:
                stretches.append([])
            last = letter
        if stretches:
            stretches[-1].append(letter)
    return stretches


def _words(stretch: Sequence[LTChar]) -> list[list[LTChar]]:
    """Many PDFs have no spaces, so a word also ends at a gap that is wider than those between its letters."""
    gaps = [(letter.x0 - last.x1) / letter.size for last, letter in pairwise(stretch)]
    usual = max(sorted(gaps)[len(gaps) // 3], 0) if len(gaps) > 2 else 0
    words: list[list[LTChar]] = [[]]
    for letter, gap in zip(stretch, [0, *gaps], strict=True):
        if letter.get_text().isspace() or gap > usual + _BETWEEN_WORDS:
            words.append([])
        if not letter.get_text().isspace():
            words[-1].append(letter)
    return [word for word in words if word]


def _piece(words: Sequence[Sequence[LTChar]], foot: float) -> Piece:
    """A word has the style of its first letter. Bold is often all that sets a title off from its employer."""
    cells: list[Cell] = []
    for word in words:
        text = "".join(letter.get_text() for letter in word)
        lead = next((letter for letter in word if letter.get_text().isalnum()), None)
        style = Style(round(lead.size), str(lead.fontname).rpartition("+")[2]) if lead else Style()
        if cells and (lead is None or cells[-1].style in (style, Style())):
            cells[-1] = Cell(f"{cells[-1].text} {text}", style if lead else cells[-1].style)
        else:
            cells.append(Cell(text, style))
    first, last = words[0][0], words[-1][-1]
    return Piece(first.x0, last.x1, foot - last.matrix[5], last.size, tuple(cells))
