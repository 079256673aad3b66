"""A ladder: a row for each title from top to bottom, and an arrow with its wait for each main step up."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from careergraph.ui.charts.canvas import LINE, Canvas, at_both_widths, wrapped
from careergraph.ui.charts.drawing import BLUE, GRID, MUTED, ORANGE, PALE, PHONE_WIDTH, Drawing
from careergraph.ui.text import wording as words

MOST_TITLES = 16
_WAYS_UP, _NOT_SMALL = 2, 0.4
_LANE, _GAP, _SCALE_WIDTH = 46, 12, 130


@at_both_widths()
def ladder_drawing(
    canvas: Canvas,
    titles: pd.DataFrame,
    steps: pd.DataFrame,
    heading: str,
    focus: str | None = None,
    link: Callable[[words.Row], str] | None = None,
) -> Drawing | None:
    rows = words.plain_rows(titles.dropna(subset="level").sort_values("level", ascending=False, kind="stable"))
    if len(rows) < 2:
        return None
    is_narrow = canvas.width <= PHONE_WIDTH
    place = {row["title"]: i for i, row in enumerate(rows)}
    arrows = [
        step
        for step in _main_steps(words.plain_rows(steps[steps["direction"] == "up"]))
        if place.get(step["to_title"], len(rows)) < place.get(step["from_title"], -1)
    ]
    lanes = _assign_lanes(
        [(place[step["to_title"]], place[step["from_title"]]) for step in arrows], 3 if is_narrow else 5
    )
    left = _LANE * (max(lane for lane in lanes if lane is not None) + 1) + 10 if arrows else 0
    right = canvas.width - (0 if is_narrow else _SCALE_WIDTH)

    edges, top = [], 0.0 if is_narrow else 20.0
    for row in rows:
        name = wrapped(row["title"], right - left - 24)
        figures = wrapped(_figures(row), right - left - 12, 11)
        height, address = LINE * (len(name) + len(figures)) + 8, link and link(row)
        canvas.box((left, top), (right - left, height), "#fdebd7" if row["title"] == focus else PALE, link=address)
        canvas.text((left + 8, top + 12), name, bold=True, link=address)
        canvas.text((left + 8, top + 12 + LINE * len(name)), figures, MUTED, size=11)
        edges.append((top, top + height))
        top += height + _GAP

    busiest = max((step["people"] for step in arrows), default=1)
    for step, lane in zip(arrows, lanes, strict=True):
        if lane is not None:
            x = left - _LANE * (lane + 0.7)
            start = edges[place[step["from_title"]]][0]
            end = edges[place[step["to_title"]]][1]
            about = f"{step['from_title']} to {step['to_title']}: {words.count(step['people'])} people"
            path = [(left, start + 11), (x, start + 11), (x, end - 11), (left, end - 11)]
            canvas.arrow(path, "#6d9fd1", 1 + 3 * (step["people"] / busiest) ** 0.5, about)
            if step["months"] is not None:
                canvas.tag((x, start - _GAP / 2), words.years(step).replace(" to ", "-"), BLUE, about)
    if not is_narrow:
        _draw_levels(canvas, rows, edges, right, focus)
    if crowded_out := lanes.count(None):
        canvas.text(
            (canvas.width, top), f"{crowded_out} of the lesser steps found no room.", MUTED, align="right", size=11
        )
        top += LINE + _GAP
    return canvas.drawing(heading, top - _GAP)


def _figures(row: words.Row) -> str:
    parts = [
        row["band"] and words.band_heading(row),
        f"level {words.level_with_sd(row)}",
        row["people_now"] and f"{words.count(row['people_now'])} now",
        row["pay"] and f"pay {words.count(row['pay'])}",
    ]
    return " · ".join(filter(None, parts))


def _main_steps(steps: Sequence[words.Row]) -> list[words.Row]:
    """Each title's two busiest ways up, and the steps that are not small beside its busiest way up or in.

    The steps come busiest first, and stay so.
    """
    most = {(end, row[end]): row["people"] for row in reversed(steps) for end in ("from_title", "to_title")}
    ways_up, kept = Counter[str](), []
    for row in steps:
        ways_up[row["from_title"]] += 1
        rival = min(most[end, row[end]] for end in ("from_title", "to_title"))
        if ways_up[row["from_title"]] <= _WAYS_UP or row["people"] >= _NOT_SMALL * rival:
            kept.append(row)
    return kept


def _draw_levels(
    canvas: Canvas, rows: Sequence[words.Row], edges: Sequence[tuple[float, float]], left: float, focus: str | None
) -> None:
    """Draw each level on one scale, with a standard deviation each way."""
    level, sd = (np.array([row[name] or 0 for row in rows], float) for name in ("level", "level_sd"))
    ends, pixels = [(level - sd).min(), (level + sd).max() + 1e-6], [left + 18, canvas.width - 6]
    canvas.text((float(np.mean(pixels)), 8), "Level: low to high", MUTED, align="center", size=11)
    for row, (top, bottom), *span in zip(rows, edges, level - sd, level, level + sd, strict=True):
        (low, middle, high), y = np.interp(span, ends, pixels).tolist(), (top + bottom) / 2
        canvas.line([(pixels[0], y), (pixels[1], y)], GRID)
        canvas.line([(low, y), (high, y)], MUTED, 2)
        canvas.dot(
            (middle, y), ORANGE if row["title"] == focus else BLUE, f"{row['title']}: {words.level_with_sd(row)}"
        )


def _assign_lanes(spans: Sequence[tuple[int, int]], lanes: int) -> list[int | None]:
    """A lane for each span, so that those in one lane at most touch. Earlier spans come first if there is no room for
    all, and short ones lie inside long ones."""

    def packed(chosen: Sequence[int]) -> dict[int, int]:
        lane_of: dict[int, int] = {}
        for one in sorted(chosen, key=lambda number: spans[number][1] - spans[number][0]):
            (low, high), others = spans[one], lane_of.items()
            taken = {lane for other, lane in others if spans[other][0] < high and low < spans[other][1]}
            lane_of[one] = min(set(range(len(taken) + 1)) - taken)
        return lane_of

    kept: list[int] = []
    for number in range(len(spans)):
        if max(packed([*kept, number]).values()) < lanes:
            kept.append(number)
    lane_of = packed(kept)
    return [lane_of.get(number) for number in range(len(spans))]
