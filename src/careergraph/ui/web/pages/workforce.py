"""The home page, and a page for each of its topics."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from careergraph.model.record import Record
from careergraph.options.questions import Compare, Families, Flows, Forecast, Jobs
from careergraph.queries import jobs
from careergraph.queries.compare import groups_of
from careergraph.queries.lookup import find_scope
from careergraph.ui.web import overview
from careergraph.ui.web.rendering import url
from careergraph.ui.web.visit import Visit

_ROWS = 60


def home(visit: Visit) -> dict[str, Any]:
    scope = find_scope(visit.record, visit.org)
    return {
        "heading": f"Careers at {scope.name}" if scope.name else "Careers",
        "topics": visit.record.derived(_remembered_topics)(visit.org),
        "common": jobs.answer(visit.record, Jobs(org=visit.org), slice(8)),
    }


def _remembered_topics(record: Record) -> Callable[[str | None], list[overview.Topic]]:
    return lru_cache(32)(
        lambda org: overview.topics(record, org, lambda family: url("/ladder", org=org, family=family))
    )


def families(visit: Visit) -> dict[str, Any]:
    return {"topic": overview.families(visit.record, Families(visit.org), 10 * _ROWS, visit.family_url)}


def flows(visit: Visit) -> dict[str, Any]:
    return {"topic": overview.flows(visit.record, Flows(by=visit.text("by", "job"), org=visit.org), _ROWS)}


def forecast(visit: Visit) -> dict[str, Any]:
    question = Forecast(
        visit.number("years"), by=visit.text("by", "family"), hiring=visit.text("hiring", "replace"), org=visit.org
    )
    return {"topic": overview.forecast(visit.record, question, _ROWS)}


def compare(visit: Visit) -> dict[str, Any]:
    by = visit.text("by", [*groups_of(visit.record), "year"][0])
    question = Compare(by, reference=visit.text("reference") or None, org=visit.org)
    return {"topic": overview.comparison(visit.record, question, _ROWS)}
