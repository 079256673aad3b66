"""Who came, moved and left over the last few years, and which units stand apart from their peers."""

from dataclasses import dataclass

import numpy as np

from careergraph.estimates.curves import with_range
from careergraph.estimates.rates import chance_of_as_few, chance_of_as_many, discoveries, shrunk_rates
from careergraph.model.outlook import rounded_shares
from careergraph.model.scope import Scope
from careergraph.model.workforce.units import calendar_month, dated_spells, directions_of, unit_of_places
from careergraph.options.questions import KINDS_OF_UNIT
from careergraph.support.arrays import Array, Columns, add_up, concatenate, ratio, sum_by
from careergraph.support.tables import Table, Texts
from careergraph.tallies.outcomes import ALREADY_THERE, LEFT, ONGOING, RECLASSIFIED

WINDOW_MONTHS = 60
OUTCOMES = ("up", "sideways", "down", "left")
FLOW_COUNTS = (
    "people_start",
    "hired",
    "moved_in",
    "reclassified_in",
    "moved_up",
    "moved_sideways",
    "moved_down",
    "leavers",
    "reclassified_out",
    "people_now",
)
# How far from its peers a unit must plainly be.
_HEAVY_LOSS, _BOTTLENECK, _DEAD_END = 1.3, 0.7, 0.25


class FlowTable(Table):
    """A row for each unit of each kind. It also has the FLOW_COUNTS, and each of the OUTCOMES with its range."""

    by: Texts
    unit: Array
    months: Array
    holders: Array  # at any time in the window
    finding: Texts


@dataclass(frozen=True)
class FlowCounts:
    """Per place: the FLOW_COUNTS, and `years` at risk. `moves` are between places."""

    months: int
    of_places: Columns
    moves: Columns


def count_flows(scope: Scope) -> FlowCounts:
    audit, places = scope.record.audit, len(scope.places)
    now = calendar_month(audit["as_of"])
    months = min(
        WINDOW_MONTHS, now - (calendar_month(audit["observed_from"]) if audit["observed_from"] else _first_month(scope))
    )
    sums = {name: np.zeros(places) for name in (*FLOW_COUNTS, "arrivals", "years")}
    moves = []
    for spells in dated_spells(scope):
        spells = spells.take((spells.target == ONGOING) | (spells.end_month > now - months))
        # A month's slack, as months are rounded, for those who were there when watching began.
        began = spells.end_month - spells.months
        was_there = began <= now - months + (spells.entry == ALREADY_THERE)
        seen = np.clip(spells.end_month - np.maximum(began, now - months), 0, None)
        direction = directions_of(scope, spells)
        counted = {
            "people_start": was_there,
            "arrivals": ~was_there,
            "reclassified_in": ~was_there & (spells.entry == ALREADY_THERE),
            **{f"moved_{way}": direction == way for way in OUTCOMES[:3]},
            "leavers": spells.target == LEFT,
            "reclassified_out": spells.target == RECLASSIFIED,
            "people_now": spells.target == ONGOING,
            "years": (seen - np.minimum(spells.end_within, seen) / 2) / 12,
        }
        for name, amount in counted.items():
            sums[name] += sum_by(spells.source, 1.0 * amount * spells.spells, places)
        moved = spells.take(spells.target >= 0)
        moves.append(add_up({"source": moved.source, "target": moved.target}, moves=moved.spells))
    pairs = concatenate(moves)
    others = sums.pop("arrivals") - sums["reclassified_in"]
    sums["moved_in"] = np.minimum(sum_by(pairs["target"], pairs["moves"], places), others)
    return FlowCounts(max(months, 1), sums | {"hired": others - sums["moved_in"]}, pairs)


def _first_month(scope: Scope) -> int:
    return min(int((spells.end_month - spells.months).min(initial=2**30)) for spells in dated_spells(scope))


def flow_table(scope: Scope) -> FlowTable:
    return FlowTable.concatenated(_flows_by(scope, by) for by in KINDS_OF_UNIT)


