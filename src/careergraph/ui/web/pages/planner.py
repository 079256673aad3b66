"""The planner's page, and the question that its address stands for."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from careergraph.errors import QueryError, UnclearName
from careergraph.messages import without_options
from careergraph.model.figures.keys import title_keys
from careergraph.model.figures.scope import Scope
from careergraph.model.record import Record
from careergraph.options.questions import JobName, Jobs, Plan
from careergraph.questions.advice.client import person_of
from careergraph.questions.common.answers import job_names
from careergraph.questions.common.lookup import by_key, find_jobs, find_scope, title_part
from careergraph.questions.common.matches import UnsureTitle, as_meant, as_origin, match
from careergraph.questions.common.step_columns import has_waits
from careergraph.read.cvs.kinds import real_jobs
from careergraph.ui.text import wording as words
from careergraph.ui.views.advice.handout import Handout, make_handout
from careergraph.ui.views.view import Viewport, view_of
from careergraph.ui.web.addresses import key_of
from careergraph.ui.web.api import address_of
from careergraph.ui.web.pages.corrections import entries_in, entry_rows, post_rows, unclear_name
from careergraph.ui.web.visit import Visit

_COMMON_JOBS = 10
_TRADE_OFF = "trade-off"


def aims_of(record: Record) -> dict[str, str]:
    """The aims that a model can answer, with their labels in the form."""
    jobs, is_timed = Scope.of(record).jobs, has_waits(record)
    has_levels, has_pay = (not np.isnan(values).all() for values in (jobs.rank, jobs.pay))
    offered = {
        "": ("The best all round", True),
        "fastest": ("The quickest way up", is_timed),
        "likeliest": ("The most travelled", record.coverage.has_moves),
        "highest": ("The highest level", has_levels and record.fitted.levels_from == "moves"),
        "best paid": ("The best pay", has_pay),
        _TRADE_OFF: ("Trade time against level", is_timed and has_levels),
    }
    return {name: label for name, (label, is_answered) in offered.items() if is_answered}


def question_of(visit: Visit) -> Plan:
    """The question in a planner's address. Beside a CV, a present job says where that CV starts from."""
    title = by_key(visit.text("job")) if _is_of_the_title(visit) else visit.text("from")
    start: dict[str, Any] = {"title": title, "tenure": visit.number("tenure")}
    if entries := entries_in(visit):
        start = {"cv": entries}
        if title and not real_jobs(entries):
            raise QueryError("The CV lists no job. Clear the present job to see first jobs, or add it to the entries.")
        if title:
            start["match"] = str(as_meant(find_scope(visit.record, visit.org), JobName(title)).name.title)
    return Plan(
        **start,
        org=visit.org,
        to=visit.text("to") or None,
        within=visit.number("within"),
        earlier=visit.lines("earlier"),
        avoid=visit.lines("avoid"),
        require=visit.lines("require"),
        education=visit.text("education") or None,
        aim=None if visit.text("aim") == _TRADE_OFF else visit.text("aim"),
    )


def _is_of_the_title(visit: Visit) -> bool:
    """Whether the key in the address is of the title in the form, which may since have been changed."""
    if not visit.text("job"):
        return False
    with suppress(QueryError):
        scope = find_scope(visit.record, visit.org)
        titles = scope.jobs.title[find_jobs(scope, JobName(visit.text("from")))]
        return title_part(visit.text("job")) in title_keys(visit.record, titles)
    return False


def _named(scope: Scope, job: int) -> words.Row:
    row = words.plain_rows(pd.DataFrame(job_names(scope.jobs, [job])))[0]
    return {**row, "key": key_of(scope.record, row)}


def planner(visit: Visit) -> dict[str, Any]:
    """A question that cannot be answered gets no advice, but keeps the CV's entries, so that they can be put right."""
    if not visit.text("from") and not visit.text("cv"):
        return {"common": view_of(visit.record, Jobs(org=visit.org), Viewport(_COMMON_JOBS))}
    scope, shown = find_scope(visit.record, visit.org), dict[str, Any]()
    try:
        shown["entries"] = entry_rows(visit, scope)
        return shown | _advice(visit, scope, question_of(visit))
    except UnclearName as error:
        return (
            shown | {"problem": error, "most_similar": _most_similar(visit, scope, error)} | unclear_name(visit, error)
        )
    except QueryError as error:
        return shown | {"problem": error}


def _most_similar(visit: Visit, scope: Scope, error: UnclearName) -> str | None:
    """The address of a plan from the job most like an unknown present job, unless the choices already begin with it."""
    if error.name != visit.text("from") or isinstance(error, UnsureTitle):
        return None
    found = as_origin(scope, match(scope, error.name))
    return None if found.job < 0 or found.confidence == 1 else visit.plan_url(_named(scope, found.job), **visit.query)


def _advice(visit: Visit, scope: Scope, question: Plan) -> dict[str, Any]:
    """The page's answers, each with the address at which the API gives it."""
    asked = {"shortlist": replace(question, shortlist=True)}
    start = person_of(scope, asked["shortlist"]).origin
    origin = _named(scope, start) if start >= 0 else None
    if origin and visit.record.coverage.has_moves:
        is_a_trade_off = visit.text("aim") == _TRADE_OFF and question.to is None
        asked["routes"] = replace(question, frontier=True, criteria="duration,level") if is_a_trade_off else question
    if origin and (posts := visit.lines("posts")):
        asked["posts"] = replace(question, to=None, post=posts)
    views = {name: view_of(visit.record, each, Viewport()) for name, each in asked.items()}
    return {
        "heading": f"Next steps from {words.job(origin)}" if origin else "First jobs",
        "origin": origin,
        "views": views,
        "sources": {name: address_of(visit.viewer, each) for name, each in asked.items()},
        "typed": _typed_rows(visit, scope, question, origin) if origin else [],
        "post_rows": post_rows(visit, views["posts"].answer.table) if "posts" in views else [],
        **_about_the_handout(visit),
    }


def _typed_rows(visit: Visit, scope: Scope, question: Plan, origin: words.Row) -> list[dict[str, str]]:
    """The present job and the goal, where they were typed, with the job that each counts as."""
    meant = {"from": words.job(origin)}
    if question.goal is not None:
        meant["to"] = scope.jobs.title[find_jobs(scope, as_meant(scope, question.goal).name)[0]]
    return [{"written": visit.text(at), "place": at, "match": job} for at, job in meant.items() if visit.text(at)]


def handout_of(visit: Visit) -> Handout:
    """The handout for the question on the screen. It holds only what may be published, whoever asks."""
    return make_handout(visit.record, question_of(visit), visit.lines("posts") or None)


def _about_the_handout(visit: Visit) -> dict[str, Any]:
    try:
        return {"has_handout": True, "for_the_coach": handout_of(visit).for_the_coach}
    except QueryError as error:
        why = f"There can be no handout. {error.message.worded(without_options)}"
        return {"has_handout": False, "for_the_coach": [why]}
