"""The matrix of moves, and the statement of the method."""

from functools import partial

from careergraph.model.record import Record
from careergraph.options.questions import Matrix, Methods
from careergraph.questions.asking import ask
from careergraph.ui.text import wording as words
from careergraph.ui.text.notes import table_of
from careergraph.ui.text.tables import text_table, worded
from careergraph.ui.views.view import Section, View, Viewport


def matrix_view(record: Record, question: Matrix, viewport: Viewport) -> View:
    answer, name = ask(record, question), "title" if question.by == "job" else question.by
    shown, more = viewport.cut(answer.table.sort_values("moves", ascending=False, kind="stable"), "pairs")
    figures = {"Moves": worded(words.count, "moves"), "Of its moves": worded(words.percent, "share_of_moves")}
    table = text_table(shown, {end.title(): partial(_named, column=f"{end}_{name}") for end in ("from", "to")}, figures)
    return View("The moves, busiest first", answer, [Section(table)], remarks=[more])


def _named(row: words.Row, column: str) -> str:
    """One end of a move."""
    return words.band_heading(row, column) if column.endswith("band") else str(row[column])


def methods_view(record: Record, question: Methods, viewport: Viewport) -> View:
    answer = ask(record, question)
    frame = table_of(answer)
    paragraphs = "\n\n".join(frame["topic"] + ". " + frame["statement"])
    return View("How this model was made", answer, [], sentences=[paragraphs])
