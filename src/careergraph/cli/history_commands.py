"""The commands that read or write histories."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from careergraph.cli.options import Given, ModelPath
from careergraph.cli.output import Destination
from careergraph.errors import InputError
from careergraph.messages import on_the_command_line
from careergraph.options.calls import Check, Histories, Link


def inputs(options: Given) -> list[Path]:
    """The files that a command's options name, which its output must not replace."""
    from careergraph.read.inputs.sources import resolved_paths

    return [*resolved_paths(options["source"], options["aliases"], options.get("job_values"), options.get("families"))]


def check(
    options: Given,
    out: Destination,
    everything: Annotated[bool, Option("--all", help="List every rename and reclassification.")] = False,
) -> None:
    """What did you make of my export? The columns, the rows, the renames, and whether it is enough.

    Example: careergraph check histories.csv
    """
    import pandas as pd

    from careergraph.cli import display
    from careergraph.model.fitting.dry_run import check_files
    from careergraph.support.saving import write_text
    from careergraph.support.writing import to_json

    set_aside = options["set_aside"] and Path(options["set_aside"])
    out.check_against(inputs(options))
    if set_aside and out.file and set_aside.resolve() == out.file.resolve():
        raise InputError("-o and --set-aside name the same file. Give each its own.")
    checking = Check(**options)
    found = check_files(checking)
    audit = found.listing(on_the_command_line)
    if out.is_for_people:
        display.check(found, checking, everything)
    elif out.file and out.file.suffix.lower() == ".json":
        write_text(out.file, to_json(audit, indent=1) + "\n")
    elif out.format == "json":
        print(to_json(audit, indent=1))
    else:
        flat = {name: to_json(value) if isinstance(value, dict | list) else value for name, value in audit.items()}
        out.write_frame(pd.DataFrame([flat]))


def moves(options: Histories, out: Destination) -> None:
    """Give me the cleaned moves, one a row.

    Example: careergraph moves histories.csv -o moves.csv
    """
    from careergraph.cli import display
    from careergraph.read.histories.infer.reading import read
    from careergraph.read.histories.outputs import moves_output, stream

    out.check_against(inputs(vars(options)))
    with read(options.source, options) as read_in, stream(read_in, moves_output(read_in)) as rows:
        if out.is_for_people:
            shown = {"person_id": "Person", "from_title": "From", "to_title": "To", "date": "Date", "months": "Months"}
            display.first_rows(rows, shown)
        else:
            out.write(rows)


def fit(
    options: Given, output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="Where to save the model.")]
) -> None:
    """Learn ladders and routes from histories, and save them as a model.

    Example: careergraph fit histories.csv -o acme.cg
    """
    import careergraph
    from careergraph.cli import display
    from careergraph.cli.terminal import note
    from careergraph.methods.routes.search import compile_searches
    from careergraph.model.storage import check_replaceable
    from careergraph.support.saving import check_destination

    check_destination(output, inputs(options))
    check_replaceable(output)
    model = careergraph.fit(**options)
    model.save(output)
    compile_searches()
    display.fitted(model.record)
    if not model.record.coverage.has_moves:
        note(f"Saved {output}. Try `careergraph plan` with a title or a CV, and --shortlist.")
        return
    note(
        f"Saved {output}. It holds small counts, so keep it as confidential as the histories; "
        "`careergraph publish` and `report` make files to share. `careergraph check` tells more of what was read."
    )


def label(model: ModelPath, options: Histories, out: Destination) -> None:
    """Give each of my rows a level, and mark each move up, sideways or down, early or late.

    Example: careergraph label acme.cg histories.csv -o labelled.csv
    """
    from careergraph.cli import display
    from careergraph.cli.terminal import note
    from careergraph.model.upgrading.opening import open_model
    from careergraph.questions.research.label import doubts_about_labels, labelling
    from careergraph.read.histories.outputs import stream, telling_columns
    from careergraph.ui.text.fields import LABELS

    out.check_against([*inputs(vars(options)), model])
    record = open_model(model)
    for doubt in doubts_about_labels(record):
        note(doubt)
    with labelling(record, options) as (read_in, output), stream(read_in, output) as rows:
        if out.is_for_people:
            added = {"level": "Level", "direction": "Move", "timing": "Timing", "set_aside": "Set aside"}
            shown = {header: header for header in telling_columns(read_in, output)}
            display.first_rows(rows, shown | {output.shown[name]: header for name, header in added.items()})
        else:
            descriptions = {header: LABELS[name] for name, header in output.shown.items() if name in LABELS}
            out.write(replace(rows, descriptions=descriptions))


def evaluate(
    options: Given,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FOLDER", help="Write the tables, and a page of charts.")
    ] = None,
    format: Annotated[str | None, Option(metavar="NAME", help="csv or json gives the backtest's figures.")] = None,
) -> None:
    """Why should I believe it? A backtest on your own data, and both papers' studies.

    Example: careergraph evaluate histories.csv -o evaluation
    """
    import careergraph
    from careergraph.cli.terminal import note, say

    out = Destination(format)
    if output and output.is_file() and output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output} is a file. Give -o a folder, or a name that ends in .html.")
    found = careergraph.evaluate(**options)
    if out.is_for_people:
        say("\n\n".join(found.verdict))
    else:
        out.write_frame(found.tables["backtest"])
    note(
        f"Wrote the tables and {found.save(output)}" if output else "-o FOLDER writes the tables, and a page of charts."
    )


def link(options: Given, out: Destination) -> None:
    """Which standard occupation is this title? Links a column of titles to O*NET.

    Example: careergraph link titles.csv --occupations db_29_3_excel.zip --top 3
    """
    from careergraph.api.linking import linked
    from careergraph.cli import display
    from careergraph.read.inputs.sources import resolved_paths
    from careergraph.ui.views.matches import links_view

    out.check_against(resolved_paths(options["titles"], options["occupations"]))
    answer = linked(Link(**options))
    if out.is_for_people:
        display.show(links_view(answer, display.viewport()))
    else:
        out.write_answer(answer)


def simulate(
    out: Destination,
    people: Annotated[int, Option(metavar="N", help="How many people.")] = 10_000,
    seed: Annotated[int, Option(metavar="S", help="The same seed gives the same histories.")] = 0,
    shape: Annotated[
        str, Option(metavar="NAME", help="payrolls has a few large employers, and resumes very many small ones.")
    ] = "payrolls",
) -> None:
    """Write simulated histories with known true levels.

    Example: careergraph simulate --people 20000 -o histories.csv
    """
    from careergraph.cli import display
    from careergraph.studies.simulation.careers import PEOPLE_PER_BATCH, SCHEMA, simulated_batches
    from careergraph.support import progress
    from careergraph.support.writing import RowStream

    batches = simulated_batches(people, seed, shape)

    def counted() -> Iterator[Any]:
        with progress.stage("Simulating careers", people) as advance:
            for batch in batches:
                yield batch
                advance(PEOPLE_PER_BATCH)

    if out.is_for_people:
        display.first_rows(RowStream(SCHEMA, counted()), {name: name for name in SCHEMA.names[:5]})
    else:
        out.write(RowStream(SCHEMA, counted()))
