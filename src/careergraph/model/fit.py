"""From tallies to a model."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from careergraph.engines.protocol import collect
from careergraph.histories.infer.reading import Reading
from careergraph.inputs.values import SIZE_BANDS
from careergraph.ladders.cues import read_wording
from careergraph.model import criteria, levels, pay_and_grades
from careergraph.model.job_values import JobValues, match_job_values
from careergraph.model.record import Record
from careergraph.model.sufficiency import sufficiency
from careergraph.model.tables import Tables, pack
from careergraph.model.transitions import Digest, digest_spells
from careergraph.model.weighing import changes_job, choose_weights
from careergraph.options.settings import Settings
from careergraph.routes.graph import pagerank
from careergraph.support import progress
from careergraph.support.arrays import Columns, add_up, sum_by, take
from careergraph.support.threads import on_all_cores
from careergraph.tallies import naming
from careergraph.tallies.audit import Audit, make_audit
from careergraph.tallies.catalog import Catalog, make_catalog
from careergraph.tallies.counting import TALLIES, count_batch
from careergraph.titles.spelling import title_words


@dataclass(frozen=True)
class Tallied:
    """All that is kept of the histories. The engine is no longer needed."""

    reading: Reading
    catalog: Catalog
    audit: Audit
    totals: dict[str, Columns]
    digest: Digest
    pay: Columns

    def per(self, grain: str) -> Columns:
        """The positions' sums for each "rung" or "job"."""
        sums = self.totals["positions"]
        place = self.catalog.positions[grain][sums["position"]]
        count = len((self.catalog.rungs if grain == "rung" else self.catalog.jobs)["title"])
        names = {name: name for name in ("spells", "first_jobs", "path_origins", "experience", "age")}
        names |= {"people": f"{grain}_people", "movers": f"{grain}_movers"}
        return {name: sum_by(place + 1, sums[column], count + 1)[1:] for name, column in names.items()}


def tally_histories(reading: Reading, settings: Settings) -> Tallied:
    catalog = make_catalog(reading, settings)
    count = partial(count_batch, rules=reading.rules, catalog=catalog, recipe=settings.choices)
    chunks = reading.table.engine.tally("Tallying spells", count, TALLIES)
    totals = {name: collect(total) for name, total in chunks.items() if name not in ("spells", "pay")}
    with progress.stage("Working out pay"):
        pay = pay_and_grades.median_pay(chunks["pay"], catalog, settings.min_people)
    audit = make_audit(reading, catalog, totals["fates"], totals["figures"])
    with progress.stage("Working out waits and shares", audit["spells"]) as advance:
        digest = digest_spells(chunks["spells"], catalog, settings, audit["ongoing_tenure_known"], advance)
    tallied = Tallied(reading, catalog, audit, totals, digest, pay)
    audit |= sufficiency(catalog, digest, tallied.per("rung"), tallied.per("job"), settings)
    return tallied


def build_record(tallied: Tallied, settings: Settings, job_values: JobValues | None = None) -> Record:
    reading, catalog, digest = tallied.reading, tallied.catalog, tallied.digest
    index = naming.name_index(reading, catalog)
    with progress.stage("Ranking titles"):
        wording = read_wording([title_words(title) for title in reading.names.titles.shown])
        describe = partial(levels.describe_nodes, of_titles=wording)
        rungs, inside, links, premium = _rung_tables(tallied, describe, settings)
        jobs = _job_table(tallied, describe, rungs, settings)
    labels = _job_labels(tallied)
    if job_values is not None:
        attributes = {role: labels[role].to_pylist() for role in ("organization", "industry", "company_size")}
        matched = match_job_values(job_values, naming.title_of_each_key(index), jobs["title_id"], attributes)
        jobs |= {criteria.VALUE_PREFIX + name: column for name, column in matched.items()}

    overall_months = criteria.mean_months(digest.job_pairs, settings.min_people)
    weights, facts = choose_weights(
        jobs, criteria.with_costs(digest.job_steps, jobs["leavers"], overall_months, settings), digest.job_pairs,
        overall_months, settings,
    )  # fmt: skip
    years = catalog.pay_index.years
    facts |= {"mean_months": overall_months, "premium": premium, "pay_year": int(years[-1]) if len(years) else None}
    tables = {
        "organizations": _organization_table(tallied, rungs),
        "names": index,
        "rungs": _rung_labels(tallied, rungs),
        "rung_pairs": inside,
        "rung_steps": digest.rung_steps,
        "links": links,
        "jobs": labels | jobs,
        "pairs": {name: digest.job_pairs[name] for name in ("source", "target", "moves", "people", "arrivals")},
        "steps": digest.job_steps,
        "weights": weights,
        "positions": {"position": np.arange(len(catalog.positions["job"]), dtype=np.int32)} | catalog.positions,
    }
    buffers = dict(zip(tables, on_all_cores(pack, tables.values()), strict=True)) | {"spells": digest.spells}
    return Record(settings, tallied.audit, facts, Tables(buffers))


