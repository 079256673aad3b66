"""A title beside those of another organization."""

import pandas as pd

from careergraph.model.record import Record
from careergraph.options.questions import Translate
from careergraph.questions.asking import ask
from careergraph.questions.structure.translate import LEVEL, MAY_BE_LEVEL
from careergraph.ui.charts.drawing import Drawing
from careergraph.ui.charts.ranges import Estimate, ranges_drawing
from careergraph.ui.text import wording as words
from careergraph.ui.text.columns import SIZES
from careergraph.ui.text.tables import TextTable, text_table, worded
from careergraph.ui.views.view import Section, View, Viewport


def translate_view(record: Record, question: Translate, viewport: Viewport) -> View:
    answer = ask(record, question)
    frame = answer.table
    sentences = _sentences(words.plain_rows(frame), question.title)
    return View(
        "The nearest titles", answer, [Section(_table(frame))], sentences, draw=lambda: _drawing(frame, question.title)
    )


def _sentences(rows: list[words.Row], title: str) -> list[str]:
    """Which title over there stands level with this one, from rows that are best first."""

    def stands(row: words.Row) -> str:
        return f"{abs(row['gap']):.1f} ±{row['gap_sd']:.1f} levels {'higher' if row['gap'] > 0 else 'lower'}"

    best, there = rows[0], rows[0]["organization"]
    if best["standing"] == LEVEL:
        sentences = [f"At {there}, {best['title']} stands level with {title}."]
    elif best["standing"] == MAY_BE_LEVEL:
        sentences = [f"At {there}, {best['title']} may be level with {title}: it stands {stands(best)}."]
    else:
        sentences = [f"At {there}, no title stands level with {title}. The nearest is {best['title']}, {stands(best)}."]
    for row in rows:
        if row["same_title"] and row is not best:
            verb = "may not be" if row["standing"] == MAY_BE_LEVEL else "is not"
            sentences.append(f"The title {row['title']} there {verb} its equal: it stands {stands(row)}.")
    if not best["same_work"]:
        sentences.append("That is by level alone: the two titles name different work.")
    return sentences


def _table(frame: pd.DataFrame) -> TextTable:
    figures = {
        "Market level": worded(words.level, "market_level"),
        "Gap": lambda row: f"{words.signed(row['gap'])} ±{row['gap_sd']:.1f}",
    }
    return text_table(
        frame,
        {"Title": lambda row: f"{row['title']} (same title)" if row["same_title"] else row["title"]},
        {**figures, **SIZES},
    )


def _drawing(titles: pd.DataFrame, title: str) -> Drawing | None:
    best = words.plain_rows(titles)[0]
    rows = [
        Estimate(
            row["title"],
            f"{words.signed(gap := row['gap'])} ±{(sd := row['gap_sd']):.1f}",
            gap - sd,
            gap,
            gap + sd,
            row["title"] == best["title"] and best["standing"] in (LEVEL, MAY_BE_LEVEL),
        )
        for row in words.plain_rows(titles.sort_values("gap", ascending=False, kind="stable"))
    ]
    return ranges_drawing(rows, f"Levels at {titles['organization'].iloc[0]}, beside {title}", 0, "The same level")
