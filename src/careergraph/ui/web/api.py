"""The JSON API. Each path gives the rows of the command of the same name, or a CSV download of them."""

import io
from typing import Annotated, Any, Literal

import pandas as pd
from fastapi import APIRouter, Query, Response

from careergraph.model.record import Record
from careergraph.queries import jobs, ladder, next_jobs, plan, translate
from careergraph.queries.disclosure import Floor
from careergraph.queries.lookup import JobName
from careergraph.support.writing import RowStream, to_json, write_csv, write_json
from careergraph.ui.charts.subjects import largest_organizations

MOST_ROWS = 20_000


def text(description: str) -> Any:
    return Query(description=description, max_length=500)


Format = Annotated[Literal["json", "csv"], Query(description="csv gives a download.")]
Job = Annotated[int, Query(description="A job's id, from /api/jobs.", ge=0, lt=2**31)]
Org = Annotated[str | None, text("An organization.")]
Tenure = Annotated[float, Query(description="Years already served in the job.", ge=0, le=80)]
Limit = Annotated[int, Query(description="The most rows to give.", ge=1, le=MOST_ROWS)]


def _respond(frame: pd.DataFrame, name: str, format: str) -> Response:
    body = io.BytesIO()
    (write_csv if format == "csv" else write_json)(RowStream.of(frame), body)
    headers = {"X-Notes": to_json(frame.attrs.get("notes", []))}
    if format == "json":
        return Response(body.getvalue(), media_type="application/json", headers=headers)
    headers["Content-Disposition"] = f'attachment; filename="{name}.csv"'
    return Response(
        b"\xef\xbb\xbf" + body.getvalue(), media_type="text/csv", headers=headers
    )  # the mark tells Excel it is UTF-8


def routes(record: Record) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.get("/jobs")
    def list_jobs(
        q: Annotated[str | None, text("Text in the title.")] = None,
        org: Org = None,
        limit: Limit = 100,
        format: Format = "json",
    ) -> Response:
        """Jobs, commonest first."""
        return _respond(jobs.list_jobs(record, q, org, limit), "jobs", format)

    @router.get("/organizations")
    def list_organizations(limit: Limit = 100, format: Format = "json") -> Response:
        """Organizations, largest first."""
        return _respond(record.derived(jobs.list_organizations).head(limit), "organizations", format)

    @router.get("/ladder")
    def get_ladder(
        org: Org = None,
        around: Annotated[str | None, text("Only this title's surroundings.")] = None,
        family: Annotated[str | None, text("Only titles that hold these words.")] = None,
        steps: Annotated[bool, Query(description="The moves between titles.")] = False,
        limit: Limit = MOST_ROWS,
        format: Format = "json",
    ) -> Response:
        """One organization's titles and levels, by the default ranker. With no org, the largest's."""
        org = largest_organizations(record, 1)[0] if org is None and not around else org
        return _respond(
            ladder.ladder(record, org, around or None, steps, "robust", family=family).head(limit), "ladder", format
        )

    @router.get("/next")
    def get_next(
        job: Job,
        feeders: Annotated[bool, Query(description="Where people came from.")] = False,
        tenure: Tenure = 0,
        format: Format = "json",
    ) -> Response:
        """Where people went from a job, and how soon."""
        frame = (
            next_jobs.feeders(record, JobName(job)) if feeders else next_jobs.destinations(record, JobName(job), tenure)
        )
        return _respond(frame, "feeders" if feeders else "next", format)

    @router.get("/curve")
    def get_curve(job: Job, tenure: Tenure = 0, format: Format = "json") -> Response:
        """Over the months, the shares that moved, left and are still there."""
        return _respond(next_jobs.curve(record, JobName(job), tenure), "curve", format)

    @router.get("/plan")
    def get_plan(
        job: Job,
        to: Annotated[str | None, text("A goal's title.")] = None,
        within: Annotated[float | None, Query(description="A time limit in years.", ge=0.05, le=50)] = None,
        tenure: Tenure = 0,
        avoid: Annotated[
            list[str] | None, Query(description="A title or industry to keep out of.", max_length=10)
        ] = None,
        weights: Annotated[str | None, text("A trade-off, as level=2,duration=1.")] = None,
        frontier: Annotated[bool, Query(description="Every route that no other beats.")] = False,
        criteria: Annotated[str | None, text("What the frontier compares.")] = None,
        format: Format = "json",
    ) -> Response:
        """Routes from a job."""
        request = plan.Request(
            JobName(to) if to else None, within, tenure, avoid or (), weights or None, None, frontier, criteria or None
        )
        return _respond(plan.plan(record, JobName(job), request), "plan", format)

    @router.get("/translate")
    def get_translation(
        title: Annotated[str, text("A title.")],
        org: Annotated[str, text("Where it is held.")],
        to_org: Annotated[str, text("The other organization.")],
        format: Format = "json",
    ) -> Response:
        """What a title is worth at another organization."""
        return _respond(translate.translate(record, title, org, to_org), "translate", format)

    @router.get("/compare")
    def get_comparison(
        org: Annotated[str, text("One organization.")],
        to_org: Annotated[str, text("The other.")],
        limit: Limit = MOST_ROWS,
        format: Format = "json",
    ) -> Response:
        """Two organizations' titles on the market scale."""
        return _respond(translate.side_by_side(record, org, to_org).head(limit), "compare", format)

    @router.get("/audit")
    def get_audit(format: Format = "json") -> Response:
        """What was read, and where every row went."""
        audit = Floor.of(record).audit(record.audit)
        if format == "json":
            return Response(to_json(audit), media_type="application/json")
        values = [
            value if value is None or isinstance(value, str) else to_json(value, ascii_only=False)
            for value in audit.values()
        ]
        return _respond(pd.DataFrame({"item": list(audit), "value": values}), "audit", format)

    return router
