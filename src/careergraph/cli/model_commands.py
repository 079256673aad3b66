"""The commands that put a question to a saved model."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from careergraph.cli import options
from careergraph.cli.options import Industry, ModelPath, Org, Size, Tenure, Title, with_groups

if TYPE_CHECKING:
    from careergraph.api import Model

Everything = Annotated[bool, Option("--all", help="Show every row. CSV, JSON and files always have them all.")]


def _open(path: Path, out: Any) -> tuple["Model", Any]:
    from careergraph.api import load
    from careergraph.cli import displays

    out.spare([path])
    return load(path), displays


@with_groups(out=options.writing)
def organizations(model: ModelPath, out: Any, everything: Everything = False) -> None:
    """Which organizations are there?

    Example: careergraph organizations acme.cg
    """
    opened, displays = _open(model, out)
    out.show(opened.organizations(), partial(displays.organizations, everything=everything))


@with_groups(out=options.writing)
def jobs(
    model: ModelPath,
    out: Any,
    text: Annotated[str | None, Argument(metavar="[TEXT]", help="Only titles that hold this.")] = None,
    org: Org = None,
    everything: Everything = False,
) -> None:
    """Which jobs are there?

    Example: careergraph jobs acme.cg analyst
    """
    opened, displays = _open(model, out)
    out.show(opened.jobs(text, org=org), partial(displays.jobs, everything=everything))


@with_groups(out=options.writing)
def ladder(
    model: ModelPath,
    out: Any,
    org: Org = None,
    around: Annotated[str | None, Option(metavar="TITLE", help="Only this title's surroundings.")] = None,
    steps: Annotated[bool, Option("--steps", help="The moves between titles, with shares and waits.")] = False,
    disagreements: Annotated[
        bool, Option("--disagreements", help="Only titles whose pay or grade goes against how people move.")
    ] = False,
    method: Annotated[
        str | None,
        Option(metavar="NAME", help="robust (default), gbn, gbn-online, springrank, trueskill, agony or dot."),
    ] = None,
    everything: Everything = False,
) -> None:
    """What is our real ladder?

    Example: careergraph ladder acme.cg --org "Alder Systems" --around "Data Analyst"
    """
    opened, displays = _open(model, out)
    frame = opened.ladder(org, around=around, steps=steps, method=method, disagreements=disagreements)
    out.show(frame, partial(displays.ladder, everything=everything))


@with_groups(out=options.writing)
def next_jobs(
    model: ModelPath,
    title: Title,
    out: Any,
    feeders: Annotated[bool, Option("--feeders", help="Where people came from, instead.")] = False,
    tenure: Tenure = 0,
    years: Annotated[str, Option(metavar="LIST", help="When to take the shares.")] = "1,2,3,5,10",
    org: Org = None,
    industry: Industry = None,
    size: Size = None,
    everything: Everything = False,
) -> None:
    """Where do people go from here, how soon, and who feeds this job?

    Example: careergraph next acme.cg "Staff Nurse" --org "Cedar Health"
    """
    opened, displays = _open(model, out)
    frame = opened.next(title, feeders=feeders, tenure=tenure, years=years, org=org, industry=industry, size=size)
    out.show(frame, partial(displays.feeders if feeders else displays.destinations, everything=everything))


@with_groups(out=options.writing)
def plan(
    model: ModelPath,
    out: Any,
    title: Annotated[
        str | None, Argument(metavar="[TITLE]", help='The job to start from, or its id, as "#12".')
    ] = None,
    to: Annotated[str | None, Option(metavar="TITLE", help="A goal.")] = None,
    within: Annotated[float | None, Option(metavar="YEARS", help="A time limit.")] = None,
    tenure: Tenure = 0,
    avoid: Annotated[
        list[str] | None, Option(metavar="NAME", help="A title or industry to keep out of. Repeatable.")
    ] = None,
    weights: Annotated[str | None, Option(metavar="LIST", help="Your own trade-off, as level=2,duration=1.")] = None,
    frontier: Annotated[bool, Option("--frontier", help="Every route that no other beats on all criteria.")] = False,
    criteria: Annotated[
        str | None, Option(metavar="NAMES", help="What --frontier compares (duration,level,desirability).")
    ] = None,
    method: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="mul-d, most-likely, equal-weights, greedy-common, or greedy- or utility- with duration, level or "
            "desirability.",
        ),
    ] = None,
    everything: Annotated[bool, Option("--all", help="One route from every job.")] = False,
    org: Org = None,
    industry: Industry = None,
    size: Size = None,
    to_industry: Annotated[str | None, Option(metavar="NAME", help="Narrow the goal to an industry.")] = None,
    to_size: Annotated[str | None, Option(metavar="BAND", help="Narrow the goal to a company size.")] = None,
) -> None:
    """Which routes are open to me?

    Example: careergraph plan acme.cg "Staff Nurse" --org "Cedar Health" --to "Nurse Manager" --within 10
    """
    opened, displays = _open(model, out)
    frame = opened.plan(
        title, all=everything, to=to, within=within, tenure=tenure, avoid=avoid or (), weights=weights, method=method,
        frontier=frontier, criteria=criteria, org=org, industry=industry, size=size, to_industry=to_industry,
        to_size=to_size,
    )  # fmt: skip
    out.show(frame, displays.every_route if everything else displays.routes)


@with_groups(out=options.writing)
def translate(
    model: ModelPath,
    title: Title,
    to_org: Annotated[str, Option(metavar="NAME", help="The other organization.")],
    out: Any,
    org: Annotated[str | None, Option(metavar="NAME", help="Where the title is held.")] = None,
) -> None:
    """What is this title worth over there?

    Example: careergraph translate acme.cg "Senior Accountant" --org "Alder Systems" --to-org "Birch Bank"
    """
    opened, displays = _open(model, out)
    out.show(opened.translate(title, org, to_org), displays.translation)
