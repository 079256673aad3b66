"""A ladder, and what a title is worth at another organization."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from careergraph.errors import QueryError
from careergraph.model.figures.scope import family_names
from careergraph.model.record import Record
from careergraph.options.questions import Jobs, Ladder, Translate
from careergraph.questions.common.lookup import find_scope, other_name_note
from careergraph.questions.structure import jobs
from careergraph.questions.structure.ladder import has_pay_or_grades
from careergraph.questions.structure.organizations import largest_organizations
from careergraph.ui.views.structure.ladder import WHOLE_LADDER, outline_of
from careergraph.ui.views.view import Viewport, view_of
from careergraph.ui.web.paging import paged
from careergraph.ui.web.visit import Visit
from careergraph.words.titles.spelling import name_key

_MOST_TITLES, _MOST_STEPS, _COMMON_TITLES = 200, 25, 15


def ladder(visit: Visit) -> dict[str, Any]:
    """A title, if one is given, is shown among its own surroundings, whatever their family."""
    record, around = visit.record, visit.text("around") or None
    family = None if around else visit.text("family") or None
    org = visit.org if visit.org or around else organization_with(record, family)
    outline = outline_of(record, Ladder(org, around=around, family=family))
    here = visit.at(outline.organization) if visit.organizations else visit
    asked = Ladder(outline.organization or org, around=around, family=outline.family, method="robust")
    jobs = find_scope(record, asked.org).jobs
    families = record.derived(family_names).name[
        np.argsort(-np.bincount(jobs.family, jobs.people), kind="stable")[: len(set(jobs.family))]
    ]
    return {
        "heading": f"The ladder: {outline.heading}" if outline.heading != WHOLE_LADDER else outline.heading,
        "here": here,
        "outline": outline,
        "renamed": other_name_note(around, outline.focus or ""),
        "drawing": outline.drawing(lambda row: here.url("/ladder", around=row["title"])),
        "titles": view_of(record, asked, Viewport(_MOST_TITLES)),
        "steps": view_of(record, replace(asked, steps=True), Viewport(_MOST_STEPS)),
        "against": view_of(record, replace(asked, disagreements=True), Viewport())
        if has_pay_or_grades(record)
        else None,
        "families": families.tolist(),
    }


def organization_with(record: Record, family: str | None) -> str:
    """The organization that has most people in a family of all the data, or else the largest."""
    with suppress(QueryError):  # it may be words of titles
        if family and (employers := jobs.employers_in_family(record, family)):
            return employers[0]
    return largest_organizations(record, 1)[0]


def translate(visit: Visit) -> dict[str, Any]:
    names, title = visit.organizations, visit.text("title")
    if len(names) < 2:
        raise QueryError("These histories hold only one employer, so there is no other to compare a title with.")
    if not title:
        return {
            "common": view_of(visit.record, Jobs(org=visit.org or names[0]), Viewport(_COMMON_TITLES)),
            "own": visit.org or names[0],
        }
    to_org = visit.text("to_org") or next(name for name in names if name_key(name) != name_key(visit.org))
    view = view_of(visit.record, Translate(title, visit.org, to_org), Viewport())
    return {
        "heading": f"{title}, at {to_org}",
        "view": view,
        "to_org": to_org,
    }


def disagreements(visit: Visit) -> dict[str, Any]:
    view = view_of(visit.record, Ladder(visit.org, method="robust", disagreements=True), Viewport())
    source = visit.url("/api/ladder", disagreements="true")
    return {"view": view, "paged": paged(view.sections[0].table, visit), "source": source}
