"""`fit`, `load` and the `Model` that they return. Each method hands its question to a module in `queries`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from careergraph.errors import InputError, QueryError
from careergraph.model import storage
from careergraph.model.record import Record
from careergraph.options import PathName, Settings, read_options, split_options
from careergraph.queries import jobs, ladder, next_jobs, translate
from careergraph.queries.disclosure import Floor
from careergraph.queries.lookup import JobName
from careergraph.support.saving import check_destination, write_text

if TYPE_CHECKING:
    from careergraph.engines.protocol import Output
    from careergraph.histories.infer.reading import Reading
    from careergraph.ui.charts.drawing import Drawing


def fit(source: Any, *, job_values: Any = None, **options: Any) -> "Model":
    """Learn ladders and routes from histories: paths, or a pandas, Polars, Arrow, DuckDB or Spark table.

    Each option has the name of its command-line option, as in `min_evidence=10` or `column={"title": "Role"}`.
    """
    from careergraph.histories.infer.reading import read
    from careergraph.inputs.sources import input_paths
    from careergraph.model.fit import build_record, tally_histories
    from careergraph.model.job_values import read_job_values

    reading_options, settings = split_options(options)
    values = None if job_values is None else read_job_values(job_values)
    with read(source, reading_options, one_person_allowed=False) as reading:
        tallied = tally_histories(reading, settings)
    inputs = [path.resolve() for given in (source, job_values, reading_options.aliases) for path in input_paths(given)]
    return Model(build_record(tallied, settings, values), tuple(inputs))


def load(path: PathName) -> "Model":
    """Open a saved model."""
    return Model(storage.load(Path(path)))


@dataclass(frozen=True, repr=False, eq=False)
class Model:
    """A fitted model. Queries return DataFrames, with any notes for the reader in `frame.attrs["notes"]`.

    A title is matched by any of its spellings, and `org`, `industry` and `size` narrow it. A job's id will do too.
    """

    record: Record
    _inputs: tuple[Path, ...] = field(default=())

    def __repr__(self) -> str:
        audit = self.record.audit
        return f"<careergraph model: jobs {audit['jobs']:,}, organizations {audit['organizations']:,}>"

    @property
    def settings(self) -> Settings:
        return self.record.settings

    @property
    def audit(self) -> dict[str, Any]:
        """What `check` said of the histories, without examples and without counts below the disclosure floor."""
        return Floor.of(self.record).audit(self.record.audit)

    def save(self, path: PathName) -> None:
        """Write one file, whole or not at all. It holds small counts, so it is as confidential as the histories."""
        check_destination(Path(path), self._inputs)
        storage.save(self.record, Path(path))

    def organizations(self) -> pd.DataFrame:
        """The organizations, largest first."""
        return jobs.list_organizations(self.record)

    def jobs(self, text: str | None = None, *, org: str | None = None) -> pd.DataFrame:
        """The jobs, commonest first: all of them, or those whose title holds some text."""
        return jobs.list_jobs(self.record, text, org)

    def ladder(
        self,
        org: str | None = None,
        *,
        around: str | None = None,
        steps: bool = False,
        method: str | None = None,
        disagreements: bool = False,
        family: str | None = None,
    ) -> pd.DataFrame:
        """Titles with their levels, highest first, or with `steps` the moves between them."""
        return ladder.ladder(self.record, org, around, steps, method, disagreements, family)

    def next(
        self,
        title: str | int,
        *,
        feeders: bool = False,
        tenure: float = 0,
        years: str | float | Sequence[float] = next_jobs.YEARS,
        org: str | None = None,
        industry: str | None = None,
        size: str | int | None = None,
    ) -> pd.DataFrame:
        """Where people went from a job and how soon, or with `feeders` where they came from."""
        name = JobName(title, org, industry, size)
        if not feeders:
            return next_jobs.destinations(self.record, name, tenure, years)
        if tenure:
            raise QueryError("--tenure is time served in this job, so it does not apply to --feeders.")
        return next_jobs.feeders(self.record, name)

    def plan(
        self,
        title: str | int | None = None,
        *,
        all: bool = False,
        to: str | int | None = None,
        within: float | None = None,
        tenure: float = 0,
        avoid: str | Sequence[str] = (),
        weights: str | Mapping[str, float] | None = None,
        method: str | None = None,
        frontier: bool = False,
        criteria: str | Sequence[str] | None = None,
        org: str | None = None,
        industry: str | None = None,
        size: str | int | None = None,
        to_industry: str | None = None,
        to_size: str | int | None = None,
    ) -> pd.DataFrame:
        """Routes from one job, or with `all` one route from every job. `within` and `tenure` are in years."""
        from careergraph.queries import plan

        if all == (title is not None):
            raise QueryError("Give a TITLE to plan from, or --all for a route from every job, but not both.")
        if (all and (org or industry or size)) or (to is None and (to_industry or to_size)):
            raise QueryError(
                "--org, --industry and --size narrow a TITLE, and --to-industry and --to-size narrow --to."
            )
        goal = None if to is None else JobName(to, None, to_industry, to_size)
        request = plan.Request(goal, within, tenure, avoid, weights, method, frontier, criteria)
        if title is None:
            return plan.plan_all(self.record, request)
        return plan.plan(self.record, JobName(title, org, industry, size), request)

    def translate(self, title: str, org: str | None = None, to_org: str | None = None) -> pd.DataFrame:
        """The titles at `to_org` that stand level with a title at `org`."""
        if to_org is None:
            raise QueryError("Name the other organization with --to-org.")
        return translate.translate(self.record, title, org, to_org)

    def label(self, source: Any, **options: Any) -> pd.DataFrame:
        """The rows of some histories, each with its level and with the direction and timing of the move into it."""
        from careergraph.api.histories import as_frame

        with labelling(self, source, options) as (reading, output):
            frame: pd.DataFrame = as_frame(source, reading, output)
            return frame

    def chart(self, query: str, *arguments: Any, **options: Any) -> Any:
        """An Altair chart of "ladder", "next", "plan" or "translate", from that query's own arguments."""
        return drawing(self, query, *arguments, **options).chart()

    def report(
        self,
        path: PathName,
        *,
        org: str | None = None,
        job: str | int | None = None,
        industry: str | None = None,
        size: str | int | None = None,
        note: str | None = None,
    ) -> None:
        """Write one offline HTML file that is fit to share. `org` or `job` narrows it, and `note` goes at its top."""
        from careergraph.ui.web.report import report

        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise InputError(f"The report is a web page, so end its name with .html, not as in {path}.")
        check_destination(Path(path), self._inputs)
        write_text(
            Path(path), report(self.record, org, None if job is None else JobName(job, org, industry, size), note)
        )

    def serve(
        self, host: str = "127.0.0.1", port: int = 8000, *, allow_host: Sequence[str] = (), open_browser: bool = True
    ) -> None:
        """Run the web explorer until Ctrl-C."""
        from careergraph.ui.web.app import serve

        serve(self.record, host, port, allow_host, open_browser)


def drawing(model: Model, query: str, *arguments: Any, **options: Any) -> "Drawing":
    from careergraph.ui.charts.subjects import draw, for_sharing

    return draw(model.record, query, Model(for_sharing(model.record)).plan, *arguments, **options)


@contextmanager
def labelling(model: Model, source: Any, options: Mapping[str, Any]) -> Iterator[tuple["Reading", "Output"]]:
    from careergraph.histories.infer.reading import read
    from careergraph.queries.label import label_output

    with read(source, replace(read_options(options), earlier=model.record.audit), find_renames=False) as reading:
        yield reading, label_output(model.record, reading)
