"""What a reading is unsure of, beyond what its rules have already said."""

import re
from collections.abc import Collection, Iterator, Mapping

from careergraph.errors import Cure, Message, name_column
from careergraph.histories import row_status
from careergraph.histories.infer.reading import Reading
from careergraph.inputs.columns import spaced


def doubts_of(reading: Reading, rows: Mapping[int, int]) -> Iterator[str]:
    """`rows` counts them by status."""
    yield from reading.doubts
    table, cells = reading.table, reading.rules.cells
    if len(cells.currencies) > 1:
        yield (
            f"Pay is in several currencies ({', '.join(cells.currencies)}), which are not converted. "
            f"Only pay in {cells.currencies[0]} is used."
        )
    if guessed := [encoding for encoding in table.encodings if not encoding.startswith("utf")]:
        yield Message(
            f"The text was read as {', '.join(guessed)}.", Cure("If letters look wrong, give {}.", "encoding")
        )
    if reading.rules.people_are_names:
        yield "People are known only by name, so namesakes may be merged, and a changed name is a new person."
    if rows[row_status.SIDE_JOB] + rows[row_status.SUPERSEDED] > 0.2 * sum(rows.values()):
        yield "Over a fifth of the rows overlap another job of the same person. Check the columns for person and dates."
    for header in table.ignored:
        if role := _looks_like(header, table.roles):
            yield Message(f"{header!r} was ignored, but may be the {role}.", name_column("If so, say {}.", role))


def _looks_like(header: str, filled: Collection[str]) -> str | None:
    hints = {
        "end": r"\b(end|term\w*|left|exit|separ\w*)\b.*(date|dt)",
        "salary": r"\b(salary|wages?|pay)\b",
        "grade": r"\bgrade\b",
    }
    open_roles = hints.keys() - set(filled) - ({"end"} if "exit" in filled else set())
    return next((role for role in hints if role in open_roles and re.search(hints[role], spaced(header))), None)
