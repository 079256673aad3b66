"""Finding a job or an organization, and one job's page."""

from dataclasses import replace
from typing import Any

import numpy as np

from careergraph.errors import QueryError
from careergraph.model.schema import VALUE_PREFIX
from careergraph.options.questions import JobName, Jobs, Next, Organizations, Plan
from careergraph.questions.advice.limits import value_name
from careergraph.questions.common.lookup import find_job, find_scope
from careergraph.questions.common.matches import as_meant
from careergraph.questions.structure import jobs
from careergraph.ui.text import wording as words
from careergraph.ui.views.view import Viewport, view_of
from careergraph.ui.web.addresses import job_keyed
from careergraph.ui.web.paging import PAGE_ROWS, page_of
from careergraph.ui.web.visit import Visit
from careergraph.words.occupations.onet import VALUE_SCALES

_OF_THE_BUREAU = {"growth_pct": "Expected growth, %", "openings": "Openings a year"}


def search(visit: Visit) -> dict[str, Any]:
    rows, family = page_of(visit), visit.text("family") or None
    question = Jobs(visit.text("q"), org=visit.org, family=family)
    return {
        "view": view_of(visit.record, question, Viewport(PAGE_ROWS, rows.start)),
        "rows": rows,
        "employers": jobs.employers_in_family(visit.record, family) if family and visit.spans_employers else [],
    }


def organizations(visit: Visit) -> dict[str, Any]:
    rows = page_of(visit)
    return {
        "view": view_of(visit.record, Organizations(visit.text("q")), Viewport(PAGE_ROWS, rows.start)),
        "rows": rows,
    }


def job(visit: Visit) -> dict[str, Any]:
    record, key = visit.record, visit.path.removeprefix("/job").strip("/")
    scope = find_scope(record, visit.org)
    meant = as_meant(scope, JobName(job_keyed(scope, key) if key else visit.text("title"), visit.org))
    title, found = meant.name.title, find_job(scope, meant.name)
    moves = Next(title, org=visit.org)
    row = words.plain_rows(jobs.describe_jobs(scope, np.array([found])))[0]
    employers = [visit.org] if visit.org else jobs.employers_of(record, row["job"])[:3]
    has_moves = record.coverage.has_moves
    return {
        "heading": words.job(row),
        "job": row,
        "taken_as": meant.note,
        "namesakes": np.count_nonzero(scope.jobs.title_id == scope.jobs.title_id[found]),
        "values": {_value_name(name): row.get(name) for name in scope.jobs.prefixed(VALUE_PREFIX) if name != "pay"},
        "destinations": view_of(record, moves if has_moves else Plan(title, shortlist=True), Viewport(PAGE_ROWS)),
        "feeders": view_of(record, replace(moves, feeders=True), Viewport(PAGE_ROWS)) if has_moves else None,
        "employers": employers,
        "has_report": has_moves and _is_shared(visit, row["key"]),
    }


def _is_shared(visit: Visit, key: str) -> bool:
    """Whether others can see a job, as they must for it to have a report."""
    try:
        scope = find_scope(visit.as_others.record, visit.org)
        find_job(scope, JobName(job_keyed(scope, key), visit.org))
    except QueryError:
        return False
    return True


def _value_name(name: str) -> str:
    scale = f" (1 to {VALUE_SCALES[name]})" if name in VALUE_SCALES else ""
    return _OF_THE_BUREAU.get(name, value_name(name).capitalize() + scale)
