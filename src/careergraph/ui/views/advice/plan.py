"""Routes, and open posts."""

from dataclasses import replace

import pandas as pd

from careergraph.messages import Message
from careergraph.model.record import Record
from careergraph.options.questions import Plan
from careergraph.questions.asking import ask
from careergraph.questions.common.answers import Answer
from careergraph.questions.common.step_columns import holders
from careergraph.ui.charts.careers import frontier_drawing, timeline_drawing
from careergraph.ui.text import wording as words
from careergraph.ui.text.columns import PEOPLE, RAISE, step_legend
from careergraph.ui.text.tables import Cell, TextTable, text_table, worded
from careergraph.ui.views.advice.options import options_view
from careergraph.ui.views.view import EVERY_ROW, Section, View, Viewport

_MOST_ROUTES = 3


def view(record: Record, question: Plan, viewport: Viewport) -> View:
    if not (record.coverage.has_moves or question.ranks_posts or question.all or question.frontier):
        question = replace(question, shortlist=True, weights=None, method=None)  # there are no routes to show
    answer = ask(record, question)
    if question.ranks_posts or question.shortlist:
        return options_view(answer, record, viewport, question.shortlist)
    if question.all:
        return _from_every_job(answer, viewport)
    return _frontier(answer, viewport) if question.frontier else _routes(answer, question.aim or "", holders(record))


def _routes(answer: Answer, aim: str, holders: str) -> View:
    *found, (origin,) = words.routes_of(answer.table)
    wanted = [route for route in found if route[0]["route"] == aim]
    distinct = distinct_routes(found)
    shown = wanted or distinct[:_MOST_ROUTES]
    remarks = [
        "No route stands out in that way here, so these are the main ones." if aim and found and not wanted else None,
        _legend(shown),
        Message(f"Showing {len(shown)} of {len(found)} routes.", EVERY_ROW)
        if len(shown) < len(distinct) and not wanted
        else None,
    ]
    advice = [
        _first_step(route, holders, answer.is_in_the_job)
        for route in shown[:1]
        if not route[0]["long_shot"] and route[0]["route"] in ("recommended", aim)
    ]
    return View(
        f"Routes from {words.job(origin)}",
        answer,
        [Section(_route(route), f"{words.route_name(route)}: {words.route_summary(route)}") for route in shown],
        sentences=[f"From {words.standing(origin)}.", *advice, *answer.verdicts],
        remarks=remarks,
        draw=lambda: timeline_drawing(shown),
    )


def distinct_routes(routes: list[list[words.Row]]) -> list[list[words.Row]]:
    """The routes, without those that are only the beginning of an earlier one."""
    paths = [[(row["job"], row["title"]) for row in route] for route in routes]
    return [route for at, route in enumerate(routes) if all(path[: len(route)] != paths[at] for path in paths[:at])]


def _legend(routes: list[list[words.Row]]) -> str | None:
    if not routes:
        return None
    steps = pd.DataFrame([row for route in routes for row in route[1:]])
    return " ".join([step_legend(steps), *words.marks(steps.drop(columns="direction"))])


def _frontier(answer: Answer, viewport: Viewport) -> View:
    *found, (origin,) = words.routes_of(answer.table)
    shown = found[: viewport.rows]
    more = Message(f"Showing {len(shown)} of {len(found)} routes.", EVERY_ROW) if len(shown) < len(found) else None
    return View(
        f"Routes from {words.job(origin)} that no other beats",
        answer,
        [Section(_in_brief(shown, names_origins=False))] if shown else [],
        sentences=[f"From {words.standing(origin)}.", *answer.verdicts],
        remarks=[more],
        draw=lambda: frontier_drawing(answer.table),
    )


def _first_step(route: list[words.Row], holders: str, is_in_the_job: bool) -> str:
    step = route[1]
    pay = f", where typical pay is {words.count(step['pay'])}" if step["pay"] else ""
    first = (
        "The step to look at first" if is_in_the_job else "First go back to that work. From there, the step to look at"
    )
    sentence = f"{first} is {step['title']}{pay}."
    if step["share"] is None:
        return sentence
    if step["share_years"] is None:
        return f"{sentence} About {words.percent(step['share'])} of those who move on from this job go there."
    within = f"within {step['share_years']:g} years"
    return f"{sentence} About {words.percent(step['share'])} of {holders} get there {within}."


def _from_every_job(answer: Answer, viewport: Viewport) -> View:
    frame = answer.table
    first_steps = frame[frame["step"] == 1].sort_values("people", ascending=False, kind="stable")
    route = (frame["step"] == 0).cumsum()
    busiest = [words.routes_of(frame[route == route[row]])[0] for row in first_steps.index[: viewport.rows]]
    more = Message(
        f"{len(first_steps):,} of {route.max():,} jobs have a route. These are the most travelled.", EVERY_ROW
    )
    return View("The most travelled routes", answer, [Section(_in_brief(busiest))], remarks=[more])


def _route(route: list[words.Row]) -> TextTable:
    """Its legend says what each step borrows and needs."""
    figures = {
        "Wait": words.wait,
        "Share": words.share_in_time,
        "People": PEOPLE,
        "Level": worded(words.signed, "level_change"),
        "Pay": worded(words.count, "pay"),
        "Raise": RAISE,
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


def _in_brief(routes: list[list[words.Row]], names_origins: bool = True) -> TextTable:
    firsts = pd.DataFrame(
        {**own[1], "origin": words.job(own[0]), "job": own[0]["job"], "time": words.route_years(own)}
        | {"path": " > ".join(row["title"] for row in own[1:]), "pay": own[-1]["pay"], "end_level": own[-1]["level"]}
        for own in routes
    )
    names: dict[str, Cell] = {"From": "origin"} if names_origins else {}
    figures: dict[str, Cell] = {"First step": words.share_in_time, "Time": "time"}
    if not names_origins:
        figures |= {"Level": worded(words.level, "end_level"), "Pay": worded(words.count, "pay")}
    return text_table(
        firsts, names | {"Route": "path", "Beware": lambda row: words.route_warning(row) or None}, figures
    )
