"""Figures with their ranges, a row each under its whole name."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from careergraph.queries.answers import years_text
from careergraph.ui.charts.canvas import LINE, Canvas, at_both_widths, text_width, wrapped
from careergraph.ui.charts.drawing import BLUE, FAINT, GRID, MUTED, ORANGE, PHONE_WIDTH, Drawing
from careergraph.ui.text import wording as words

MOST_ROWS = 14


@dataclass(frozen=True)
class Estimate:
    name: str
    text: str
    low: float
    value: float
    high: float
    stands_out: bool = False


@at_both_widths()
def ranges_drawing(
    canvas: Canvas, rows: Sequence[Estimate], title: str, neutral: float, neutral_name: str
) -> Drawing | None:
    """A line marks the `neutral` value."""
    if not rows:
        return None
    is_narrow = canvas.width <= PHONE_WIDTH
    ends = [min(neutral, *(row.low for row in rows)), max(neutral, *(row.high for row in rows)) + 1e-9]
    names_width = canvas.width if is_narrow else 0.4 * canvas.width
    pixels = [6 if is_narrow else names_width + 12, canvas.width - max(text_width(row.text) for row in rows) - 14]
    at_neutral, top = float(np.interp(neutral, ends, pixels)), 26.0
    canvas.text(
        (at_neutral, 8), neutral_name, MUTED, size=11, align="left" if at_neutral < pixels[0] + 50 else "center"
    )
    for row in rows:
        name = wrapped(row.name, names_width)
        colour = ORANGE if row.stands_out else BLUE
        y, height = top + LINE * len(name) * is_narrow, LINE * (len(name) + is_narrow) + 10
        low, value, high = np.interp([row.low, row.value, row.high], ends, pixels).tolist()
        canvas.text((0, top), name)
        canvas.line([(pixels[0], y), (pixels[1], y)], GRID)
        canvas.line([(at_neutral, y - 7), (at_neutral, y + 7 if is_narrow else y + height - 7)], FAINT)
        canvas.line([(low, y), (high, y)], colour, 2.5)
        canvas.dot((value, y), colour, f"{row.name}: {row.text}")
        canvas.text((canvas.width, y), row.text, align="right")
        top += height
    return canvas.drawing(title, top - 7)


def feeders_drawing(feeders: pd.DataFrame, job: str) -> Drawing | None:
    rows = [
        Estimate(words.destination(row), words.percent(share := row["share_of_arrivals"]), 0, share, share)
        for row in words.plain_rows(feeders.dropna(subset="share_of_arrivals"))
    ]
    return ranges_drawing(rows, f"Where people came from, to {job}", 0, "Share of arrivals")


def translation_drawing(titles: pd.DataFrame, title: str) -> Drawing | None:
    rows = [
        Estimate(
            row["title"],
            f"{words.signed(gap := row['gap'])} ±{(sd := row['gap_sd']):.1f}",
            gap - sd,
            gap,
            gap + sd,
            row["same_title"],
        )
        for row in words.plain_rows(titles.sort_values("gap", ascending=False, kind="stable"))
    ]
    return ranges_drawing(rows, f"Levels at {titles['organization'].iloc[0]}, beside {title}", 0, "The same level")


def forecast_drawing(units: pd.DataFrame, hiring: str) -> Drawing | None:
    """Where leavers are replaced, the news is the hires. Otherwise it is how many are left."""
    if units.empty:
        return None
    name = "hires" if hiring == "replace" else "people"
    rows = [
        Estimate(
            f"{words.unit(row)} ({words.count(row['people_now'])} now)",
            words.count_with_range(row, name),
            row[f"{name}_low"],
            row[name],
            row[f"{name}_high"],
            stands_out=row["finding"] is not None,
        )
        for row in words.plain_rows(units.head(MOST_ROWS))
    ]
    title = "Hires needed next year" if hiring == "replace" else f"People in {years_text(12 * units['year'].max())}"
    return ranges_drawing(rows, f"{title}, with 90% ranges", 0, title)


def comparison_drawing(comparison: pd.DataFrame, outcome: str = "up") -> Drawing | None:
    """On a scale of logs, so that half as often lies as far from 1 as twice as often."""
    shown = comparison[
        (comparison["outcome"] == outcome) & (comparison["scope"] != "job") & (comparison["ratio_low"] > 0)
    ]
    rows = [
        Estimate(
            ": ".join(filter(None, [row["title"], row["group"]])),
            words.ratio_with_range(row),
            np.log(row["ratio_low"]),
            np.log(row["ratio"]),
            np.log(row["ratio_high"]),
            stands_out=row["finding"] is not None
            or (row["scope"] == "all" and not row["ratio_low"] <= 1 <= row["ratio_high"]),
        )
        for row in words.plain_rows(shown.head(max(MOST_ROWS, (shown["scope"] == "all").sum())))
    ]
    if not rows:
        return None
    reference = shown["reference"].iloc[0]
    title = f"How often people {words.OUTCOMES[outcome]}, from the same job and tenure, beside {reference}"
    return ranges_drawing(rows, title, 0, f"As often as {reference}")
