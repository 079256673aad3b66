"""The user's own rows, and what was made of them."""

from collections.abc import Mapping, Sequence
from typing import Any

from careergraph.cli.displays.common import MOST_ROWS, draw, hints
from careergraph.cli.terminal import say, table
from careergraph.support.writing import RowStream
from careergraph.ui.text import audit_words
from careergraph.ui.text import wording as words
from careergraph.ui.text.audit_tables import switch_table, switches


def first_rows(rows: RowStream, columns: Mapping[str, str]) -> None:
    """The start of a stream of the user's own rows."""
    shown: list[dict[str, Any]] = []
    total = 0
    for batch in rows.batches:
        shown += batch[: MOST_ROWS - len(shown)].to_pylist()
        total += len(batch)
    cells = [
        [words.level(row[name]) if isinstance(row[name], float) else row[name] for name in columns] for row in shown
    ]
    table(list(columns.values()), cells, left=len(columns))
    hints(f"Showing {len(shown)} of {total:,} rows. -o FILE, or --format csv, gives every row and column.")


def check(audit: Mapping[str, Any], min_evidence: int, everything: bool) -> None:
    def section(heading: str, lines: Sequence[str]) -> None:
        say(heading, "bold")
        say("\n".join(lines))

    section("Columns", audit_words.reading(audit))
    table(["Role", "Column"], audit["columns"].items(), left=2)
    section("\nRows", audit_words.rows(audit))
    examples = [
        [item["reason"], " | ".join(cell or "" for cell in item["cells"].values()), item["line"]]
        for item in audit["examples"]
    ]
    table(["Set aside", "For example", "Line"], examples, left=2)
    if examples:
        say("--set-aside FILE writes them all out.")
    section("\nTime", audit_words.window(audit))
    section("\nTitles", audit_words.titles(audit))
    every = switches(audit)
    listed = every if everything else every.groupby("kind").head(10)
    draw(switch_table(listed), f"--all lists all {len(every):,}." if len(listed) < len(every) else None)
    if audit["renames"] or audit["reclassifications"]:
        say("--aliases FILE adds a rename, or makes one of these a move.")
    section("\nIs it enough?", audit_words.sufficiency(audit, min_evidence))
    lines = audit_words.unsure(audit)
    section("\nWhat was ignored, and what is unsure", lines if len(lines) > 1 else [*lines, "Nothing was in doubt."])
