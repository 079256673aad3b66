"""Rendering the HTML templates. Every value is escaped unless it is a chart that was drawn here."""

from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

import jinja2
from markupsafe import Markup

from careergraph import __version__
from careergraph.errors import Message
from careergraph.ui.charts.drawing import PHONE_WIDTH, WIDTH, Drawing
from careergraph.ui.text import audit_words, career_tables, structure_tables, wording, workforce_tables
from careergraph.ui.text.definitions import definitions

_FIELD_NAMES = {
    "avoid": "“Keep out of”",
    "to": "“Goal”",
    "within": "“Within years”",
    "tenure": "“Years in it”",
    "years": "“Years ahead”",
}
_START_FIELD_NAMES = {
    "column": "the columns below",
    "layout": "“Each row is”",
    "day_first": "“Day first”",
    "month_first": "“Month first”",
}
_START_FIELD_NAMES |= {
    "encoding": "“Encoding”",
    "sheet": "“Sheet”",
    "as_of": "“Last day”",
    "roster_date": "“Roster dates”",
}


def for_page(message: str) -> str:
    """Worded for somebody who has a form, and no command line."""
    text = Message(message).worded(_FIELD_NAMES)
    return text[:1].upper() + text[1:]


def for_start_page(message: str) -> str:
    text = Message(message).worded(_START_FIELD_NAMES)
    return text[:1].upper() + text[1:]


def url(path: str, /, **query: Any) -> str:
    given = urlencode({name: value for name, value in query.items() if value not in (None, "", [])}, doseq=True)
    return f"{path}?{given}" if given else path


@cache
def static_text(name: str) -> str:
    return (files("careergraph.ui.web") / "static" / name).read_text(encoding="utf-8")


def _svg(drawing: Drawing, width: int = WIDTH) -> Markup:
    return Markup(drawing.svg(width))  # Vega escapes the text in it


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("careergraph.ui.web"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        words=wording,
        audit_words=audit_words,
        url=url,
        for_page=for_page,
        for_start_page=for_start_page,
        careers=career_tables,
        structure=structure_tables,
        workforce=workforce_tables,
        definitions=definitions,
        phone_width=PHONE_WIDTH,
        svg=_svg,
        version=__version__,
        style=Markup(static_text("style.css")),
    )
    return environment


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)
