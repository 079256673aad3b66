"""Figures in words, the same in the terminal, the report and the explorer. A hidden or unknown figure is a dash."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from careergraph.options.settings import JOB_ATTRIBUTES
from careergraph.queries.answers import percent_text

Row = Mapping[Any, Any]
DASH = "-"


def plain_rows(frame: pd.DataFrame) -> list[dict[Any, Any]]:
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


def years(row: Row, prefix: str = "") -> str:
    """A wait: "~" marks an estimate, and "+" one that is too short because people were not followed for long."""
    if (months := row[prefix + "months"]) is None:
        return DASH
    return f"{'~' * row.get(prefix + 'estimated', False)}{months / 12:.1f}{'+' * row[prefix + 'cut_short']} y"


def wait(row: Row) -> str:
    """The typical wait, and the range of the middle half."""
    if row["months_low"] is None or row["months_low"] == row["months_high"]:
        return years(row)
    return f"{years(row)} ({row['months_low'] / 12:.1f}-{row['months_high'] / 12:.1f})"


def wait_marks(frame: pd.DataFrame) -> list[str]:
    marks = {
        "estimated": "~ marks an estimate: too few of those moves could be timed.",
        "cut_short": "+ marks a wait that may be longer: many were still in the job when its share was taken.",
    }
    timed = frame[frame.filter(like="months").notna().any(axis=1) & (frame.get("step", 1) != 0)]
    return [text for name, text in marks.items() if timed.filter(like=name).any(axis=None)]


def share_in_time(row: Row) -> str:
    if row["share"] is None:
        return DASH
    return percent(row["share"]) + (" of movers" if row["share_years"] is None else f" in {row['share_years']:g} y")


def share_columns(frame: pd.DataFrame) -> dict[str, str]:
    """The columns of `next` that hold shares over time, in order of time, with their headings."""
    years = {float(name[6:-1]): name for name in frame.columns if re.fullmatch(r"share_[\d.]+y", name)}
    if "share_years" in frame and frame["share_years"].notna().any():
        last = frame["share_years"].max()
        years |= {} if any(abs(last - year) < 0.5 for year in years if year <= last) else {last: "share"}
    return {name: f"{year:g} y" for year, name in sorted(years.items()) if frame[name].notna().any()}


def level_with_sd(row: Row) -> str:
    return level(row["level"]) + ("" if row["level_sd"] is None else f" ±{row['level_sd']:.1f}")


def job_details(row: Row) -> str:
    return ", ".join(row[label] for label in JOB_ATTRIBUTES if row.get(label))


def job(row: Row, beside: Row | None = None) -> str:
    """A job's name. Beside another job, its industry and size are given only if they differ."""
    is_same_place = beside is not None and job_details(row) == job_details(beside)
    return f"{row['title']} ({job_details(row)})" if job_details(row) and not is_same_place else str(row["title"])


def filled(rows: list[dict[Any, Any]]) -> set[str]:
    """The columns that hold anything."""
    return {name for row in rows for name, value in row.items() if value is not None}


def most_held(frame: pd.DataFrame, most: int) -> pd.DataFrame:
    """The rows with most people, in their own order."""
    return frame.loc[frame["people"].fillna(0).sort_values(ascending=False, kind="stable").index[:most].sort_values()]


def destination(row: Row, beside: Row | None = None) -> str:
    """What a row of `next` is."""
    if row["outcome"] != "moved":
        return {"other": "Other jobs", "left": "Left", "still there": "Still there"}[row["outcome"]]
    return job(row, beside) + (", at another employer" if row["same_title"] else "")


def route_name(steps: list[dict[Any, Any]]) -> str:
    first = steps[0]
    return str(first["route"]).capitalize() + (f" (also {first['also']})" if first["also"] else "")


def route_summary(steps: list[dict[Any, Any]]) -> str:
    last = steps[-1]
    if last["total_months"] is None:
        return f"to {last['title']}"
    how = "an estimated" if last["total_estimated"] else "about"
    return f"to {last['title']} in {how} {last['total_months'] / 12:.1f} years{' or more' * last['total_cut_short']}"


def weakest_step(steps: list[dict[Any, Any]]) -> str:
    step = next(row for row in steps if row["weakest"])
    how_many = share_in_time(step) if step["share"] is not None else "too few timed to give a share"
    return f"Weakest step: to {step['title']}, {how_many}."


def routes_of(frame: pd.DataFrame) -> list[list[dict[Any, Any]]]:
    routes: list[list[dict[Any, Any]]] = []
    for row in plain_rows(frame):
        if row["step"] == 0:
            routes.append([])
        routes[-1].append(row)
    return routes
