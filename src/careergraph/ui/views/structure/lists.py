"""The lists of jobs and of organizations."""

import numpy as np
import pandas as pd

from careergraph.errors import quoted
from careergraph.model.record import Record
from careergraph.options.questions import Jobs, Organizations
from careergraph.questions.asking import ask, with_doubts
from careergraph.questions.common.phrases import counted
from careergraph.questions.structure import jobs
from careergraph.ui.text import wording as words
from careergraph.ui.text.columns import SIZES
from careergraph.ui.text.tables import Cell, TextTable, text_table
from careergraph.ui.views.view import Section, View, Viewport
from careergraph.words.titles.search import TitleIndex
from careergraph.words.titles.spelling import name_key

_MOST_RENAMES = 5


def jobs_view(record: Record, question: Jobs, viewport: Viewport) -> View:
    answer = with_doubts(record, jobs.answer(record, question, viewport.wanted))
    frame, found = answer.table, answer.found or 0
    remarks = [*_renames(frame, question.text), viewport.more(len(frame), found, "jobs")]
    return View(counted(found, "job"), answer, [Section(_job_table(frame, viewport.shows_ids))], remarks=remarks)


def _renames(frame: pd.DataFrame, text: str | None) -> list[str]:
    """Notes on why a job is listed although its own title lacks the words that were searched for."""
    if not text or frame.empty:
        return []
    by_title, by_spelling = (
        TitleIndex(names).find(text) for names in ([[title] for title in frame["title"]], frame["spellings"])
    )
    rows = words.plain_rows(frame.iloc[np.setdiff1d(by_spelling, by_title)[:_MOST_RENAMES]])
    others = [[each for each in row["spellings"] if each.casefold() != row["title"].casefold()] for row in rows]
    return [f"{row['title']} is also written {quoted(own, 3)}." for row, own in zip(rows, others, strict=True)]


def _job_table(frame: pd.DataFrame, with_ids: bool) -> TextTable:
    ids: dict[str, Cell] = {"Id": lambda row: None if row["job"] is None else f"#{row['job']}"} if with_ids else {}
    figures = {"Band": words.band, "Level": words.level_with_sd, **SIZES}
    return text_table(frame, {**ids, "Job": words.job, "Family": "family"}, figures)


def organizations_view(record: Record, question: Organizations, viewport: Viewport) -> View:
    answer = ask(record, question)
    shown, more = viewport.cut(answer.table, "organizations")
    names: dict[str, Cell] = {
        "Organization": lambda row: row["organization"] or "(none named)",
        "Also written": _other_spellings,
    }
    return View("Organizations", answer, [Section(text_table(shown, names, {"Titles": "titles"}))], remarks=[more])


def _other_spellings(row: words.Row) -> str | None:
    return quoted([each for each in row["spellings"] if name_key(each) != name_key(row["organization"])], 3) or None
