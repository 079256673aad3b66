"""The arguments of the calls that read histories."""

from dataclasses import dataclass, field
from datetime import date
from typing import Annotated, Any

from careergraph.options.declaring import Option, PathName
from careergraph.options.reading import ReadOptions
from careergraph.options.settings import Settings


@dataclass(frozen=True, eq=False)
class Histories(ReadOptions):
    source: Annotated[
        Any, Option("Histories: CSV, TSV, Parquet, a workbook or JSON.", "FILE...", argument=True, repeatable=True)
    ]


@dataclass(frozen=True, kw_only=True, eq=False)
class Check(Histories, Settings):
    set_aside: Annotated[PathName | None, Option("Write out every row that was set aside.", "FILE")] = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Fit(Histories, Settings):
    job_values: Annotated[Any, Option("More criteria: a title column, and columns of numbers.", "FILE")] = None
    families: Annotated[Any, Option("Your own families: columns title and family.", "FILE")] = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Evaluate(Histories, Settings):
    until: Annotated[str | date | None, Option("Fit up to this date, and judge on what follows.", "DATE")] = None
    reference_ladders: Annotated[Any, Option("Known ladders: columns ladder and title, lowest first.", "FILE")] = None
    reference_waits: Annotated[Any, Option("Known waits: columns from, to, months.", "FILE")] = None
    chooses_support: bool = field(init=False)  # for the papers' studies, where the user named none

    def __post_init__(self) -> None:
        self._set("chooses_support", self.min_title_support is None)
        super().__post_init__()
