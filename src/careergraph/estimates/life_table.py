"""From counted spells to a life table: by period, those at risk in each place, and those who took each exit.

A *place* is a job or an org title. An *exit* is one way out of a place: leaving, a move that many made, or any other.
As in an actuary's table, somebody who goes is at risk to the end of that period. So at the end of each period the
shares are those of Aalen and Johansen, but for how censoring within a period is allowed for.
"""

from dataclasses import dataclass

import numpy as np

from careergraph.estimates.periods import EDGES, LAST_MONTH, PERIODS, WIDTHS, by_period, period_of, position_of
from careergraph.support.arrays import Array, add_up, ratio, sum_by
from careergraph.support.tables import Table

STEP_MONTHS = 6  # spells of unknown start are counted in these
# Points that fill a square evenly (a Fibonacci lattice): how early in its interval a spell began, and ended.
_POINTS = 34
_STARTS = (np.arange(_POINTS) + 0.5) / _POINTS
_ENDS = (np.arange(_POINTS) * 21 % _POINTS + 0.5) / _POINTS


class TimedSpells(Table):
    """A change that was noticed on a roster happened up to `start_within` or `end_within` months before it."""

    place: Array
    exit: Array  # -1 if it was not seen to end
    months: Array
    entry: Array  # the month from which it was watched, or -1 if its start is unknown and `months` is the time watched
    start_within: Array
    end_within: Array
    count: Array


class UnknownStarts(Table):
    place: Array
    exit: Array
    steps: Array  # for which they were watched
    count: Array


@dataclass(frozen=True)
class LifeTable:
    """Exits are in order of place, and each place's first is leaving."""

    place: Array  # per exit
    events: Array  # (exits, periods)
    at_risk: Array  # (places, periods)
    lateness: Array  # per exit: where in its period an event falls on average, from 0 to 1
    unknown: UnknownStarts

    @property
    def is_leaving(self) -> Array:
        is_first: Array = np.diff(self.place, prepend=-1) != 0
        return is_first


def life_table(spells: TimedSpells, place_of_exit: Array, places: int, floor: int) -> LifeTable:
    known, exits = spells.take(spells.entry >= 0), len(place_of_exit)
    is_exact = (known.start_within == 0) & (known.end_within == 0)
    exact = known.take(is_exact)
    events, at_risk = _count(exact, exits, places)
    if not is_exact.all():
        spread_events, spread_at_risk = _count(_spread(known.take(~is_exact)), exits, places)
        events, at_risk = events + spread_events, at_risk + spread_at_risk
    lateness = _lateness(exact.take(exact.exit >= 0), exits, floor)
    return LifeTable(place_of_exit, events, at_risk, lateness, _unknown_starts(spells.take(spells.entry < 0)))


def _count(spells: TimedSpells, exits: int, places: int) -> tuple[Array, Array]:
    ended = (spells.exit >= 0) & (spells.months <= LAST_MONTH)
    period = period_of(spells.months)
    events = by_period(spells.exit[ended], period[ended], spells.count[ended], exits)
    until = np.where(ended, period + 1, position_of(spells.months))

    def covered(position: Array) -> Array:
        """The spells' time up to a position, in each period."""
        whole = np.minimum(position.astype(np.int64), PERIODS - 1)
        reaching = by_period(spells.place, whole, spells.count, places)
        later: Array = np.cumsum(reaching[:, ::-1], axis=1)[:, ::-1] - reaching
        return later + by_period(spells.place, whole, spells.count * (position - whole), places)

    return events, np.maximum(covered(until) - covered(position_of(spells.entry)), 0)


def _spread(spells: TimedSpells) -> TimedSpells:
    """Each spell as many, over the times at which it may have begun and ended."""
    keys = spells.select(*TimedSpells.names().keys() - {"count"}).columns
    spells = TimedSpells(**add_up(dict(sorted(keys.items())), count=spells.count))
    start, end = np.tile(_STARTS, len(spells)), np.tile(_ENDS, len(spells))
    spells = spells.take(np.repeat(np.arange(len(spells)), _POINTS))
    earlier = start * spells.start_within
    months = spells.months + earlier - end * np.minimum(spells.end_within, spells.months - spells.entry)
    return spells.replace(months=months, count=spells.count / _POINTS)


def _lateness(ended: TimedSpells, exits: int, floor: int) -> Array:
    """It is the middle unless the events clearly say otherwise, as fixed terms of 24 months do."""
    period = period_of(ended.months)
    count = sum_by(ended.exit, ended.count, exits)
    lean = ratio(
        sum_by(ended.exit, ended.count * ((ended.months - 0.5 - EDGES[period]) / WIDTHS[period] - 0.5), exits), count, 0
    )
    is_clear = (count >= floor) & (lean**2 * 12 * count > 7)
    return np.where(is_clear, np.clip(0.5 + np.rint(lean * 24) / 24, 1 / 24, 23 / 24), 0.5)


def _unknown_starts(spells: TimedSpells) -> UnknownStarts:
    watched = spells.months - np.minimum(spells.end_within, spells.months) / 2
    steps = np.where(spells.exit >= 0, (watched - 0.25) // STEP_MONTHS, np.rint(watched / STEP_MONTHS))
    steps = np.clip(steps, 0, LAST_MONTH // STEP_MONTHS - 1).astype(np.int32)
    return UnknownStarts(**add_up({"place": spells.place, "exit": spells.exit, "steps": steps}, count=spells.count))
