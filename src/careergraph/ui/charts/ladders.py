"""A ladder drawn as a ladder, and two employers' ladders side by side."""

from functools import partial
from string import ascii_uppercase
from typing import Any

import altair as alt
import pandas as pd

from careergraph.options.questions import RANKERS
from careergraph.ui.charts.drawing import BLUE, DASHES, FAINT, MUTED, ORANGE, ChartRows, Drawing, layer, plain
from careergraph.ui.charts.layout import SLOTS, assign_slots, first_apart, spread
from careergraph.ui.text import wording as words

MOST_TITLES = 16
MOST_ARROWS = 20
_LABEL_PIXELS = 19
_ARROWS_END, _LABELS_BEGIN = 0.5, 0.55


def _x(field: str = "x") -> alt.X:
    return alt.X(f"{field}:Q", axis=None, scale=alt.Scale(domain=[0, 1]))


def _y(field: str, title: str) -> alt.Y:
    ends = alt.Scale(domain=alt.ExprRef("[bottom, top]"), nice=False, zero=False)
    return alt.Y(f"{field}:Q", title=title, scale=ends, axis=alt.Axis(tickMinStep=1, format="d", grid=False))


def _ladder_design(ranker: str) -> Any:
    def y(field: str = "level") -> alt.Y:
        return _y(
            field, "Level (a typical promotion is 1)" if ranker == "robust" else f"Level, in the units of {ranker}"
        )

    titles, steps = layer("titles"), layer("steps")
    tones = alt.Scale(domain=["up", "sideways", "down"], range=["#6d9fd1", "#98a4b0", "#d9a05f"])
    tone = alt.Color("direction:N", scale=tones)
    dash = alt.StrokeDash(
        "direction:N", scale=alt.Scale(domain=["up", "sideways", "down"], range=[DASHES[0], DASHES[2], DASHES[1]])
    )
    about, href = alt.Tooltip("about:N"), alt.Href("link:N")
    heads = steps.transform_calculate(
        angle="atan2((datum.x2 - datum.x) * width, (datum.y2 - datum.y) / (top - bottom) * height) * 180 / PI"
    )
    waits = steps.transform_filter("datum.wait != null && width > 420").encode(
        _x("middle_x"), y("middle_y"), text="wait:N"
    )
    beside: dict[str, Any] = {
        "fontSize": 11,
        "align": alt.ExprRef("datum.x2 < datum.x ? 'right' : 'left'"),
        "dx": alt.ExprRef("datum.x2 < datum.x ? -9 : 9"),
        "dy": alt.ExprRef("datum.x2 == datum.x ? 0 : 7"),
    }
    return alt.layer(
        titles.mark_rule(color=FAINT, strokeDash=[2, 2], aria=False).encode(_x(), y(), x2=alt.datum(_ARROWS_END)),
        titles.mark_rule(color=FAINT, strokeDash=[2, 2], aria=False).encode(
            _x("edge"), y(), x2=alt.datum(_LABELS_BEGIN - 0.005), y2="label_y:Q"
        ),
        steps.mark_rule().encode(
            _x(),
            y("y"),
            tone,
            dash,
            about,
            x2="x2:Q",
            y2="y2:Q",
            strokeWidth=alt.StrokeWidth("thickness:Q", scale=None),
        ),
        heads.mark_point(shape="triangle-up", filled=True, opacity=1, aria=False).encode(
            _x("head_x"),
            y("head_y"),
            alt.Fill("direction:N", scale=tones, legend=None),
            angle=alt.Angle("angle:Q", scale=None),
            size=alt.Size("head:Q", scale=None),
        ),
        titles.mark_rule(color=MUTED, strokeWidth=1, xOffset=-15, x2Offset=-15, aria=False).encode(
            _x(), y("low"), y2="high:Q"
        ),
        *(
            titles.mark_tick(color=MUTED, orient="horizontal", xOffset=-15, size=6, aria=False).encode(_x(), y(end))
            for end in ("low", "high")
        ),
        titles.mark_circle(opacity=1, stroke="white", strokeWidth=1.5).encode(
            _x(),
            y(),
            about,
            href,
            size=alt.Size("size:Q", scale=None),
            fill=alt.when("datum.is_focus").then(alt.value(ORANGE)).otherwise(alt.value(BLUE)),
        ),
        titles.mark_text(color="white", fontSize=10, fontWeight="bold", dy=0.5, aria=False).encode(
            _x(), y(), about, href, text="letter:N"
        ),
        waits.mark_text(**beside, stroke="white", strokeWidth=3, aria=False),
        waits.mark_text(**beside, color=MUTED, aria=False),
        titles.mark_text(
            align="left",
            limit=alt.ExprRef(f"width * {1 - _LABELS_BEGIN}"),
            fontWeight=alt.ExprRef("datum.is_focus ? 'bold' : 'normal'"),
        ).encode(_x("label_x"), y("label_y"), about, href, text="label:N"),
    ).resolve_scale(fill="independent")


