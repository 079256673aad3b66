"""The JSON API. Each question's path gives the rows of the command of the same name, or a CSV download of them."""

import inspect
import io
from collections.abc import Callable
from dataclasses import MISSING, replace
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
import pandas as pd
from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import StringConstraints

from careergraph.messages import Choice, Mention, Message, without_options
from careergraph.model.record import Record
from careergraph.options.declaring import Declared
from careergraph.options.questions import JOB_TITLE, QUESTIONS, JobQuestion, Jobs, Ladder, Next, Plan, Question
from careergraph.options.settings import JOB_ATTRIBUTES
from careergraph.questions.advice.next import curve
from careergraph.questions.asking import ask, with_doubts
from careergraph.questions.common.answers import Answer
from careergraph.questions.common.lookup import find_scope
from careergraph.questions.common.matches import find_meant_job
from careergraph.questions.structure import jobs
from careergraph.questions.structure.organizations import largest_organizations
from careergraph.read.header.listing import listing
from careergraph.support.writing import RowStream, to_json, write_csv, write_json
from careergraph.ui.text.fields import FIELDS, PATTERNS
from careergraph.ui.text.notes import notes_of, table_of
from careergraph.ui.text.wording import Row, plain_rows
from careergraph.ui.views.account import switches
from careergraph.ui.web.addresses import job_named, refuse_ids
from careergraph.ui.web.cv_lines import MOST_CV_CHARACTERS, cv_as_text, cv_from_text
from careergraph.ui.web.viewer import CurrentViewer, Viewer, attachment, marked

MOST_ROWS = 20_000
MOST_CHARACTERS = 500
MOST_REPEATS = 60
_USUAL_ROWS = {"jobs": 100, "organizations": 100}
_SHORT_NAMES = {"text": "q"}

Format = Annotated[Literal["json", "csv"], Query(description="csv gives a download.")]
Job = Annotated[
    str, Query(description="A job's key, from /api/jobs, or its title.", min_length=1, max_length=MOST_CHARACTERS)
]
_JobOrNone = Annotated[
    str | None, Query(description="A job's key, from /api/jobs, or its title. Or give cv.", max_length=MOST_CHARACTERS)
]
_Cv = Annotated[
    str | None,
    Query(
        description="A CV's entries, one a line: title | employer | start | end | kind | match | terms | details.",
        max_length=MOST_CV_CHARACTERS,
    ),
]
OfAJob = TypeVar("OfAJob", bound=JobQuestion)
_Short = Annotated[str, StringConstraints(max_length=MOST_CHARACTERS)]
Limit = Annotated[int, Query(description="The most rows to give.", ge=1, le=MOST_ROWS)]

# What a message calls each option that can be given here.
_PARAMETERS = {
    each.name: _SHORT_NAMES.get(each.name, each.name)
    for kind in QUESTIONS.values()
    for each in kind.declared()
    if each.option.served
} | {"cv": "cv"}


_ROWS = {
    "type": "array",
    "items": {
        "type": "object",
        "description": "Each answer has some of these. "
        + " ".join(f"{pattern}: {text.format('that field')}" for pattern, text in PATTERNS.items()),
        "properties": {name: {"description": meaning} for name, meaning in FIELDS.items()},
    },
}
_RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {"content": {"application/json": {"schema": _ROWS}, "text/csv": {}}},
    400: {"description": 'The question cannot be answered as it was put. "error" says why.'},
}


def as_parameter(mention: Mention) -> str | None:
    """How a message names an option to somebody who uses this API."""
    match mention:
        case Choice(option, value) if option in _PARAMETERS:
            return _PARAMETERS[option] + ("" if value is None else f"={value}")
    return None


def _refuse_ids(request: Request) -> None:
    refuse_ids(value for _, value in request.query_params.multi_items())


def routes() -> APIRouter:
    router = APIRouter(prefix="/api", dependencies=[Depends(_refuse_ids)])
    for name, kind in QUESTIONS.items():
        summary = str(kind.__doc__).split("\n")[0]
        router.get(f"/{name}", name=name, description=summary, responses=_RESPONSES)(_endpoint(kind))

    @router.get("/curve", responses=_RESPONSES)
    def get_curve(
        viewer: CurrentViewer,
        job: Job,
        tenure: Annotated[float, Query(description="Years already served.")] = 0,
        org: Annotated[str | None, Query(description="An organization.", max_length=MOST_CHARACTERS)] = None,
        format: Format = "json",
    ) -> Response:
        """Over the months, the shares that moved, left and are still there."""
        question = _with_its_job(viewer.record, Next(job, tenure=tenure, org=org or None))
        return _respond(viewer, curve(viewer.record, question), "curve", format, question)

    @router.get("/renames")
    def get_renames(viewer: CurrentViewer, format: Format = "json") -> Response:
        """The titles that were taken to be renamed or reclassified."""
        return _respond(viewer, Answer(switches(viewer.record.header)), "renames", format)

    @router.get("/audit")
    def get_audit(viewer: CurrentViewer, format: Format = "json") -> Response:
        """What was read, and where every row went."""
        audit = listing(viewer.record.header, without_options)
        if format == "json":
            return Response(to_json(audit), media_type="application/json", headers=marked(viewer.mark))
        rows = [
            {"item": name, "key": key, "value": None if value is None else str(value)}
            for name, whole in audit.items()
            for key, value in _members(whole)
        ]
        return _respond(viewer, Answer.of(pd.DataFrame(rows)), "audit", format)

    return router


