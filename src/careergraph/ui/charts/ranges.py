"""Figures with their ranges, a row each under its whole name."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from careergraph.ui.charts.canvas import LINE, Canvas, at_both_widths, text_width, wrapped
from careergraph.ui.charts.drawing import BLUE, FAINT, GRID, MUTED, ORANGE, PHONE_WIDTH, Drawing

MOST_RANGES = 14


@dataclass(frozen=True)
class Estimate:
    name: str
    text: str
    low: float
    value: float
    high: float
    stands_out: bool = False
    baseline: float | None = None  # what it would otherwise have been


@at_both_widths()
def ranges_drawing(
    canvas: Canvas, rows: Sequence[Estimate], title: str, neutral: float, neutral_name: str
) -> Drawing | None:
    """A dot and a range for each estimate, and a line at the `neutral` value."""
    if not rows:
        return None
    is_narrow = canvas.width <= PHONE_WIDTH
    drawn = [neutral, *(at for row in rows for at in (row.low, row.high, row.baseline) if at is not None)]
    ends = [min(drawn), max(drawn) + 1e-9]
    names_width = canvas.width if is_narrow else 0.4 * canvas.width
    pixels = [6 if is_narrow else names_width + 12, canvas.width - max(text_width(row.text) for row in rows) - 14]
    at_neutral, top = float(np.interp(neutral, ends, pixels)), 26.0
    canvas.text(
        (at_neutral, 8), neutral_name, MUTED, size=11, align="left" if at_neutral < pixels[0] + 50 else "center"
    )
    for row in rows:
        name = wrapped(row.name, names_width)
        colour = ORANGE if row.stands_out else BLUE
        y, height = top, LINE * len(name) + 10
        if is_narrow:  # the range goes on a line of its own, under the name
            y, height = y + LINE * len(name), height + LINE
        low, value, high = np.interp([row.low, row.value, row.high], ends, pixels).tolist()
        canvas.text((0, top), name)
        canvas.line([(pixels[0], y), (pixels[1], y)], GRID)
        canvas.line([(at_neutral, y - 7), (at_neutral, y + 7 if is_narrow else y + height - 7)], FAINT)
        canvas.line([(low, y), (high, y)], colour, 2.5)
        if row.baseline is not None:
            baseline = float(np.interp(row.baseline, ends, pixels))
            canvas.line([(baseline, y - 8), (baseline, y + 8)], MUTED, 2.5)
        canvas.dot((value, y), colour, f"{row.name}: {row.text}")
        canvas.text((canvas.width, y), row.text, align="right")
        top += height
    return canvas.drawing(title, top - 7)


def first_of(drawn: int, found: int) -> str:
    return f" (the first {drawn} of {found:,})" if drawn < found else ""
