"""What the histories show about each mass switch: five or more people going from one title to another on one day."""

from functools import partial

import numpy as np
import pyarrow as pa

from careergraph.read.engines.protocol import Engine, person_starts
from careergraph.read.histories.clean.rows import codes
from careergraph.read.histories.clean.spells import Batch, read_batch
from careergraph.read.histories.infer.counts import Holders, Switches, switches_in
from careergraph.read.histories.rules import RawJobs, Rules
from careergraph.read.inputs.dates import OPEN, Days
from careergraph.support.arrays import Counts, Ids, Mask, heaviest_by, pair_key, position_in, sum_by
from careergraph.support.tables import Key, Sum, Table, Tally

YEAR_DAYS = 366
ROLL_OUT_DAYS = 400  # a new name may reach some holders a roster later than others
_LEAST_SHARE_OF_HOLDERS = 0.02  # of all who ever held the old title
_ON_THE_MAIN_DAY, _ON_THE_LARGEST_OF_A_FEW = 1 / 3, 1 / 5  # of a roll-out
_NEARLY_ALL = 0.9
_LATELY_DAYS = 548
_ONE_INTAKE_DAYS = 120
_PAY_WITHIN_DAYS = 800
_USUAL_YEARLY_RISE = 0.02
_A_RAISE = 0.03


class Evidence(Table):
    """A row for each mass switch. `old` and `new` are org titles."""

    old: Ids
    new: Ids
    day: Days
    people: Counts
    changers: Counts  # all who left the old title for another that day
    keepers: Counts  # who still held it then, or a roll-out later if that is fewer
    old_intake_after: Counts  # once the roll-out is over
    is_one_cohort: Mask  # all who had held it began together, at a known time
    new_holders_long_before: Counts
    new_holders_lately: Counts  # other than by this same switch
    new_intake_after: Counts
    same_switch_otherwise: Counts  # on days outside the roll-out
    changes_otherwise: Counts  # from the old title to any, on those days
    paid: Counts  # the people whose pay is known soon before and after
    raised: Counts
    level: Counts  # the people whose grade or pay is known to have stayed, and neither to have changed


class _Events(Tally):
    org_title: Key
    day: Key
    starts: Sum
    ends: Sum
    changes: Sum


class _AnySwitches(Tally):
    old: Key
    new: Key
    day: Key
    people: Sum


class _PairDays(Tally):
    pair: Key  # its place among the watched pairs
    day: Key
    people: Sum
    paid: Sum
    raised: Sum
    level: Sum


class Timelines:
    """Sums over spans of days, from a tally by one id and the day."""

    def __init__(self, counts: Tally) -> None:
        self._keys = pair_key(*(counts.columns[name] for name in counts.key_names()))
        self._running = {name: np.r_[0, np.cumsum(counts.columns[name])] for name in counts.sum_names()}

    def between(self, name: str, which: Ids, after: Days | int = -OPEN, until: Days | int = OPEN) -> Counts:
        """Sums a column for each id, over the days after `after` and up to `until`."""
        low, high = (np.searchsorted(self._keys, pair_key(which, day), "right") for day in (after, until))
        counts: Counts = self._running[name][high] - self._running[name][low]
        return counts

    def first_day(self, which: Ids) -> Days:
        return self._keys[np.searchsorted(self._keys, pair_key(which, -OPEN))] - pair_key(which, 0)

    def holders(self, org_title: Ids, day: Days | int) -> Counts:
        return self.between("starts", org_title, until=day) - self.between("ends", org_title, until=day)


def large_switches(switches: Switches, holders: Holders, raw_jobs: RawJobs) -> Switches:
    """Keeps the switches that took a fair share of all who ever held the old title."""
    if not len(switches):
        return switches
    ever = sum_by(raw_jobs.org_title[holders.raw_job], holders.of_org_title, raw_jobs.org_title.max() + 1)
    return switches.take(switches.people >= _LEAST_SHARE_OF_HOLDERS * ever[switches.old])


def switches_on(engine: Engine, rules: Rules, days: Ids) -> Switches:
    """Returns every switch, however few made it, on some days. Each is the pair key of an organization and a day."""
    totals = engine.tally("Looking for mapped titles", partial(_count_on, rules=rules, days=days), [_AnySwitches])
    return Switches(**totals.whole(_AnySwitches).columns)


def _count_on(cells: pa.RecordBatch, rules: Rules, days: Ids) -> list[Tally]:
    batch = read_batch(cells, rules)
    spells, spell = batch.spells, switches_in(batch)
    spell = spell[np.isin(pair_key(rules.raw_jobs.organization[spells.raw_job[spell]], spells.start[spell + 1]), days)]
    old, new = spells.org_title[spell], spells.org_title[spell + 1]
    return [_AnySwitches(old=old, new=new, day=spells.start[spell + 1], people=spells.moved[spell]).added_up()]


