"""The arguments of the calls that are no question to a model: reading histories, fitting, linking and reporting."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import date
from functools import partial
from typing import Annotated, Any

from careergraph.errors import InputError
from careergraph.messages import Choice, Cure
from careergraph.options.declaring import Option, Options, PathName
from careergraph.options.questions import Plan
from careergraph.options.reading import ReadOptions
from careergraph.options.settings import Settings

LANGUAGE_MODEL = "Xenova/all-MiniLM-L6-v2"


@dataclass(frozen=True, eq=False)
class Histories(ReadOptions):
    source: Annotated[
        Any, Option("Histories: CSV, TSV, Parquet, a workbook or JSON.", "FILE...", argument=True, repeatable=True)
    ]


@dataclass(frozen=True, kw_only=True, eq=False)
class Occupations(Options):
    occupations: Annotated[PathName | None, Option("The O*NET database, as a zip or a folder.", "ONET")] = None
    language_model: Annotated[
        str, Option("What reads the titles' meaning: a folder, a model on the hub, or none.", "NAME")
    ] = LANGUAGE_MODEL


@dataclass(frozen=True, eq=False)
class Link(Occupations):
    titles: Annotated[Any, Option("A table with a column of titles, or a list of them.", "FILE", argument=True)]
    _: KW_ONLY
    top: Annotated[int, Option("How many occupations to offer for each.", "N", (1, 10))] = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.occupations is None:
            raise InputError(
                Cure("Name the O*NET database with {}. It is at onetcenter.org/database.html.", "occupations")
            )


@dataclass(frozen=True, kw_only=True, eq=False)
class Learning(Histories, Settings, Occupations):
    """What `fit`, `check` and `evaluate` all take."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if "occupation" in self.job_by and self.occupations is None:
            raise InputError(
                Cure("{} needs the O*NET database.", Choice("job_by", "occupation")),
                Cure("Name it with {}.", "occupations"),
            )


@dataclass(frozen=True, kw_only=True, eq=False)
class Check(Learning):
    set_aside: Annotated[PathName | None, Option("Write out every row that was set aside.", "FILE")] = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Fit(Learning):
    source: Annotated[
        Any,
        Option(
            "Histories, or a table of moves. --occupations can do without.", "[FILE...]", argument=True, repeatable=True
        ),
    ] = field(default=None, kw_only=False)
    job_values: Annotated[Any, Option("More criteria: a title column, and columns of numbers.", "FILE")] = None
    families: Annotated[Any, Option("Your own families: columns title and family.", "FILE")] = None
    like: Annotated[Any, Option("An earlier model, whose reading, keys, families and bands to keep.", "OLD")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.source, list | tuple) and not self.source:
            self._set("source", None)
        if self.source is None and self.occupations is None:
            raise InputError("No histories were given.", Cure("Name their files, or O*NET with {}.", "occupations"))


@dataclass(frozen=True, kw_only=True, eq=False)
class Evaluate(Learning):
    until: Annotated[str | date | None, Option("Fit up to this date, and judge on what follows.", "DATE")] = None
    reference_ladders: Annotated[Any, Option("Known ladders: columns ladder and title, lowest first.", "FILE")] = None
    reference_waits: Annotated[Any, Option("Known waits: columns from, to, months.", "FILE")] = None
    chooses_support: bool = field(init=False)  # for the papers' studies, where the user named none

    def __post_init__(self) -> None:
        self._set("chooses_support", self.min_title_support is None)
        super().__post_init__()


@dataclass(frozen=True, eq=False)
class Cv(Options):
    source: Annotated[Any, Option("PDF, Word, text or a table. - is standard input.", "FILE", argument=True)]
    _: KW_ONLY
    model: Annotated[Any, Option("Match each job to one of this model's.", "MODEL")] = None
    org: Annotated[str | None, Option("And only to this organization's.", "NAME")] = None


_for_a_client = partial(Option, panel="A client's handout, as in plan")
_OF_A_PLAN = ("match", "among", "education", "to", "within", "avoid", "require", "aim")


@dataclass(frozen=True, kw_only=True, eq=False)
class Subject(Options):
    """What a report or a handout is of."""

    org: Annotated[str | None, Option("One organization.", "NAME")] = None
    job: Annotated[str | int | None, Option("One job: its moves, routes and place on the ladder.", "TITLE")] = None
    industry: Annotated[str | None, Option("Narrow the job to an industry.", "NAME")] = None
    size: Annotated[str | int | None, Option("Narrow the job to a company size.", "BAND")] = None
    name: Annotated[str | None, Option("The employer's name, for the title.", "TEXT")] = None
    note: Annotated[str | None, Option("A line of your own for the top.", "TEXT")] = None
    cv: Annotated[Any, _for_a_client("A handout for the person with this CV.", "FILE")] = None
    match: Annotated[str | None, _for_a_client("The job to start from, where the CV's match is in doubt.", "TITLE")] = (
        None
    )
    among: Annotated[Any, _for_a_client("Open posts to rank.", "POSTS")] = None
    education: Annotated[str | None, _for_a_client("The highest that the person has.", "LEVEL")] = None
    to: Annotated[str | int | None, _for_a_client("A goal.", "TITLE")] = None
    within: Annotated[float | None, _for_a_client("A time limit.", "YEARS")] = None
    avoid: Annotated[str | Sequence[str], _for_a_client("What to keep out of.", "NAME", repeatable=True)] = ()
    require: Annotated[str | Sequence[str], _for_a_client("A limit on a job value.", "LIMIT", repeatable=True)] = ()
    aim: Annotated[str | None, _for_a_client("What matters most.", "NAME")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        given = [
            name
            for name in _OF_A_PLAN
            if not (isinstance(value := getattr(self, name), tuple | list | None) and not value)
        ]
        if given and self.cv is None:
            raise InputError(Cure("{} is for a handout, which needs {}.", given[0], "cv"))
        if self.name is not None and (self.job is not None or self.cv is not None):
            raise InputError(
                Cure("{} is the title of a report on a workforce. For a job or a client, use {}.", "name", "note")
            )

    @property
    def plan(self) -> Plan:
        """The question that a handout answers. It leaves out the posts, which a plan with a goal cannot have."""
        asked = {name: getattr(self, name) for name in _OF_A_PLAN if name != "among"}
        return Plan(self.job, cv=self.cv, org=self.org, **asked)


@dataclass(frozen=True, eq=False)
class Report(Subject):
    path: Annotated[PathName, Option("Where to write it.")]
    _: KW_ONLY
    pay_unit: Annotated[str | None, Option("What pay is in, if the model does not say.")] = None
    credit: Annotated[str | None, Option("Whose data this is, if the model does not say.")] = None


@dataclass(frozen=True, kw_only=True)
class Publish(Options):
    careers_only: Annotated[bool, Option("Leave out groups, leaving, forecasts, the memo and pay.")] = False
    pay: Annotated[bool, Option("Keep pay in a model with careers only.")] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.pay and not self.careers_only:
            raise InputError(Cure("{} goes with {}. Any other published model has pay already.", "pay", "careers_only"))


@dataclass(frozen=True, kw_only=True)
class SiteSubject(Options):
    """What a career site is of."""

    org: Annotated[str | None, Option("The employer, where the model has several.", "NAME")] = None
    pay: Annotated[bool, Option("Show each job's typical pay.")] = False
    name: Annotated[str | None, Option("The employer's name, for the top of each page.", "TEXT")] = None


@dataclass(frozen=True)
class Site(SiteSubject):
    folder: Annotated[PathName, Option("Where to write it: a new or empty folder, or an earlier site.")]
