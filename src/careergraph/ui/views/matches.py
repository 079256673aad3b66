"""What the user's own titles were matched to: a CV's entries to jobs, and a list of titles to occupations."""

import pandas as pd

from careergraph.messages import Choice, Cure, Message
from careergraph.questions.common.answers import Answer
from careergraph.read.cvs.entries import SKILLS
from careergraph.ui.text import wording as words
from careergraph.ui.text.tables import Cell, TextTable, text_table, worded
from careergraph.ui.views.view import EVERY_ROW, Section, View, Viewport
from careergraph.words.titles.casing import readable


def cv_view(answer: Answer) -> View:
    names: dict[str, Cell] = {
        "Title": lambda row: f"{SKILLS}: {row['details']}" if row["title"] == SKILLS else row["title"],
        "Where": "organization",
        "When": when,
        "Kind": "kind",
        "Taken as": lambda row: (
            f"{readable(row['match'])} ({words.percent(row['confidence'])} sure)"
            if row.get("match") and row["confidence"]
            else "In doubt"
            if row.get("alternatives")
            else None
        ),
        "Or": lambda row: "; ".join(map(readable, row.get("alternatives", ()))),
    }
    how = Message(
        Cure("To correct it, save it with {}, edit it, and give that file as the CV.", Choice("output", "cv.csv"))
    )
    return View("The CV as it was read", answer, [Section(text_table(answer.table, names, {}))], remarks=[how])


def when(row: words.Row) -> str:
    start, end = row["start_date"], row["end_date"]
    return f"{start} to {end or 'now'}" if start and start != end else str(end or "")


def links_view(answer: Answer, viewport: Viewport) -> View:
    frame = answer.table
    shown = frame.iloc[: viewport.rows]
    more = Message(f"Showing {len(shown)} of {len(frame):,} rows.", EVERY_ROW) if len(shown) < len(frame) else None
    return View("Occupations", answer, [Section(_link_table(shown))], remarks=[more])


def _link_table(frame: pd.DataFrame) -> TextTable:
    names: dict[str, Cell] = {
        "Title": "title",
        "Occupation": lambda row: row["occupation_title"] or "(unsure)",
        "Code": "occupation",
    }
    return text_table(frame, names, {"Confidence": worded(words.percent, "confidence")})