def _members(value: Any) -> list[tuple[str | None, Any]]:
    """A value's leaves, however deep they lie, each with the keys that lead to it."""
    if not isinstance(value, dict | list):
        return [(None, value)]
    members = value.items() if isinstance(value, dict) else enumerate(value, 1)
    return [(f"{key} {inner or ''}".strip(), leaf) for key, member in members for inner, leaf in _members(member)]


def _endpoint(kind: type[Question]) -> Callable[..., Response]:
    """The function that FastAPI calls for a question. Its signature is made from the question's options."""
    parameters = {each.name: _parameter(each) for each in kind.declared() if each.option.served}
    if kind is Plan:  # a CV comes as its entries, and never as the name of a file
        parameters |= {"title": _keyword("job", _JobOrNone, None), "cv": _keyword("cv", _Cv, None)}

    def respond(viewer: Viewer, limit: int, format: str, **given: Any) -> Response:
        # A form sends its empty fields too.
        options = {
            name: None if str(given[each.name]).strip() == "" else given[each.name] for name, each in parameters.items()
        }
        if options.get("cv") is not None:
            options["cv"] = cv_from_text(str(options["cv"]))
        question = kind(**options)
        if isinstance(question, JobQuestion) and question.title is not None:
            question = _with_its_job(viewer.record, question)
        return _respond(viewer, _answer(viewer.record, question, limit), kind.name(), format, question)

    shared = [_keyword("limit", Limit, _USUAL_ROWS.get(kind.name(), MOST_ROWS)), _keyword("format", Format, "json")]
    respond.__signature__ = inspect.Signature([_keyword("viewer", CurrentViewer), *parameters.values(), *shared])  # type: ignore[attr-defined]
    return respond


def address_of(viewer: Viewer, question: Plan) -> str:
    """The address that asks this very question."""
    given = {
        "job" if each.option is JOB_TITLE else _PARAMETERS[each.name]: value
        for each in question.declared()
        if each.option.served and (value := getattr(question, each.name)) != each.default
    }
    return viewer.url(f"/api/{question.name()}", **given, cv=cv_as_text(question.cv or []))


def _with_its_job(record: Record, question: OfAJob) -> OfAJob:
    return replace(question, title=job_named(find_scope(record, question.org), question.title.strip()))


def _job_asked_about(record: Record, question: JobQuestion) -> Row:
    scope = find_scope(record, question.org)
    row = plain_rows(jobs.describe_jobs(scope, np.array([find_meant_job(scope, question.job)[0]])))[0]
    return {name: row[name] for name in ("key", "title", *JOB_ATTRIBUTES) if row[name] is not None}


def _subjects(question: Question) -> list[str]:
    """What the question names, to tell its download from others."""
    given = {
        each.name: value for each in question.declared() if (value := getattr(question, each.name)) != each.default
    }
    return [
        name if value is True else str(value)
        for name, value in given.items()
        if isinstance(value, str | bool) and name != "years"
    ]


def _parameter(declared: Declared) -> inspect.Parameter:
    if declared.option is JOB_TITLE:
        return _keyword("job", Job)
    length = {str: MOST_CHARACTERS, list[str]: MOST_REPEATS}.get(declared.plain_type)
    kind = list[_Short] if declared.option.repeatable else declared.plain_type
    annotation = Annotated[kind | None, Query(description=_description(declared), max_length=length)]  # type: ignore[valid-type]
    default = inspect.Parameter.empty if declared.default is MISSING else declared.default
    return _keyword(_PARAMETERS[declared.name], annotation, default)


def _description(declared: Declared) -> str:
    option, sentences = declared.option, [declared.help]
    if option.metavar == "YEARS":
        sentences.append("In years.")
    if option.range:
        sentences.append("From {:g} to {:g}.".format(*option.range))
    if option.repeatable:
        sentences.append("Repeatable.")
    return " ".join(sentences)


def _keyword(name: str, annotation: Any, default: Any = inspect.Parameter.empty) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _answer(record: Record, question: Question, limit: int) -> Answer:
    """An answer whose work is bounded: at most `limit` jobs, or one organization's ladder by the stored ranker."""
    if isinstance(question, Jobs):
        return with_doubts(record, jobs.answer(record, question, slice(limit)))
    if isinstance(question, Ladder):
        org = (
            largest_organizations(record, 1)[0]
            if question.org is None and not (question.around or question.disagreements)
            else question.org
        )
        question = replace(question, org=org, method="robust")
    answer = ask(record, question)
    return replace(answer, table=answer.table.head(limit))


def _respond(viewer: Viewer, answer: Answer, name: str, format: str, question: Question | None = None) -> Response:
    """The body holds the rows alone. Headers give the notes, whose view it is, and which job was answered for."""
    body = io.BytesIO()
    (write_csv if format == "csv" else write_json)(RowStream.of(table_of(answer)), body)
    headers = {"X-Notes": to_json([Message(note).worded(as_parameter) for note in notes_of(answer)])}
    if isinstance(question, JobQuestion) and question.title is not None:
        job = _job_asked_about(viewer.record, question)
        headers["X-Job"], question = to_json(job), replace(question, title=job["title"])
    if format == "json":
        return Response(body.getvalue(), media_type="application/json", headers=headers | marked(viewer.mark))
    headers |= attachment(viewer.mark, name, *(_subjects(question) if question else ()), suffix="csv")
    byte_order_mark = b"\xef\xbb\xbf"  # which tells Excel that it is UTF-8
    return Response(byte_order_mark + body.getvalue(), media_type="text/csv", headers=headers)
