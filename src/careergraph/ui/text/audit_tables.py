"""The renames and reclassifications of an audit, as a table."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from careergraph.ui.text import wording as words
from careergraph.ui.text.tables import Cell, TextTable, text_table, worded

_EVIDENCE = {
    "switched together": "inferred",
    "as elsewhere": "inferred from another organization",
    "--aliases": "given",
}


def switches(audit: Mapping[str, Any]) -> pd.DataFrame:
    rows = [
        each
        | {
            "kind": kind,
            "evidence": "doubtful" if each in audit.get("possible_renames", ()) else _EVIDENCE[each["found"]],
        }
        for kind in ("rename", "reclassification")
        for each in audit.get(kind + "s", ())
    ]
    return pd.DataFrame(rows, columns=["kind", "from", "to", "organization", "date", "people", "evidence"]).astype(
        {"people": "Int64"}
    )


def switch_table(frame: pd.DataFrame) -> TextTable:
    names: dict[str, Cell] = {
        "From": "from",
        "To": "to",
        "At": lambda row: row["organization"] if frame["organization"].nunique() > 1 else None,
        "Taken as": lambda row: f"a {row['kind']} ({row['evidence']})",
    }
    legend = (
        "Unless it was given, each is a guess from a crowd that changed title on one day. Neither counts as a move. A "
        "rename makes two titles one, and a reclassification keeps them apart. A doubtful one may have been a real "
        "move."
    )
    return text_table(frame, names, {"On": "date", "People": worded(words.count, "people")}, legend)
