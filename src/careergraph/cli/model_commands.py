"""The commands that work on a saved model."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from careergraph.cli import terminal
from careergraph.cli.options import Command, Given, ModelPath, expanded
from careergraph.cli.output import Destination
from careergraph.options.declaring import Option, Options
from careergraph.options.questions import Families, Question


@dataclass(frozen=True)
class _Showing(Options):
    all: Annotated[bool, Option("Show every row. CSV, JSON and files always have them all.")] = False


@dataclass(frozen=True)
class _Charting(Options):
    chart: Annotated[str | None, Option("Also draw it, as .png or .svg.", "FILE")] = None


def question_command(kind: type[Question]) -> Command:
    def command(model: ModelPath, asked: Given, showing: Given, charting: Given, out: Destination) -> None:
        from careergraph.cli.displays import show
        from careergraph.model.storage import load
        from careergraph.queries.asking import ask

        out.spare([model])
        if kind is Families and out.file and out.file.suffix.lower() == ".xlsx":
            asked["titles"] = True
        question, record = kind(**asked), load(model)
        out.show(
            ask(record, question),
            partial(show, question=question, everything=bool((showing | asked).get("all"))),
        )
        if path := charting.get("chart"):
            from careergraph.ui.charts.subjects import draw

            draw(record, question).save(Path(path))
            terminal.note(f"Wrote {path}")

    command.__name__, command.__doc__ = kind.name(), kind.__doc__
    has_own_all = any(each.name == "all" for each in kind.declared())
    showing, charting = Options if has_own_all else _Showing, _Charting if kind.has_chart else Options
    return expanded(command, asked=kind, showing=showing, charting=charting)


def publish(
    model: ModelPath, output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to save it.")]
) -> None:
    """Give me a model that I may hand to others. It holds nothing of fewer than --min-people people.

    Example: careergraph publish acme.cg -o shared.cg
    """
    from careergraph.api.model import load
    from careergraph.support.saving import check_destination

    check_destination(output, [model])
    original = load(model)
    (shared := original.publish()).save(output)
    terminal.note(
        f"Saved {output}, with {shared.audit['jobs']:,} of the {original.audit['jobs']:,} jobs. It may be shared."
    )


def report(
    model: ModelPath,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.html", help="Where to write it.")],
    org: Annotated[str | None, typer.Option(metavar="NAME", help="One organization.")] = None,
    job: Annotated[
        str | None, typer.Option(metavar="TITLE", help="One job: its moves, routes and place on the ladder.")
    ] = None,
    industry: Annotated[str | None, typer.Option(metavar="NAME", help="Narrow the job to an industry.")] = None,
    size: Annotated[str | None, typer.Option(metavar="BAND", help="Narrow the job to a company size.")] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="A line of your own for the top.")] = None,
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
    port: Annotated[int, typer.Option(metavar="N", help="0 picks a free one.")] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="By default only this machine can connect.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another name to answer to. Repeatable.")
    ] = None,
    browser: Annotated[bool, typer.Option("--browser/--no-browser", help="Open it in the web browser.")] = True,
) -> None:
    """Open the web explorer.

    Example: careergraph serve acme.cg
    """
    from careergraph.api.model import load

    load(model).serve(host, port, allow_host=allow_host or (), open_browser=browser)
