"""Moves and routes as tables in words."""

from dataclasses import replace
from functools import partial

import pandas as pd

from careergraph.ui.text import wording as words
from careergraph.ui.text.tables import Cell, TextTable, text_table, worded

_PEOPLE, _RAISE = worded(words.count, "people"), worded(words.signed_percent, "pay_change")


def step_legend(frame: pd.DataFrame) -> str:
    share = (
        "of the people in the job before, those who had taken this step by then"
        if frame["share_years"].notna().any()
        else "of those who moved on from the job before"
    )
    sentences = [f"Share: {share}."]
    if frame["months"].notna().any():
        sentences.append("Wait: when half of those who ever take it have done so (and the middle half).")
    if frame["pay_change"].notna().any():
        sentences.append("Raise: what the movers themselves got.")
    return " ".join([*sentences, "These describe what people did, not one person's chances."])


def steps(frame: pd.DataFrame) -> TextTable:
    names = {"From": "from_title", "To": "to_title", "Move": "direction"}
    figures = {"People": _PEOPLE, "Share": words.share_in_time, "Wait": words.wait, "Raise": _RAISE}
    return text_table(frame, names, figures, step_legend(frame))


def destinations(frame: pd.DataFrame) -> TextTable:
    horizons = words.share_columns(frame)
    shares: dict[str, Cell] = {heading: partial(words.share, name=name) for name, heading in horizons.items()}
    shares = (
        shares | {"90% range": words.share_range}
        if shares
        else {"Of movers": partial(words.share, name="share_of_movers")}
    )
    legend = (
        "Each share is of everyone in the job, by that many years. Wait: when half of those who ever go there have "
        f"gone. The range is of the share at {frame['share_years'].max():g} years."
    )
    return text_table(
        frame,
        {"Went to": words.destination, "Move": "direction"},
        {"People": _PEOPLE, "Wait": words.years, "Raise": _RAISE, **shares},
        legend if horizons else None,
    )


def feeders(frame: pd.DataFrame) -> TextTable:
    figures = {
        "People": _PEOPLE,
        "Of arrivals": worded(words.percent, "share_of_arrivals"),
        "Share": words.share_in_time,
        "Wait": words.wait,
    }
    return text_table(
        frame,
        {"Came from": words.destination, "Move": "direction"},
        figures,
        step_legend(frame) if frame["share"].notna().any() else None,
    )


def first_destinations(frame: pd.DataFrame) -> TextTable:
    figures = {"People": _PEOPLE, "Share": words.share_in_time, "Wait": words.years}
    return text_table(frame, {"From": "origin_title", "Most often to": "title"}, figures)


def route(route: list[words.Row]) -> TextTable:
    """Its legend says what each step borrows and needs."""
    figures = {
        "Wait": words.wait,
        "Share": words.share_in_time,
        "People": _PEOPLE,
        "Level": worded(words.signed, "level_change"),
        "Pay": worded(words.count, "pay"),
        "Raise": _RAISE,
    }
    table = text_table(
        pd.DataFrame(route[1:]),
        {"Step": lambda row: f"{row['step']}. {words.job(row, route[row['step'] - 1])}"},
        figures,
    )
    lines = [
        text
        for row in route[1:]
        for text in (words.borrowing(row), words.needs(row) and f"{row['title']}. {words.needs(row)}")
        if text
    ]
    return replace(table, legend=[*lines, words.weakest_step(route)] if len(route) > 2 else lines)


def routes_in_brief(routes: list[list[words.Row]]) -> TextTable:
    firsts = pd.DataFrame(
        {**own[1], "origin": words.job(own[0]), "job": own[0]["job"], "time": words.route_years(own)}
        | {"path": " > ".join(row["title"] for row in own[1:])}
        for own in routes
    )
    return text_table(firsts, {"From": "origin", "Route": "path"}, {"First step": words.share_in_time, "Time": "time"})


def posts(frame: pd.DataFrame) -> TextTable:
    names: dict[str, Cell] = {
        "Post": lambda row: f"{row['rank']}. {row['post']}",
        "Matched to": lambda row: words.job(row) if row["title"] and row["title"] != row["post"] else None,
        "Why": "reasons",
    }
    return replace(text_table(frame, names, {"Pay": worded(words.count, "pay")}), legend=[])
