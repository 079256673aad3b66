"""From dropped files and the start page's form to a model."""

import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from careergraph.errors import CareerGraphError, InputError, quoted
from careergraph.model.fitting.dry_run import DryRun, check_files
from careergraph.model.fitting.from_files import learn
from careergraph.model.storage import begins_like_a_model
from careergraph.model.upgrading.opening import open_model
from careergraph.options.calls import Check, Fit
from careergraph.options.declaring import text_list
from careergraph.options.reading import ReadOptions
from careergraph.read.inputs.contents.settling import proposed_roles
from careergraph.read.inputs.previews import Preview, preview_of
from careergraph.read.inputs.roster_dates import dates_from_names
from careergraph.support import progress
from careergraph.ui.web.dropped import DroppedFiles, safe_name
from careergraph.ui.web.pages.routing import warm_up
from careergraph.ui.web.rendering import START_FIELDS, error_for_page
from careergraph.ui.web.viewer import Site
from careergraph.words.occupations.onet import Onet, are_the_tables
from careergraph.words.occupations.projections import read_projections

REQUIRED_ROLES = ("person", "title")
_OWN_KINDS = {
    "like": "A model",
    "families": "Your families",
    "occupations": "O*NET",
    "job_values": "The Bureau's workbook",
}


class StartForm(BaseModel):
    """The start page's form. A column that is left to be found is blank, and one that is switched off is "-"."""

    version: int | None = None  # of the files that the page showed
    column: dict[str, str] = {}
    group: list[str] = []
    vetoed: list[str] = []
    renames: str = ""
    date_order: str = ""
    roster_date: str = ""
    layout: str = ""
    sheet: str = ""
    encoding: str = ""
    as_of: str = ""

    @property
    def options(self) -> dict[str, Any]:
        renames = [[title.strip() for title in line.split("=")] for line in text_list(self.renames.splitlines())]
        if unclear := ["=".join(titles) for titles in renames if len(titles) != 2 or not all(titles)]:
            raise InputError(f"Write each rename as old title=new title, and not as {quoted(unclear)}.")
        return {
            "column": {role: None if header == "-" else header for role, header in self.column.items() if header},
            "group": self.group,
            "aliases": dict.fromkeys(self.vetoed) | dict(renames) or None,
            "day_first": {"day": True, "month": False}.get(self.date_order),
            "roster_date": text_list(self.roster_date.splitlines()),
            "sheet": text_list(self.sheet.splitlines()),
            **{name: getattr(self, name) or None for name in ("layout", "encoding", "as_of")},
        }


@dataclass(frozen=True)
class Dropped:
    path: Path
    option: str  # the option of `fit` that it is given as
    preview: Preview | None = None
    folder: str | None = None  # where the option takes a whole folder, and this is one file of it

    @property
    def kind(self) -> str:
        return _OWN_KINDS.get(self.option, "Histories")


@dataclass
class Outcome:
    """What was made of one version of the files, with one form."""

    form: StartForm = field(default_factory=StartForm)
    files: list[Dropped] = field(default_factory=list)
    found: DryRun | None = None
    set_aside: bytes = b""
    guesses: dict[str, str] = field(default_factory=dict)
    problem: str | None = None

    @property
    def histories(self) -> list[Dropped]:
        return [file for file in self.files if file.option == "source"]

    @property
    def headers(self) -> list[str]:
        written = [header for file in self.histories if file.preview for header in file.preview.headers]
        return list(dict.fromkeys(filter(None, written)))

    @property
    def dates(self) -> dict[Path, str]:
        """The roster dates that the files' names give."""
        paths = [file.path for file in self.histories]
        return dict(zip(paths, dates_from_names([path.name for path in paths]) or (), strict=False))


