"""Jobs, families and ladders."""

import pandas as pd

from careergraph.cli.displays.common import MOST_ROWS, draw, head, hints
from careergraph.cli.terminal import say, table
from careergraph.options.questions import Families, Jobs, Ladder, Organizations, Translate
from careergraph.queries.ladder import outline
from careergraph.ui.text import career_tables
from careergraph.ui.text import structure_tables as tables

_FAMILIES_SHOWN, _TITLES_OF_A_FAMILY = 4, 12


def jobs(frame: pd.DataFrame, question: Jobs, everything: bool) -> None:
    frame, more = head(frame, everything, "jobs")
    draw(tables.jobs(frame, with_ids=True), more)


def organizations(frame: pd.DataFrame, question: Organizations, everything: bool) -> None:
    frame, more = head(frame, everything, "organizations")
    draw(tables.organizations(frame), more)


def families(frame: pd.DataFrame, question: Families, everything: bool) -> None:
    shown, more = head(frame, everything, "titles" if question.titles else "families")
    if question.titles:
        return draw(tables.family_titles(shown), more)
    draw(tables.families(shown), more, "`ladder --family NAME` opens one, and -o FILE.xlsx gives a proposal to edit.")


def ladder(frame: pd.DataFrame, question: Ladder, everything: bool) -> None:
    if question.disagreements and not question.steps:
        return draw(tables.pay_findings(frame))
    employer, others = frame["organization"].fillna(""), None
    if employer.nunique() > 1 and not everything:
        others = f"This is the largest of {employer.nunique():,} organizations. Choose one with --org."
        frame = frame[employer == frame["people"].groupby(employer).sum().idxmax()]
    legend: list[str | None] = []
    for organization, own in frame.groupby(employer, sort=False):
        if organization:
            say(str(organization), "bold")
        legend += _steps(own, everything) if question.steps else _titles(own, question, everything)
    hints(*legend, others)


def _steps(frame: pd.DataFrame, everything: bool) -> list[str | None]:
    frame, more = head(frame, everything, "steps")
    worded = career_tables.steps(frame)
    table(worded.headers, worded.cells, left=worded.names)
    return [*worded.legend, more]


def _titles(frame: pd.DataFrame, question: Ladder, everything: bool) -> list[str | None]:
    """By family, largest first, unless the question names what it wants."""
    is_narrowed = bool(question.around or question.family)
    sizes = (
        frame.groupby("family")[["people_now", "people"]].sum().sort_values(["people_now", "people"], ascending=False)
    )
    parts = {"": frame} if is_narrowed else {name: frame[frame["family"] == name] for name in sizes.index}
    if not everything and len(frame) > MOST_ROWS:
        most = MOST_ROWS if len(parts) == 1 else _TITLES_OF_A_FAMILY
        parts = {name: outline(own, most) for name, own in list(parts.items())[:_FAMILIES_SHOWN]}
    legend: list[str | None] = [None if frame.attrs.get("notes") else tables.LEVEL_LEGEND]
    for name, own in parts.items():
        if len(parts) > 1:
            say(f"\n{name}", "bold underline")
        worded = tables.ladder(own)
        table(worded.headers, worded.cells, left=worded.names)
        legend += worded.legend
    if (shown := sum(map(len, parts.values()))) < len(frame):
        legend.append(
            f"Showing {shown} of {len(frame):,} titles. --all shows them all, and --family or --around a part."
        )
    return legend


def translate(frame: pd.DataFrame, question: Translate, everything: bool) -> None:
    say(f"The nearest titles at {frame['organization'].iloc[0]}", "bold")
    draw(tables.translation(frame))


def links(frame: pd.DataFrame) -> None:
    more = f"Showing {MOST_ROWS} of {len(frame):,} rows. --format csv or -o FILE gives them all."
    draw(tables.links(frame.head(MOST_ROWS)), more if len(frame) > MOST_ROWS else None)
