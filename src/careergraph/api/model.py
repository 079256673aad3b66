"""`fit`, `load` and the `Model` that they return."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Concatenate

import pandas as pd

from careergraph.api.signatures import Keywords, make, method_takes, takes
from careergraph.errors import InputError
from careergraph.model import storage
from careergraph.model.record import Record
from careergraph.model.upgrading.opening import open_model
from careergraph.options.calls import Fit, Histories, Publish, Report, Site
from careergraph.options.declaring import PathName
from careergraph.options.questions import (
    QUESTIONS,
    Compare,
    Families,
    Findings,
    Flows,
    Forecast,
    JobName,
    Jobs,
    Ladder,
    Matrix,
    Methods,
    Next,
    Organizations,
    Plan,
    Question,
    Translate,
)
from careergraph.options.settings import Settings
from careergraph.questions.asking import ask
from careergraph.questions.common.answers import Answer
from careergraph.read.header.listing import listing
from careergraph.support.saving import check_destination, write_text
from careergraph.ui.text.notes import notes_of, table_of


@takes(Fit)
def fit(options: Fit) -> "Model":
    """Learn from histories or a table of moves: paths, or a pandas, Polars, Arrow, DuckDB or Spark table."""
    from careergraph.model.fitting.from_files import learn
    from careergraph.read.inputs.sources import resolved_paths

    inputs = resolved_paths(options.source, options.job_values, options.families, options.aliases, options.occupations)
    earlier = options.like if isinstance(options.like, Model | None) else load(options.like)
    return Model(learn(options, earlier.record if earlier else None), inputs)


def load(path: PathName) -> "Model":
    """Open a saved model."""
    return Model(open_model(Path(path)))


def serve(port: int = 8000, *, open_browser: bool = True) -> None:
    """Run the web explorer with no model, until Ctrl-C. It opens on a page that takes the histories."""
    from careergraph.ui.web import serving

    serving.serve(None, "127.0.0.1", port, (), open_browser)


def with_notes(answer: Answer) -> pd.DataFrame:
    """An answer as Python gives it: its table, with all that is said about it in `attrs["notes"]`."""
    frame = table_of(answer)
    frame.attrs = {"notes": notes_of(answer)}
    return frame


def _asks(kind: Callable[Keywords, Question]) -> Callable[Concatenate[Any, Keywords], pd.DataFrame]:
    def method(self: "Model", question: Question) -> pd.DataFrame:
        return with_notes(ask(self.record, question))

    method.__name__, method.__doc__ = kind.__name__.lower(), str(kind.__doc__).split("\n")[0]
    return method_takes(kind)(method)


@dataclass(frozen=True, repr=False, eq=False)
class Model:
    """A fitted model. Queries return DataFrames, with any notes for the reader in `frame.attrs["notes"]`.

    A title is matched by any of its spellings, and `org`, `industry` and `size` narrow it. A job's id will do too.
    """

    record: Record
    _inputs: tuple[Path, ...] = ()

    organizations = _asks(Organizations)
    jobs = _asks(Jobs)
    ladder = _asks(Ladder)
    next = _asks(Next)
    plan = _asks(Plan)
    translate = _asks(Translate)
    findings = _asks(Findings)
    families = _asks(Families)
    flows = _asks(Flows)
    forecast = _asks(Forecast)
    compare = _asks(Compare)
    matrix = _asks(Matrix)
    methods = _asks(Methods)

    def __repr__(self) -> str:
        return f"<careergraph model: jobs {self.record.job_count:,}, organizations {self.record.organization_count:,}>"

    @property
    def settings(self) -> Settings:
        return self.record.settings

    @property
    def audit(self) -> dict[str, Any]:
        """What `check` said of the histories, without examples and without counts below the disclosure floor."""
        return listing(self.record.header)

    def save(self, path: PathName) -> None:
        """Write one file, whole or not at all. Unless it is published, it is as confidential as the histories."""
        check_destination(Path(path), self._inputs)
        storage.save(self.record, Path(path))

    @method_takes(Publish)
    def publish(self, options: Publish) -> "Model":
        """A model that may be handed to others. It holds nothing of fewer than `min_people` people."""
        from careergraph.publishing.careers import careers_only
        from careergraph.publishing.publish import published

        record = careers_only(self.record, options.pay) if options.careers_only else published(self.record)
        return Model(record, self._inputs)

    @method_takes(Site)
    def site(self, options: Site) -> int:
        """Write a career site for all staff, as a folder of static pages. It returns how many jobs have a page."""
        from careergraph.ui.site.folder import write_folder
        from careergraph.ui.site.pages import site_files

        written = write_folder(Path(options.folder), site_files(self.record, options.org, options.pay, options.name))
        return sum(name.startswith("jobs/") for name in written)

    @method_takes(Histories)
    def label(self, options: Histories) -> pd.DataFrame:
        """The rows of some histories, each with its level and with the direction and timing of the move into it."""
        from careergraph.api.histories import as_labelled_frame
        from careergraph.questions.research.label import doubts_about_labels, labelling

        with labelling(self.record, options) as (reading, output):
            frame = as_labelled_frame(options.source, reading, output)
        if isinstance(frame, pd.DataFrame):
            frame.attrs["notes"] = doubts_about_labels(self.record)
        return frame

    def chart(self, query: str, *arguments: Any, **options: Any) -> Any:
        """An Altair chart of a question such as "ladder" or "flows", from that question's own arguments."""
        from careergraph.ui.views.pictures import draw

        if query not in (drawn := [name for name, kind in QUESTIONS.items() if kind.has_chart]):
            raise InputError(f"There is no chart of {query!r}. Choose from {', '.join(drawn)}.")
        return draw(self.record, make(QUESTIONS[query], *arguments, **options)).chart()

    @method_takes(Report)
    def report(self, options: Report) -> list[str]:
        """Write one offline HTML file that is fit to share. With `cv` it is a handout for that person.

        It returns what you should know before you hand it over, such as a step that had to be withheld.
        """
        from careergraph.ui.views.advice.handout import make_handout
        from careergraph.ui.web.report import handout_page, report

        path, said = Path(options.path), {name: getattr(options, name) for name in ("pay_unit", "credit")}
        if path.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"The report is a web page, so end its name with .html, not as in {path}.")
        check_destination(path, self._inputs)
        record = self.record
        if any(said.values()):
            record = replace(
                record, settings=replace(record.settings, **{name: text for name, text in said.items() if text})
            )
        if options.cv is None:
            job = None if options.job is None else JobName(options.job, options.org, options.industry, options.size)
            write_text(path, report(record, options.org, job, options.note, options.name))
            return []
        handout = make_handout(record, options.plan, options.among)
        write_text(path, handout_page(handout, options.note))
        return list(handout.for_the_coach)

    def serve(
        self, host: str = "127.0.0.1", port: int = 8000, *, allow_host: Sequence[str] = (), open_browser: bool = True
    ) -> None:
        """Run the web explorer until Ctrl-C."""
        from careergraph.ui.web import serving

        serving.serve(self.record, host, port, allow_host, open_browser)
