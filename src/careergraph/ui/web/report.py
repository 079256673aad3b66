"""Offline pages to send on: the report for a director, one job's report, and a client's handout."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any, cast

import numpy as np
import pandas as pd

from careergraph.errors import QueryError
from careergraph.model.publishing.publish import published, published_job
from careergraph.model.record import Record
from careergraph.model.scope import Scope, family_names
from careergraph.options.questions import JobName, Jobs, Ladder, Next, Plan
from careergraph.queries import jobs
from careergraph.queries.asking import ask
from careergraph.queries.ladder import has_pay_or_grades
from careergraph.queries.lookup import find_place, find_scope
from careergraph.queries.organizations import largest_organizations
from careergraph.queries.preparation import credit_note
from careergraph.queries.step_columns import levels_note, scope_note
from careergraph.ui.charts import subjects
from careergraph.ui.charts.careers import timeline_drawing
from careergraph.ui.charts.drawing import Drawing
from careergraph.ui.text import wording as words
from careergraph.ui.web.overview import topics
from careergraph.ui.web.rendering import render

MOST_LADDERS = 3
MOST_ROUTES = 10
_TITLES_IN_PRINT = 8  # a taller ladder would leave much of a page blank before it
_ROUTES_FOR_A_CLIENT, _MOVES_FOR_A_CLIENT, _POSTS_FOR_A_CLIENT = 3, 6, 10


def report(record: Record, org: str | None = None, job: JobName | None = None, note: str | None = None) -> str:
    if job is not None:
        return _job_report(
            published(record), replace(job, title=cast(str | int, published_job(record, job.title))), note
        )
    record = published(record)
    scope = find_scope(record, org)
    return render(
        "report.html",
        heading=f"Careers at {scope.name}" if scope.name else "Careers",
        note=note,
        record=record,
        scope_note=scope_note(scope),
        topics=topics(record, org),
        ladders=_ladders(scope),
        against=ask(record, Ladder(org, method="robust", disagreements=True)) if has_pay_or_grades(record) else None,
        routes=_routes(record, org),
    )


def _ladders(scope: Scope) -> list[Drawing]:
    """Those of one organization's largest families, or else of the largest organizations."""
    record, places = scope.record, scope.places
    if scope.name is None and record.audit["organizations"] > 1:
        questions = [Ladder(name) for name in largest_organizations(record, MOST_LADDERS)]
    else:
        size = np.bincount(places.family, places.people_now + 1e-6 * places.people)
        largest = np.argsort(-size, kind="stable")[: min(np.count_nonzero(size), 2 * MOST_LADDERS)]
        questions = [Ladder(scope.name or "", family=name) for name in record.derived(family_names).name[largest]]
    return _drawn(record, questions)[:MOST_LADDERS]


def _drawn(record: Record, questions: Sequence[Ladder]) -> list[Drawing]:
    views = []
    for question in questions:
        with suppress(QueryError):  # such as a title that no one organization has enough holders of
            views.append(subjects.ladder_view(record, question, _TITLES_IN_PRINT))
    return [drawing for view in views if len(view.steps) and (drawing := view.drawing())]


def _routes(record: Record, org: str | None) -> list[list[words.Row]]:
    routes = []
    for job in words.plain_rows(jobs.answer(record, Jobs(org=org), slice(2 * MOST_ROUTES))):
        first = words.routes_of(ask(record, Plan(job["title"] if org else job["job"], org=org)))[0]
        routes += [first] * (first[0]["route"] == record.settings.choices.advice)
    return routes[:MOST_ROUTES]


def _job_report(record: Record, name: JobName, note: str | None) -> str:
    scope = find_scope(record, name.org)
    job = words.plain_rows(jobs.describe_jobs(scope, np.array([find_place(scope, name)])))[0]
    plan, moves = ask(record, Plan(**asdict(name))), Next(**asdict(name))
    employers = [name.org] if name.org is not None else jobs.employers_of(record, job["job"])[:2]
    return render(
        "job_report.html",
        heading=words.job(job),
        note=note,
        record=record,
        job=job,
        destinations=ask(record, moves),
        feeders=ask(record, replace(moves, feeders=True)),
        curve=subjects.curve_drawing(record, moves),
        plan=plan,
        timeline=timeline_drawing(plan),
        ladders=_drawn(record, [Ladder(employer, around=job["title"]) for employer in employers]),
    )


def handout(record: Record, question: Plan, posts: Any = None, note: str | None = None) -> str:
    record = published(record)
    plan = ask(record, question)
    *routes, (origin,) = words.routes_of(plan)
    ranked = None if posts is None else ask(record, replace(question, to=None, among=posts))
    return render(
        "handout.html",
        heading=f"Your next steps from {origin['title']}",
        note=note,
        record=record,
        origin=origin,
        plan=plan,
        for_the_analyst=[credit_note(record), levels_note(record)],
        routes=routes[: _ROUTES_FOR_A_CLIENT - (ranked is not None)],
        destinations=None if ranked is not None else _usual_moves(record, origin, question.org),
        posts=None if ranked is None else ranked.head(_POSTS_FOR_A_CLIENT),
        more_posts=0 if ranked is None else max(len(ranked) - _POSTS_FOR_A_CLIENT, 0),
    )


def _usual_moves(record: Record, origin: words.Row, org: str | None) -> pd.DataFrame:
    moves = ask(record, Next(origin["title"] if org else origin["job"], org=org, years="2,5"))
    return moves[moves["outcome"] == "moved"].head(_MOVES_FOR_A_CLIENT)
