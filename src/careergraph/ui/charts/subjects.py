"""What there is to show of a ladder, a job or a plan. The report, the explorer and image files all start here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from careergraph.errors import Cure, QueryError
from careergraph.model.publishing.publish import published, published_job
from careergraph.model.record import Record
from careergraph.model.schema import OrgTitleTable
from careergraph.options.questions import Ladder, Next, Plan, Question, Translate
from careergraph.queries import ladder, translate
from careergraph.queries.answers import describe_job
from careergraph.queries.asking import ask
from careergraph.queries.lookup import find_org_title, find_place, find_scope
from careergraph.queries.next import curve
from careergraph.queries.organizations import largest_organizations
from careergraph.ui.charts import careers, ladders
from careergraph.ui.charts.drawing import Drawing

LISTED_TITLES = 40


@dataclass(frozen=True)
class LadderView:
    organization: str | None
    focus: str | None
    ranker: str
    titles: pd.DataFrame
    steps: pd.DataFrame

    def drawing(self, link: Callable[[Any], str] | None = None) -> Drawing | None:
        return ladders.ladder_drawing(self.titles, self.steps, self.ranker, self.focus, link)


def ladder_view(record: Record, question: Ladder) -> LadderView:
    """One organization's ladder: the largest one's, unless a name or a title says which."""
    org, focus = question.org, None
    if question.around:
        org_title = record.read(
            OrgTitleTable, "organization", "title", org_title=find_org_title(record, question.around, org)
        )
        org, focus = org_title.organization[0] or "", org_title.title[0]
    org = largest_organizations(record, 1)[0] if org is None else org
    titles, steps = ladder.titles_and_steps(record, replace(question, org=org), LISTED_TITLES)
    name = titles["organization"].dropna().iloc[0] if org and len(titles) else org or None
    return LadderView(name, focus, ladder.ranker_for(record, question), titles, steps)


def _ranked_as_asked(view: LadderView, original: Record, question: Ladder) -> LadderView:
    """Other rankers need the original model. Only the titles that are published with a level take theirs."""
    if (ranker := ladder.ranker_for(original, question)) == "robust":
        return view
    levels = ask(original, Ladder(view.organization, method=ranker)).set_index("title")
    titles = view.titles.dropna(subset="level")
    ranked = {name: levels[name].reindex(titles["title"]).to_numpy() for name in ("level", "level_sd")}
    return replace(view, ranker=ranker, titles=titles.assign(**ranked))


def curve_drawing(record: Record, question: Next) -> Drawing | None:
    return careers.curve_drawing(curve(record, question), _job_text(record, question))


def _job_text(record: Record, question: Next) -> str:
    scope = find_scope(record, question.org)
    return describe_job(scope.places, find_place(scope, question.job))


def draw(record: Record, question: Question) -> Drawing:
    """The chart of a question's answer. It is drawn from the published model, as the report is."""
    ids = {name: published_job(record, getattr(question, name)) for name in ("title", "to") if hasattr(question, name)}
    original = record
    record, question, drawing = published(record), replace(question, **ids), None
    match question:
        case Ladder():
            drawing = _ranked_as_asked(
                ladder_view(record, replace(question, method="robust")), original, question
            ).drawing()
        case Next(feeders=True):
            drawing = careers.feeders_drawing(ask(record, question), _job_text(record, question))
        case Next(title=None) | Plan(all=True):
            raise QueryError(Cure("A chart is of one job. Give a TITLE in place of {}.", "all"))
        case Next():
            drawing = curve_drawing(record, question)
        case Plan():
            drawing = (careers.frontier_drawing if question.frontier else careers.timeline_drawing)(
                ask(record, question)
            )
        case Translate():
            org = ladder_view(record, Ladder(question.org, around=question.title, method="robust")).organization
            drawing = ladders.comparison_drawing(translate.side_by_side(record, org or "", question.to_org))
    if drawing is None:
        raise QueryError("There is nothing to draw: too few people made these moves, or could be timed.")
    return drawing
