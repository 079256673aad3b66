"""The job families, and the career map."""

import pandas as pd

from careergraph.messages import Choice, Command, Cure, Message
from careergraph.model.record import Record
from careergraph.model.schema import NOTHING
from careergraph.options.questions import Families
from careergraph.questions.asking import ask
from careergraph.questions.common.lookup import find_scope
from careergraph.questions.common.phrases import MOST_NAMED, listed
from careergraph.questions.structure.families import career_map
from careergraph.ui.charts.maps import map_drawing
from careergraph.ui.text import wording as words
from careergraph.ui.text.columns import SIZES
from careergraph.ui.text.tables import TextTable, text_table
from careergraph.ui.views.view import Section, View, Viewport


def families_view(record: Record, question: Families, viewport: Viewport) -> View:
    answer, scope = ask(record, question), find_scope(record, question.org)
    frame = answer.table
    shown, more = viewport.cut(frame, "titles" if question.titles else "families")
    opens = Cure(
        "{} with {} opens one, and {} gives a proposal to edit.",
        Command("ladder"),
        "family",
        Choice("output", "FILE.xlsx"),
    )
    return View(
        "The career map",
        answer,
        [Section(_titles(shown) if question.titles else _families(shown))],
        sentences=[] if question.titles else _sentences(frame, answer.found),
        remarks=[more, None if question.titles else Message(opens)],
        draw=lambda: (
            map_drawing(career_map(scope), scope.name, viewport.chart_link) if record.coverage.has_counts else None
        ),
    )


def _sentences(families: pd.DataFrame, found: int | None) -> list[str]:
    families = families[families["basis"] != NOTHING]
    size = "people_now" if families["people_now"].notna().any() else "people"
    largest = [
        f"{row['family']} ({words.count(row[size])})"
        for row in words.plain_rows(families.dropna(subset=size).head(MOST_NAMED))
    ]
    if len(largest) < 2:
        return ["The titles form one job family."] if found == 1 else []
    return [f"The titles fall into {found:,} job families. The largest are {listed(largest)}."]


def _families(frame: pd.DataFrame) -> TextTable:
    def bands(row: words.Row) -> str:
        ends = dict.fromkeys(words.band(row, end) for end in ("lowest_band", "highest_band"))
        if None in ends:
            return words.DASH
        span = " to ".join(map(str, ends))
        return span if row["bands_compare"] else f"{span}*"

    def track(row: words.Row) -> str:
        return str(row["tracks"][0]) if len(row["tracks"]) else ", ".join(row["largest_titles"][:3])

    size = {"Now": SIZES["Now"]} if frame["people_now"].notna().any() else {"Holders": SIZES["Ever"]}
    loose = "* Too few people move between this family and any other for its bands to be compared with theirs."
    return text_table(
        frame,
        {"Family": "family", "Main track": track},
        {**size, "Titles": "titles", "Bands": bands},
        None if frame["bands_compare"].all() else loose,
    )


def _titles(frame: pd.DataFrame) -> TextTable:
    names = {"Title": "title", "Family": "family", "Its moves suggest": "moves_suggest", "Looks like": "looks_like"}
    return text_table(frame, names, {"Band": words.band, **SIZES, "Confidence": "confidence"})
