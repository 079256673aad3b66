"""One offline file to send to a manager or a client."""

from dataclasses import asdict, replace
from typing import Any, cast

import numpy as np

from careergraph.model.publishing.publish import published, published_job
from careergraph.model.record import Record
from careergraph.model.scope import all_jobs
from careergraph.options.questions import JobName, Jobs, Ladder, Next, Plan
from careergraph.queries import jobs, ladder
from careergraph.queries.asking import ask
from careergraph.queries.lookup import find_job, find_place, find_scope
from careergraph.queries.organizations import largest_organizations
from careergraph.ui.charts import subjects
from careergraph.ui.charts.careers import timeline_drawing
from careergraph.ui.charts.ladders import MOST_TITLES, drawn_titles
from careergraph.ui.text import wording
from careergraph.ui.web.rendering import render

MOST_LADDERS = 4
MOST_ROUTES = 8


def report(record: Record, org: str | None = None, job: JobName | None = None, note: str | None = None) -> str:
    job = job and replace(job, title=cast(str | int, published_job(record, job.title)))
    record = published(record)
    common = jobs.answer(record, Jobs(org=org), most=4 * MOST_ROUTES)
    focus = None if job is None else _job_section(record, job)
    ladders = _ladders(record, org) if job is None else _ladders_around(record, job)
    routes = []
    for origin in common["job"].dropna() if job is None else ():
        first = wording.routes_of(offered := ask(record, Plan(int(origin), org=org)))[0]
        if first[0]["route"] == record.settings.choices.advice:
            routes.append({"steps": first, "marks": wording.marks(offered[offered["route"] == first[0]["route"]])})
        if len(routes) == MOST_ROUTES:
            break
    has_rewards = ladder.has_pay_or_grades(record)
    against = ask(record, Ladder(org, method="robust", disagreements=True)) if has_rewards and job is None else None
    only = largest_organizations(record, 2)
    return render(
        "report.html",
        subject=focus["name"] if focus else ladders[0].organization if ladders and (org or len(only) == 1) else None,
        note=note,
        is_narrowed=bool(org or job),
        record=record,
        audit=record.audit,
        common=wording.plain_rows(common.dropna(subset="people").head(10)),
        focus=focus,
        ladders=ladders,
        routes=routes,
        against=None
        if against is None
        else wording.plain_rows(against.sort_values("contrary_moves", ascending=False, kind="stable").head(15)),
    )


def _job_section(record: Record, name: JobName) -> dict[str, Any]:
    scope = find_scope(record, name.org)
    row = wording.plain_rows(jobs.describe_jobs(scope, np.array([find_place(scope, name)])))[0]
    routes, moves = ask(record, Plan(**asdict(name))), Next(**asdict(name))
    return {
        "name": wording.job(row),
        "job": row,
        "destinations": ask(record, moves),
        "feeders": ask(record, replace(moves, feeders=True)),
        "curve": subjects.curve_drawing(record, moves),
        "plan": routes,
        "timeline": timeline_drawing(routes),
    }


def _ladders(record: Record, org: str | None) -> list[subjects.LadderView]:
    """The largest employers' ladders or, for one employer, as many views as it takes to show its commonest titles."""
    names = [org] if org else largest_organizations(record, MOST_LADDERS)
    views = [_view(record, name, None) for name in names]
    titles = views[0].titles.dropna(subset=["level", "people"])
    if len(views) == 1:
        views = views if len(titles) <= 2 * MOST_TITLES else []
        for title in titles.sort_values("people", ascending=False, kind="stable")["title"]:
            if len(views) < MOST_LADDERS and not any(
                (drawn_titles(view.titles, view.focus)["title"] == title).any() for view in views
            ):
                views.append(_view(record, names[0], title))
    return [view for view in views if len(drawn_titles(view.titles, view.focus)) > 1]


def _ladders_around(record: Record, name: JobName) -> list[subjects.LadderView]:
    job = find_job(record, name)
    places = [name.org] if name.org is not None else jobs.employers_of(record, job)[:2]
    views = [_view(record, place, record.derived(all_jobs).title[job]) for place in places]
    return [view for view in views if len(drawn_titles(view.titles, view.focus)) > 1]


def _view(record: Record, org: str, around: str | None) -> subjects.LadderView:
    return subjects.ladder_view(record, Ladder(org, around=around, method="robust"))