class Intake:
    """Checks and fits the dropped files on a thread of its own, so that the page can show progress and cancel."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._worker: threading.Thread | None = None
        self._last = Outcome()
        self._phase = ""
        self.files = DroppedFiles()

    @property
    def is_busy(self) -> bool:
        return self._worker is not None and self._worker.is_alive()

    @property
    def doing(self) -> str:
        """What the work is at, as closely as it tells."""
        if self._worker is not None and progress.is_cancelled(self._worker):
            return "Stopping, as soon as the present step ends..."
        return progress.current() or f"{self._phase}..."

    @property
    def outcome(self) -> Outcome:
        """What was made of the present files. Nothing is said of files that have since changed."""
        return self._last if self._last.form.version == self.files.version else Outcome(self._last.form)

    def start(self, form: StartForm | None, fits: bool) -> None:
        """Begin to check or to fit. With no form, the last choices stand."""
        form = form or self._last.form
        if not self.files.paths:
            raise InputError("Choose a file first.")
        if self.files.are_arriving:
            raise InputError("A file is still being copied. Wait for that, and load this page again.")
        if fits and form.version != self.files.version:
            raise InputError("The files are no longer those that this page shows. Load it again.")
        form = form.model_copy(update={"version": self.files.version})
        self._phase = "Looking at the files"
        self._worker = threading.Thread(target=self._work, args=(form, fits), daemon=True)
        self._worker.start()

    def cancel(self) -> None:
        if self._worker is not None:
            progress.cancel(self._worker)

    def stop(self) -> None:
        """Cancel any work and wait for it to end, so that the files may change."""
        self.cancel()
        if self._worker is not None:
            self._worker.join()

    def remove(self, name: str | None) -> None:
        """Remove one file, or all of them. The choices go with the last file."""
        self.stop()
        if name is not None:
            self.files.remove(name)
        if name is None or not self.files.paths:
            self.files.clear()
            self._last = Outcome()

    def _enter(self, phase: str) -> None:
        progress.stop_if_cancelled()
        self._phase = phase

    def _work(self, form: StartForm, fits: bool) -> None:
        try:
            if not (fits and self._last.found and self._last.form == form):
                self._last = Outcome(form)
                self._check(self._last)
            if fits:
                self._fit(self._last)
        except CareerGraphError as error:
            folder = str(self.files.paths[0].parent / "x")[:-1]
            self._last.problem = error_for_page(error.message, START_FIELDS).replace(folder, "")
        except progress.Cancelled:
            self._last.problem = "That was cancelled. The files are still here."
        except Exception:
            self._last.problem = "Something went wrong that should not have. The terminal has the details."
            raise

    def _check(self, made: Outcome) -> None:
        reading = ReadOptions(sheet=text_list(made.form.sheet.splitlines()), encoding=made.form.encoding or None)
        made.files = list(self._recognised_files(reading))
        others, options = _other_files(made), made.form.options
        if not made.histories:
            return
        if made.histories[0].preview:
            made.guesses = proposed_roles(made.histories[0].preview.columns)
        if "like" in others:  # its reading comes with it, and the fit's account says what that was
            return
        self._enter("Checking the rows")
        with tempfile.TemporaryDirectory(prefix="careergraph-") as folder:
            rows = Path(folder) / "set-aside.csv"
            made.found = check_files(Check([file.path for file in made.histories], set_aside=rows, **options))
            made.set_aside = rows.read_bytes() if rows.exists() and made.found.header.audit.reasons else b""
        made.guesses = {}

    def _recognised_files(self, reading: ReadOptions) -> Iterator[Dropped]:
        """O*NET's folder is known by the names of its files, so that none of them is opened."""
        origins = {path: self.files.origins[path] for path in self.files.paths}
        onet_folders = {
            folder
            for folder in {origin.parent for origin in origins.values()}
            if are_the_tables(origin for origin in origins.values() if origin.parent == folder)
        }
        if any(not folder.name for folder in onet_folders):
            raise InputError("Some of these are O*NET's tables. Remove them, and give their whole folder or its zip.")
        for path, origin in origins.items():
            self._enter(f"Looking at {path.name}")
            if origin.parent in onet_folders:
                yield Dropped(path, "occupations", folder=str(origin.parent))
            else:
                yield _recognised(path, reading)

    @contextmanager
    def _with_folders(self, made: Outcome) -> Iterator[dict[str, Any]]:
        """The files that are not histories, with any that came as a folder put together again."""
        others = _other_files(made)
        with tempfile.TemporaryDirectory(prefix="careergraph-") as folder:
            for file in made.files:
                if file.folder is not None:
                    shutil.copy(file.path, Path(folder) / safe_name(self.files.origins[file.path].name))
                    others[file.option] = folder
            yield others

    def _fit(self, made: Outcome) -> None:
        if made.found and (unknown := made.found.header.audit.unmatched_aliases):
            raise InputError(f"No title is called {quoted(unknown)}. Mend or remove that rename.")
        self._enter("Fitting the model" if made.histories else "Preparing the model")
        with self._with_folders(made) as others:
            earlier = open_model(others.pop("like")) if "like" in others else None
            if earlier and not made.histories:
                record = earlier
            else:
                record = learn(Fit([file.path for file in made.histories], **made.form.options, **others), earlier)
        self._enter("Writing the findings and the first pages")
        warm_up(replace(self._site, original=record))
        progress.stop_if_cancelled()
        self._site.original, self._site.set_aside = record, made.set_aside
        self.files.clear()
        self._last = Outcome()


def _recognised(path: Path, reading: ReadOptions) -> Dropped:
    """A dropped file, with what it is taken for by its contents."""
    if begins_like_a_model(path):
        return Dropped(path, "like")
    if path.suffix.lower() == ".zip":
        try:
            Onet.at(path)
        except InputError:
            raise InputError(
                f"{path.name} is a zip, but not O*NET's. Remove it, unpack it, and give its files."
            ) from None
        return Dropped(path, "occupations")
    if read_projections(path):
        return Dropped(path, "job_values")
    with suppress(InputError):  # reading it in full will say why
        preview = preview_of(path, reading)
        is_of_titles = {"title", "family"} <= preview.roles and not preview.roles & {"person", "start", "date"}
        is_of_families = is_of_titles and ("confidence" in preview.headers or len(preview.headers) <= 4)
        return Dropped(path, "families" if is_of_families else "source", preview)
    return Dropped(path, "source")


def _other_files(made: Outcome) -> dict[str, Any]:
    """The files that are not histories, each under the option of `fit` that takes it."""
    others = {file.option: file.path for file in made.files if file.option != "source"}
    if len(others) < len({file.folder or file.path for file in made.files if file.option != "source"}):
        raise InputError("Give only one model, one file of families, one O*NET and one workbook of the Bureau's.")
    if "job_values" in others and "occupations" not in others:
        raise InputError("The Bureau's workbook is joined to O*NET. Add the zip from onetcenter.org/database.html.")
    if not made.histories and "families" in others:
        raise InputError("Families are given back together with the histories. Add those too.")
    return others
