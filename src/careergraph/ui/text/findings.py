"""What the answers come to, in sentences. Every figure in them is a cell of a table."""

import pandas as pd

from careergraph.queries.answers import years_text
from careergraph.queries.compare import yearly_trend
from careergraph.ui.text import wording as words
from careergraph.ui.text.tables import listed

_NAMED = 3
_A_SPIKE = 1.25


def of_families(families: pd.DataFrame) -> list[str]:
    size = "people_now" if families["people_now"].notna().any() else "people"
    largest = [
        f"{row['family']} ({words.count(row[size])})"
        for row in words.plain_rows(families.dropna(subset=size).head(_NAMED))
    ]
    if len(largest) < 2:
        return ["The titles form one job family."] if len(families) == 1 else []
    return [f"The titles fall into {len(families):,} job families. The largest are {listed(largest)}."]


def of_all_flows(whole: pd.DataFrame) -> list[str]:
    sentences = []
    for row in words.plain_rows(whole):
        up, left, inside = (words.percent(row[name]) for name in ("up", "left", "filled_inside"))
        span = years_text(round(12 * row["years"])).removeprefix("a ")
        sentences.append(f"Over the last {span}, {up} of the people moved up each year, and {left} left.")
        if row["filled_inside"] is not None:
            sentences.append(f"{inside} of openings are filled from inside.")
    return sentences


def of_flows(flows: pd.DataFrame) -> list[str]:
    """The largest units that stand apart from their peers."""
    sentences = []
    for pattern, outcome, opening in (
        ("bottleneck|dead end", "up", "Few move up in a year from {}."),
        ("heavy losses", "left", "Many leave in a year from {}."),
    ):
        found = flows[flows["finding"].str.contains(pattern, na=False)]
        named = words.plain_rows(found.nlargest(_NAMED, "people_now"))
        if named:
            sentences.append(
                opening.format(listed(f"{words.unit(row)} ({words.percent(row[outcome])})" for row in named))
            )
    return sentences or ["No job stands clearly apart from its peers in how often its people move up or leave."]


def of_forecast(whole: pd.DataFrame, units: pd.DataFrame) -> list[str]:
    """Both are from `forecast_by_unit`."""
    sentences = []
    for row in words.plain_rows(whole):
        span = years_text(12 * row["year"])
        leavers = words.count_with_range(row, "leavers")
        sentences.append(f"Of {words.count(row['people_now'])} people now, expect {leavers} to leave next year.")
        if row["people_low"] == row["people_now"] == row["people_high"]:
            sentences.append(
                f"It takes {words.count(row['all_hires'])} hires to replace the leavers of the next "
                f"{span.removeprefix('a ')}."
            )
            continue
        hires = f"With {words.count(row['all_hires'])} hires" if row["all_hires"] else "With no hires"
        sentences.append(f"{hires}, there will be {words.count_with_range(row, 'people')} in {span}.")
    if dry := words.plain_rows(units.dropna(subset="finding").head(_NAMED)):
        sentences.append(f"Too few will come up from inside to fill {listed(map(words.unit, dry))}.")
    return sentences


def of_groups(comparison: pd.DataFrame) -> list[str]:
    whole = comparison[comparison["scope"] == "all"].nlargest(2 * _NAMED, "people")
    sentences = []
    for row in words.plain_rows(whole.sort_index()):
        sentence = (
            f"From the same job and tenure, people in the group {row['group']} {words.OUTCOMES[row['outcome']]} "
            f"{row['ratio']:.2f} times as often as those in {row['reference']} "
            f"({row['ratio_low']:.2f}-{row['ratio_high']:.2f})"
            + (", which is no clear difference." if row["ratio_low"] <= 1 <= row["ratio_high"] else ".")
        )
        sentences.append(f"{sentence} {_job_mix(row)}")
    drivers = words.plain_rows(comparison.dropna(subset="finding").query("outcome == 'up'").head(_NAMED))
    if drivers:
        where = listed(f"{words.job(row)} ({row['group']}, {row['ratio']:.2f})" for row in drivers)
        sentences.append(f"Differences in moving up are clearest in {where}.")
    elif (comparison["scope"] != "all").any():
        sentences.append("In moving up, no family or job clearly stands apart from the whole.")
    return sentences


def _job_mix(row: words.Row) -> str:
    crude = f"The crude ratio is {row['crude_ratio']:.2f}"
    part = row["from_job_mix"]
    if part is None or abs(part) < 0.05:
        return f"{crude}."
    if part < 0:
        return f"{crude}: which jobs people hold hides some of the difference."
    return f"{crude}, and {'all' if part >= 1 else f'{part:.0%}'} of that gap comes from which jobs people hold."


def of_years(comparison: pd.DataFrame) -> list[str]:
    sentences = []
    for outcome, subject in (("up", "moving up"), ("left", "leaving")):
        if (trend := yearly_trend(comparison, outcome)) is None:
            continue
        change, low, high = (f"{factor - 1:+.1%}" for factor in trend)
        verdict = "shows no clear trend"
        if not trend.low <= 1 <= trend.high:
            verdict = "is growing commoner" if trend.low > 1 else "is growing rarer"
        sentences.append(f"From the same job and tenure, {subject} {verdict}: {change} a year ({low} to {high}).")
        years = comparison[(comparison["outcome"] == outcome) & (comparison["ratio_low"] >= _A_SPIKE)]
        for row in words.plain_rows(years.nlargest(1, "ratio")):
            sentences.append(
                f"It was clearly higher in {row['group']}, at {row['ratio']:.2f} times the rate of {row['reference']}."
            )
    return sentences
