"""Which page is at which address."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from careergraph.errors import CareerGraphError
from careergraph.model.figures.keys import job_keys
from careergraph.model.figures.scope import Scope
from careergraph.options.questions import EDUCATIONS, JobName
from careergraph.questions.advice.limits import job_values
from careergraph.questions.advice.preparation import job_zones
from careergraph.questions.common.lookup import by_key, find_scope
from careergraph.questions.common.phrases import last_day_text
from careergraph.questions.common.step_columns import has_waits
from careergraph.questions.structure.ladder import has_pay_or_grades
from careergraph.support import progress
from careergraph.ui.views.account import switch_table, switches, year_table
from careergraph.ui.web.addresses import job_named, path_in_view, refuse_ids
from careergraph.ui.web.pages import corrections, jobs, ladders, planner, workforce
from careergraph.ui.web.report import handout_page, report
from careergraph.ui.web.topics import TOPICS
from careergraph.ui.web.viewer import PUBLISHED, CurrentViewer, Site, Viewer, attachment
from careergraph.ui.web.visit import Visit
from careergraph.words.titles.spelling import name_key


def _data(visit: Visit) -> dict[str, Any]:
    every = switches(visit.record.header)
    own = every[every["organization"].fillna("").map(name_key) == name_key(visit.org)] if visit.org else every
    return {"switches": switch_table(own), "years": year_table(visit.record.header)}


_PAGES: dict[str, tuple[str, Callable[[Visit], dict[str, Any]]]] = {
    "/": ("home", workforce.home),
    "/findings": ("findings", workforce.findings),
    "/jobs": ("jobs", jobs.search),
    "/job": ("job", jobs.job),
    "/organizations": ("organizations", jobs.organizations),
    "/ladder": ("ladder", ladders.ladder),
    "/pay": ("pay", ladders.disagreements),
    "/translate": ("translate", ladders.translate),
    **{topic.path: ("topic", partial(workforce.topic_page, topic)) for topic in TOPICS},
    "/plan": ("plan", planner.planner),
    "/plan/search": ("plan_search", corrections.search),
    "/audit": ("audit", _data),
    "/about": ("about", lambda visit: {}),
}


def is_a_page(path: str) -> bool:
    return _kind_of(path) in _PAGES


def _kind_of(path: str) -> str:
    return "/job" if path.startswith("/job/") else path


def page(viewer: Viewer, path: str, query: Mapping[str, str]) -> str:
    """A page's HTML. A question that cannot be answered keeps its page and its form, and says why."""
    template, content = _PAGES[_kind_of(path)]
    visit = Visit(viewer, path, query)
    try:
        refuse_ids(query.values())
        shown = content(visit)
    except CareerGraphError as error:
        shown = {"problem": error}
    return viewer.render(template, visit=visit, **_around_the_answer(visit) | shown)


def _around_the_answer(visit: Visit) -> dict[str, Any]:
    """The navigation, and what the forms offer."""
    record = visit.record
    topic = next((topic for topic in TOPICS if topic.path == visit.path), None)
    sections = {
        "/": "Findings",
        "/jobs": "Jobs",
        **{each.path: each.short_name for each in TOPICS if not each.why_untold(record.coverage)},
        **({"/pay": "Pay"} if has_pay_or_grades(record) else {}),
        "/plan": "Planner",
        **({"/translate": "Across employers"} if len(visit.organizations) > 1 else {}),
        "/audit": "Data",
    }
    knows_preparation = not np.isnan(Scope.of(record).derived(job_zones)).all()
    return {
        "sections": sections,
        "last_day": last_day_text(record),
        "topic": topic,
        "fields": topic and topic.fields(record),
        "aims": planner.aims_of(record),
        "job_values": [name for name in job_values(Scope.of(record)) if name != "level"],
        "has_waits": has_waits(record),
        "educations": list(EDUCATIONS) if knows_preparation else [],
    }


def routes() -> APIRouter:
    router = APIRouter(default_response_class=HTMLResponse)

    def show(request: Request, viewer: CurrentViewer) -> Response:
        if viewer.is_owner and viewer.site.original is None:
            return RedirectResponse(viewer.url("/start"))
        return HTMLResponse(page(viewer, path_in_view(request), request.query_params))

    for path in (*_PAGES, "/job/{key:path}"):
        router.get(path)(show)

    @router.get("/report")
    def get_report(request: Request) -> Response:
        visit, job = _to_hand_on(request), None
        if text := visit.text("job"):
            job = JobName(job_named(find_scope(visit.record, visit.org), text), visit.org)
        headers = attachment(visit.viewer.mark, "careers", visit.org, text, suffix="html")
        return HTMLResponse(report(visit.record, visit.org, job, name=visit.text("employer")), headers=headers)

    @router.get("/handout")
    def get_handout(request: Request) -> Response:
        refuse_ids(request.query_params.values())
        visit = Visit(Viewer.of(request), path_in_view(request), request.query_params)
        headers = attachment(PUBLISHED, "handout", visit.text("from"), suffix="html")
        return HTMLResponse(handout_page(planner.handout_of(visit)), headers=headers)

    return router


def _to_hand_on(request: Request) -> Visit:
    """A report is made in the published view, whoever asks for it."""
    refuse_ids(request.query_params.values())
    return Visit(Viewer.of(request).as_others, path_in_view(request), request.query_params)


def warm_up(site: Site) -> None:
    """Load the compiled code, the templates and the shared tables, so that the first visitor need not wait."""
    viewer = Viewer(site, is_owner=site.is_private)
    every = Scope.of(viewer.record).jobs
    ends = np.array([every.people.argmax(), every.people.argmin()])
    commonest, rarest = map(by_key, job_keys(viewer.record, ends, every.title[ends]))
    first_pages: list[tuple[str, dict[str, str]]] = [
        ("/", {}),
        ("/jobs", {"q": "a"}),
        ("/ladder", {}),
        ("/job", {"title": commonest}),
        ("/plan", {"from": commonest, "to": rarest}),
        ("/plan", {"from": commonest}),
    ]
    for path, query in first_pages:
        progress.stop_if_cancelled()
        page(viewer, path, query)
