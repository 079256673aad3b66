"""Counts below the floor are hidden from an analyst's tables. A published model holds none to hide."""

from typing import Any

import numpy as np
import pandas as pd

from careergraph.model.record import Record
from careergraph.model.schema import AUDIT_COUNTS
from careergraph.support.arrays import Array


def shown_counts(record: Record, people: Array, resting_on: Array | None = None) -> Any:
    hidden = (people if resting_on is None else resting_on) < record.settings.min_people
    hidden |= not record.audit.get("has_counts", True)
    return pd.arrays.IntegerArray(np.asarray(people, np.int64), hidden)


def shown_audit(record: Record) -> dict[str, Any]:
    def shown(count: int | None) -> int | None:
        return None if count is None or 0 < count < record.settings.min_people else count

    audit = record.audit
    reasons = {reason: shown(rows) for reason, rows in audit["reasons"].items()}
    return {**audit, **{name: shown(audit[name]) for name in AUDIT_COUNTS if name in audit}, "reasons": reasons}


def shown_now(record: Record, people_now: Array) -> Any:
    """A table of moves tells who stayed, and not who is there now."""
    return shown_counts(record, people_now * (record.audit["layout"] != "moves"))
