"""The JSON API. Each question's path gives the rows of the command of the same name, or a CSV download of them."""

import inspect
import io
from collections.abc import Callable
from dataclasses import MISSING, replace
from typing import Annotated, Any, Literal

import pandas as pd
from fastapi import APIRouter, Query, Response

from careergraph.errors import Message
from careergraph.model.record import Record
from careergraph.options.declaring import Declared
from careergraph.options.questions import JOB_TITLE, QUESTIONS, Jobs, Ladder, Next, Question
from careergraph.queries import jobs, translate
from careergraph.queries.asking import ask
from careergraph.queries.next import curve
from careergraph.queries.organizations import largest_organizations
from careergraph.support.writing import RowStream, to_json, write_csv, write_json

MOST_ROWS = 20_000
MOST_CHARACTERS = 500
MOST_REPEATS = 10
_USUAL_ROWS = {"jobs": 100, "organizations": 100}
_SHORT_NAMES = {"text": "q"}

Format = Annotated[Literal["json", "csv"], Query(description="csv gives a download.")]
Job = Annotated[int, Query(description="A job's id, from /api/jobs.", ge=0, lt=2**31)]
Limit = Annotated[int, Query(description="The most rows to give.", ge=1, le=MOST_ROWS)]
OrgName = Annotated[str, Query(description="An organization.", max_length=MOST_CHARACTERS)]

# What a message calls each option that can be given here.
OPTION_NAMES = {
    each.name: _SHORT_NAMES.get(each.name, each.name)
    for kind in QUESTIONS.values()
    for each in kind.declared()
    if each.option.served
}


def routes(record: Record) -> APIRouter:
    router = APIRouter(prefix="/api")
    for name, kind in QUESTIONS.items():
        summary = str(kind.__doc__).split("\n")[0]
        router.get(f"/{name}", name=name, description=summary)(_endpoint(record, kind))

    @router.get("/curve")
    def get_curve(
        job: Job, tenure: Annotated[float, Query(description="Years already served.")] = 0, format: Format = "json"
    ) -> Response:
        """Over the months, the shares that moved, left and are still there."""
        return _respond(curve(record, Next(job, tenure=tenure)), "curve", format)

    @router.get("/compare")
    def get_comparison(org: OrgName, to_org: OrgName, limit: Limit = MOST_ROWS, format: Format = "json") -> Response:
        """Two organizations' titles on the market scale."""
        return _respond(translate.side_by_side(record, org, to_org).head(limit), "compare", format)

    @router.get("/audit")
    def get_audit(format: Format = "json") -> Response:
        """What was read, and where every row went."""
        audit = record.audit
        if format == "json":
            return Response(to_json(audit), media_type="application/json")
        values = [
            value if value is None or isinstance(value, str) else to_json(value, ascii_only=False)
            for value in audit.values()
        ]
        return _respond(pd.DataFrame({"item": list(audit), "value": values}), "audit", format)

    return router


def _endpoint(record: Record, kind: type[Question]) -> Callable[..., Response]:
    parameters = {each.name: _parameter(each) for each in kind.declared() if each.option.served}

    def respond(limit: int, format: str, **given: Any) -> Response:
        # A form sends its empty fields too.
        question = kind(
            **{name: None if given[each.name] == "" else given[each.name] for name, each in parameters.items()}
        )
        return _respond(_answer(record, question, limit), kind.name(), format)

    shared = [_keyword("limit", Limit, _USUAL_ROWS.get(kind.name(), MOST_ROWS)), _keyword("format", Format, "json")]
    respond.__signature__ = inspect.Signature([*parameters.values(), *shared])  # type: ignore[attr-defined]
    return respond


def _parameter(declared: Declared) -> inspect.Parameter:
    if declared.option is JOB_TITLE:
        return _keyword("job", Job)
    length = {str: MOST_CHARACTERS, list[str]: MOST_REPEATS}.get(declared.plain_type)
    annotation = Annotated[declared.plain_type | None, Query(description=declared.help, max_length=length)]  # type: ignore[name-defined]
    default = inspect.Parameter.empty if declared.default is MISSING else declared.default
    return _keyword(OPTION_NAMES[declared.name], annotation, default)


def _keyword(name: str, annotation: Any, default: Any = inspect.Parameter.empty) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _answer(record: Record, question: Question, limit: int) -> pd.DataFrame:
    """With its work bounded: no more jobs than are wanted, and one organization's ladder by the stored ranker."""
    if isinstance(question, Jobs):
        return jobs.answer(record, question, limit)
    if isinstance(question, Ladder):
        org = largest_organizations(record, 1)[0] if question.org is None and not question.around else question.org
        question = replace(question, org=org, method="robust")
    return ask(record, question).head(limit)


def _respond(frame: pd.DataFrame, name: str, format: str) -> Response:
    body = io.BytesIO()
    (write_csv if format == "csv" else write_json)(RowStream.of(frame), body)
    headers = {"X-Notes": to_json([Message(note).worded(OPTION_NAMES) for note in frame.attrs.get("notes", [])])}
    if format == "json":
        return Response(body.getvalue(), media_type="application/json", headers=headers)
    headers["Content-Disposition"] = f'attachment; filename="{name}.csv"'
    return Response(
        b"\xef\xbb\xbf" + body.getvalue(), media_type="text/csv", headers=headers
    )  # the mark tells Excel it is UTF-8
