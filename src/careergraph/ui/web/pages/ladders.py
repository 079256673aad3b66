"""A ladder, and what a title is worth at another organization."""

from dataclasses import replace
from typing import Any

import numpy as np

from careergraph.errors import QueryError
from careergraph.model.record import Record
from careergraph.model.scope import Scope, family_names
from careergraph.options.questions import Jobs, Ladder, Translate
from careergraph.queries import jobs
from careergraph.queries.asking import ask
from careergraph.queries.ladder import has_pay_or_grades
from careergraph.queries.lookup import find_scope, other_name_note
from careergraph.queries.organizations import largest_organizations
from careergraph.titles.spelling import name_key
from careergraph.ui.charts import ranges, subjects
from careergraph.ui.web.visit import Visit


def ladder(visit: Visit) -> dict[str, Any]:
    """A title, if one is given, is shown among its own surroundings, whatever their family."""
    record, around = visit.record, visit.text("around") or None
    family = None if around else visit.text("family") or None
    org = visit.org if visit.org or around else organization_with(record, family)
    view = subjects.ladder_view(record, Ladder(org, around=around, family=family))
    here = replace(visit, query={**visit.query, "org": view.organization or ""}) if visit.organizations else visit
    asked = Ladder(view.organization or org, around=around, family=view.family, method="robust")
    places = find_scope(record, asked.org).places
    families = record.derived(family_names).name[
        np.argsort(-np.bincount(places.family, places.people), kind="stable")[: len(set(places.family))]
    ]
    return {
        "heading": f"The ladder: {view.heading}" if view.heading != subjects.WHOLE_LADDER else view.heading,
        "here": here,
        "view": view,
        "renamed": other_name_note(around, view.focus or ""),
        "drawing": view.drawing(lambda row: here.url("/ladder", around=row["title"])),
        "titles": ask(record, asked),
        "against": ask(record, replace(asked, disagreements=True)) if has_pay_or_grades(record) else None,
        "families": families.tolist(),
    }


def organization_with(record: Record, family: str | None) -> str:
    """The one that has most people in a family of all the data, or else the largest."""
    places = Scope.of(record).places
    members = np.flatnonzero(record.derived(family_names).name[places.family] == family)
    employers = jobs.employers_of(record, int(members[places.people[members].argmax()])) if len(members) else []
    return (employers or largest_organizations(record, 1))[0]


def translate(visit: Visit) -> dict[str, Any]:
    names, title = visit.organizations, visit.text("title")
    if len(names) < 2:
        raise QueryError("These histories hold only one employer, so there is no other to compare a title with.")
    if not title:
        return {
            "common": jobs.answer(visit.record, Jobs(org=visit.org or names[0]), slice(15)),
            "own": visit.org or names[0],
        }
    to_org = visit.text("to_org") or next(name for name in names if name_key(name) != name_key(visit.org))
    titles = ask(visit.record, Translate(title, visit.org, to_org))
    return {
        "heading": f"{title}, at {to_org}",
        "titles": titles,
        "to_org": to_org,
        "drawing": ranges.translation_drawing(titles, title),
    }
