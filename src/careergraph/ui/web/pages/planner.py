"""The planner."""

from dataclasses import replace
from typing import Any

from careergraph.histories.cv import HeldJob
from careergraph.options.questions import Jobs, Plan
from careergraph.queries import jobs
from careergraph.queries.asking import ask
from careergraph.ui.charts import careers
from careergraph.ui.text import wording as words
from careergraph.ui.web.visit import Visit

# Each but the first and last is the name of a route, so each choice does just what it says.
AIMS = {
    "": "Show the main routes",
    "fastest": "The quickest way up",
    "likeliest": "The most travelled",
    "highest": "The highest level",
    "best paid": "The best pay",
    "trade-off": "Trade time against level",
}


def question_of(visit: Visit) -> Plan:
    """With `like`, the present job is matched to the most similar, as in a CV."""
    start: dict[str, Any] = {"title": visit.text("from"), "tenure": visit.number("tenure")}
    if visit.text("like"):
        years = Plan(**start).tenure
        start = {"cv": [HeldJob(visit.text("from"), round(12 * years), is_ongoing=True)]}
    return Plan(
        **start,
        org=visit.org,
        to=visit.text("to") or None,
        within=visit.number("within"),
        earlier=visit.lines("earlier"),
        avoid=visit.lines("avoid"),
        education=visit.text("education") or None,
    )


def planner(visit: Visit) -> dict[str, Any]:
    record, aim = visit.record, visit.text("aim")
    if not visit.text("from"):
        return {"common": jobs.answer(record, Jobs(org=visit.org), slice(10))}
    question = question_of(visit)
    is_trade_off = aim == "trade-off" and question.to is None
    plan = ask(record, replace(question, frontier=True, criteria="duration,level") if is_trade_off else question)
    *routes, (origin,) = words.routes_of(plan)
    wanted = [route for route in routes if aim in words.route_names(route)]
    shown = wanted or routes
    posts = visit.lines("posts")
    asked = {name: getattr(question, name) for name in ("within", "earlier", "avoid", "education")}
    asked |= {"job": origin["job"], "tenure": visit.number("tenure")}
    trade_off = {"frontier": "true", "criteria": "duration,level"} if is_trade_off else {}
    return {
        "heading": f"Routes from {words.job(origin)}",
        "origin": origin,
        "plan": plan,
        "routes": shown[:12],
        "is_unmet": bool(routes and aim in AIMS and aim and not wanted and not is_trade_off),
        "drawing": careers.frontier_drawing(plan)
        if is_trade_off
        else careers.timeline_drawing(plan[plan["route"].isin([route[0]["route"] for route in shown])]),
        "posts": ask(record, replace(question, to=None, post=posts)) if posts else None,
        "source": visit.url("/api/plan", **asked, to=question.to, **trade_off),
        "posts_source": visit.url("/api/plan", **asked, post=posts),
    }
