"""Small charts with no axes, whose marks carry their own figures: a finding's bars, and a headline's trend."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from careergraph.ui.charts.canvas import LINE, Canvas, text_width, wrapped
from careergraph.ui.charts.drawing import BLUE, FAINT, INK, MUTED, Drawing

_BARS_WIDTH, _TREND_WIDTH = 270, 150
_SIZE = 10.5  # of the text
_MOST_ROWS = 3  # more periods than this stand side by side
_A_YEAR = re.compile(r"\b\d{4}\b")


@dataclass(frozen=True)
class Mark:
    """A bar or a point. One with no value is withheld or unknown, and has only its texts."""

    label: str
    value: float | None
    text: str
    is_the_subject: bool = False


def bars_drawing(bars: Sequence[Mark], title: str) -> Drawing:
    """Bars from zero, with the subject's in colour. A run of periods is drawn as columns, and all else as rows."""
    canvas = Canvas(_BARS_WIDTH)
    largest = max(bar.value or 0 for bar in bars) or 1
    lengths = [max(bar.value or 0, 0) / largest for bar in bars]
    are_periods = len(bars) > _MOST_ROWS and all(_A_YEAR.search(bar.label) for bar in bars)
    return canvas.drawing(title, (_columns if are_periods else _rows)(canvas, bars, lengths))


def _rows(canvas: Canvas, bars: Sequence[Mark], lengths: Sequence[float]) -> float:
    """Draw each bar under its whole label, and return the height."""
    room, top = canvas.width - max(text_width(bar.text) for bar in bars) - 8, 0.0
    for bar, length in zip(bars, lengths, strict=True):
        label = wrapped(bar.label, canvas.width, _SIZE)
        canvas.text((0, top + 7), label, INK if bar.is_the_subject else MUTED, size=_SIZE)
        top += LINE * len(label)
        if length:
            canvas.box((0, top), (room * length, 10), _colour(bar), radius=0)
        if bar.value is None:
            canvas.text((0, top + 5), "Too few to show", MUTED, size=_SIZE)
        else:
            _figure(canvas, bar, (room * length + 5, top + 5), "left")
        top += 14
    return top


def _columns(canvas: Canvas, bars: Sequence[Mark], lengths: Sequence[float]) -> float:
    """Draw the bars side by side, with as many of their texts as fit, and return the height."""
    step, base, room = canvas.width / len(bars), 58, 43
    centres = [step * (at + 0.5) for at in range(len(bars))]
    for bar, centre, length in zip(bars, centres, lengths, strict=True):
        if length:
            corner, size = (centre - 0.36 * step, base - room * length), (0.72 * step, room * length)
            canvas.box(corner, size, _colour(bar), f"{bar.label}: {bar.text}", radius=0)
    canvas.line([(0, base), (canvas.width, base)], FAINT)
    subjects = sorted((at for at, bar in enumerate(bars) if bar.is_the_subject), key=lambda at: -lengths[at])
    order = [*subjects, 0, len(bars) - 1, *range(len(bars))]
    for at, x in _fitting([bar.text for bar in bars], centres, order, canvas.width).items():
        reach = text_width(bars[at].text, _SIZE) / 2 + 0.3 * step
        beneath = max(length for centre, length in zip(centres, lengths, strict=True) if abs(centre - x) < reach)
        if bars[at].is_the_subject or room * (beneath - lengths[at]) < _SIZE:  # or it would seem another bar's
            _figure(canvas, bars[at], (x, base - room * beneath - 7), "center")
    for at, x in _fitting([bar.label for bar in bars], centres, order, canvas.width).items():
        canvas.text((x, base + 9), bars[at].label, MUTED, align="center", size=_SIZE)
    return base + 16


def _colour(bar: Mark) -> str:
    return BLUE if bar.is_the_subject else FAINT


def _figure(canvas: Canvas, bar: Mark, at: tuple[float, float], align: str) -> None:
    canvas.text(at, bar.text, BLUE if bar.is_the_subject else MUTED, align=align, bold=bar.is_the_subject, size=_SIZE)


def _fitting(texts: Sequence[str], centres: Sequence[float], order: Iterable[int], width: int) -> dict[int, float]:
    """By position, where each text goes that does not run into one earlier in `order`."""
    reach = [text_width(text, _SIZE) / 2 + 1 for text in texts]
    placed: dict[int, float] = {}
    for at in order:
        x = min(max(centres[at], reach[at]), width - reach[at])
        if all(abs(x - taken) >= reach[at] + reach[other] for other, taken in placed.items()):
            placed[at] = x
    return placed


def trend_drawing(points: Sequence[Mark], title: str) -> Drawing | None:
    """A line through the years, on a scale from zero, so that a small change looks small. Its ends are labelled."""
    known = [at for at, point in enumerate(points) if point.value is not None]
    if len(known) < 2:
        return None
    canvas, base, first, last = Canvas(_TREND_WIDTH), 36, known[0], known[-1]
    largest = max(point.value or 0 for point in points) or 1
    places = {
        at: (float(np.interp(at, [first, last], [4, canvas.width - 5])), base - 31 * (points[at].value or 0) / largest)
        for at in known
    }
    canvas.line([(0, base), (canvas.width, base)], FAINT)
    for at, place in places.items():
        about = f"{points[at].label}: {points[at].text}"
        if at + 1 in places:
            canvas.line([place, places[at + 1]], BLUE, 1.75, about)
        canvas.dot(place, BLUE, about, size=45 if at == last else 10)
    canvas.text((0, base + 9), f"{points[first].label}: {points[first].text}", MUTED, size=_SIZE)
    canvas.text((canvas.width, base + 9), points[last].label, MUTED, align="right", size=_SIZE)
    return canvas.drawing(title, base + 16)
