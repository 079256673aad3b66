"""The columns that describe a step, which `next`, `plan`, `ladder` and `label` share."""

from typing import Any

import numpy as np

from careergraph.model.outlook import TimedSteps, Timing
from careergraph.model.record import Record
from careergraph.model.scope import Scope
from careergraph.queries.answers import text_column
from careergraph.queries.disclosure import shown_counts
from careergraph.support.arrays import Array, look_up

MOVERS_ONLY = (
    "These profiles were written at different times, so nobody knows how long the ongoing jobs have lasted. "
    "Shares and waits are among those who moved."
)


def basis(is_seen: Array) -> Any:
    return text_column(np.where(is_seen, "seen", "estimated"))


def share_years(record: Record) -> float:
    return record.settings.horizon if record.audit["ongoing_tenure_known"] else np.nan


def step_columns(scope: Scope, steps: TimedSteps) -> dict[str, Any]:
    record, places = scope.record, scope.places
    return {
        "direction": text_column(steps.direction),
        "level_change": np.round(places.level[steps.target] - places.level[steps.source], 4) + 0.0,
        **steps.select("pay_change", "pay_change_low", "pay_change_high").columns,
        "pay_gap": np.round(places.pay[steps.target] / places.pay[steps.source] - 1, 3),
        "people": shown_counts(record, steps.people),
        "basis": basis(steps.is_seen),
        "borrowed_from": text_column(look_up(places.title, np.where(steps.is_seen, -1, steps.lender), None)),
        **steps.select(*Timing.names()).columns,
        "share_years": np.full(len(steps), share_years(record)),
    }


def scope_note(scope: Scope) -> str | None:
    if scope.organization is None or scope.record.audit["organizations"] == 1:
        return None
    return (
        f"These figures are of {scope.name or 'the unnamed organization'} alone. To go to another employer is to leave."
    )


def movers_only_note(record: Record) -> str | None:
    return None if record.audit["ongoing_tenure_known"] else MOVERS_ONLY
