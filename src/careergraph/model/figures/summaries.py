"""A scope's summaries, which take its spells to work out. A published model stores them in the place of those."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

from careergraph.errors import QueryError
from careergraph.model.figures.comparison import ComparisonTable, compare
from careergraph.model.figures.flows import FlowTable, flows_by
from careergraph.model.figures.forecast import ForecastTable, forecast_table
from careergraph.model.figures.scope import Scope
from careergraph.model.figures.structure import (
    FamilyLinks,
    Headcounts,
    MoveMatrix,
    family_links,
    headcounts,
    move_matrix,
)
from careergraph.model.record import Record
from careergraph.support import progress
from careergraph.support.tables import Table

Summary = TypeVar("Summary", bound=Table)
_MAKERS: dict[type[Table], Callable[..., Table]] = {
    Headcounts: headcounts,
    FamilyLinks: family_links,
    MoveMatrix: move_matrix,
    FlowTable: flows_by,
    ForecastTable: forecast_table,
    ComparisonTable: compare,
}


def why_untold(record: Record, kind: type[Table]) -> str | None:
    if kind is ForecastTable:
        return record.coverage.why_no_future
    if kind is FlowTable:
        return record.coverage.why_no_staff
    return record.coverage.why_undated if kind is ComparisonTable else None


def has_summary(scope: Scope, kind: type[Table]) -> bool:
    return (scope.has_detail or scope.stores(kind)) and not why_untold(scope.record, kind)


def summary(scope: Scope, kind: type[Summary], *wanted: Any) -> Summary:
    """At least the `wanted` part, which is given as its maker takes it. A stored summary comes with all its parts."""
    if reason := why_untold(scope.record, kind):
        raise QueryError(reason)
    if scope.has_detail:
        with progress.stage("Adding up the spells"):
            return cast(Summary, scope.remembered((kind, *wanted), partial(_MAKERS[kind], scope, *wanted)))
    return scope.stored(kind)
