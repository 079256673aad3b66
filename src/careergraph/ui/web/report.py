"""Offline pages to send on: the report for a board, one job's report, and a client's handout."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import cast

import numpy as np

from careergraph.errors import QueryError
from careergraph.messages import without_options
from careergraph.model.figures.scope import Scope, family_names
from careergraph.model.record import Record
from careergraph.options.questions import JobName, Ladder, Next, Plan
from careergraph.publishing.publish import published, published_job
from careergraph.questions.common.lookup import find_job, find_scope
from careergraph.questions.common.phrases import counted, last_day_text
from careergraph.questions.common.step_columns import scope_note
from careergraph.questions.structure import jobs
from careergraph.questions.structure.organizations import largest_organizations
from careergraph.questions.workforce.flows import spans_employers
from careergraph.ui.charts.drawing import Drawing
from careergraph.ui.text import wording as words
from careergraph.ui.views.advice.handout import Handout
from careergraph.ui.views.structure.ladder import outline_of
from careergraph.ui.views.view import Viewport, view_of
from careergraph.ui.views.workforce.findings import Finding, briefing
from careergraph.ui.web.appendix import Exhibit, anchor_of, exhibits
from careergraph.ui.web.rendering import render

MOST_LADDERS = 3
_UNNAMED = "Workforce report"
_TITLES_IN_PRINT = 10  # a taller ladder would leave much of a page blank before it
_MOVES_OF_A_JOB = 30


def report(
    record: Record,
    org: str | None = None,
    job: JobName | None = None,
    note: str | None = None,
    name: str | None = None,
) -> str:
    """The HTML of a report on all the data, one organization or one job. It is made from the published model."""
    if job is not None:
        return _job_report(
            published(record), replace(job, title=cast(str | int, published_job(record, job.title))), note
        )
    record = published(record)
    scope = find_scope(record, org)
    try:
        memo, no_memo = briefing(record, org), ""
    except QueryError as error:
        memo, no_memo = None, error.message.worded(without_options)
    findings = memo.findings if memo else []
    said = [scope_note(scope), *(memo.doubts if memo else ())]
    appendix = exhibits(record, org, " ".join(each.row["text"] for each in findings if not each.table), said)
    name = (name or "").strip() or scope.name
    return render(
        "report.html",
        heading=name or _UNNAMED,
        subtitle=_subtitle(scope, is_named=bool(name)),
        note=note,
        memo=memo,
        no_memo=no_memo,
        anchors=_anchors(findings, appendix),
        exhibits=appendix,
        ladders=[] if memo else _ladders(scope),
        record=record,
        last_day=last_day_text(record),
        scope_note=scope_note(scope),
    )


def _subtitle(scope: Scope, is_named: bool) -> str:
    parts = [_UNNAMED] if is_named else []
    if spans_employers(scope):
        parts.append(f"{counted(scope.record.header.audit.organizations, 'organization')} together")
    if last_day := last_day_text(scope.record):
        parts.append(f"Data to {last_day}")
    return " · ".join(parts)


def _anchors(findings: Sequence[Finding], appendix: Sequence[Exhibit]) -> dict[int, str]:
    """By number, where each finding's figures are: in its own table, or else in the appendix, if that has them."""
    anchors = {}
    for each in findings:
        if each.table:
            anchors[each.number] = f"finding-{each.number}"
        elif (wider := anchor_of(each.row["question"], each.row["by"])) in [exhibit.anchor for exhibit in appendix]:
            anchors[each.number] = wider
    return anchors


def _ladders(scope: Scope) -> list[Drawing]:
    """The ladders of one organization's largest families, or else of the largest organizations.

    They are the substance of a report with no findings. Beside findings, the map of families is enough.
    """
    record, jobs = scope.record, scope.jobs
    if scope.name is None and record.organization_count > 1:
        questions = [Ladder(name) for name in largest_organizations(record, MOST_LADDERS)]
    else:
        size = np.bincount(jobs.family, jobs.people_now + 1e-6 * jobs.people)
        largest = np.argsort(-size, kind="stable")[: min(np.count_nonzero(size), 2 * MOST_LADDERS)]
        questions = [Ladder(scope.name or "", family=name) for name in record.derived(family_names).name[largest]]
    return _drawn(record, questions)[:MOST_LADDERS]


def _drawn(record: Record, questions: Sequence[Ladder]) -> list[Drawing]:
    outlines = []
    for question in questions:
        with suppress(QueryError):  # such as a title that no one organization has enough holders of
            outlines.append(outline_of(record, question, _TITLES_IN_PRINT))
    return [drawing for each in outlines if len(each.steps) and (drawing := each.drawing())]


def _job_report(record: Record, name: JobName, note: str | None) -> str:
    scope = find_scope(record, name.org)
    job = words.plain_rows(jobs.describe_jobs(scope, np.array([find_job(scope, name)])))[0]
    moves, viewport = Next(**asdict(name)), Viewport(_MOVES_OF_A_JOB)
    employers = [name.org] if name.org is not None else jobs.employers_of(record, job["job"])[:2]
    return render(
        "job_report.html",
        heading=words.job(job),
        note=note,
        record=record,
        job=job,
        destinations=view_of(record, moves, viewport),
        feeders=view_of(record, replace(moves, feeders=True), viewport),
        routes=view_of(record, Plan(**asdict(name)), viewport),
        ladders=_drawn(record, [Ladder(employer, around=job["title"]) for employer in employers]),
    )


def handout_page(handout: Handout, note: str | None = None) -> str:
    return render("handout.html", heading="Your next steps", note=note, handout=handout)
