"""One request for a page. All that a page shows is in its address, so any view can be bookmarked or sent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from careergraph.errors import QueryError, UnclearName
from careergraph.messages import Cure
from careergraph.model.record import Record
from careergraph.questions.common.lookup import KEY_PREFIX
from careergraph.questions.structure.organizations import largest_organizations
from careergraph.ui.text import wording as words
from careergraph.ui.web.addresses import family_path, job_path, key_of
from careergraph.ui.web.api import MOST_CHARACTERS, MOST_REPEATS
from careergraph.ui.web.viewer import Viewer


@dataclass(frozen=True)
class Visit:
    viewer: Viewer
    path: str
    query: Mapping[str, str]

    @property
    def record(self) -> Record:
        return self.viewer.record

    @property
    def as_others(self) -> "Visit":
        """The same question in the published view."""
        return replace(self, viewer=self.viewer.as_others)

    def at(self, org: str | None) -> "Visit":
        """The same question about another organization."""
        return replace(self, query={**self.query, "org": org or ""})

    def text(self, name: str, default: str = "") -> str:
        return self.query.get(name, "").strip()[:MOST_CHARACTERS] or default

    def lines(self, name: str) -> list[str]:
        lines = [line.strip()[:MOST_CHARACTERS] for line in self.query.get(name, "").splitlines() if line.strip()]
        if len(lines) > MOST_REPEATS:
            raise QueryError(f"A list here takes at most {MOST_REPEATS} lines.")
        return lines

    def number(self, name: str) -> Any:
        return as_number(name, self.text(name))

    @property
    def org(self) -> str | None:
        return self.text("org") or None

    @property
    def organizations(self) -> Sequence[str]:
        """The names of the largest organizations, if there are several to choose from."""
        return (
            [name for name in largest_organizations(self.record, 300) if name]
            if self.record.organization_count > 1
            else []
        )

    @property
    def spans_employers(self) -> bool:
        return self.org is None and self.record.organization_count > 1

    def url(self, path: str, /, **query: Any) -> str:
        """The address of another page about the same organization."""
        return self.viewer.url(path, **{"org": self.org, **query})

    def again(self, **changes: Any) -> str:
        """The address of this page, with some of its parameters changed."""
        return self.viewer.url(self.path, **{**self.query, **changes})

    def job_url(self, row: words.Row) -> str | None:
        """The address of a row's job. A row that has a title and no job leads to whatever has that title."""
        if row.get("job") is not None or (row.get("title") and (self.org or row.get("key"))):
            return self.url(job_path(self.record, row))
        return self.url("/job", title=row["title"]) if row.get("title") else None

    def plan_url(self, row: words.Row, **others: str) -> str:
        """The planner's address from a row's job. The key goes beside the title, since jobs may share a title."""
        return self.url("/plan", **{**others, "from": row["title"], "job": key_of(self.record, row)})

    def family_url(self, family: str) -> str:
        return self.url(family_path(self.record, self.org), family=family)

    def segment_url(self, row: words.Row) -> str | None:
        """The address of the job or family that a row of flows, of a forecast or of a comparison is about."""
        if row.get("scope") == "band":
            return None
        if row.get("scope") == "family" or ("title" not in row and "family" in row):
            return self.family_url(row.get("title") or row["family"])
        return self.job_url(row)

    def choices(self, error: Exception) -> dict[str, str]:
        """Where a name was unclear, this same page with each thing that it may have meant."""
        if not isinstance(error, UnclearName):
            return {}

        def with_choice(choice: str) -> str:
            if error.sets:
                return self.again(**{error.sets: choice})
            if self.path == "/plan" and error.name == self.text("from") and choice.startswith(KEY_PREFIX):
                return self.again(job=choice.removeprefix(KEY_PREFIX))
            lines = {name: [line.strip() for line in text.splitlines()] for name, text in self.query.items()}
            return self.again(
                **{name: "\n".join(_renamed(line, error.name, choice) for line in own) for name, own in lines.items()}
            )

        return {label: with_choice(choice) for label, choice in error.choices.items()}


def _renamed(line: str, name: str, choice: str) -> str:
    """A line of a field with the choice for the name, which is the whole line or what a scenario has before its =."""
    if line == name:
        return choice
    subject, equals, amount = line.rpartition("=")
    return f"{choice}={amount}" if equals and subject.strip() == name else line


def as_number(name: str, text: str) -> Any:
    try:
        return float(text) if text else None
    except ValueError:
        raise QueryError(Cure(f"{{}} must be a number, not {text!r}.", name)) from None
