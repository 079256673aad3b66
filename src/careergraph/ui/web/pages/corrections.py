"""Putting the planner's matches right. Each correction is a link to the planner, with one part of its address changed.

A place names that part: "from", "to", or a line of a list, as in "cv.2" and "posts.0".
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from careergraph.errors import QueryError, UnclearName
from careergraph.model.figures.scope import Scope
from careergraph.options.questions import Jobs
from careergraph.questions.advice.cv import cv_answer
from careergraph.questions.common.lookup import find_scope
from careergraph.questions.common.matches import NO_MATCH, match
from careergraph.questions.structure import jobs
from careergraph.read.cvs.entries import BREAK, JOB, KINDS, STUDY, UNREAD, Entry
from careergraph.read.inputs.lists import CHOSEN
from careergraph.ui.text import wording as words
from careergraph.ui.views.matches import when
from careergraph.ui.web.cv_lines import cv_as_text, cv_from_text
from careergraph.ui.web.visit import Visit

Links = dict[str, str]  # addresses by their labels
_MOST_FOUND = 12
_MOST_BY_MEANING = 5


def entries_in(visit: Visit) -> list[Entry]:
    return cv_from_text(visit.query.get("cv", ""))


def _posts_in(visit: Visit) -> list[tuple[str, str]]:
    """Each post as it was written, and the job that was chosen for it, or else a blank."""
    return [(post.strip(), job.strip()) for post, _, job in (line.partition(CHOSEN) for line in visit.lines("posts"))]


def _planner_with(visit: Visit, **changes: str | None) -> str:
    return visit.viewer.url("/plan", **{**visit.query, "place": None, "q": None, **changes})


def _with_entry(visit: Visit, entries: Sequence[Entry], at: int, *instead: Entry) -> str:
    return _planner_with(visit, cv=cv_as_text([*entries[:at], *instead, *entries[at + 1 :]]))


def corrected(visit: Visit, place: str, title: str) -> str:
    """The planner's address in which a place counts as the job with this title."""
    field, _, line = place.partition(".")
    at = int(line) if line.isdecimal() else -1
    if place == "from":
        return _planner_with(visit, **{"from": title, "job": None})
    if place == "to":
        return _planner_with(visit, to=title)
    if field == "cv" and 0 <= at < len(entries := entries_in(visit)):
        kind = JOB if entries[at].kind == UNREAD else entries[at].kind
        return _with_entry(visit, entries, at, replace(entries[at], kind=kind, match=title))
    if field == "posts" and 0 <= at < len(lines := visit.lines("posts")):
        lines[at] = f"{_posts_in(visit)[at][0]} {CHOSEN} {title}"
        return _planner_with(visit, posts="\n".join(lines))
    raise QueryError("This address does not say which match to put right. Search from the planner.")


def search(visit: Visit) -> dict[str, Any]:
    """The jobs that some words may mean, as corrections of a place: the likeliest, and then all that have the words."""
    scope, text, titles = find_scope(visit.record, visit.org), visit.text("q"), []
    if text:
        titles = scope.jobs.title[list(match(scope, text).candidates[:_MOST_BY_MEANING])].tolist()
        titles += jobs.answer(visit.record, Jobs(text=text, org=visit.org), slice(_MOST_FOUND)).table["title"].tolist()
    found = list(dict.fromkeys(titles))[:_MOST_FOUND]
    links = {title: corrected(visit, visit.text("place"), title) for title in found}
    return {"found": links, "back": _planner_with(visit)}


def unclear_name(visit: Visit, error: UnclearName) -> dict[str, Any]:
    """The place that has the name, if the planner can search for it, and the links that settle the name."""
    entries, posts = entries_in(visit), _posts_in(visit)
    names = {
        "from": visit.text("from"),
        "to": visit.text("to"),
        **{f"cv.{at}": each.match or each.title for at, each in enumerate(entries) if each.kind not in (BREAK, STUDY)},
        **{f"posts.{at}": job for at, (_, job) in enumerate(posts)},
    }
    place = next((place for place, name in names.items() if name and name == error.name), None)
    if place is None or place in ("from", "to"):
        return {"place": place, "choices": visit.choices(error)}
    return {"place": place, "choices": {label: corrected(visit, place, job) for label, job in error.choices.items()}}


def entry_rows(visit: Visit, scope: Scope) -> list[dict[str, Any]]:
    """A CV's entries, each with the links that drop it, or give it another kind or match."""
    if not (entries := entries_in(visit)):
        return []
    rows = words.plain_rows(cv_answer(entries, scope).table)
    return [
        {
            **row,
            "place": f"cv.{at}",
            "when": when(row),
            "details": entry.details,
            "is_work": entry.kind not in (BREAK, STUDY),
            "is_unread": entry.kind == UNREAD,
            "dropped": _with_entry(visit, entries, at),
            "kinds": {
                kind: _with_entry(visit, entries, at, replace(entry, kind=kind))
                for kind in KINDS
                if kind not in (entry.kind, UNREAD)
            },
            "matches": {
                title: _with_entry(visit, entries, at, replace(entry, match=title)) for title in row["alternatives"]
            },
        }
        for at, (entry, row) in enumerate(zip(entries, rows, strict=True))
    ]


def post_rows(visit: Visit, ranked: pd.DataFrame) -> list[dict[str, Any]]:
    """The posts, each with its job, and the links that make it another or none."""
    by_post, rows = {row["post"]: row for row in words.plain_rows(ranked)}, []
    for at, (post, _) in enumerate(_posts_in(visit)):
        if row := by_post.get(post):
            place = f"posts.{at}"
            others: Links = {}
            if row["title"] and row["confidence"] < 1:
                others = {title: corrected(visit, place, title) for title in row["alternatives"]}
                others["None of these"] = corrected(visit, place, NO_MATCH)
            rows.append({"written": post, "place": place, "match": row["title"], "matches": others})
    return rows
