"""The routes about files. Only the owner's app has them, so none of them checks who is asking."""

import io
import tempfile
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from careergraph.errors import InputError
from careergraph.messages import without_options
from careergraph.model import storage
from careergraph.options.questions import Families
from careergraph.options.settings import Settings
from careergraph.questions.asking import ask
from careergraph.read.cvs.reading import MOST_BYTES, read_cv
from careergraph.read.inputs.lists import CHOSEN, read_posts
from careergraph.support.writing import RowStream, write_workbook
from careergraph.ui.views.account import career_table, join_table, pool_table, switch_table, switches, year_table
from careergraph.ui.web.api import MOST_REPEATS
from careergraph.ui.web.cv_lines import cv_as_text
from careergraph.ui.web.dropped import MOST_UPLOAD_BYTES, safe_name
from careergraph.ui.web.intake import REQUIRED_ROLES, Intake, StartForm
from careergraph.ui.web.rendering import START_FIELDS
from careergraph.ui.web.viewer import CONFIDENTIAL, PUBLISHED, CurrentViewer, Mark, Site, attachment

Name = Annotated[str, Query(max_length=500)]


async def _receive(request: Request, path: Path, bytes_left: int, limit: int) -> None:
    too_large = HTTPException(413, f"Files may have at most {limit / 1e6:,.0f} MB in all.")
    if int(request.headers.get("content-length") or 0) > bytes_left:
        raise too_large
    with path.open("xb") as file:
        try:
            async for chunk in request.stream():
                if file.tell() + len(chunk) > bytes_left:
                    raise too_large
                file.write(chunk)
        except ClientDisconnect:
            raise HTTPException(400, "The file did not arrive whole.") from None


def planner_routes() -> APIRouter:
    """They read a CV or a list of posts into the planner's fields, and keep nothing."""
    router = APIRouter(prefix="/files")

    @router.put("/planner/{kind}")
    async def read_for_planner(kind: Literal["cv", "posts"], name: Name, request: Request) -> dict[str, Any]:
        with tempfile.TemporaryDirectory(prefix="careergraph-") as folder:
            await _receive(request, path := Path(folder) / safe_name(name), MOST_BYTES, MOST_BYTES)
            try:
                return await run_in_threadpool(_planner_fields, kind, path)
            except InputError as error:
                raise InputError(error.message.worded(without_options).replace(str(path), path.name)) from None

    return router


def _planner_fields(kind: str, path: Path) -> dict[str, Any]:
    if kind == "cv":
        return {"cv": cv_as_text(read_cv(path))}
    posts = read_posts(path, "among")
    if len(posts) > MOST_REPEATS:
        raise InputError(f"The planner ranks at most {MOST_REPEATS} posts, and {path.name} has {len(posts):,}.")
    return {"posts": "\n".join(" ".join(f" {CHOSEN} ".join(filter(None, post)).split()) for post in posts)}


def intake_routes(site: Site, intake: Intake) -> APIRouter:
    router = APIRouter()

    @router.get("/start")
    def start(viewer: CurrentViewer) -> HTMLResponse:
        made = intake.outcome
        found = made.found
        shown = {
            "header": found and found.header,
            "switches": found and switch_table(switches(found.header)),
            "years": found and year_table(found.header),
            "pools": found and pool_table(found.header),
            "joins": found and join_table(found.header),
            "careers": found and career_table(found.careers),
            "fields": START_FIELDS,
            "required": REQUIRED_ROLES,
            "limit": MOST_UPLOAD_BYTES,
            "settings": Settings(),
        }
        return HTMLResponse(viewer.render("start", intake=intake, made=made, **shown))

    @router.delete("/files")
    def remove(name: Name | None = None) -> None:
        intake.remove(name)

    @router.put("/files")
    async def upload(name: Name, request: Request) -> None:
        await run_in_threadpool(intake.stop)
        with intake.files.receiving(name) as (path, bytes_left):
            await _receive(request, path, bytes_left, MOST_UPLOAD_BYTES)

    @router.post("/files/cancel")
    def cancel() -> None:
        intake.cancel()

    @router.post("/files/{work}")
    def begin(work: Literal["check", "fit"], form: StartForm | None = None) -> None:
        if intake.is_busy:
            raise HTTPException(409, "The files are still being read.")
        intake.start(form, fits=work == "fit")

    @router.get("/files/progress")
    def get_progress() -> dict[str, Any]:
        has_files = bool(intake.files.paths)
        return {
            "busy": intake.is_busy,
            "doing": intake.doing,
            "hasFiles": has_files,
            "next": "/start" if has_files else "/",
        }

    @router.get("/files/set-aside.csv")
    def set_aside() -> Response:
        rows = intake.outcome.set_aside if intake.files.paths else site.set_aside
        return Response(rows, media_type="text/csv", headers=attachment(CONFIDENTIAL, "set aside", suffix="csv"))

    @router.get("/files/{wanted}.cg")
    def model(wanted: Mark, owner: CurrentViewer) -> Response:
        viewer, file = owner.as_others if wanted == PUBLISHED else owner, io.BytesIO()
        storage.write(viewer.record, file)
        return Response(file.getvalue(), media_type="application/zip", headers=attachment(viewer.mark, suffix="cg"))

    @router.get("/files/families.xlsx")
    def workbook(viewer: CurrentViewer, org: Name = "") -> Response:
        file = io.BytesIO()
        write_workbook(RowStream.of(ask(viewer.record, Families(org or None, titles=True)).table), file)
        headers = attachment(viewer.mark, "families", org, suffix="xlsx")
        return Response(file.getvalue(), media_type="application/zip", headers=headers)

    return router