_LADDER_DESIGNS = {ranker: partial(_ladder_design, ranker) for ranker in RANKERS}


def _frame(levels: list[float], margins: list[float], count: int) -> tuple[float, float, int, float]:
    """The bottom and top of the axis, the height in pixels, and the levels that one label takes."""
    bottom, top = min(levels) - max(margins) - 0.2, max(levels) + max(margins) + 0.2
    height = int(min(max(85 * (top - bottom), 2 * _LABEL_PIXELS * count, 220), 640))
    return bottom, top, height, _LABEL_PIXELS * (top - bottom) / height


def _label_heights(levels: list[float], gap: float, bottom: float, top: float) -> list[float]:
    heights = spread(levels, gap)
    shift = max(bottom + gap / 2 - min(heights), 0) - max(max(heights) - top + gap / 2, 0)
    return [height + shift for height in heights]


def _about_title(row: words.Row, level: str = "level") -> str:
    height = words.level_with_sd(row) if level == "level" else words.level(row[level])
    people = "" if row["people"] is None else f", {words.count(row['people'])} people"
    pay = "" if row["pay"] is None else f", pay {words.count(row['pay'])}"
    return plain(f"{row['title']}: level {height}{people}{pay}")


def drawn_titles(titles: pd.DataFrame, focus: str | None = None) -> pd.DataFrame:
    """The most held titles of one ladder: that of the focus, or else the largest."""
    titles = titles.dropna(subset="level")
    weight = titles["people"].fillna(0) + 10**12 * (titles["title"] == focus)
    titles = titles.loc[weight.sort_values(ascending=False, kind="stable").index]
    titles = titles[titles["ladder"].isin(titles["ladder"].head(1))].head(MOST_TITLES)
    is_known = titles["people"].notna() | (titles["title"] == focus)
    return titles[is_known] if is_known.sum() >= 6 else titles


def ladder_drawing(
    titles: pd.DataFrame, steps: pd.DataFrame, ranker: str, focus: str | None = None, link: Any = None
) -> Drawing | None:
    drawn = drawn_titles(titles, focus)
    steps = steps[
        steps["from_title"].isin(drawn["title"])
        & steps["to_title"].isin(drawn["title"])
        & steps["ladder"].isin(drawn["ladder"])
    ]
    arrows = _main_arrows(words.plain_rows(steps.dropna(subset="people")))
    linked = drawn["title"].isin([focus, *(row[end] for row in arrows for end in ("from_title", "to_title"))])
    nodes = words.plain_rows(drawn[linked] if focus and linked.sum() >= 4 else drawn)
    if len(nodes) < 2:
        return None
    number = {row["title"]: i for i, row in enumerate(nodes)}
    levels, margins = [row["level"] for row in nodes], [min(row["level_sd"] or 0, 1.5) for row in nodes]
    bottom, top, height, gap = _frame(levels, margins, len(nodes))
    busiest, most_held = max([1, *(row["people"] for row in arrows)]), max(row["people"] or 1 for row in nodes)
    edges = [(number[row["from_title"]], number[row["to_title"]], (row["people"] / busiest) ** 0.5) for row in arrows]
    x = [(slot + 0.4) / SLOTS * _ARROWS_END for slot in assign_slots(levels, edges, 2.2 * gap)]

    rows: ChartRows = []
    for row, (a, b, weight) in zip(arrows, edges, strict=True):
        # Of two arrows between the same titles, the one that goes down steps aside.
        aside = 0.02 * (levels[b] < levels[a] and any(edge[:2] == (b, a) for edge in edges))
        ends = {"x": x[a] - aside, "y": levels[a], "x2": x[b] - aside, "y2": levels[b]}
        along = {
            f"{name}_{axis}": ends[axis] + part * (ends[f"{axis}2"] - ends[axis])
            for name, part in (("head", 0.62), ("middle", 0.4))
            for axis in "xy"
        }
        about = f"{row['from_title']} to {row['to_title']}: {words.count(row['people'])} people"
        about += "" if row["months"] is None else f", {words.share_in_time(row)}, wait {words.years(row)}"
        wait = words.years(row) if row["months"] is not None and row["direction"] == "up" else None
        looks = {
            "thickness": 1 + 6 * weight,
            "head": 70 + 260 * weight,
            "direction": row["direction"],
        }
        rows.append(ends | along | looks | {"about": plain(about), "wait": wait})
    labelled = [row for row in rows if row["wait"]]
    spots = [
        *((at - 0.04, level) for at, level in zip(x, levels, strict=True)),
        *((row["middle_x"] - 0.08 * (row["x2"] < row["x"]), row["middle_y"]) for row in labelled),
    ]
    for row, is_clear in zip(labelled, first_apart(spots, 0.065, 0.75 * gap)[len(nodes) :], strict=True):
        row["wait"] = row["wait"] if is_clear else None

    # Several titles may stand level, so a letter ties each dot to its name.
    from_top = sorted(range(len(nodes)), key=lambda i: levels[i])[::-1]
    letters = [ascii_uppercase[from_top.index(i)] for i in range(len(nodes))]
    points = [
        {
            **{
                "letter": letters[i],
                "label": f"{letters[i]}\u2002{plain(row['title'])}",
                "about": _about_title(row),
                "link": link and link(row),
                "is_focus": row["title"] == focus,
            },
            **{"x": x[i], "level": levels[i], "low": levels[i] - margins[i], "high": levels[i] + margins[i]},
            **{
                "size": 250 + 260 * ((row["people"] or 0) / most_held) ** 0.5,
                "edge": _ARROWS_END,
                "label_x": _LABELS_BEGIN,
                "label_y": label_y,
            },
        }
        for i, (row, label_y) in enumerate(zip(nodes, _label_heights(levels, gap, bottom, top), strict=True))
    ]
    title = ", ".join(filter(None, [nodes[0]["organization"], focus and f"around {focus}"])) or "The ladder"
    return Drawing(
        _LADDER_DESIGNS[ranker], {"titles": points, "steps": rows}, plain(title), height, {"bottom": bottom, "top": top}
    )


