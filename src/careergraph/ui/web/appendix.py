"""The report's appendix: the first rows of each wider table, with no chart or note given twice."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from careergraph.errors import QueryError
from careergraph.model.record import Record
from careergraph.options.questions import Compare, Families, Flows, Forecast, Ladder, Plan, Question
from careergraph.questions.structure.ladder import has_pay_or_grades
from careergraph.ui.charts.drawing import Drawing
from careergraph.ui.text.tables import TextTable
from careergraph.ui.views.view import Viewport, view_of
from careergraph.words.titles.spelling import name_key

_ROWS = 10


@dataclass(frozen=True)
class Exhibit:
    anchor: str
    heading: str
    sentences: Sequence[str]
    tables: Sequence[TextTable]
    notes: Sequence[str]
    chart: Drawing | None


@dataclass(frozen=True)
class _Wanted:
    heading: str
    question: Question
    rows: int | None = _ROWS
    has_sentences: bool = False
    has_chart: bool = False


def anchor_of(question: str, by: str | None) -> str:
    return f"{question}-{name_key(by)}"


def _contents(record: Record, org: str | None) -> Iterator[_Wanted]:
    yield _Wanted("Year by year", Flows(by="year", org=org), rows=None)
    yield _Wanted("By band", Flows(by="band", org=org), rows=None, has_chart=True)
    yield _Wanted("By family", Flows(by="family", org=org))
    yield _Wanted("The largest jobs", Flows(by="job", org=org))
    for group in record.coverage.groups:
        yield _Wanted(f"By {group}", Flows(by=group, org=org))
        yield _Wanted(f"By {group}, like for like", Compare(group, org=org), rows=0)
    yield _Wanted("The years ahead", Forecast(3, by="family", org=org), has_sentences=True)
    yield _Wanted("Common routes", Plan(all=True, org=org))
    if has_pay_or_grades(record):
        yield _Wanted("Pay and grades beside how people move", Ladder(org, method="robust", disagreements=True))
    yield _Wanted("Job families", Families(org=org), has_sentences=True, has_chart=True)


def exhibits(record: Record, org: str | None, named: str, already_said: Iterable[str | None]) -> list[Exhibit]:
    """An exhibit for each table that this data has. Beyond its first rows, each keeps those that `named` names."""
    said, found = set(already_said), []

    def unsaid(texts: Iterable[str]) -> list[str]:
        new = [text for text in texts if text not in said]
        said.update(new)
        return new

    for wanted in _contents(record, org):
        with suppress(QueryError):
            view = view_of(record, wanted.question, Viewport(wanted.rows, named=named))
            if tables := [section.table for section in view.sections if section.table.rows]:
                found.append(
                    Exhibit(
                        anchor_of(wanted.question.name(), getattr(wanted.question, "by", None)),
                        wanted.heading,
                        view.sentences if wanted.has_sentences else (),
                        [replace(table, legend=()) for table in tables],
                        unsaid([*(line for table in tables for line in table.legend), *view.notes]),
                        view.chart if wanted.has_chart else None,
                    )
                )
    return found
