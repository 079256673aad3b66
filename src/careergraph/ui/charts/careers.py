"""What becomes of people in a job, routes as timelines, and the trade-off frontier."""

from typing import Any

import altair as alt
import pandas as pd

from careergraph.ui.charts.drawing import BLUE, DASHES, FAINT, MUTED, ORANGE, ChartRows, Drawing, layer, plain
from careergraph.ui.text import wording as words

_OUTCOMES = {"still_there": "Still there", "moved": "Moved on", "left": "Left"}
MOST_ROUTES = 6


def _curve_design() -> Any:
    names = list(_OUTCOMES.values())
    lines = layer().encode(
        alt.X(
            "years:Q", title="Years in the job", axis=alt.Axis(tickMinStep=1, format="d"), scale=alt.Scale(nice=False)
        ),
        alt.Y("share:Q", title=None, axis=alt.Axis(format="%", tickCount=5), scale=alt.Scale(domain=[0, 1])),
    )
    return alt.layer(
        lines.mark_line(strokeWidth=2.5).encode(
            alt.Color("outcome:N", scale=alt.Scale(domain=names, range=[MUTED, BLUE, ORANGE])),
            alt.StrokeDash(
                "outcome:N",
                scale=alt.Scale(domain=names, range=[DASHES[2], DASHES[0], DASHES[1]]),
                legend=alt.Legend(symbolType="stroke", symbolSize=500),
            ),
        ),
        lines.mark_circle(size=200, opacity=0, aria=False).encode(tooltip="about:N"),
    )


def curve_drawing(curve: pd.DataFrame, job: str) -> Drawing | None:
    rows = [
        {
            "years": row["months"] / 12,
            "share": row[column],
            "outcome": name,
            "about": f"{name} after {row['months']:.0f} months: {words.percent(row[column])}",
        }
        for row in words.plain_rows(curve)
        for column, name in _OUTCOMES.items()
    ]
    return Drawing(_curve_design, {"rows": rows}, plain(f"What became of people in {job}")) if len(curve) > 1 else None


def _feeders_design() -> Any:
    rows = layer().encode(
        alt.X("share:Q", title="Share of those who moved here", axis=alt.Axis(format="%", tickCount=5)),
        alt.Y("job:N", sort=None, title=None, axis=alt.Axis(labelLimit=260)),
    )
    return rows.mark_bar(color=BLUE).encode(tooltip="about:N")


def feeders_drawing(feeders: pd.DataFrame, job: str) -> Drawing | None:
    rows = [
        {
            "job": plain(words.destination(row)),
            "share": row["share_of_arrivals"],
            "about": f"{words.count(row['people'])} people",
        }
        for row in words.plain_rows(feeders.dropna(subset="share_of_arrivals"))
    ]
    return (
        Drawing(_feeders_design, {"rows": rows}, plain(f"Where people came from, to {job}"), 26 * len(rows))
        if rows
        else None
    )


def _timeline_design() -> Any:
    def x(field: str) -> alt.X:
        axis = alt.Axis(tickMinStep=1, format="d", orient="top")
        return alt.X(
            f"{field}:Q",
            title="Years from now, at typical waits",
            axis=axis,
            scale=alt.Scale(domain=alt.ExprRef("[0, years]"), nice=False),
        )

    y = alt.Y("line:Q", axis=None, scale=alt.Scale(domain=alt.ExprRef("[lines, -0.3]"), nice=False, zero=False))
    steps, about = layer("steps"), alt.Tooltip("about:N")
    on_left = "datum.end > years / 2"
    return alt.layer(
        layer("routes")
        .mark_text(align="left", fontWeight="bold", fontSize=13, limit=alt.ExprRef("width"))
        .encode(x("start"), y, text="name:N"),
        steps.mark_rule(
            strokeWidth=7, color="#9dbfe2", strokeDash=alt.ExprRef("datum.estimated ? [3, 3] : [1, 0]")
        ).encode(x("start"), y, about, x2="end:Q"),
        steps.mark_circle(size=130, opacity=1, color=BLUE).encode(x("end"), y, about),
        steps.mark_text(
            align=alt.ExprRef(f"{on_left} ? 'right' : 'left'"),
            dx=alt.ExprRef(f"{on_left} ? 4 : 11"),
            dy=alt.ExprRef(f"{on_left} ? -13 : 0"),
            limit=alt.ExprRef("width * max(datum.end / years, 1 - datum.end / years) - 14"),
        ).encode(x("end"), y, about, text="title:N"),
    )


def timeline_drawing(plan: pd.DataFrame) -> Drawing | None:
    """Each bar is the wait for a step, and ends where that job begins."""
    routes = [route for route in words.routes_of(plan) if len(route) > 1 and route[-1]["total_months"] is not None][
        :MOST_ROUTES
    ]
    names: ChartRows = []
    steps: ChartRows = []
    line = 0.0
    for route in routes:
        names.append({"name": words.route_name(route) if len(routes) > 1 else "", "start": 0, "line": line})
        for row in route[1:]:
            line += 1
            about = (
                f"{words.job(row)}: wait {words.wait(row)}, {words.share_in_time(row)}, "
                f"{words.count(row['people'])} people"
            )
            span = {"start": (row["total_months"] - row["months"]) / 12, "end": row["total_months"] / 12}
            steps.append(
                span
                | {"line": line, "title": plain(row["title"]), "about": plain(about), "estimated": row["estimated"]}
            )
        line += 1.2
    if not routes:
        return None
    params = {"years": max(step["end"] for step in steps) * 1.04, "lines": line - 0.6}
    return Drawing(
        _timeline_design,
        {"routes": names, "steps": steps},
        plain(f"Routes from {routes[0][0]['title']}"),
        int(30 * line),
        params,
    )


def _frontier_design() -> Any:
    points = layer().encode(alt.X("years:Q", title="Years, at typical waits"), alt.Y("gain:Q", title="Levels gained"))
    return alt.layer(
        points.transform_filter("datum.leads").mark_line(interpolate="step-after", color=FAINT, aria=False),
        points.mark_point(filled=True, size=170, opacity=0.9, stroke="white").encode(
            tooltip="about:N",
            href="link:N",
            color=alt.when("datum.chosen").then(alt.value(ORANGE)).otherwise(alt.value(BLUE)),
            shape=alt.when("datum.chosen").then(alt.value("diamond")).otherwise(alt.value("circle")),
        ),
    )


def frontier_drawing(frontier: pd.DataFrame, chosen: str | None = None, link: Any = None) -> Drawing | None:
    routes = [
        route
        for route in words.routes_of(frontier)
        if route[-1]["total_months"] is not None and route[0]["level"] is not None
    ]
    rows, highest = [], float("-inf")
    for route in sorted(routes, key=lambda route: route[-1]["total_months"]):
        gain, name = route[-1]["level"] - route[0]["level"], route[0]["route"]
        about = plain(" > ".join(row["title"] for row in route[1:]) or "Stay")
        rows.append(
            {"years": route[-1]["total_months"] / 12, "gain": gain, "about": about, "leads": gain > highest}
            | {"chosen": name == chosen, "link": link(name) if link and len(route) > 1 else None}
        )
        highest = max(highest, gain)
    return (
        Drawing(_frontier_design, {"rows": rows}, plain(f"Time against level, from {routes[0][0]['title']}"))
        if len(rows) > 1
        else None
    )
