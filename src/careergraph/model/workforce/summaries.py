"""A scope's summaries: worked out from an original model, or read from a published one."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from careergraph.errors import QueryError
from careergraph.model.scope import Scope
from careergraph.model.workforce.comparison import ComparisonTable, comparison_table
from careergraph.model.workforce.flows import FlowTable, flow_table
from careergraph.model.workforce.forecast import ForecastTable, forecast_table
from careergraph.model.workforce.structure import FamilyLinks, Headcounts, family_links, headcounts
from careergraph.model.workforce.units import why_undated
from careergraph.support import progress
from careergraph.support.packed import as_arrays
from careergraph.support.tables import Table

Summary = TypeVar("Summary", bound=Table)

MAKERS: dict[type[Table], Callable[[Scope], Any]] = {
    Headcounts: headcounts,
    FamilyLinks: family_links,
    FlowTable: flow_table,
    ForecastTable: forecast_table,
    ComparisonTable: comparison_table,
}
DATED = (FlowTable, ForecastTable, ComparisonTable)
_NAMES = {
    Headcounts: "headcounts",
    FamilyLinks: "family_links",
    FlowTable: "flows",
    ForecastTable: "forecasts",
    ComparisonTable: "comparisons",
}


def stored_name(kind: type[Table], organization: int | None) -> str:
    return f"{_NAMES[kind]}-{'all' if organization is None else organization}"


def summary(scope: Scope, kind: type[Summary]) -> Summary:
    if not scope.record.is_published:
        if kind in DATED and (reason := why_undated(scope.record)):
            raise QueryError(reason)
        with progress.stage("Adding up the spells"):
            return cast(Summary, scope.derived(MAKERS[kind]))
    if (name := stored_name(kind, scope.organization)) not in scope.record.tables:
        raise QueryError(
            scope.record.facts["no_summaries"]
            or f"{scope.name} is too small for that to be published. It needs the original model."
        )
    return kind(**as_arrays(scope.record.tables[name].read()))
