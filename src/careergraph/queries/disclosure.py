"""The disclosure floor. Every figure that leaves a model passes through here.

No count, share, wait or pay rests on fewer people than the floor, and none can be had by subtraction within a table.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from careergraph.model.record import Record
from careergraph.model.schema import JobTable, Steps
from careergraph.options.recipes import Recipe
from careergraph.support.arrays import Array

SHARE_DIGITS = 4
LEVEL_DIGITS = 4
IMMATERIAL_SHARE = 0.005
_AUDIT_COUNTS = (
    *("rows", "rows_used", "rows_merged", "rows_set_aside", "people", "spells", "moves", "ongoing", "left"),
    *("unknown_starts", "moves_with_unknown_wait", "reclassified"),
)


@dataclass(frozen=True)
class Floor:
    people: int
    rounds_levels: bool = False

    @staticmethod
    def of(record: Record) -> "Floor":
        return Floor(record.settings.min_people, record.for_sharing)

    def count(self, people: Array, resting_on: Array | None = None) -> Any:
        shown = (people if resting_on is None else resting_on) >= self.people
        return pd.arrays.IntegerArray(np.asarray(people, np.int64), ~shown)

    def counts_of_whole(self, people: Array, resting_on: Array) -> Any:
        """Counts whose total the shares beside them imply. A small hidden remainder takes the last count with it."""
        hidden = resting_on < self.people
        if 0 < resting_on[hidden].sum() < self.people:
            hidden[np.flatnonzero(~hidden)[1:][-1:]] = True
        return pd.arrays.IntegerArray(np.asarray(people, np.int64), hidden)

    def figure(self, values: Array, resting_on: Array, digits: int = SHARE_DIGITS) -> Array:
        return np.where(resting_on >= self.people, np.round(values, digits), np.nan)

    def level(self, values: Array, resting_on: Array, step: float = 1.0) -> Array:
        """Levels are always shown. For sharing, those that rest on few people are rounded to half a step."""
        coarse = self.rounds_levels & (resting_on < self.people)
        return np.where(coarse, np.round(values * 2 / step) * step / 2, np.round(values, LEVEL_DIGITS)) + 0.0

    def level_sd(self, values: Array, resting_on: Array) -> Array:
        coarse = self.rounds_levels & (resting_on < self.people)
        return np.where(coarse, np.ceil(values * 2) / 2, np.round(values, LEVEL_DIGITS))

    def job_level(self, jobs: JobTable, recipe: Recipe) -> Array:
        resting_on = jobs.movers if recipe.job_level == "rank" else jobs.people
        return self.level(jobs.level, resting_on, recipe.job_level_step)

    def step_figures(self, steps: Steps) -> dict[str, Any]:
        """A step's people, its share with an interval, and its wait with the middle half's range."""
        seen = np.minimum(steps.observed_people, steps.people)
        return {
            "months": self.figure(steps.wait, seen),
            "months_low": self.figure(steps.wait_low, seen),
            "months_high": self.figure(steps.wait_high, seen),
            "cut_short": (steps.cut_short == 1) & (seen >= self.people),
            "share": self.figure(steps.share, seen),
            "share_low": self.figure(steps.share_low, seen),
            "share_high": self.figure(steps.share_high, seen),
            "share_years": self.figure(steps.share_months / 12, seen, 1),
            "people": self.count(steps.people),
        }

    def shares_of_listed(self, people: Array, resting_on: Array) -> Array:
        """Shares of the rows that may be shown. A remainder below the floor is left out of the total too."""
        shown = resting_on >= self.people
        return self.figure(people / max(people[shown].sum(), 1), resting_on)

    def _held_curves(self, incidence: Array, events: Array) -> tuple[Array, Array]:
        """Cumulative shares (kinds, times) that step only once enough more people have gone, and per cell the
        people who are being held back."""
        shown, waiting = np.zeros_like(incidence), np.zeros_like(incidence)
        value, pending = np.zeros(len(incidence)), np.zeros(len(incidence))
        for time in range(incidence.shape[1]):
            pending = pending + events[:, time]
            steps = pending >= self.people
            value, pending = np.where(steps, incidence[:, time], value), np.where(steps, 0, pending)
            shown[:, time], waiting[:, time] = value, pending
        return shown, waiting

    def curve_points(self, events: Array) -> Array:
        """The times at which curves may be shown exactly: since the last, each kind has had none or enough people."""
        points, pending = [0], np.zeros(len(events))
        for time in range(1, events.shape[1]):
            pending += events[:, time]
            if pending.any() and not ((pending > 0) & (pending < self.people)).any():
                points.append(time)
                pending[:] = 0
        return np.array(points)

    def share_table(self, incidence: Array, events: Array, remaining: Array) -> tuple[Array, Array]:
        """Shares by kind of exit at a few times, and the share still there. `events` counts people since the time
        before, and `remaining` those still there.

        A cell that is held back by a material amount is hidden. The share still there is what the rest leaves, unless
        the hidden cells together hold enough people for the true figure to give nothing away.
        """
        shown, waiting = self._held_curves(incidence, events)
        behind = incidence - shown
        staying = np.where(behind.sum(axis=0) <= IMMATERIAL_SHARE, 1 - shown.sum(axis=0), np.nan)
        unaccounted = 0.0
        for time in range(incidence.shape[1]):
            unaccounted += events[waiting[:, time] > 0, time].sum()
            is_safe = waiting[:, time].sum() >= self.people and not 0 < unaccounted < self.people
            if np.isnan(staying[time]) and is_safe:
                staying[time], unaccounted = 1 - incidence[:, time].sum(), 0.0
        cells = np.where(behind <= IMMATERIAL_SHARE, shown, np.nan)
        # A handful still there would be what the exits leave, so then the smallest exit is hidden with them.
        for time in np.flatnonzero(remaining < self.people).tolist():
            if remaining[time]:
                staying[time] = np.nan
            hidden = remaining[time] + waiting[np.isnan(cells[:, time]), time].sum()
            if np.isnan(staying[time]) and (hidden < self.people or not np.isnan(cells[:, time]).any()):
                cells[np.argmin(np.where(cells[:, time] > 0, cells[:, time], np.inf)), time] = np.nan
        return np.round(cells, SHARE_DIGITS), np.round(np.maximum(staying, 0), SHARE_DIGITS)

    def audit(self, audit: Mapping[str, Any]) -> dict[str, Any]:
        """The audit's counts without those below the floor, or the totals that would give them back."""

        def is_small(count: int | None) -> bool:
            return count is not None and 0 < count < self.people

        shown: dict[str, Any] = dict(audit) | {name: None for name in _AUDIT_COUNTS if is_small(audit.get(name))}
        shown["reasons"] = {reason: None if is_small(rows) else rows for reason, rows in audit["reasons"].items()}
        for name in ("renames", "possible_renames"):
            shown[name] = [item | {"people": None} if is_small(item["people"]) else item for item in audit[name]]
        if None in shown["reasons"].values():
            shown["rows_set_aside"] = None
        if None in (shown["moves"], shown["ongoing"], shown["left"]):
            shown["spells"] = shown["rows_used"] = None  # each spell is one row used
        if None in (shown["rows_used"], shown["rows_merged"], shown["rows_set_aside"]):
            shown["rows"] = None
        return shown
