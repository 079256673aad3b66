"""The sample under the paper recipe: its model, and each person's spells in that model's terms."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa

from careergraph.histories.clean.spells import read_batch
from careergraph.histories.rules import Rules
from careergraph.model.fit import build_record, tally_histories
from careergraph.model.record import Record
from careergraph.options.recipes import RECIPES
from careergraph.options.settings import PAPER_CRITERIA, Settings
from careergraph.studies.sample import Sample, gather, spell_columns
from careergraph.support.arrays import Columns
from careergraph.tallies.catalog import Catalog
from careergraph.tallies.counting import read_careers, route_steps

SUPPORTS = (100, 30, 10, 3, 1)
ENOUGH_PATHS, ENOUGH_JOBS = 500, 10


@dataclass(frozen=True)
class PaperModel:
    record: Record
    spells: Columns


def fit_paper_model(sample: Sample, settings: Settings, support: int | None) -> PaperModel:
    """With no `support` given, the paper's filter of 100 holders is lowered until enough paths are left."""
    with sample.without("salary", "grade").read() as reading:
        most_holders = np.bincount(
            reading.rules.posts.title[reading.holders["post"]], reading.holders["of_title"]
        ).max()
        for least in [support] if support else [least for least in SUPPORTS if least <= most_holders]:
            settings = replace(
                settings, recipe="paper", min_evidence=1, min_title_support=least, criteria=PAPER_CRITERIA
            )
            tallied = tally_histories(reading, settings)
            if tallied.per("job")["path_origins"].sum() >= ENOUGH_PATHS and tallied.audit["jobs"] >= ENOUGH_JOBS:
                break
        make = partial(_spells, rules=reading.rules, catalog=tallied.catalog)
        spells = gather(reading, make, ("person", "rung", "job", "months_to_next", "moved", "is_step", "begins_path"))
    return PaperModel(replace(build_record(tallied, settings), for_sharing=True), spells)


def _spells(cells: pa.RecordBatch, rules: Rules, catalog: Catalog) -> Columns:
    batch = read_batch(cells, rules)
    careers = read_careers(batch, catalog, RECIPES["paper"])
    is_step, begins_path = route_steps(careers, RECIPES["paper"])
    own = {"rung": careers.spells.rung, "job": careers.job, "is_step": is_step, "begins_path": begins_path}
    return spell_columns(rules, careers.spells, batch.person_ids().take(careers.last)) | own
