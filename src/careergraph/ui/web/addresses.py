"""Making and reading addresses. One names a job by its key or its title, and never by its id, which differs between
the views and between fits."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, urlencode

import numpy as np
from fastapi import Request

from careergraph.errors import QueryError
from careergraph.model.figures.keys import job_keys
from careergraph.model.figures.scope import Scope
from careergraph.model.record import Record
from careergraph.options.questions import is_an_id
from careergraph.questions.common.lookup import by_key, is_a_key, is_a_title
from careergraph.ui.text.wording import Row

_NO_IDS = (
    "An address cannot name a job by its id, which means another job in another view. In place of {}, give the job's "
    "key or its title."
)


def url(path: str, /, **query: Any) -> str:
    given = urlencode({name: value for name, value in query.items() if value not in (None, "", [])}, doseq=True)
    return f"{quote(path)}?{given}" if given else quote(path)


def path_in_view(request: Request) -> str:
    """A request's path, without the root of its view."""
    return str(request.scope["path"]).removeprefix(request.scope.get("root_path", ""))


def key_of(record: Record, row: Row) -> str:
    """The key of the job that a row of an answer is about."""
    if row.get("key"):
        return str(row["key"])
    job = -1 if row.get("job") is None else row["job"]
    return job_keys(record, np.array([job]), np.array([row["title"]], object))[0]


def job_path(record: Record, row: Row) -> str:
    return f"/job/{key_of(record, row)}"


def family_path(record: Record, org: str | None) -> str:
    """A ladder is one employer's, so a family of several employers opens as the list of its jobs."""
    return "/jobs" if org is None and record.organization_count > 1 else "/ladder"


def job_named(scope: Scope, text: str) -> str:
    """Turns a key or a title into a name for a question. A key comes first, as it may also spell a shared title."""
    if is_a_key(scope, text):
        return by_key(text)
    if text.isdecimal() and not is_a_title(scope.record, text):
        raise QueryError(_NO_IDS.format(text))
    return text


def job_keyed(scope: Scope, key: str) -> str:
    """Turns a key into a name for a question. It is never tried as a title, which might find another job."""
    if key.isdecimal() and not is_a_key(scope, key):
        raise QueryError(_NO_IDS.format(key))
    return by_key(key)


def refuse_ids(values: Iterable[str]) -> None:
    """A question would take an id such as "#12" in any list, and before the = of a scenario."""
    names = (line.partition("=")[0].strip() for text in values for line in text.splitlines())
    if found := next(filter(is_an_id, names), None):
        raise QueryError(_NO_IDS.format(found))
