"""The published summaries, for all the data and for each organization that is large enough."""

from collections.abc import Callable
from functools import partial

import numpy as np

from careergraph.model.publishing.selection import Selection
from careergraph.model.scope import Scope, jobs_are_org_titles
from careergraph.model.workforce.comparison import ComparisonTable
from careergraph.model.workforce.flows import FLOW_COUNTS, FlowTable
from careergraph.model.workforce.forecast import ForecastTable
from careergraph.model.workforce.structure import FamilyLinks, Headcounts
from careergraph.model.workforce.summaries import stored_name, summary
from careergraph.model.workforce.units import why_undated
from careergraph.support.arrays import Array
from careergraph.support.tables import Table
from careergraph.tallies.schema import OrganizationTable

MOST_ORGANIZATIONS = 200
_PEOPLE_FOR_SUMMARIES = 4  # times the floor


def summaries(kept: Selection) -> dict[str, Callable[[], Table]]:
    """By name, how to make each. That is left until one is wanted, as a report needs only its own scope's."""
    record = kept.record
    organizations = kept.record.read(OrganizationTable, "id", "holders")
    organizations = organizations.take(
        (kept.organization[organizations.id] >= 0) & (organizations.holders >= _PEOPLE_FOR_SUMMARIES * kept.floor)
    )
    largest = organizations.id[np.argsort(-organizations.holders, kind="stable")[:MOST_ORGANIZATIONS]]
    scopes = [None, *([] if record.derived(jobs_are_org_titles) else sorted(largest.tolist()))]
    rules = _RULES | ({} if why_undated(record) else _DATED_RULES)

    def make(kind: type[Table], organization: int | None) -> Table:
        scope = Scope.of(record, organization)
        return rules[kind](kept, scope, summary(scope, kind))

    return {
        stored_name(kind, None if organization is None else int(kept.organization[organization])): partial(
            make, kind, organization
        )
        for organization in scopes
        for kind in rules
    }


def _new_units(kept: Selection, scope: Scope, by: Array, unit: Array) -> Array:
    """-1 for a job or family that is not published."""
    is_common = scope.places.people >= kept.floor
    place = np.where(is_common, np.cumsum(is_common) - 1, -1)
    family = _families(kept, scope)
    unit = unit.astype(np.int64)
    return np.where(
        by == "job", place[unit * (by == "job")], np.where(by == "family", family[unit * (by == "family")], unit)
    )


def _families(kept: Selection, scope: Scope) -> Array:
    has_common_title = np.isin(np.arange(len(kept.family)), scope.places.family[scope.places.people >= kept.floor])
    return np.where(has_common_title, kept.family, -1)


def _headcounts(kept: Selection, scope: Scope, table: Headcounts) -> Headcounts:
    table = kept.with_rounded(table.replace(family=_families(kept, scope)[table.family]), "holders", "people_now")
    return table.select("family", "band", "holders", "people_now").take((table.family >= 0) & (table.holders > 0))


def _family_links(kept: Selection, scope: Scope, table: FamilyLinks) -> FamilyLinks:
    family = _families(kept, scope)
    table = FamilyLinks(source=family[table.source], target=family[table.target], moves=kept.rounded(table.moves))
    return table.take((table.source >= 0) & (table.target >= 0) & (table.moves > 0))


def _flows(kept: Selection, scope: Scope, table: FlowTable) -> FlowTable:
    table = table.replace(
        unit=_new_units(kept, scope, table.by, table.unit), months=np.maximum(table.months // 3 * 3, 3)
    )
    table = kept.with_rounded(table, "holders", *(f"count:{name}" for name in FLOW_COUNTS))
    return table.take((table.unit >= 0) & (table.holders > 0))


def _forecasts(kept: Selection, scope: Scope, table: ForecastTable) -> ForecastTable:
    """Headcounts are rounded as counts are. The yearly flows are estimates, and are only made whole."""
    table = table.replace(unit=_new_units(kept, scope, table.by, table.unit), people_now=kept.rounded(table.people_now))
    figures = {
        f"figure:{name}": kept.rounded(np.rint(column)) if name.startswith("people") else np.rint(column)
        for name, column in table.prefixed("figure:").items()
    }
    return table.replace(**figures).take((table.unit >= 0) & (table.people_now > 0))


def _comparisons(kept: Selection, scope: Scope, table: ComparisonTable) -> ComparisonTable:
    table = kept.with_rounded(
        table.replace(unit=_new_units(kept, scope, table.scope, table.unit)), "people", "shortfall"
    )
    return table.take(table.unit >= 0)


_RULES: dict[type[Table], Callable[..., Table]] = {Headcounts: _headcounts, FamilyLinks: _family_links}
_DATED_RULES: dict[type[Table], Callable[..., Table]] = {
    FlowTable: _flows,
    ForecastTable: _forecasts,
    ComparisonTable: _comparisons,
}
