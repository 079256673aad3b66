"""The commands that put a question to a saved model."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from careergraph.cli import options
from careergraph.cli.options import Chart, Industry, ModelPath, Org, Size, Tenure, Title, with_groups

if TYPE_CHECKING:
    from careergraph.api.model import Model

Everything = Annotated[bool, Option("--all", help="Show every row. CSV, JSON and files always have them all.")]


def _open(path: Path, out: Any) -> tuple["Model", Any]:
    from careergraph.api.model import load
    from careergraph.cli import displays

    out.spare([path])
    return load(path), displays


def _draw(path: Path | None, model: "Model", query: str, *arguments: Any, **given: Any) -> None:
    if path is not None:
        from careergraph.api.model import drawing
        from careergraph.cli.terminal import note

        drawing(model, query, *arguments, **given).save(path)
        note(f"Wrote {path}")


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
    text: Annotated[str | None, Argument(metavar="TEXT", help="Only titles that hold this.")] = None,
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
    family: Annotated[str | None, Option(metavar="TEXT", help="Only titles that hold these words.")] = None,
    steps: Annotated[bool, Option("--steps", help="The moves between titles, with shares and waits.")] = False,
    disagreements: Annotated[
        bool, Option("--disagreements", help="Only titles whose pay or grade goes against how people move.")
    ] = False,
    method: Annotated[
        str | None,
        Option(metavar="NAME", help="robust (default), gbn, gbn-online, springrank, trueskill, agony or dot."),
    ] = None,
    everything: Everything = False,
    chart: Chart = None,
) -> None:
    """What is our real ladder?

    Example: careergraph ladder acme.cg --org "Alder Systems" --around "Data Analyst"
    """
    opened, displays = _open(model, out)
    frame = opened.ladder(org, around=around, steps=steps, method=method, disagreements=disagreements, family=family)
    out.show(frame, partial(displays.ladder, everything=everything))
    _draw(chart, opened, "ladder", org, around, family)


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
    chart: Chart = None,
) -> None:
    """Where do people go from here, how soon, and who feeds this job?

    Example: careergraph next acme.cg "Staff Nurse" --org "Cedar Health"
    """
    opened, displays = _open(model, out)
    frame = opened.next(title, feeders=feeders, tenure=tenure, years=years, org=org, industry=industry, size=size)
    out.show(frame, partial(displays.feeders if feeders else displays.destinations, everything=everything))
    _draw(chart, opened, "next", title, tenure, org=org, industry=industry, size=size)


@with_groups(out=options.writing)
def plan(
    model: ModelPath,
    out: Any,
    title: Annotated[str | None, Argument(metavar="TITLE", help='The job to start from, or its id, as "#12".')] = None,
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
    chart: Chart = None,
) -> None:
    """Which routes are open to me?

    Example: careergraph plan acme.cg "Staff Nurse" --org "Cedar Health" --to "Nurse Manager" --within 10
    """
    opened, displays = _open(model, out)
    request: dict[str, Any] = {
        **{"all": everything, "to": to, "within": within, "tenure": tenure, "avoid": avoid or (), "weights": weights},
        **{
            "method": method,
            "frontier": frontier,
            "criteria": criteria,
            "org": org,
            "industry": industry,
            "size": size,
        },
        **{"to_industry": to_industry, "to_size": to_size},
    }
    out.show(opened.plan(title, **request), displays.every_route if everything else displays.routes)
    _draw(chart, opened, "plan", title, **request)


@with_groups(out=options.writing)
def translate(
    model: ModelPath,
    title: Title,
    to_org: Annotated[str, Option(metavar="NAME", help="The other organization.")],
    out: Any,
    org: Annotated[str | None, Option(metavar="NAME", help="Where the title is held.")] = None,
    chart: Chart = None,
) -> None:
    """What is this title worth over there?

    Example: careergraph translate acme.cg "Senior Accountant" --org "Alder Systems" --to-org "Birch Bank"
    """
    opened, displays = _open(model, out)
    out.show(opened.translate(title, org, to_org), displays.translation)
    _draw(chart, opened, "translate", title, org, to_org)


def report(
    model: ModelPath,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.html", help="Where to write it.")],
    org: Org = None,
    job: Annotated[
        str | None, Option(metavar="TITLE", help="One job: its moves, routes and place on the ladder.")
    ] = None,
    industry: Industry = None,
    size: Size = None,
    note: Annotated[str | None, Option(metavar="TEXT", help="A line of your own for the top.")] = None,
) -> None:
    """Write one offline page to send to a manager or a client.

    Example: careergraph report acme.cg -o report.html
    """
    from careergraph.api.model import load
    from careergraph.support import progress
    from careergraph.support.saving import check_destination

    check_destination(output, [model])
    with progress.stage("Writing the report"):
        load(model).report(output, org=org, job=job, industry=industry, size=size, note=note)
    progress.announce(f"Wrote {output}")


def serve(
    model: ModelPath,
    port: Annotated[int, Option(metavar="N", help="0 picks a free one.")] = 8000,
    host: Annotated[str, Option(metavar="ADDRESS", help="By default only this machine can connect.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="Another name to answer to. Repeatable.")
    ] = None,
    browser: Annotated[bool, Option("--browser/--no-browser", help="Open it in the web browser.")] = True,
) -> None:
    """Open the web explorer.

    Example: careergraph serve acme.cg
    """
    from careergraph.api.model import load

    load(model).serve(host, port, allow_host=allow_host or (), open_browser=browser)
