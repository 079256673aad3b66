"""Jobs that are never advice, as their people's behaviour shows.

leave       People come to it from many jobs, and soon go back to the one that they had. The reading finds these, and
            leaves in them only people with no known job. Models of earlier formats still hold the moves that show it.
temporary   Most who are hired to it have left within two years, far sooner than from other jobs, and few stay long.
closed      Nobody has held it for a year, or many did and none is left, though its employer still hires. In a cohort,
            jobs empty as people pass on.
"""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import bdtrc

from careergraph.model.figures.dated_spells import calendar_month
from careergraph.model.figures.spells import JobSpells
from careergraph.model.figures.statuses import Status
from careergraph.model.record import Dataset
from careergraph.read.header.doubts import LeaveClasses
from careergraph.read.histories.infer.untitled import is_for_leave
from careergraph.read.tallies.outcomes import LEFT, ONGOING, UNKNOWN, Mark
from careergraph.support.arrays import Counts, Ids, Mask, add_up, ratio
from careergraph.support.tables import Table, Texts
from careergraph.words.titles.lexicon import UNTITLED

_SOON, _LONG = 24, 36  # months
_BEYOND_CHANCE, _FEW = 0.01, 1 / 15
_TIMES_THE_USUAL = 2
_UNHELD_MONTHS = 12


class Behaviour(Table):
    """A row for each of some jobs."""

    job: Ids
    judged: Counts  # people who were hired into it at a known time, and were watched for two years or until they went
    left_soon: Counts
    stay_months: Counts  # that those spent in it, up to two years
    ended: Counts
    went_back: Counts  # soon, to a job that they had held
    went_back_to: Counts  # how many jobs those were
    held_now: Counts
    held_lately: Counts
    hired_lately: Counts
    spells: Counts
    long_spells: Counts  # of over three years


def behaviour(dataset: Dataset, spells: JobSpells) -> Behaviour:
    """Of the jobs that these spells are in, which are all of those jobs' spells. Profiles and resumes are a sample of
    people at many employers, and tell nothing of this."""
    if dataset.coverage.why_undated or dataset.header.audit.has_free_text:
        return Behaviour(**dict.fromkeys(Behaviour.names(), np.zeros(0, np.int32)))
    spells = spells.take(spells.source >= 0)
    is_short, is_over = (spells.months >= 0) & (spells.months <= _SOON), spells.target != ONGOING
    is_a_hire = (spells.months >= 0) & ~spells.has(Mark.HAS_EARLIER)
    judged = spells.spells * (is_a_hire & (is_over | ~is_short))
    went_back = spells.spells * (spells.has(Mark.RETURNS) & is_short & (spells.target >= 0))
    a_year_ago = calendar_month(dataset.coverage.as_of) - _UNHELD_MONTHS
    is_lately = ~is_over | (spells.end_month > a_year_ago)
    sums = add_up(
        {"job": spells.source},
        judged=judged,
        left_soon=judged * (is_short & (spells.target == LEFT)),
        stay_months=judged * np.clip(spells.months, 1, _SOON),
        ended=spells.spells * is_over,
        went_back=went_back,
        held_now=spells.spells * ~is_over,
        held_lately=spells.spells * is_lately,
        hired_lately=spells.spells * (is_a_hire & (spells.end_month - spells.months > a_year_ago - _UNHELD_MONTHS)),
        spells=spells.spells,
        long_spells=spells.spells * (np.maximum(spells.months, UNKNOWN - spells.months) > _LONG),
    )
    back_to = add_up({"job": spells.source[went_back > 0], "target": spells.target[went_back > 0]})["job"]
    sums["went_back_to"] = np.bincount(np.searchsorted(sums["job"], back_to), minlength=len(sums["job"]))
    return Behaviour(**{name: column.astype(np.int32) for name, column in sums.items()})


def statuses(dataset: Dataset, parts: Iterable[Behaviour], employer: Ids, titles: Texts) -> Counts:
    """Each job's Status. `employer` and `titles` are per job."""
    seen, floor, status = Behaviour.concatenated(parts), dataset.floor.people, np.zeros(len(employer), np.int8)
    rate = ratio(seen.left_soon, seen.stay_months, 0)
    rates = rate[seen.judged >= floor]
    usual = np.median(rates) if len(rates) else np.inf  # by jobs, since temporary hires may be most hires
    most_leave_soon = bdtrc(seen.left_soon - 1, seen.judged, 0.5) < _BEYOND_CHANCE
    is_temporary = most_leave_soon & (rate >= _TIMES_THE_USUAL * usual) & (seen.long_spells <= _FEW * seen.spells)
    found = [each for doubt in dataset.header.doubts if isinstance(doubt, LeaveClasses) for each in doubt.titles]
    is_leave = is_for_leave(seen.went_back, seen.went_back_to, seen.ended) & (seen.went_back >= floor)
    is_leave |= _is_among(titles, found)[seen.job]
    is_empty = (seen.held_now == 0) & np.isin(employer[seen.job], employer[seen.job[seen.hired_lately > 0]])
    is_closed = is_empty & ((seen.held_lately == 0) | ((seen.held_lately >= floor) & ~is_temporary & ~is_leave))
    kinds = {Status.CLOSED: is_closed, Status.LEAVE: is_leave, Status.TEMPORARY: is_temporary}
    status[seen.job] = np.select(list(kinds.values()), list(kinds), Status.OPEN)
    status[_is_among(titles, [UNTITLED])] = Status.OPEN  # its people are in many jobs, so their behaviour is of none
    return status


def _is_among(titles: Texts, wanted: list[str]) -> Mask:
    is_wanted: Mask = pc.is_in(titles, pa.array(wanted, pa.string())).to_numpy(zero_copy_only=False)
    return is_wanted
