"""The career site's files, as texts by their paths."""

import json
import unicodedata
from collections.abc import Iterator
from functools import partial
from importlib.resources import files
from typing import Any

import jinja2

from careergraph.errors import QueryError, quoted
from careergraph.messages import Cure
from careergraph.model.figures.scope import Scope
from careergraph.model.record import Record
from careergraph.publishing.careers import careers_only
from careergraph.questions.common.lookup import find_scope
from careergraph.questions.common.phrases import counted
from careergraph.questions.structure.organizations import largest_organizations
from careergraph.ui.site.contents import EARLY_YEARS, Job, site_contents
from careergraph.ui.text import steps, wording
from careergraph.ui.text.templates import templates_of
from careergraph.words.titles.spelling import ABBREVIATIONS, plain_words, title_words

MOST_JOBS = 5000


def site_files(record: Record, org: str | None, with_pay: bool, name: str | None) -> Iterator[tuple[str, str]]:
    scope = _one_employer(careers_only(record, with_pay), org)
    jobs, families = site_contents(scope, org)
    environment = _environment(scope.record, name or scope.name)

    def page(path: str, template: str, **values: Any) -> tuple[str, str]:
        return path, environment.get_template(template).render(root="../" * path.count("/"), path=path, **values)

    yield page("index.html", "home.html", families=families)
    yield page("jobs.html", "all_jobs.html", by_letter=_by_letter(jobs))
    for family in families:
        yield page(family.file, "family.html", family=family)
    for job in jobs:
        yield page(job.file, "job.html", job=job)
    yield "titles.js", _search_index(jobs)
    for static in ("site.css", "search.js"):
        yield static, (files("careergraph.ui.site") / "static" / static).read_text(encoding="utf-8")


def _one_employer(record: Record, org: str | None) -> Scope:
    if not record.coverage.has_moves:
        raise QueryError("A career site shows the moves that people made, and this model has no histories.")
    if org is None and record.organization_count > 1:
        raise QueryError(
            f"A career site is for one employer's staff, and this model has {record.organization_count:,} employers.",
            f"The largest are {quoted(largest_organizations(record, 5))}.",
            Cure("Choose one with {}.", "org"),
        )
    scope = find_scope(record, org)
    if len(scope.jobs) > MOST_JOBS:
        raise QueryError(
            f"A career site has at most {MOST_JOBS:,} jobs, and this one would have {len(scope.jobs):,}.",
            Cure("Fit again with a higher {}, which leaves out the smallest jobs.", "min_people"),
        )
    return scope


def _environment(record: Record, employer: str | None) -> jinja2.Environment:
    environment = templates_of("careergraph.ui.site")
    coverage = record.coverage
    environment.globals.update(
        site_name=f"Careers at {employer}" if employer else "Career paths",
        floor=record.floor.people,
        early_years=EARLY_YEARS,
        last_year=(coverage.as_of or "")[:4],
        pay_year=coverage.pay_year,
        credit=record.settings.credit,
        words=wording,
        counted=counted,
        how_common=partial(steps.how_common, record=record),
        how_long=steps.how_long,
        wait_text=steps.wait_text,
        pay_text=partial(steps.pay_text, record=record),
    )
    return environment


def _by_letter(jobs: list[Job]) -> dict[str, list[Job]]:
    """Titles that begin with no letter come together, under "#"."""
    found: dict[str, list[Job]] = {}
    for job in jobs:
        first = unicodedata.normalize("NFKD", job.name)[0].upper()
        found.setdefault(first if first.isalpha() else "#", []).append(job)
    return dict(sorted(found.items()))


def _search_index(jobs: list[Job]) -> str:
    """A script, since a page that is opened from disk may not fetch. The most held jobs come first."""

    def entry(job: Job) -> dict[str, Any]:
        spellings = job.row["spellings"]
        known_by = {word for each in spellings for word in (*plain_words(each), *title_words(each))}
        return {
            "name": job.name,
            "file": job.file,
            "family": job.family.name,
            "closed": job.is_closed,
            "words": " ".join(sorted(known_by)),
        }

    ordered = sorted(jobs, key=lambda job: (job.is_closed, -(job.row["people"] or 0)))
    index = json.dumps({"jobs": list(map(entry, ordered)), "abbreviations": ABBREVIATIONS}, separators=(",", ":"))
    as_text = index.replace("<", "\\u003c")
    return f"const CAREER_SITE = {as_text};\n"
