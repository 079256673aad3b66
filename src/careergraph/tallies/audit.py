"""What was read as what, and where every row went."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from careergraph.histories import fates
from careergraph.histories.infer.reading import Reading
from careergraph.histories.infer.renames import Rename
from careergraph.histories.names import Names
from careergraph.inputs.dates import UNREADABLE, iso_date
from careergraph.support.arrays import Columns
from careergraph.tallies.catalog import Catalog
from careergraph.tallies.counting import FIGURES

Audit = dict[str, Any]


def make_audit(reading: Reading, catalog: Catalog, fate_counts: Columns, figures: Columns) -> Audit:
    table, names, rules = reading.table, reading.names, reading.rules
    rows = dict(zip(fate_counts["fate"].tolist(), fate_counts["rows"].tolist(), strict=True))
    reasons = {reason: rows[fate] for fate, reason in fates.REASONS.items() if rows[fate]}
    unused_dates = {"start", "end", "date", "exit", "observed"} - set(rules.cells.dates)
    columns = {role: table.header(role) for role in table.roles if role not in unused_dates}
    held = catalog.position >= 0
    window, renamed = rules.window, {(rename.organization, rename.old) for rename in reading.renames}
    return {
        "layout": rules.layout,
        "columns": columns,
        "ignored_columns": [header for header in table.headers.values() if header and header not in columns.values()],
        "day_first": rules.cells.day_first,
        "rows": sum(rows.values()) - rows[fates.BLANK],
        "rows_used": rows[fates.USED],
        "rows_merged": rows[fates.MERGED],
        "rows_set_aside": sum(reasons.values()),
        "reasons": reasons,
        **dict(zip(FIGURES, figures["count"].tolist(), strict=True)),
        "as_of": iso_date(window.as_of),
        "last_day_means_ongoing": window.last_day_is_open,
        "observed_from": None if window.observed_from == UNREADABLE else iso_date(window.observed_from),
        "ongoing_tenure_known": window.ongoing_tenure_known,
        "unknown_start_dates": [iso_date(day) for day in np.unique(rules.unknown_start) if day != UNREADABLE][:20],
        "organizations": len(np.unique(catalog.rungs["organization"])),
        "titles": len(np.unique(catalog.rungs["title"])),
        "titles_pooled": len(np.unique(rules.posts.title[held & (catalog.title != rules.posts.title)])),
        "jobs": len(catalog.jobs["title"]),
        "renames": _described(reading.renames, names),
        "possible_renames": _described(
            [r for r in reading.possible_renames if (r.organization, r.old) not in renamed], names
        ),
        "unmatched_aliases": list(reading.unmatched_aliases),
    }


def _described(renames: Sequence[Rename], names: Names) -> list[dict[str, Any]]:
    return [
        {
            "organization": names.organizations.shown[rename.organization] or None,
            "from": names.titles.shown[rename.old],
            "to": names.titles.shown[rename.new],
            "date": None if rename.day is None else iso_date(rename.day),
            "people": rename.people or None,
            "found": "switched together" if rename.people else "--aliases" if rename.day is None else "as elsewhere",
        }
        for rename in sorted(renames, key=lambda rename: (-rename.people, rename.organization, rename.old))
    ]
