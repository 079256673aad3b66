"""What the displays share."""

import pandas as pd

from careergraph.cli.terminal import note, table
from careergraph.ui.text.tables import TextTable

MOST_ROWS = 30


def hints(*texts: str | None) -> None:
    for text in dict.fromkeys(filter(None, texts)):
        note(text, "dim")


def draw(worded: TextTable, *more: str | None) -> None:
    table(worded.headers, worded.cells, left=worded.names)
    hints(*worded.legend, *more)


def head(frame: pd.DataFrame, everything: bool, noun: str) -> tuple[pd.DataFrame, str | None]:
    """The first rows, and a hint if there are more."""
    if everything or len(frame) <= MOST_ROWS:
        return frame, None
    return frame.head(MOST_ROWS), f"Showing {MOST_ROWS} of {len(frame):,} {noun}. --all shows them all."
