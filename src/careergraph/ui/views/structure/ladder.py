"""A ladder: its titles, its steps, where pay disagrees with it, and the part of it that is drawn."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from careergraph.messages import Cure, Message
from careergraph.model.figures.scope import family_names
from careergraph.model.record import Record
from careergraph.model.schema import OrgTitleTable
from careergraph.options.questions import Ladder
from careergraph.questions.asking import ask
from careergraph.questions.common.lookup import find_org_title, find_scope
from careergraph.questions.structure import ladder
from careergraph.questions.structure.organizations import largest_organizations
from careergraph.ui.charts import ladders
from careergraph.ui.charts.drawing import Drawing
from careergraph.ui.text import wording as words
from careergraph.ui.text.columns import LEVEL_LEGEND, PEOPLE, RAISE, SIZES, step_legend
from careergraph.ui.text.notes import table_of
from careergraph.ui.text.tables import TextTable, text_table, worded
from careergraph.ui.views.view import RowLink, Section, View, Viewport, showing

_FAMILIES_SHOWN, _TITLES_OF_A_FAMILY = 4, 12
WHOLE_LADDER = "The ladder"


def ladder_view(record: Record, question: Ladder, viewport: Viewport) -> View:
    answer = ask(record, question)
    frame = table_of(answer)

    def draw() -> Drawing | None:
        return outline_of(record, question).drawing(viewport.chart_link)

    if question.disagreements and not question.steps:
        return View("Where pay or grade disagrees with the ladder", answer, [Section(_pay_findings(frame))], draw=draw)
    employer, remarks = frame["organization"].fillna(""), list[str | None]()
    own = frame
    if employer.nunique() > 1 and viewport.rows is not None:
        remarks.append(
            Message(f"This is the largest of {employer.nunique():,} organizations.", Cure("Choose one with {}.", "org"))
        )
        own = frame[employer == frame["people"].groupby(employer).sum().idxmax()]
    sections = []
    for organization, rows in own.groupby(employer, sort=False):
        tables, more = _steps(rows, viewport) if question.steps else _by_family(rows, question, viewport)
        for family, table in tables.items():
            sections.append(
                Section(replace(table, legend=[]), ", ".join(filter(None, [str(organization), family])) or None)
            )
            remarks += table.legend
        remarks.append(more)
    is_in_promotions = ladder.ranker_for(record, question) == "robust" and record.fitted.levels_from == "moves"
    legend = LEVEL_LEGEND if is_in_promotions and len(frame) and not question.steps else None
    return View(
        "The busiest moves" if question.steps else "Titles", answer, sections, remarks=[legend, *remarks], draw=draw
    )


def _steps(frame: pd.DataFrame, viewport: Viewport) -> tuple[dict[str, TextTable], str | None]:
    shown, more = viewport.cut(frame, "steps")
    names = {"From": "from_title", "To": "to_title", "Move": "direction"}
    figures = {"People": PEOPLE, "Share": words.share_in_time, "Wait": words.wait, "Raise": RAISE}
    return {"": text_table(shown, names, figures, step_legend(shown))}, more


def _by_family(frame: pd.DataFrame, question: Ladder, viewport: Viewport) -> tuple[dict[str, TextTable], str | None]:
    """A table for each family, largest first, and a note if titles were cut. A question that names a part gets one."""
    parts = {"": frame}
    if not (question.around or question.family) and frame["family"].nunique() > 1:
        sizes = frame.groupby("family")[["people_now", "people"]].sum()
        parts = {
            name: frame[frame["family"] == name]
            for name in sizes.sort_values(["people_now", "people"], ascending=False).index
        }
    if viewport.rows is not None and len(frame) > viewport.rows:
        most = viewport.rows if len(parts) == 1 else _TITLES_OF_A_FAMILY
        parts = {name: ladder.outline(own, most) for name, own in list(parts.items())[:_FAMILIES_SHOWN]}
    if more := showing(sum(map(len, parts.values())), len(frame), "titles"):
        more = Message(more, Cure("{} or {} shows a part.", "family", "around"))
    return {name: _titles(own) for name, own in parts.items()}, more


def _titles(frame: pd.DataFrame) -> TextTable:
    has_several = frame["ladder"][frame["level"].notna()].nunique() > 1
    return text_table(
        frame,
        {"Title": "title", "Main step up": "next_title"},
        {
            "Wait": lambda row: words.years(row, "next_") if "next_months" in row else None,
            "Ladder": lambda row: row["ladder"] if has_several and row["level"] is not None else None,
            "Band": words.band,
            "Level": words.level_with_sd,
            **SIZES,
            "Grade": lambda row: None if row["grade"] == words.band(row) else row["grade"],
        },
        "Levels can be compared only within one ladder." if has_several else None,
    )


def _pay_findings(frame: pd.DataFrame) -> TextTable:
    frame = frame.sort_values("contrary_moves", ascending=False, kind="stable").drop(columns="level_is_thin")
    return text_table(
        frame,
        {
            "Title": "title",
            "At": lambda row: row["organization"] if frame["organization"].nunique() > 1 else None,
            "It is": "disagreement",
            "For example": "finding",
        },
        {"Moves against": worded(words.count, "contrary_moves")},
    )


@dataclass(frozen=True)
class Outline:
    """The part of a ladder that is drawn: some of its titles, and the steps between them."""

    organization: str | None
    heading: str
    focus: str | None
    family: str | None
    titles: pd.DataFrame
    steps: pd.DataFrame
    of_titles: int

    def drawing(self, link: RowLink | None = None) -> Drawing | None:
        drawn = self.titles["level"].count()
        cut = f": {drawn} of its {self.of_titles:,} titles" if drawn < self.of_titles else ""
        return ladders.ladder_drawing(self.titles, self.steps, self.heading + cut, self.focus, link)


def outline_of(record: Record, question: Ladder, most: int = ladders.MOST_TITLES) -> Outline:
    """The outline of one organization's ladder: the largest one's, unless a name or a title says which.

    If it has too many titles to draw, and no part is asked for, the outline is of its largest family.
    """
    org, focus, family = question.org, None, question.family
    if question.around:
        found = record.read(
            OrgTitleTable, "organization", "title", org_title=find_org_title(record, question.around, org)
        )
        org, focus = found.organization[0] or "", found.title[0]
    org = largest_organizations(record, 1)[0] if org is None else org
    scope = find_scope(record, org)
    if not (focus or family) and np.count_nonzero(~np.isnan(scope.jobs.rank)) > most:
        placed = scope.jobs.take(~np.isnan(scope.jobs.rank))
        family = record.derived(family_names).name[np.bincount(placed.family, placed.people).argmax()]
    titles, steps, count = ladder.titles_and_steps(
        record, replace(question, org=org, family=family, method="robust"), most
    )
    heading = ", ".join(filter(None, [scope.name, family, focus and f"around {focus}"])) or WHOLE_LADDER
    return Outline(scope.name, heading, focus, family, titles, steps, count)


def ranked_as_asked(drawn: Outline, original: Record, question: Ladder) -> Outline:
    """A published outline with the levels of the ranker that was asked for, which only the original model can run."""
    if (ranker := ladder.ranker_for(original, question)) == "robust":
        return drawn
    levels = ask(original, Ladder(drawn.organization, method=ranker)).table.set_index("title")
    titles = drawn.titles.dropna(subset="level")
    ranked = {name: levels[name].reindex(titles["title"]).to_numpy() for name in ("level", "level_sd")}
    return replace(drawn, heading=f"{drawn.heading}, in the units of {ranker}", titles=titles.assign(**ranked))
