"""The second pass: spells become tallies, which hold no ids. Everything else works on these."""

from dataclasses import dataclass, fields, replace

import numpy as np
import pyarrow as pa

from careergraph.engines.protocol import Tally
from careergraph.histories import fates
from careergraph.histories.clean.overlaps import ADJACENT_DAYS
from careergraph.histories.clean.spells import MAX_MONTHS, Batch, Spells, first_for_person, latest_date, read_batch
from careergraph.histories.rules import Rules
from careergraph.inputs.dates import UNREADABLE, whole_months
from careergraph.options.recipes import Recipe
from careergraph.support.arrays import Array, Columns, add_up, pair_key, take
from careergraph.tallies.catalog import Catalog
from careergraph.tallies.outcomes import LEFT, ONGOING, UNKNOWN, Mark

FIGURES = ("people", "spells", "moves", "ongoing", "left", "unknown_starts", "moves_with_unknown_wait")
TALLIES = {
    "fates": Tally(("fate",), ("rows",)),
    "figures": Tally(("figure",), ("count",)),
    "positions": Tally(
        ("position",),
        (
            *("spells", "rung_people", "job_people", "rung_movers", "job_movers"),
            *("first_jobs", "path_origins", "experience", "age"),
        ),
    ),
    "pay": Tally(("position", "bin"), ("rung_people", "job_people")),
    "grades": Tally(("position", "grade"), ("people",)),
    "spells": Tally(("position", "outcome", "months", "entry", "gap", "marks"), ("spells",)),
}


@dataclass(frozen=True)
class Careers:
    """Spells in the model's terms. Neighbours whose titles were pooled into one are now one spell."""

    spells: Spells
    last: Array  # each one's last spell before pooling
    position: Array
    job: Array
    title: Array
    career_start: Array


def count_batch(cells: pa.RecordBatch, rules: Rules, catalog: Catalog, recipe: Recipe) -> dict[str, Columns]:
    batch = read_batch(cells, rules)
    careers = read_careers(batch, catalog, recipe)
    return {
        "fates": {"fate": np.arange(fates.FATE_COUNT), "rows": np.bincount(batch.fate, minlength=fates.FATE_COUNT)},
        "figures": {"figure": np.arange(len(FIGURES)), "count": _figures(batch.spells)},
        "positions": _count_positions(careers, rules, recipe),
        "pay": _count_pay(batch, careers, catalog),
        "grades": _count_grades(batch, careers),
        "spells": _count_spells(careers, rules, recipe),
    }


def read_careers(batch: Batch, catalog: Catalog, recipe: Recipe) -> Careers:
    spells, last = join_pooled(batch.spells, catalog.rung)
    position = catalog.position[spells.post]
    career_start = spells.first_start()
    if "graduation" in batch.rules.cells.dates:
        graduation = latest_date(batch.cells, batch.rules, batch.rows, "graduation")[batch.head[last]]
        career_start = np.where(graduation == UNREADABLE, career_start, graduation)
        if (
            recipe.routes_graduates_only
            and (batch.rules.cells.dates["graduation"].first <= batch.rules.window.as_of).any()
        ):
            as_graduate = (graduation != UNREADABLE) & (spells.start >= graduation)
            position = np.where(as_graduate, position, catalog.unrouted_position[spells.post])
    return Careers(spells, last, position, catalog.positions["job"][position], catalog.title[spells.post], career_start)


def join_pooled(spells: Spells, rung_of_post: Array) -> tuple[Spells, Array]:
    rung = rung_of_post[spells.post]
    same = spells.continues & (rung == np.roll(rung, -1))
    joins_next = same & (np.roll(spells.start, -1) - spells.end <= ADJACENT_DAYS)
    spells = replace(spells, rung=rung, moved=spells.moved & ~same)
    if not joins_next.any():
        return spells, np.arange(len(rung))
    last, first = np.flatnonzero(~joins_next), np.flatnonzero(~np.roll(joins_next, 1))
    ends = Spells(*(getattr(spells, field.name)[last] for field in fields(Spells)))
    return replace(ends, start=spells.start[first], start_known=spells.start_known[first]), last


def _figures(spells: Spells) -> Array:
    people = spells.entering
    unknown = ~spells.start_known
    counted = (people, spells.person >= 0, spells.moved, spells.ongoing, spells.left, unknown, unknown & spells.moved)
    return np.array([np.count_nonzero(which) for which in counted])


