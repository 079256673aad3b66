"""The explorer's pages. All that a page shows is in its address, so any view can be bookmarked or sent."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Request
from fastapi.responses import HTMLResponse

from careergraph.errors import CareerGraphError, QueryError
from careergraph.model.record import Record
from careergraph.model.scope import Scope
from careergraph.options.questions import JobName, Jobs, Ladder, Next, Plan
from careergraph.queries import jobs, translate
from careergraph.queries import ladder as ladder_queries
from careergraph.queries.asking import ask
from careergraph.queries.lookup import find_job, find_jobs
from careergraph.queries.organizations import largest_organizations
from careergraph.queries.planner import Planner
from careergraph.ui.charts import careers, ladders, subjects
from careergraph.ui.text import wording
from careergraph.ui.web.rendering import render, url

Text = Annotated[str, Query(max_length=500)]
FIRST_WEIGHTS = {"level": 7, "likelihood": 3, "duration": 1, "desirability": 1}
LISTED_JOBS = 24
LISTED_ORGANIZATIONS = 300


def routes(record: Record) -> APIRouter:
    router = APIRouter(default_response_class=HTMLResponse)

    @router.get("/")
    def search(q: Text = "") -> str:
        return search_page(record, q)

    @router.get("/job/{job}")
    def job(job: Annotated[int, Path(ge=0, lt=2**31)]) -> str:
        return job_page(record, job)

    @router.get("/ladder")
    def ladder(org: Text = "", around: Text = "", family: Text = "") -> str:
        return ladder_page(record, org, around, family)

    @router.get("/plan")
    def planner(request: Request) -> str:
        return plan_page(record, {name: value[:500].strip() for name, value in request.query_params.items()})

    @router.get("/compare")
    def compare(org: Text = "", to_org: Text = "") -> str:
        return compare_page(record, org, to_org)

    @router.get("/audit")
    def audit() -> str:
        return render("audit.html", record=record, audit=record.audit)

    @router.get("/about")
    def about() -> str:
        return render("about.html", record=record)

    return router


def warm_up(record: Record) -> None:
    """Load the compiled code, the templates and the tables that pages share, so that the
    first visitor need not wait."""
    commonest = jobs.answer(record, Jobs(), most=1)
    search_page(record, "a")
    ladder_page(record, "", "", "")
    for job in commonest["job"]:
        job_page(record, int(job))
        plan_page(record, {"from": f"#{job}"})


def search_page(record: Record, text: str) -> str:
    found = jobs.answer(record, Jobs(text), most=LISTED_JOBS)
    audit = record.audit
    return render(
        "search.html", record=record, audit=audit, text=text, jobs=wording.plain_rows(found), notes=found.attrs["notes"]
    )


def job_page(record: Record, job: int) -> str:
    return render(
        "job.html",
        record=record,
        job=wording.plain_rows(jobs.describe_jobs(Scope.of(record), find_jobs(record, JobName(job))))[0],
        destinations=ask(record, Next(job)),
        feeders=ask(record, Next(job, feeders=True)),
        curve=subjects.curve_drawing(record, Next(job)),
        employers=jobs.employers_of(record, job)[:6],
    )


def ladder_page(record: Record, org: str, around: str, family: str) -> str:
    names = largest_organizations(record, LISTED_ORGANIZATIONS)
    org, view, drawing, problem = org or names[0], None, None, None
    try:
        view = subjects.ladder_view(record, Ladder(org, around=around or None, family=family, method="robust"))
        drawing = view.drawing(lambda row: url("/ladder", org=org, around=row["title"]))
    except QueryError as error:
        problem = error.message
    against = None
    if view and not (around or family) and ladder_queries.has_pay_or_grades(record):
        against = ask(record, Ladder(org, method="robust", disagreements=True)).nlargest(20, "contrary_moves")
    form = {"org": org, "around": around, "family": family}
    return render(
        "ladder.html",
        record=record,
        form=form,
        organizations=names,
        view=view,
        against=against,
        drawing=drawing,
        problem=problem,
    )


def compare_page(record: Record, org: str, to_org: str) -> str:
    names = [name for name in largest_organizations(record, LISTED_ORGANIZATIONS) if name]
    titles, problem = None, None
    if len(names) > 1:
        org = org or names[0]
        to_org = to_org or next(name for name in names if name != org)
        try:
            titles = translate.side_by_side(record, org, to_org)
        except QueryError as error:
            problem = error.message
    drawing = None if titles is None else ladders.comparison_drawing(titles)
    form = {"org": org, "to_org": to_org}
    return render(
        "compare.html", record=record, form=form, organizations=names, titles=titles, drawing=drawing, problem=problem
    )


def plan_page(record: Record, given: Mapping[str, str]) -> str:
    criteria = list(Scope.of(record).derived(Planner.of).scale)
    form = {name: given.get(name, "") for name in ("from", "to", "within", "tenure", "avoid", "own")}
    sliders = {name: given.get(f"w_{name}", str(FIRST_WEIGHTS.get(name, 0))) for name in criteria}
    shown: dict[str, Any] = {"origin": None, "problem": None, "candidates": []}
    if form["from"]:
        try:
            found = find_jobs(record, JobName(form["from"]))
            if len(found) == 1:
                shown |= _planned(record, form, sliders, given.get("pick"))
            else:
                candidates = jobs.describe_jobs(Scope.of(record), found).sort_values(
                    "people", ascending=False, kind="stable"
                )
                shown["candidates"] = wording.plain_rows(candidates.head(2 * LISTED_JOBS))
        except CareerGraphError as error:
            shown["problem"] = error.message
    common = wording.plain_rows(jobs.answer(record, Jobs(), most=6)) if not form["from"] else []
    return render("plan.html", record=record, form=form, sliders=sliders, common=common, **shown)


def _planned(record: Record, form: Mapping[str, str], sliders: Mapping[str, str], pick: str | None) -> dict[str, Any]:
    try:
        within, tenure = float(form["within"]) if form["within"] else None, float(form["tenure"] or 0)
    except ValueError:
        raise QueryError("Years must be numbers.") from None
    origin = find_job(record, JobName(form["from"]))
    weights = ",".join(f"{name}={weight}" for name, weight in sliders.items() if weight != "0") if form["own"] else None
    avoid = [form["avoid"]] if form["avoid"] else []
    question = Plan(origin, to=form["to"] or None, within=within, tenure=tenure, avoid=avoid, weights=weights)
    routes = ask(record, question)
    # With a goal the level is fixed. What is left to trade is time and likelihood, as the named routes show.
    trade_off = replace(question, weights=None, frontier=True, criteria="duration,level")
    frontier = None if question.goal else ask(record, trade_off)
    query = {"job": origin, "to": form["to"], "within": within, "tenure": tenure or None, "avoid": avoid}
    download = url("/api/plan", **query, weights=weights, format="csv")
    if frontier is not None and pick and (frontier["route"] == pick).any():
        routes = frontier[frontier["route"].isin([pick, "stay"])]
        download = url("/api/plan", **query, frontier="true", criteria="duration,level", format="csv")

    def link(route: str | None) -> str:
        return url(
            "/plan",
            **form,
            **({f"w_{name}": weight for name, weight in sliders.items()} if form["own"] else {}),
            pick=route,
        )

    return {
        "origin": wording.routes_of(routes)[-1][0],
        "plan": routes,
        "timeline": careers.timeline_drawing(routes),
        "frontier": frontier,
        "frontier_drawing": None if frontier is None else careers.frontier_drawing(frontier, pick, link),
        "link": link,
        "pick": pick,
        "download": download,
    }
