"""Figures in words, the same in the terminal, the report and the explorer. A hidden or unknown figure is a dash."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from careergraph.queries.answers import JOB_LABELS, percent_text, years_text

Row = Mapping[Any, Any]
DASH = "-"


def records(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    """Rows as plain values, with None for every kind of missing."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def count(value: float | None) -> str:
    return DASH if value is None else f"{value:,.0f}"


def percent(share: float | None) -> str:
    return DASH if share is None else percent_text(share)


def level(value: float | None) -> str:
    return DASH if value is None else f"{round(value, 1) + 0.0:.1f}"


def signed(change: float | None) -> str:
    return DASH if change is None else f"{round(change, 1) + 0.0:+.1f}"


def signed_percent(change: float | None) -> str:
    return DASH if change is None else f"{round(change, 2) + 0.0:+.0%}"


def years(months: float | None, estimated: bool = False) -> str:
    return DASH if months is None else "~" * estimated + f"{months / 12:.1f} y"


def wait(row: Row) -> str:
    """The typical wait, and the range of the middle half."""
    typical = years(row["months"], row.get("estimated", False))
    if row.get("months_low") is None or row["months_low"] == row["months_high"]:
        return typical
    return f"{typical} ({row['months_low'] / 12:.1f}-{row['months_high'] / 12:.1f})"


def share_in_time(row: Row) -> str:
    if row["share"] is None:
        return DASH
    return percent(row["share"]) + (" of movers" if row["share_years"] is None else f" in {row['share_years']:g} y")


def job(row: Row) -> str:
    details = [row[label] for label in JOB_LABELS if row.get(label)]
    return f"{row['title']} ({', '.join(details)})" if details else str(row["title"])


def destination(row: Row) -> str:
    """What a row of `next` is."""
    if row["outcome"] != "moved":
        return {"other": "Other jobs", "left": "Left", "still there": "Still there"}[row["outcome"]]
    return job(row) + (", at another employer" if row["same_title"] else "")


def route_name(steps: list[dict[Any, Any]]) -> str:
    first = steps[0]
    return str(first["route"]).capitalize() + (f" (also {first['also']})" if first["also"] else "")


def route_summary(steps: list[dict[Any, Any]]) -> str:
    last = steps[-1]
    if last["total_months"] is None:
        return f"to {last['title']}"
    return f"to {last['title']} in {'an estimated' if last['total_estimated'] else 'about'} {years_text(last['total_months'])}"


def weakest_step(steps: list[dict[Any, Any]]) -> str:
    step = next(row for row in steps if row["weakest"])
    how_many = share_in_time(step) if step["share"] is not None else "too few timed to give a share"
    return f"Weakest step: to {step['title']}, {how_many}."


def routes_of(frame: pd.DataFrame) -> list[list[dict[Any, Any]]]:
    routes: list[list[dict[Any, Any]]] = []
    for row in records(frame):
        if row["step"] == 0:
            routes.append([])
        routes[-1].append(row)
    return routes
