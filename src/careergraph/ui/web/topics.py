"""The questions about a whole workforce. Each has a page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from careergraph.model.figures.flows import ways_to_split
from careergraph.model.record import Record
from careergraph.options.questions import MOST_FORECAST_YEARS, Compare, Families, Flows, Forecast, Question
from careergraph.read.header.records import Coverage
from careergraph.ui.web.visit import as_number


@dataclass(frozen=True)
class Field:
    """A field of a topic's form. The first of its choices is its default."""

    name: str
    label: str
    choices: Mapping[str, str] = field(default_factory=dict)
    range: tuple[int, int] | None = None
    default: str = ""
    example: str = ""  # for a list, which has neither choices nor a range


@dataclass(frozen=True)
class Topic:
    question: type[Question]
    short_name: str
    name: str
    fields: Callable[[Record], Sequence[Field]]
    hint: Callable[[Record], str | None] = lambda record: None
    why_untold: Callable[[Coverage], str | None] = lambda coverage: coverage.why_undated

    @property
    def path(self) -> str:
        return f"/{self.question.name()}"

    def defaults(self, record: Record) -> dict[str, str]:
        return {each.name: next(iter(each.choices), each.default) for each in self.fields(record)}

    def asked(self, record: Record, org: str | None, given: Mapping[str, str]) -> Question:
        """The question that a filled form stands for."""
        values: dict[str, Any] = {"org": org}
        for each in self.fields(record):
            text = given[each.name]
            if each.range:
                values[each.name] = as_number(each.name, text)
            elif each.example:
                values[each.name] = text.splitlines()
            else:
                values[each.name] = text or None
        return self.question(**values)


def _row_for(*kinds: str) -> Field:
    return Field("by", "A row for each", {kind: kind[0].upper() + kind[1:] for kind in kinds})


_HIRING = Field("hiring", "Hiring", {"replace": "Replaces leavers", "as-before": "Goes on as before", "none": "Stops"})
_NO_GROUPS = "No column of groups, such as gender, was chosen when this model was made, so only years can be compared."
TOPICS = (
    Topic(
        Families,
        "Families",
        "Job families",
        lambda record: [],
        lambda record: "Choose a family to open it.",
        why_untold=lambda coverage: None,
    ),
    Topic(
        Flows,
        "Flows",
        "Where people advance, stall and leave",
        lambda record: [_row_for("job", "family", "band", *ways_to_split(record))],
        why_untold=lambda coverage: coverage.why_no_staff,
    ),
    Topic(
        Compare,
        "Groups",
        "Do groups advance and earn alike?",
        lambda record: [
            Field("by", "Compare by", {name: name for name in (*record.coverage.groups, "year")}),
        ],
        lambda record: None if record.coverage.groups else _NO_GROUPS,
    ),
    Topic(
        Forecast,
        "Forecast",
        "How many we will have, lose and need",
        lambda record: [
            Field("years", "Years ahead", range=(1, MOST_FORECAST_YEARS), default="3"),
            _row_for("family", "job", "band"),
            _HIRING,
            Field("target", "What if we reach a headcount?", example="A job, a family or all = +20%"),
            Field("leaving", "What if leaving changes?", example="all = -25%"),
            Field("promotion", "What if moving up changes?", example="all = +10%"),
        ],
        why_untold=lambda coverage: coverage.why_no_future,
    ),
)