def _main_arrows(steps: ChartRows) -> ChartRows:
    """Each title's busiest way in and way out, then other moves that are not small beside those. Busiest first."""
    most = {(end, row[end]): row["people"] for row in reversed(steps) for end in ("from_title", "to_title")}

    def standing(row: words.Row) -> float:
        parts = [row["people"] / most[end, row[end]] for end in ("from_title", "to_title")]
        return float(max(parts) if row["direction"] == "up" else min(parts))

    chosen = sorted((row for row in steps if standing(row) >= 0.25), key=lambda row: -standing(row))[:MOST_ARROWS]
    return sorted(chosen, key=lambda row: -row["people"])


def _comparison_design() -> Any:
    def y(field: str = "level") -> alt.Y:
        return _y(field, "Market level")

    titles, about = layer("titles"), alt.Tooltip("about:N")
    return alt.layer(
        layer("pairs").mark_rule(color=FAINT, strokeWidth=1.5, aria=False).encode(_x(), y(), x2="x2:Q", y2="level2:Q"),
        titles.mark_rule(color=FAINT, strokeDash=[2, 2], aria=False).encode(_x(), y(), x2="label_x:Q", y2="label_y:Q"),
        titles.mark_point(filled=True, size=90, opacity=1).encode(
            _x(),
            y(),
            about,
            alt.Color("organization:N", sort=None, scale=alt.Scale(range=[BLUE, ORANGE])),
            alt.Shape("organization:N", sort=None, legend=alt.Legend(labelLimit=140)),
        ),
        titles.mark_text(
            align=alt.ExprRef("datum.x < 0.5 ? 'right' : 'left'"), limit=alt.ExprRef("width * 0.37")
        ).encode(_x("label_x"), y("label_y"), about, text="title:N"),
    )


def comparison_drawing(titles: pd.DataFrame) -> Drawing:
    """Two employers' titles on the market scale. A line joins a title that both have."""
    sides = [
        words.plain_rows(own.sort_values("people", ascending=False, kind="stable").head(MOST_TITLES))
        for _, own in titles.groupby("organization", sort=False)
    ]
    bottom, top, height, gap = _frame(
        [row["market_level"] for rows in sides for row in rows], [0.1], max(map(len, sides))
    )
    points = [
        {
            "title": plain(row["title"]),
            "organization": plain(row["organization"]),
            "about": _about_title(row, "market_level"),
        }
        | {"x": x, "level": row["market_level"], "label_x": label_x, "label_y": label_y}
        for rows, x, label_x in zip(sides, (0.44, 0.56), (0.38, 0.62), strict=True)
        for row, label_y in zip(
            rows, _label_heights([row["market_level"] for row in rows], gap, bottom, top), strict=True
        )
    ]
    there = {row["title"]: row["market_level"] for row in sides[1]}
    pairs = [
        {"x": 0.44, "x2": 0.56, "level": row["market_level"], "level2": there[row["title"]]}
        for row in sides[0]
        if row["title"] in there
    ]
    title = plain(f"{sides[0][0]['organization']} and {sides[1][0]['organization']}")
    return Drawing(
        _comparison_design, {"titles": points, "pairs": pairs}, title, height, {"bottom": bottom, "top": top}
    )