def gather_evidence(
    engine: Engine, rules: Rules, switches: Switches, watched: Mask, first_day: Days
) -> tuple[Evidence, Timelines]:
    """Returns the evidence on each switch, and the timelines of the `watched` org titles.

    `first_day` is each organization's first day in the data.
    """
    old, new, day = switches.old, switches.new, switches.day
    pairs, pair = np.unique(pair_key(old, new), return_inverse=True)
    count = partial(_count, rules=rules, watched=watched, pairs=pairs)
    totals = engine.tally("Looking for renamed titles", count, [_Events, _PairDays])
    titles, of_pairs = Timelines(totals.whole(_Events)), Timelines(totals.whole(_PairDays))

    began = titles.first_day(old)
    before = day - ROLL_OUT_DAYS
    after = day + ROLL_OUT_DAYS
    organization = rules.raw_jobs.per_org_title()[0][old]
    first_day = first_day[organization]
    began_unseen = (began == rules.observation.unknown_start[organization]) | (
        (began <= first_day) & (rules.layout == "snapshots")
    )
    # Those who hold the new title when the data begins may have held it for years.
    long_before = np.maximum(day - _LATELY_DAYS, np.minimum(first_day, day - 1))
    # A roll-out has one main day, or a few that end the old title. Otherwise the switch is being made all the time.
    around = of_pairs.between("people", pair, before, after)
    ends_the_title = (titles.holders(old, after) == 0) & (around >= _NEARLY_ALL * of_pairs.between("people", pair))
    on_the_largest_day = switches.people[heaviest_by(pair, switches.people, len(pairs))][pair]
    is_roll_out = (switches.people >= _ON_THE_MAIN_DAY * around) | (
        ends_the_title & (on_the_largest_day >= _ON_THE_LARGEST_OF_A_FEW * around)
    )
    since, until = np.where(is_roll_out, before, day - 1), np.where(is_roll_out, after, day)
    evidence = Evidence(
        **switches.columns,
        changers=titles.between("changes", old, day - 1, day),
        keepers=np.minimum(titles.holders(old, day), titles.holders(old, after)),
        old_intake_after=titles.between("starts", old, day + YEAR_DAYS),
        is_one_cohort=(titles.between("starts", old, np.minimum(began + _ONE_INTAKE_DAYS, day - 1), day - 1) == 0)
        & ~began_unseen,
        new_holders_long_before=titles.between("starts", new, until=long_before),
        new_holders_lately=titles.between("starts", new, long_before, day - 1)
        - of_pairs.between("people", pair, long_before, day - 1),
        new_intake_after=titles.between("starts", new, day + YEAR_DAYS),
        same_switch_otherwise=of_pairs.between("people", pair) - of_pairs.between("people", pair, since, until),
        changes_otherwise=titles.between("changes", old) - titles.between("changes", old, since, until),
        paid=of_pairs.between("paid", pair, day - 1, day),
        raised=of_pairs.between("raised", pair, day - 1, day),
        level=of_pairs.between("level", pair, day - 1, day),
    )
    return evidence, titles


def _count(cells: pa.RecordBatch, rules: Rules, watched: Mask, pairs: Ids) -> list[Tally]:
    starts = person_starts(cells["person"])
    held_one = np.logical_or.reduceat(watched[rules.raw_jobs.org_title][codes(cells, "raw_job")], starts)
    batch = read_batch(cells.filter(np.repeat(held_one, np.diff(starts, append=len(cells)))), rules)
    return [_count_events(batch, watched), _count_pair_days(batch, pairs)]


def _count_events(batch: Batch, watched: Mask) -> _Events:
    spells, switching = batch.spells, switches_in(batch)
    started = np.flatnonzero(watched[spells.org_title])
    ended, changed = started[~spells.ongoing[started]], switching[watched[spells.org_title[switching]]]
    kind = np.repeat([0, 1, 2], [len(started), len(ended), len(changed)])
    # A job that is followed at once by another ends on the day on which that begins.
    end = spells.end.copy()
    end[switching] = spells.start[switching + 1]
    return _Events(
        org_title=spells.org_title[np.r_[started, ended, changed]],
        day=np.r_[spells.start[started], end[ended], end[changed]],
        starts=kind == 0,
        ends=kind == 1,
        changes=kind == 2,
    ).added_up()


def _count_pair_days(batch: Batch, pairs: Ids) -> _PairDays:
    spells, spell = batch.spells, switches_in(batch)
    pair = position_in(pairs, pair_key(spells.org_title[spell], spells.org_title[spell + 1]))
    spell, pair = spell[pair >= 0], pair[pair >= 0]
    (before, day_before), (after, day_after) = batch.pay(), batch.first_pay()
    days = day_after[spell + 1] - day_before[spell]
    change = np.log(after[spell + 1] / before[spell])
    rise = change - _USUAL_YEARLY_RISE * days / 365
    paid = ~np.isnan(rise) & (days <= _PAY_WITHIN_DAYS)
    raised, cut = paid & (rise > _A_RAISE), change < -_A_RAISE
    grade = batch.grades()
    graded, same_grade = (grade[spell] >= 0) & (grade[spell + 1] >= 0), grade[spell] == grade[spell + 1]
    # Pay that is no higher years later shows that there was no raise, though higher pay would not show one.
    level = np.where(graded, same_grade, rise <= _A_RAISE) & ~raised & ~cut
    return _PairDays(
        pair=pair, day=spells.start[spell + 1], people=pair >= 0, paid=paid, raised=raised, level=level
    ).added_up()
