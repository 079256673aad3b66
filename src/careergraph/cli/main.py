"""The `careergraph` command. Commands import what they need when they run, so that --help is instant."""

import io
import signal
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from careergraph import __version__
from careergraph.cli import demo, history_commands, model_commands
from careergraph.errors import CareerGraphError

app = typer.Typer(
    add_completion=False, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)

_COMMANDS: dict[str, dict[str, Callable[..., None]]] = {
    "Start": {"demo": demo.demo, "simulate": history_commands.simulate},
    "Read histories": {
        "check": history_commands.check,
        "moves": history_commands.moves,
        "fit": history_commands.fit,
        "evaluate": history_commands.evaluate,
    },
    "Ask a model": {
        "organizations": model_commands.organizations,
        "jobs": model_commands.jobs,
        "ladder": model_commands.ladder,
        "next": model_commands.next_jobs,
        "plan": model_commands.plan,
        "translate": model_commands.translate,
        "label": history_commands.label,
    },
    "Share": {"report": model_commands.report, "serve": model_commands.serve},
}
for panel, commands in _COMMANDS.items():
    for name, command in commands.items():
        app.command(name, rich_help_panel=panel)(command)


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
