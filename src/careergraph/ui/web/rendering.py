"""Rendering the HTML templates. Every value is escaped unless it is a chart that was drawn here."""

from functools import cache
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from careergraph import __version__
from careergraph.messages import Fields, Message
from careergraph.ui.charts.drawing import PHONE_WIDTH, WIDTH, Drawing
from careergraph.ui.text import wording
from careergraph.ui.text.columns import LEVEL_LEGEND
from careergraph.ui.text.definitions import definitions
from careergraph.ui.text.templates import templates_of
from careergraph.ui.views.account import account_lines

_QUESTION_FIELDS = Fields(
    {
        "target": "What if we reach a headcount?",
        "leaving": "What if leaving changes?",
        "promotion": "What if moving up changes?",
        "require": "Limits",
        "education": "Education",
        "avoid": "Keep out of",
        "to": "Goal",
        "within": "Within years",
        "tenure": "Years in it",
        "years": "Years ahead",
    },
    {},
)
START_FIELDS = Fields(
    options={
        "layout": "Each row is",
        "day_first": "Day first",
        "month_first": "Month first",
        "encoding": "Encoding",
        "sheet": "Sheets",
        "as_of": "Last day",
        "roster_date": "Roster dates",
    },
    roles={
        "person": "Person",
        "title": "Job title",
        "organization": "Employer",
        "start": "Start of the job",
        "end": "End of the job",
        "date": "Date of the change or roster",
        "exit": "Leaving date",
        "action": "Kind of change",
        "salary": "Pay",
        "grade": "Grade",
        "family": "Job family",
        "exit_reason": "Reason for leaving",
        "weight": "Sampling weight",
    },
)


def for_page(message: str, fields: Fields = _QUESTION_FIELDS) -> str:
    """A message as it is worded for somebody who has a form, and no command line."""
    text = Message(message).worded(fields)
    return text[:1].upper() + text[1:]


def error_for_page(message: str, fields: Fields = _QUESTION_FIELDS) -> str:
    """Unlike a note, an error must say something even if it is all about options that the form lacks."""
    return for_page(message, fields) or str(message)


@cache
def static_text(name: str) -> str:
    return (files("careergraph.ui.web") / "static" / name).read_text(encoding="utf-8")


def _svg(drawing: Drawing, width: int = WIDTH) -> Markup:
    return Markup(drawing.svg(width))  # Vega escapes the text in it


@cache
def _environment() -> jinja2.Environment:
    environment = templates_of("careergraph.ui.web")
    environment.globals.update(
        words=wording,
        account_lines=account_lines,
        for_page=for_page,
        error_for_page=error_for_page,
        level_legend=LEVEL_LEGEND,
        definitions=definitions,
        phone_width=PHONE_WIDTH,
        svg=_svg,
        version=__version__,
        style=Markup(static_text("style.css")),
    )
    environment.filters["for_page"] = for_page
    return environment


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)
