"""What there is to show of a ladder, a job or a plan. The report, the explorer and image files all start here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from careergraph.errors import QueryError
from careergraph.model.record import Record
from careergraph.options import check_choice
from careergraph.queries import jobs, ladder, next_jobs, translate
from careergraph.queries.answers import describe_job
from careergraph.queries.lookup import JobName, all_jobs, find_job, find_rung
from careergraph.ui.charts import careers, ladders
from careergraph.ui.charts.drawing import Drawing

LISTED_TITLES = 40
CHARTS = ("ladder", "next", "plan", "translate")


def for_sharing(record: Record) -> Record:
    return record if record.for_sharing else record.derived(_shared)


def _shared(record: Record) -> Record:
    return replace(record, for_sharing=True)


def largest_organizations(record: Record, most: int) -> list[str | None]:
    return [name or "" for name in record.derived(jobs.list_organizations)["organization"].head(most).fillna("")]


@dataclass(frozen=True)
class LadderView:
    organization: str | None
    focus: str | None
    titles: pd.DataFrame
    steps: pd.DataFrame

    def drawing(self, link: Callable[[Any], str] | None = None) -> Drawing | None:
        return ladders.ladder_drawing(self.titles, self.steps, self.focus, link)


def ladder_view(record: Record, org: str | None, around: str | None, family: str | None = None) -> LadderView:
    """One organization's ladder under the default ranker: the largest one's, unless a name or a title says which."""
    focus = None
    if around:
        rung = record.tables.read("rungs", ("organization", "title"), rung=find_rung(record, around, org))
        org, focus = rung["organization"][0] or "", rung["title"][0]
    org = largest_organizations(record, 1)[0] if org is None else org
    titles, steps = ladder.titles_and_steps(record, org, around or None, family or None, LISTED_TITLES)
    return LadderView(
        titles["organization"].dropna().iloc[0] if org and len(titles) else org or None, focus, titles, steps
    )


def curve_drawing(record: Record, name: JobName, tenure: float = 0) -> Drawing | None:
    return careers.curve_drawing(
        next_jobs.curve(record, name, tenure), describe_job(record.derived(all_jobs), find_job(record, name))
    )


def draw(record: Record, kind: str, plan: Callable[..., pd.DataFrame], *arguments: Any, **options: Any) -> Drawing:
    """The chart of a query, from that query's own arguments. Thin levels are rounded, as in the report."""
    check_choice("A chart", kind, CHARTS)
    record = for_sharing(record)
    drawers: dict[str, Callable[..., Drawing | None]] = {
        "ladder": lambda org=None, around=None, family=None: ladder_view(record, org, around, family).drawing(),
        "next": lambda title, tenure=0, **where: curve_drawing(record, JobName(title, **where), tenure),
        "plan": lambda *given, **named: (
            careers.frontier_drawing if named.get("frontier") else careers.timeline_drawing
        )(plan(*given, **named)),
        "translate": lambda title, org=None, to_org="": ladders.comparison_drawing(
            translate.side_by_side(record, ladder_view(record, org, title).organization or "", to_org)
        ),
    }
    if (drawing := drawers[kind](*arguments, **options)) is None:
        raise QueryError("There is nothing to draw: too few people made these moves, or could be timed.")
    return drawing
