"""From a user's files and options to a model."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from careergraph.errors import InputError
from careergraph.messages import Cure
from careergraph.model.fitting.from_tallies import fit_tallies
from careergraph.model.fitting.given_families import read_families
from careergraph.model.fitting.job_values import read_job_values
from careergraph.model.fitting.occupations import Reference, occupations_as_jobs
from careergraph.model.fitting.refreshing import options_like, refreshed
from careergraph.model.record import Record
from careergraph.options.calls import Fit, Learning
from careergraph.options.settings import Settings
from careergraph.read.tallies.from_histories import Pooling, tally_histories
from careergraph.read.tallies.from_move_table import tally_jobs
from careergraph.words.occupations.linking import Linker
from careergraph.words.occupations.onet import Onet
from careergraph.words.occupations.pooling import occupation_titles
from careergraph.words.occupations.projections import Projections, read_projections


def learn(options: Fit, earlier: Record | None = None) -> Record:
    """Fits a model, or refreshes `earlier`. The small files are read first, so that a slip in one is found early."""
    options = options if earlier is None else options_like(options, earlier)
    projections = read_projections(options.job_values)
    values = None if options.job_values is None or projections else read_job_values(options.job_values)
    families = None if options.families is None else read_families(options.families)
    reference, settings = _reference(options, projections), options.only(Settings)
    if reference is not None and options.source is None:
        jobs = occupations_as_jobs(reference)
        tallies = tally_jobs(jobs["title"].tolist(), jobs["employment"].to_numpy(float), settings, options.memory_bytes)
        record = fit_tallies(tallies, values, families or read_families(jobs[["title", "family"]]), reference)
    else:
        pooling = pooling_for(options, reference.linker if reference else None)
        header = earlier.header if earlier else None
        record = fit_tallies(
            tally_histories(options.source, options, settings, pooling, header), values, families, reference
        )
    if earlier is not None:
        record = refreshed(record, earlier, has_given_bands=families is not None and any(families["band"]))
    return record if projections is None else _crediting(record, projections)


def _reference(options: Fit, projections: Projections | None) -> Reference | None:
    """Loads O*NET with its linker, if the options name it."""
    if options.occupations is not None:
        onet = Onet.at(options.occupations)
        return Reference(onet, Linker.of(onet, options.language_model), _lasting(options.language_model), projections)
    if projections is not None:
        raise InputError("The Bureau's workbook is joined by occupation.", Cure("Name O*NET with {}.", "occupations"))
    return None


def _crediting(record: Record, projections: Projections) -> Record:
    """Adds the Bureau's credit to a model, and its unit of pay if the histories have no pay."""
    own, gives_pay = record.settings, record.coverage.pay_year is None
    credit = ", and ".join(filter(None, [own.credit, projections.credit]))
    unit = own.pay_unit or (projections.pay_unit if gives_pay else None)
    return replace(record, settings=replace(own, credit=credit, pay_unit=unit))


def _lasting(language_model: str) -> str:
    """Returns a name for a language model that means the same from any working folder."""
    folder = Path(language_model).expanduser()
    return (
        str(folder.resolve()) if folder.is_dir() else "none" if language_model.casefold() == "none" else language_model
    )


def linker_for(options: Learning) -> Linker | None:
    return None if options.occupations is None else Linker.of(Onet.at(options.occupations), options.language_model)


def pooling_for(options: Learning, linker: Linker | None = None) -> Pooling | None:
    """Returns the function that pools titles into occupations, if jobs are to be occupations."""
    if "occupation" not in options.job_by or (linker := linker or linker_for(options)) is None:
        return None
    return partial(occupation_titles, linker)
