"""Flows, forecasts and comparisons as tables in words."""

from functools import partial

import pandas as pd

from careergraph.queries.answers import years_text
from careergraph.ui.text import wording as words
from careergraph.ui.text.tables import Cell, TextTable, text_table, worded

_FINDINGS = (
    "A bottleneck's people move up clearly less often than its peers' do, a dead end's hardly at all, and heavy losses "
    "are clearly more leavers."
)
_BORROWED = "~ marks an estimate: few or none went that way, so it leans on the other rows."
_COUNT_BEHIND = {"up": "moved_up", "sideways": "moved_sideways", "down": "moved_down", "left": "leavers"}


def flows(frame: pd.DataFrame) -> TextTable:
    shares = {name.title(): partial(_yearly_share, name=name) for name in _COUNT_BEHIND}
    return text_table(
        frame,
        {unit_heading(frame): words.unit, "Finding": "finding"},
        {"Now": worded(words.count, "people_now"), **shares, "Filled inside": worded(words.percent, "filled_inside")},
        _FINDINGS if frame["finding"].notna().any() else None,
        None if frame[list(_COUNT_BEHIND.values())].fillna(0).all(axis=None) else _BORROWED,
    )


def _yearly_share(row: words.Row, name: str) -> str:
    return "~" * (not row[_COUNT_BEHIND[name]]) + words.percent(row[name])


def unit_heading(frame: pd.DataFrame) -> str:
    return next(
        (heading for name, heading in (("title", "Job"), ("family", "Family"), ("band", "Band")) if name in frame), ""
    )


def forecast_by_unit(frame: pd.DataFrame) -> pd.DataFrame:
    """A row for each unit: its last year's people, its first year's flows, and all its hires."""
    if frame.empty:
        return frame.assign(people_now=0, all_hires=0)
    now, first, last = (frame[frame["year"] == year].reset_index(drop=True) for year in (0, 1, frame["year"].max()))
    unit = (frame["year"] == 0).cumsum() - 1
    return last.assign(
        **first.filter(regex="^(leavers|hires)"),
        people_now=now["people"],
        all_hires=frame["hires"].groupby(unit).sum(),
        finding=frame["finding"].groupby(unit).first(),
    )


def forecast(units: pd.DataFrame) -> TextTable:
    """`units` is from `forecast_by_unit`."""
    span = years_text(12 * units["year"].max()) if len(units) else ""
    return text_table(
        units,
        {unit_heading(units): words.unit, "Finding": "finding"},
        {
            "Now": worded(words.count, "people_now"),
            f"In {span}": partial(words.count_with_range, name="people"),
            "Leavers next year": partial(words.count_with_range, name="leavers"),
            "Hires next year": partial(words.count_with_range, name="hires") if units["hires"].any() else "",
            f"Hires in {span}": worded(words.count, "all_hires") if units["hires"].any() else "",
        },
        "Ranges are 90%.",
        "A pipeline runs dry where a job is mostly filled from inside, and clearly too few will come up to it."
        if units["finding"].notna().any()
        else None,
    )


def comparison(frame: pd.DataFrame) -> TextTable:
    names: dict[str, Cell] = {
        "Where": lambda row: row["title"] and words.job(row),
        "Group": "group",
        "Outcome": lambda row: words.OUTCOMES[row["outcome"]],
        "Finding": "finding",
    }
    figures = {
        "Like for like": words.ratio_with_range,
        "Crude": lambda row: f"{row['crude_ratio']:.2f}",
        "People": worded(words.count, "people"),
    }
    legend = (
        f"Each ratio is to {frame['reference'].iloc[0]}, with its 90% range. Like for like compares people in the same "
        "job and tenure."
        if len(frame)
        else None
    )
    return text_table(frame, names, figures, legend)
