"""What there is to draw of each question. The report, the explorer and image files all start here."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from careergraph.errors import Cure, QueryError
from careergraph.model.publishing.publish import published, published_job
from careergraph.model.record import Record
from careergraph.model.schema import OrgTitleTable
from careergraph.model.scope import family_names
from careergraph.options.questions import Compare, Families, Flows, Forecast, Ladder, Next, Plan, Question, Translate
from careergraph.queries import ladder
from careergraph.queries.answers import describe_job
from careergraph.queries.asking import ask
from careergraph.queries.career_map import career_map
from careergraph.queries.lookup import find_org_title, find_place, find_scope
from careergraph.queries.next import curve
from careergraph.queries.organizations import largest_organizations
from careergraph.ui.charts import careers, ladders, maps, ranges
from careergraph.ui.charts.drawing import Drawing
from careergraph.ui.text.workforce_tables import forecast_by_unit

WHOLE_LADDER = "The ladder"


@dataclass(frozen=True)
class LadderView:
    organization: str | None
    heading: str
    focus: str | None
    family: str | None
    titles: pd.DataFrame
    steps: pd.DataFrame

    def drawing(self, link: ladders.RowLink | None = None) -> Drawing | None:
        return ladders.ladder_drawing(self.titles, self.steps, self.heading, self.focus, link)


def ladder_view(record: Record, question: Ladder, most: int = ladders.MOST_TITLES) -> LadderView:
    """One organization's ladder: the largest one's, unless a name or a title says which. If it has too many titles to
    draw, and none is asked for, that of its largest family."""
    org, focus, family = question.org, None, question.family
    if question.around:
        found = record.read(
            OrgTitleTable, "organization", "title", org_title=find_org_title(record, question.around, org)
        )
        org, focus = found.organization[0] or "", found.title[0]
    org = largest_organizations(record, 1)[0] if org is None else org
    scope = find_scope(record, org)
    if not (focus or family) and np.count_nonzero(~np.isnan(scope.places.rank)) > most:
        placed = scope.places.take(~np.isnan(scope.places.rank))
        family = record.derived(family_names).name[np.bincount(placed.family, placed.people).argmax()]
    titles, steps = ladder.titles_and_steps(record, replace(question, org=org, family=family, method="robust"), most)
    heading = ", ".join(filter(None, [scope.name, family, focus and f"around {focus}"])) or WHOLE_LADDER
    return LadderView(scope.name, heading, focus, family, titles, steps)


def _ranked_as_asked(view: LadderView, original: Record, question: Ladder) -> LadderView:
    """Other rankers need the original model. Only the titles that are published with a level take theirs."""
    if (ranker := ladder.ranker_for(original, question)) == "robust":
        return view
    levels = ask(original, Ladder(view.organization, method=ranker)).set_index("title")
    titles = view.titles.dropna(subset="level")
    ranked = {name: levels[name].reindex(titles["title"]).to_numpy() for name in ("level", "level_sd")}
    return replace(view, heading=f"{view.heading}, in the units of {ranker}", titles=titles.assign(**ranked))


def curve_drawing(record: Record, question: Next) -> Drawing | None:
    return careers.curve_drawing(curve(record, question), _job_text(record, question))


def _job_text(record: Record, question: Next) -> str:
    scope = find_scope(record, question.org)
    return describe_job(scope.places, find_place(scope, question.job))


def draw(record: Record, question: Question) -> Drawing:
    """The chart of a question's answer. It is drawn from the published model, as the report is."""
    ids = {name: published_job(record, getattr(question, name)) for name in ("title", "to") if hasattr(question, name)}
    if (drawing := _drawing(published(record), replace(question, **ids), record)) is None:
        raise QueryError("There is nothing to draw: too few people made these moves, or could be timed.")
    return drawing


def _drawing(record: Record, question: Question, original: Record) -> Drawing | None:
    match question:
        case Ladder():
            return _ranked_as_asked(ladder_view(record, question), original, question).drawing()
        case Families():
            scope = find_scope(record, question.org)
            return maps.map_drawing(career_map(scope), scope.name)
        case Next(feeders=True):
            return ranges.feeders_drawing(ask(record, question), _job_text(record, question))
        case Next(title=None) | Plan(all=True):
            raise QueryError(Cure("A chart is of one job. Give a TITLE in place of {}.", "all"))
        case Next():
            return curve_drawing(record, question)
        case Plan(ranks_posts=True):
            raise QueryError("Open posts are ranked in a table, and have no chart.")
        case Plan(frontier=True):
            return careers.frontier_drawing(ask(record, question))
        case Plan():
            return careers.timeline_drawing(ask(record, question))
        case Translate():
            return ranges.translation_drawing(ask(record, question), question.title)
        case Flows():
            return maps.flow_drawing(ask(record, replace(question, by="band")))
        case Forecast():
            return ranges.forecast_drawing(forecast_by_unit(ask(record, question)), question.hiring)
        case Compare():
            return ranges.comparison_drawing(ask(record, question))
    return None
