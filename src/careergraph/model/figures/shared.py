"""Jobs and steps as others may see them.

Publishing stores just these columns. Whatever is decided about a shared step, such as its direction or a route through
it, is decided from them in the owner's model too, so it comes out the same for everybody.
"""

from typing import TypeVar

import numpy as np

from careergraph.model.floor import Floor, coarse_pay
from careergraph.model.record import Record
from careergraph.model.schema import VALUE_PREFIX, JobTable, Pairs, Steps, Turnover
from careergraph.read.tallies.schema import Described
from careergraph.support.arrays import Array, Columns, Counts, Ids, sum_by

SomeJobs = TypeVar("SomeJobs", bound=Described)
_MONTHS_STEP = 3
_LEVELS = ("rank", "rank_sd", "level", "level_sd", "market_level")


def shared_titles(record: Record, titles: SomeJobs) -> SomeJobs:
    """Jobs or org titles, with their counts rounded, and with no level, pay or grade that rests on few people."""
    floor = record.floor
    # Levels that were taken from the job values' pay rest on nobody's moves.
    is_placed = (titles.people if record.fitted.levels_from == "pay" else titles.movers) >= floor.people
    levels = {name: np.where(is_placed, titles.columns[name], np.nan) for name in _LEVELS if name in titles.columns}
    if record.coverage.pay_year is None:  # any pay came with the job values, and is nobody's own
        pay = np.where(titles.people >= floor.people, titles.pay, np.nan)
    else:
        pay = np.where(titles.paid >= floor.people_for_pay, coarse_pay(titles.pay), np.nan)
    return titles.replace(
        **levels,
        **{name: floor.rounded(titles.columns[name]) for name in ("people", "movers", "paid", "graded")},
        pay=pay,
        grade_rank=np.where(titles.graded >= floor.people, np.round(titles.grade_rank, 1), np.nan),
    )


def shared_jobs(record: Record, jobs: JobTable) -> JobTable:
    """The jobs of all the data. One that is too rare to publish keeps its row, and has no figures."""
    shared, is_common = shared_titles(record, jobs), jobs.people >= record.floor.people
    is_placed = jobs.movers >= record.floor.people
    by_experience = np.rint(jobs.level / _MONTHS_STEP) * _MONTHS_STEP
    return shared.replace(
        **{VALUE_PREFIX + name: np.where(is_common, own, np.nan) for name, own in jobs.prefixed(VALUE_PREFIX).items()},
        job=np.where(is_common, jobs.job, -1),
        level=shared.rank if record.settings.choices.job_level == "rank" else by_experience,
        desirability=np.rint(np.where(is_placed, jobs.desirability, jobs.desirability.min()) * 4) / 4,
    )


def shared_steps(floor: Floor, steps: Steps) -> Steps:
    """The steps that the floor of people took, rounded."""
    steps = steps.take(steps.people >= floor.people)
    # A value that lies halfway would round one way in single precision, and the other in double.
    rise, error, stated = (own.astype(float) for own in (steps.pay_rise, steps.pay_rise_error, steps.stated_rise))
    months = np.maximum(np.rint(steps.mean_months / _MONTHS_STEP) * _MONTHS_STEP, 1)
    size_of_each = np.exp(np.round(np.log(np.maximum(steps.effective_people / steps.people, 1e-3)), 2))
    return Steps(
        source=steps.source,
        target=steps.target,
        **{name: floor.rounded(steps.columns[name]) for name in ("people", "moves", "timed_people", "stating")},
        share_of_movers=steps.share_of_movers,
        effective_people=floor.rounded(steps.people) * size_of_each,
        mean_months=np.where(steps.timed_people >= floor.people, months, np.nan),
        pay_rise=np.round(rise, 2),
        pay_rise_error=np.ceil(error * 200) / 200,
        stated_rise=np.round(stated, 1),
    )


def shared_moves(floor: Floor, turnover: Turnover, pairs: Pairs, arriving: Counts) -> Columns:
    """Each job's `moved` and `moved_in`: the moves of its shared pairs, and the rest if enough people made them. So
    subtracting the pairs shows nothing. `arriving` are the distinct people who moved into each job."""
    pairs = pairs.take(pairs.people >= floor.people)

    def total(end: Ids, moves: Counts, movers: Counts) -> Array:
        people, exact, rounded = (
            sum_by(end, counts, len(turnover)) for counts in (pairs.people, pairs.moves, floor.rounded(pairs.moves))
        )
        return rounded + floor.of_enough_people(moves - exact, movers - people)

    return {
        "moved": total(pairs.source, turnover.moved, turnover.leaving_movers),
        "moved_in": total(pairs.target, turnover.moved_in, arriving),
    }