def _rung_tables(tallied: Tallied, describe: Any, settings: Settings) -> tuple[Columns, Columns, Columns, float | None]:
    catalog, pairs, floor = tallied.catalog, tallied.digest.rung_pairs, settings.min_people
    organization, title, totals = catalog.rungs["organization"], catalog.rungs["title"], tallied.per("rung")
    crossing = organization[pairs["source"]] != organization[pairs["target"]]
    inside, nodes = take(pairs, ~crossing), describe(totals, title)
    ranked = levels.rank(inside, nodes)
    market, premium = levels.rank_market(pairs, crossing, nodes, ranked)

    pay, grades = tallied.pay["rung"], tallied.totals["grades"]
    rung_of_grade = catalog.positions["rung"][grades["position"]]
    grade = pay_and_grades.usual_grade(rung_of_grade, grades["grade"], grades["people"], len(title), floor)
    grade_gap = pay_and_grades.grade_gaps(tallied.reading.rules.cells.grades, grade, ranked["level"], inside)
    rungs = {
        "rung": np.arange(len(title), dtype=np.int32),
        "organization_id": organization,
        "title_id": title,
        "people": totals["people"],
        "movers": totals["movers"],
        **ranked,
        **market,
        "pay": pay,
        "grade": grade,
        "against_pay": pay_and_grades.contrary_moves(
            inside, ranked["level"], pay_and_grades.pay_gaps(pay, inside), floor
        ),
        "against_grade": pay_and_grades.contrary_moves(inside, ranked["level"], grade_gap, floor),
    }
    return rungs, inside, levels.links_between_ladders(pairs, crossing, ranked["ladder"]), premium


def _job_table(tallied: Tallied, describe: Any, rungs: Columns, settings: Settings) -> Columns:
    title, pairs, totals = tallied.catalog.jobs["title"], tallied.digest.job_pairs, tallied.per("job")
    if (
        np.array_equal(title, rungs["title_id"])
        and tallied.audit["organizations"] == 1
        and settings.choices.pools_rare_jobs
    ):
        ranked = rungs  # the jobs are the rungs
    else:
        ranked = levels.rank(take(pairs, title[pairs["source"]] != title[pairs["target"]]), describe(totals, title))
    moves = take(pairs, changes_job(pairs, title, settings))
    experience = totals["experience"] / np.maximum(totals["spells"], 1)
    over_time = tallied.audit["ongoing_tenure_known"]
    return {
        "job": np.arange(len(title), dtype=np.int32),
        "title_id": title,
        "people": totals["people"],
        "movers": totals["movers"],
        "leavers": totals["people"] if over_time else sum_by(pairs["source"], pairs["people"], len(title)),
        "path_origins": totals["path_origins"],
        "ladder": ranked["ladder"],
        "rank": ranked["level"],
        "rank_sd": ranked["level_sd"],
        "level": {"rank": ranked["level"], "experience": experience}[settings.choices.job_level],
        "desirability": np.log(pagerank(moves["source"], moves["target"], moves["moves"], len(title), settings.jump)),
        "pay": tallied.pay["job"],
    }


def _job_labels(tallied: Tallied) -> dict[str, pa.Array]:
    names, catalog = tallied.reading.names, tallied.catalog
    jobs = catalog.jobs
    return {
        "title": naming.texts(names.titles.shown, jobs["title"]),
        "organization": naming.texts(names.organizations.shown, jobs["organization"]),
        "industry": naming.texts(names.industries.shown, jobs["industry"]),
        "company_size": naming.texts(SIZE_BANDS, jobs["size"]),
        "spellings": naming.spellings(tallied.reading, catalog, catalog.title, len(names.titles.keys)).take(
            jobs["title"]
        ),
    }


def _rung_labels(tallied: Tallied, rungs: Columns) -> dict[str, Any]:
    reading, catalog = tallied.reading, tallied.catalog
    return rungs | {
        "organization": naming.texts(reading.names.organizations.shown, rungs["organization_id"]),
        "title": naming.texts(reading.names.titles.shown, rungs["title_id"]),
        "spellings": naming.spellings(reading, catalog, catalog.rung, len(rungs["rung"])),
        "grade": naming.texts(reading.rules.cells.grades, rungs["grade"]),
    }


def _organization_table(tallied: Tallied, rungs: Columns) -> dict[str, Any]:
    vocabulary = tallied.reading.names.organizations
    table = add_up({"id": rungs["organization_id"]}, holders=rungs["people"], titles=np.ones(len(rungs["rung"]), int))
    return table | {
        "key": pa.array(vocabulary.keys, pa.string()).take(table["id"]),
        "organization": naming.texts(vocabulary.shown, table["id"]),
    }
