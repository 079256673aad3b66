"""The home page, and a page for each question about the whole workforce."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from careergraph.errors import QueryError
from careergraph.model.record import Record
from careergraph.options.questions import Compare, Families, Jobs, Question
from careergraph.questions.common.lookup import find_scope
from careergraph.questions.workforce.compare import references
from careergraph.ui.text.wording import Row
from careergraph.ui.views.view import View, Viewport, view_of
from careergraph.ui.views.workforce.findings import Briefing, briefing
from careergraph.ui.web.addresses import family_path, job_path, url
from careergraph.ui.web.paging import paged
from careergraph.ui.web.topics import Field, Topic
from careergraph.ui.web.visit import Visit

_COMMON_JOBS = 8


def _remembered(record: Record) -> Callable[[str, Question], View]:
    """Views are kept with every row, since turning a page should not work them all out again.

    Each is kept under the root that its links begin with, because others must never learn the owner's.
    """

    def view(root: str, question: Question) -> View:
        org = getattr(question, "org", None)

        def link(row: Row) -> str:
            if "title" in row:
                return url(root + job_path(record, row), org=org)
            return url(root + family_path(record, org), org=org, family=row["family"])

        return view_of(record, question, Viewport(chart_link=link))

    return lru_cache(32)(view)


def _views_for(visit: Visit) -> Callable[[Question], View]:
    return partial(visit.record.derived(_remembered), visit.viewer.root)


def _briefings(record: Record) -> Callable[[str | None], Briefing]:
    return lru_cache(32)(partial(briefing, record))


def findings(visit: Visit) -> dict[str, Any]:
    return {"memo": visit.record.derived(_briefings)(visit.org)}


def home(visit: Visit) -> dict[str, Any]:
    scope, view = find_scope(visit.record, visit.org), _views_for(visit)
    shown = {
        "heading": scope.name or "The workforce",
        "families": view(Families(visit.org)),
        "common": view_of(visit.record, Jobs(org=visit.org), Viewport(_COMMON_JOBS)),
    }
    try:
        return shown | findings(visit)
    except QueryError as error:
        return shown | {"no_memo": error.message}


def topic_page(topic: Topic, visit: Visit) -> dict[str, Any]:
    given = {name: visit.text(name, default) for name, default in topic.defaults(visit.record).items()}
    question, view = topic.asked(visit.record, visit.org, given), _views_for(visit)
    fields = list(topic.fields(visit.record))
    if isinstance(question, Compare):
        groups = references(find_scope(visit.record, visit.org), question)
        fields.append(Field("reference", "Against", {"": "The usual one"} | {name: name for name in groups}))
        # The form says which column its reference was chosen for, since it is sent again when the column changes.
        if visit.text("reference") and visit.text("reference_in", question.by) == question.by:
            given["reference"] = visit.text("reference")
            question = replace(question, reference=given["reference"])
    asked = {name: text.splitlines() for name, text in given.items()}
    return {
        "view": view(question),
        "paged": paged(view(question).sections[0].table, visit),
        "source": visit.url(f"/api{topic.path}", **asked),
        "fields": fields,
    }
