"""The `careergraph` command. Commands import what they need when they run, so that --help is instant."""

import io
import signal
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from careergraph import __version__
from careergraph.cli import demo
from careergraph.cli import history_commands as histories
from careergraph.cli import model_commands as models
from careergraph.errors import CareerGraphError

app = typer.Typer(
    add_completion=False, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)


def _add(panel: str, *commands: Callable[..., None]) -> None:
    for command in commands:
        app.command(command.__name__.removesuffix("_jobs"), rich_help_panel=panel)(command)


_add("Start", demo.demo, histories.simulate)
_add("Read histories", histories.check, histories.moves, histories.fit, histories.evaluate)
_add("Ask a model", models.organizations, models.jobs, models.ladder, models.next_jobs, models.plan)
_add("Ask a model", models.translate, histories.label)
_add("Share", models.report, models.serve)


@app.callback(invoke_without_command=True)
def careergraph(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False
) -> None:
    """Learn employers' real job ladders, and the best routes through a career, from work histories."""
    if version or context.invoked_subcommand is None:
        typer.echo(f"careergraph {__version__}" if version else context.get_help())
        raise typer.Exit


def main() -> None:
    # Being told to stop then cleans up just as Ctrl-C does.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="careergraph")
    except (CareerGraphError, OSError, MemoryError) as error:
        from careergraph.cli.terminal import note

        note(f"Error: {'There is not enough memory.' if isinstance(error, MemoryError) else error}", "red")
        sys.exit(2)
