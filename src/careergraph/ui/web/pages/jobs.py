"""Finding a job or an organization, and one job's page."""

from dataclasses import replace
from typing import Any

import numpy as np

from careergraph.options.questions import JobName, Jobs, Next, Organizations
from careergraph.queries import jobs
from careergraph.queries.asking import ask
from careergraph.queries.lookup import find_place, find_scope
from careergraph.titles.search import TitleIndex
from careergraph.titles.spelling import name_key
from careergraph.ui.charts import subjects
from careergraph.ui.text import wording as words
from careergraph.ui.web.visit import Visit

PAGE_ROWS = 50


def _page_of(visit: Visit) -> slice:
    page = int(visit.text("page")[:6]) if visit.text("page").isascii() and visit.text("page").isdigit() else 1
    return slice((max(page, 1) - 1) * PAGE_ROWS, max(page, 1) * PAGE_ROWS)


def search(visit: Visit) -> dict[str, Any]:
    text, rows = visit.text("q"), _page_of(visit)
    found = jobs.answer(visit.record, Jobs(text, org=visit.org), rows)
    index = TitleIndex([title] for title in found["title"])
    by_own_name = set(index.find(text).tolist())
    renamed = [
        f"{' and '.join(row['spellings'][1:])} now goes by {row['title']}."
        for number, row in enumerate(words.plain_rows(found))
        if text and number not in by_own_name and row["spellings"][1:]
    ]
    return {"jobs": found, "rows": rows, "found": found.attrs["found"], "renamed": list(dict.fromkeys(renamed))[:5]}


def organizations(visit: Visit) -> dict[str, Any]:
    every = ask(visit.record, Organizations()).dropna(subset="organization")
    rows = _page_of(visit)
    found = every[every["organization"].map(name_key).str.contains(name_key(visit.text("q")), regex=False)]
    return {"organizations": found.iloc[rows], "rows": rows, "found": len(found)}


def job(visit: Visit) -> dict[str, Any]:
    number = visit.path.removeprefix("/job").lstrip("/")
    title, record = f"#{number}" if number else visit.text("title"), visit.record
    scope, moves = find_scope(record, visit.org), Next(title, org=visit.org)
    row = words.plain_rows(jobs.describe_jobs(scope, np.array([find_place(scope, JobName(title, visit.org))])))[0]
    return {
        "heading": words.job(row),
        "job": row,
        "destinations": ask(record, moves),
        "feeders": ask(record, replace(moves, feeders=True)),
        "curve": subjects.curve_drawing(record, moves),
        "employers": [visit.org] if visit.org else jobs.employers_of(record, row["job"])[:3],
    }
