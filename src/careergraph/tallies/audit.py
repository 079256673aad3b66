"""What was read as what, and where every row went."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from careergraph.errors import Message
from careergraph.histories import row_status
from careergraph.histories.infer.counts import StatusCounts
from careergraph.histories.infer.doubts import doubts_of
from careergraph.histories.infer.reading import Reading
from careergraph.histories.infer.renames import Rename
from careergraph.histories.names import Names
from careergraph.inputs.dates import UNREADABLE, iso_date
from careergraph.inputs.roles import ROLES, USERS_ROLES
from careergraph.support.arrays import run_starts
from careergraph.tallies.catalog import Catalog
from careergraph.tallies.counting import FIGURES, FigureCounts

Audit = dict[str, Any]


def make_audit(reading: Reading, catalog: Catalog, status_counts: StatusCounts, figures: FigureCounts) -> Audit:
    table, names, rules = reading.table, reading.names, reading.rules
    rows = dict(zip(status_counts.status.tolist(), status_counts.rows.tolist(), strict=True))
    reasons = {reason: rows[status] for status, reason in row_status.REASONS.items() if rows[status]}
    unused_dates = {name for name, role in ROLES.items() if role.is_date} - set(rules.cells.dates)
    columns = {role: table.header(role) for role in USERS_ROLES if role in table.roles.keys() - unused_dates}
    held = catalog.org_job >= 0
    window, doubts = rules.window, list(doubts_of(reading, rows))
    return {
        "layout": rules.layout,
        "columns": columns,
        "ignored_columns": [*table.ignored, *(table.header(role) for role in table.roles if role in unused_dates)],
        "groups": {header: sorted(set(filter(None, values))) for header, values in rules.cells.groups.items()},
        "headers": list(table.first_headers),
        "encodings": list(table.encodings),
        "day_first": rules.cells.day_first,
        "rows": sum(rows.values()) - rows[row_status.BLANK],
        "rows_used": rows[row_status.USED],
        "rows_merged": rows[row_status.MERGED],
        "rows_set_aside": sum(reasons.values()),
        "reasons": reasons,
        **dict(zip(FIGURES, figures.count.tolist(), strict=True)),
        "as_of": iso_date(window.as_of),
        "last_day_means_ongoing": window.last_day_is_open,
        "observed_from": None if window.observed_from == UNREADABLE else iso_date(window.observed_from),
        "ongoing_tenure_known": window.ongoing_tenure_known,
        "unknown_start_dates": [iso_date(day) for day in np.unique(rules.unknown_start) if day != UNREADABLE][:20],
        "organizations": len(run_starts(catalog.org_titles.organization)),
        "titles": int(np.count_nonzero(np.bincount(catalog.org_titles.title))),
        "titles_pooled": len(np.unique(rules.raw_jobs.title[held & (catalog.title != rules.raw_jobs.title)])),
        "jobs": len(catalog.jobs.title),
        "renames": _described(reading.renames, names),
        "reclassifications": _described(reading.reclassifications, names),
        "possible_renames": _described([each for each in reading.reclassifications if each.is_doubtful], names),
        "doubts": list(map(str, doubts)),
        "doubts_without_options": [Message(doubt).worded({}) for doubt in doubts],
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
