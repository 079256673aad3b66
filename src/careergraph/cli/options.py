"""The options that several commands share. A group is written once, as the signature of a function."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Command = Callable[..., None]

Files = Annotated[
    list[str], Argument(metavar="FILE...", help="Histories: CSV, TSV, Parquet, a workbook or JSON.", show_default=False)
]
ModelPath = Annotated[Path, Argument(metavar="MODEL", help="A model saved by fit.", show_default=False)]
Title = Annotated[str, Argument(metavar="TITLE", help='Any spelling of a title, or a job id such as "#12".')]
Org = Annotated[str | None, Option(metavar="NAME", help="One organization.")]
Industry = Annotated[str | None, Option(metavar="NAME", help="Narrow the title to an industry.")]
Size = Annotated[str | None, Option(metavar="BAND", help="Narrow the title to a company size, such as 500.")]
Tenure = Annotated[float, Option(metavar="YEARS", help="Time already served in the job.")]
Chart = Annotated[Path | None, Option(metavar="FILE", help="Also draw it, as .png or .svg.")]


def _option(panel: str, text: str, *names: str, metavar: str | None = None) -> Any:
    return Option(*names, help=text, metavar=metavar, rich_help_panel=panel, show_default=False)


_reading = functools.partial(_option, "Reading the histories")
_fitting = functools.partial(_option, "Fitting")
_papers = functools.partial(_option, "The papers' parameters")


def reading(
    column: Annotated[
        list[str] | None, _reading("Name a role's column, or ignore it with ROLE=. Repeatable.", metavar="ROLE=HEADER")
    ] = None,
    where: Annotated[
        list[str] | None,
        _reading("Keep only these rows. Repeat a header to allow more values.", metavar="HEADER=VALUE"),
    ] = None,
    layout: Annotated[str | None, _reading("spells, events or snapshots.", metavar="NAME")] = None,
    encoding: Annotated[str | None, _reading("If not UTF-8, UTF-16 or Windows-1252.", metavar="NAME")] = None,
    sheet: Annotated[str | None, _reading("The workbook's sheet.", metavar="NAME")] = None,
    day_first: Annotated[bool | None, _reading("How to read 03/04/2020.", "--day-first/--month-first")] = None,
    as_of: Annotated[str | None, _reading("Cut the histories back to this date.", metavar="DATE")] = None,
    observed_from: Annotated[str | None, _reading("Leave out earlier moves and time.", metavar="DATE")] = None,
    aliases: Annotated[Path | None, _reading("Renames to add or veto: columns from, to.", metavar="FILE")] = None,
    engine: Annotated[str | None, _reading("duckdb (default) or spark.", metavar="NAME")] = None,
    memory: Annotated[str | None, _reading("Spill to disk beyond this (default 6GB).", metavar="SIZE")] = None,
) -> dict[str, Any]:
    return dict(locals())


def fitting(
    recipe: Annotated[str | None, _fitting("default, or paper for both as published.", metavar="NAME")] = None,
    min_evidence: Annotated[int | None, _fitting("People that a route's step needs (5).", metavar="N")] = None,
    min_people: Annotated[int | None, _fitting("People that a shown figure needs (5).", metavar="N")] = None,
    min_title_support: Annotated[
        int | None, _fitting("Holders that a title needs for routes (1; paper 100).", metavar="N")
    ] = None,
    job_by: Annotated[
        str | None, _fitting("What tells jobs apart: title, organization, industry, company_size.", metavar="ROLES")
    ] = None,
    horizon: Annotated[float | None, _fitting("When a step's share is taken (10).", metavar="YEARS")] = None,
    criteria: Annotated[
        str | None, _fitting("What the balanced route weighs (duration,level,desirability).", metavar="NAMES")
    ] = None,
    seed: Annotated[int | None, _fitting("For shuffles and samples (0).", metavar="N")] = None,
    transform: Annotated[str | None, _papers("Of tenure: log, sqrt, cbrt or fourth-root.", metavar="NAME")] = None,
    beta: Annotated[float | None, _papers("Spread of a person's own rank (1).")] = None,
    mu0: Annotated[float | None, _papers("Prior mean of a rank (0).")] = None,
    sigma0: Annotated[float | None, _papers("Prior spread of a rank (5).")] = None,
    gamma: Annotated[float | None, _papers("Discount per step (0.7).")] = None,
    grid: Annotated[int | None, _papers("H, the divisions of each weight (10).", metavar="N")] = None,
    max_sweeps: Annotated[int | None, _papers("Sweeps of the plain Algorithm 1 (50).", metavar="N")] = None,
    jump: Annotated[float | None, _papers("PageRank's jump probability (0.15).")] = None,
) -> dict[str, Any]:
    return dict(locals())


def writing(
    format: Annotated[str | None, Option(metavar="NAME", help="table (default), csv or json.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write a .csv, .json or .parquet file.")
    ] = None,
) -> Any:
    from careergraph.cli.output import Destination

    return Destination(format and format.lower(), output)


def with_groups(**groups: Callable[..., Any]) -> Callable[[Command], Command]:
    """Give a command each group's options. It receives the group's result under the keyword given here."""
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            gathered = {name: groups[name](**{key: given.pop(key) for key in keys}) for name, keys in members.items()}
            command(**given, **gathered)

        own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name not in groups]
        every = [*own, *(parameter for group in members.values() for parameter in group.values())]
        run.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in every])  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in every}
        return run

    return decorate