def route_steps(careers: Careers, recipe: Recipe) -> tuple[Array, Array]:
    """Which spells end in a route step, and which of those begin a path. A job that is filtered out breaks a path."""
    spells, job = careers.spells, careers.job
    linked = spells.continues & (job >= 0) & (np.roll(job, -1) >= 0)
    identity = careers.title if recipe.step_needs_new_title else job
    is_step = linked & spells.moved & (identity != np.roll(identity, -1))
    steps = np.flatnonzero(is_step)
    begins = np.zeros(len(job), bool)
    begins[steps] = np.diff(np.cumsum(~linked, dtype=np.int32)[steps], prepend=-1) != 0
    return is_step, begins


def _count_positions(careers: Careers, rules: Rules, recipe: Recipe) -> Columns:
    spells = careers.spells
    every, moving = np.ones(len(spells.person), bool), spells.moved | np.roll(spells.moved, 1)
    rung, job = spells.rung.astype(np.int64), careers.job.astype(np.int64)
    return add_up(
        {"position": careers.position},
        spells=every,
        rung_people=first_for_person(spells.person, rung, every),
        job_people=first_for_person(spells.person, job, every),
        rung_movers=first_for_person(spells.person, rung, moving),
        job_movers=first_for_person(spells.person, job, moving),
        first_jobs=spells.entering,
        path_origins=route_steps(careers, recipe)[1],
        experience=np.maximum(whole_months(spells.end - careers.career_start), 0),
        age=whole_months(rules.window.as_of - spells.start),
    )


def _count_pay(batch: Batch, careers: Careers, catalog: Catalog) -> Columns:
    pay, day = (values[careers.last] for values in batch.pay())
    paid, spells = ~np.isnan(pay), careers.spells
    counted = {
        "position": careers.position,
        "rung_people": first_for_person(spells.person, spells.rung.astype(np.int64), paid),
        "job_people": first_for_person(spells.person, careers.job.astype(np.int64), paid),
    }
    return take(counted, paid) | {"bin": catalog.pay_index.bins(pay[paid], day[paid])}


def _count_grades(batch: Batch, careers: Careers) -> Columns:
    grade, spells = batch.grades()[careers.last], careers.spells
    graded = first_for_person(spells.person, spells.rung.astype(np.int64), grade >= 0)
    return add_up({"position": careers.position[graded], "grade": grade[graded]}, people=graded[graded])


def timing(spells: Spells, rules: Rules) -> tuple[Array, Array]:
    """Months in each job, and the month from which it counts in waits and shares. See UNKNOWN."""
    window = rules.window
    known = spells.start_known & (window.ongoing_tenure_known | ~spells.ongoing)
    months = np.where(known, spells.months, UNKNOWN - spells.months * spells.moved)
    entry = np.clip(whole_months(window.observed_from - spells.start), 0, np.maximum(months - 1, 0))
    counts = (months > 0) & (spells.end >= window.observed_from) & (window.ongoing_tenure_known | spells.moved)
    return months, np.where(counts, entry, UNKNOWN)


def _count_spells(careers: Careers, rules: Rules, recipe: Recipe) -> Columns:
    spells = careers.spells
    person, moved = spells.person, spells.moved
    months, entry = timing(spells, rules)
    ending = np.where(spells.ongoing, np.int32(ONGOING), np.int32(LEFT)) * ~moved

    def next_or_ending(values: Array) -> Array:
        following: Array = np.roll(values, -1) * moved + ending
        return following

    every = np.ones(len(person), bool)
    title, titles = careers.title.astype(np.int64), pair_key(careers.title, next_or_ending(careers.title))
    next_job = next_or_ending(careers.job + 1)
    firsts = {
        Mark.RUNG_PAIR: (pair_key(spells.rung, next_or_ending(spells.rung)), every),
        Mark.JOB_PAIR: (pair_key(careers.job, next_job), every),
        Mark.RUNG_TO_JOB: (pair_key(spells.rung, next_job), every),
        Mark.TIMED: (titles, months >= 0),
        Mark.OBSERVED: (titles, entry >= 0),
        Mark.DEPARTURE: (title, moved),
        Mark.ARRIVAL: (np.roll(title, -1), moved),
    }
    marks = np.zeros(len(person), np.int32)
    for mark, (key, counted) in firsts.items():
        marks += first_for_person(person, key, counted) * np.int32(mark)
    gap = np.zeros(len(person), np.int32)
    if recipe.tenure_runs_to_next_start:
        until_next = np.minimum(whole_months(np.roll(spells.start, -1) - spells.start), MAX_MONTHS)
        gap = np.where(moved & (months > 0), np.maximum(until_next - months, 0), 0)
    return {
        "position": careers.position,
        "outcome": next_or_ending(careers.position),
        "months": months,
        "entry": entry,
        "gap": gap,
        "marks": marks,
        "spells": every.astype(np.int8),
    }
