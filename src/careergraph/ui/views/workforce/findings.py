"""The memo."""

from careergraph.model.record import Record
from careergraph.options.questions import Findings
from careergraph.questions.asking import ask
from careergraph.questions.workforce.memo.story import SUMMARY
from careergraph.ui.text.tables import Cell, text_table
from careergraph.ui.views.view import Section, View, Viewport

NOTHING_FOUND = "Nothing stands out by more than chance would explain."


def findings_view(record: Record, question: Findings, viewport: Viewport) -> View:
    answer = ask(record, question)
    frame = answer.table
    found = frame[frame["kind"] != SUMMARY]
    summary = frame["text"][frame["kind"] == SUMMARY].tolist()
    names: dict[str, Cell] = {
        "Finding": "text",
        "See": lambda row: " --by ".join(filter(None, [row["question"], row["by"]])),
    }
    return View(
        "What to know",
        answer,
        [Section(text_table(found, names, {}))],
        sentences=[*summary, NOTHING_FOUND] if found.empty else summary,
    )
