"""The findings about one scope, which open both the home page and the report."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from careergraph.errors import QueryError
from careergraph.model.record import Record
from careergraph.options.questions import Compare, Families, Flows, Forecast
from careergraph.queries.asking import ask
from careergraph.queries.career_map import career_map
from careergraph.queries.compare import groups_of
from careergraph.queries.lookup import find_scope
from careergraph.queries.step_columns import SCOPE_NOTE
from careergraph.ui.charts import maps, ranges
from careergraph.ui.charts.drawing import Drawing
from careergraph.ui.text import findings, structure_tables
from careergraph.ui.text import workforce_tables as tables
from careergraph.ui.text.tables import TextTable

_ROWS = 10


@dataclass(frozen=True)
class Topic:
    """`path` and `query` lead to its own page."""

    heading: str
    sentences: Sequence[str]
    drawing: Drawing | None
    table: TextTable
    notes: Sequence[str]
    path: str
    query: Mapping[str, str]


def topics(record: Record, org: str | None, link: Callable[[str], str] | None = None) -> list[Topic]:
    """Those that this data can tell of."""
    find_scope(record, org)
    makers: list[Callable[[], Topic]] = [
        partial(families, record, Families(org), _ROWS, link),
        partial(flows, record, Flows(org=org), _ROWS),
        *(partial(comparison, record, Compare(by, org=org), _ROWS) for by in (*groups_of(record), "year")),
        partial(forecast, record, Forecast(by="family", org=org), _ROWS),
    ]
    found = []
    for make in makers:
        with suppress(QueryError):
            found.append(make())
    return [topic for topic in found if topic.sentences]


def families(record: Record, question: Families, rows: int, link: Callable[[str], str] | None = None) -> Topic:
    frame, scope = ask(record, question), find_scope(record, question.org)
    drawing = maps.map_drawing(career_map(scope), None, link)
    table = structure_tables.families(frame.head(rows))
    return Topic("The career map", findings.of_families(frame), drawing, table, _notes(frame, rows), "/families", {})


def flows(record: Record, question: Flows, rows: int) -> Topic:
    frame = ask(record, question)
    sentences = [*findings.of_all_flows(ask(record, replace(question, by="all"))), *findings.of_flows(frame)]
    drawing = maps.flow_drawing(ask(record, replace(question, by="band")))
    table = tables.flows(frame.head(rows))
    return Topic(
        "Where people stall and leave", sentences, drawing, table, _notes(frame, rows), "/flows", {"by": question.by}
    )


def comparison(record: Record, question: Compare, rows: int) -> Topic:
    frame = ask(record, question)
    heading = "Is it getting slower?" if question.is_by_year else f"Gaps between groups: {question.by}"
    sentences = findings.of_years(frame) if question.is_by_year else findings.of_groups(frame)
    query = {"by": question.by, "reference": str(question.reference or "")}
    table = tables.comparison(frame.head(rows))
    return Topic(heading, sentences, ranges.comparison_drawing(frame), table, _notes(frame, rows), "/compare", query)


def forecast(record: Record, question: Forecast, rows: int) -> Topic:
    frame = ask(record, question)
    units, whole, by_job = (
        tables.forecast_by_unit(ask(record, replace(question, by=by))) for by in (question.by, "all", "job")
    )
    units.attrs = frame.attrs
    query = {"by": question.by, "years": str(question.years), "hiring": question.hiring}
    drawing = ranges.forecast_drawing(units, question.hiring)
    table = tables.forecast(units.head(rows))
    return Topic(
        "The years ahead", findings.of_forecast(whole, by_job), drawing, table, _notes(units, rows), "/forecast", query
    )


def _notes(frame: pd.DataFrame, rows: int) -> list[str]:
    more = [f"These are the first {rows} of {len(frame):,} rows."] * (len(frame) > rows)
    return [*more, *(note for note in frame.attrs["notes"] if not note.startswith(SCOPE_NOTE))]