def _flows_by(scope: Scope, by: str) -> FlowTable:
    counts, floor = scope.derived(count_flows), scope.record.settings.min_people
    units, unit = np.unique(unit_of_places(scope, by), return_inverse=True)
    sums = {name: sum_by(unit, column, len(units)) for name, column in counts.of_places.items()}
    events = dict(
        zip(OUTCOMES, (sums[name] for name in ("moved_up", "moved_sideways", "moved_down", "leavers")), strict=True)
    )
    is_top = _tops(scope, by, units).astype(int)
    rates = {
        outcome: shrunk_rates(seen, sums["years"], is_top * (outcome == "up"), floor)
        for outcome, seen in events.items()
    }
    total = sum((rate for rate, _ in rates.values()), np.zeros(len(units)))
    shares: Columns = {}
    for outcome, (rate, variance) in rates.items():
        share = with_range(rate * ratio(-np.expm1(-total), total, 1), variance)
        shares |= {f"share:{name}": np.round(column, 3) for name, column in rounded_shares(outcome, share).items()}
    peers = scope.places.band if by == "job" else np.zeros(len(units), int)
    band = {"job": scope.places.band, "band": units}.get(by)
    can_rise = np.ones(len(units), bool) if band is None else (band > 0) & (band < band.max())
    return FlowTable(
        by=np.full(len(units), by, object),
        unit=units,
        months=np.full(len(units), counts.months),
        holders=np.rint(
            sums["people_start"] + sums["hired"] + sums["reclassified_in"] + sums["moved_in"] * (by == "job")
        ).astype(np.int64),
        finding=_findings(sums, peers, can_rise, floor),
        **{f"count:{name}": np.rint(sums[name]).astype(np.int64) for name in FLOW_COUNTS},
        **shares,
    )


def _tops(scope: Scope, by: str, units: Array) -> Array:
    """The units with nothing above them, whose few moves up should not be taken to be like other units'."""
    places = scope.places
    band = places.band * (places.people >= scope.record.settings.min_people)
    if by != "job":
        return np.isin(units, [band.max()] if by == "band" else [])
    highest = np.zeros(places.family.max() + 2, band.dtype)
    np.maximum.at(highest, places.family, band)
    is_top: Array = (places.band > 0) & (places.band >= highest[places.family])
    return is_top


def _findings(sums: Columns, peers: Array, can_rise: Array, floor: int) -> Array:
    """A unit must stand apart both from all the others and from its peers. A job's are those of its band."""
    everybody = np.zeros(len(peers), int)

    def expected(events: Array, among: Array) -> Array:
        others, their_years = (np.bincount(among, values)[among] - values for values in (events, sums["years"]))
        return np.where(others >= floor, sums["years"] * ratio(others, their_years, 0), 0)

    up = np.where(sums["moved_up"] < floor, floor - 1, sums["moved_up"])
    left = sums["leavers"] * (sums["leavers"] >= floor)
    usual_up = np.minimum(expected(sums["moved_up"], peers), expected(sums["moved_up"], everybody))
    usual_left = np.maximum(expected(sums["leavers"], peers), expected(sums["leavers"], everybody))
    looked_at = (sums["people_now"] >= floor) & (sums["years"] >= 2 * floor)
    loses, stalls = np.zeros((2, len(up)), bool)
    loses[looked_at] = discoveries(
        np.where(usual_left > 0, chance_of_as_many(left, _HEAVY_LOSS * usual_left), 1)[looked_at]
    )
    stalls[looked_at & can_rise] = discoveries(chance_of_as_few(up, _BOTTLENECK * usual_up)[looked_at & can_rise])
    stall = np.where(up <= _DEAD_END * usual_up, "dead end", "bottleneck")
    found = [
        ", ".join([name] * bool(slow) + ["heavy losses"] * bool(heavy)) or None
        for name, slow, heavy in zip(stall.tolist(), stalls, loses, strict=True)
    ]
    return np.array(found, object)
