"""Telling a title that was renamed from a crowd that was promoted.

A candidate is five or more people switching from one title to another on one day. It is a rename if the old
title dies and the new one is born at about that time.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from careergraph.engines.protocol import Engine, person_starts
from careergraph.histories.clean.rows import codes
from careergraph.histories.clean.spells import read_batch
from careergraph.histories.infer.counts import Switches
from careergraph.histories.rules import Rules
from careergraph.inputs.dates import OPEN
from careergraph.support.arrays import Array, concatenate, following, pair_key
from careergraph.support.tables import Key, Tally
from careergraph.titles.lexicon import STAGE_WORDS, without_level_suffix
from careergraph.titles.spelling import title_words

PEOPLE_TO_APPLY_ELSEWHERE = 20
ROLL_OUT_DAYS = 400  # a rename may reach some holders a roster later than others
NEW_TITLE_DAYS = 548


@dataclass(frozen=True)
class Rename:
    organization: int
    old: int
    new: int
    day: int | None = None
    people: int = 0  # 0 where it follows a rename in another organization, or comes from --aliases


class _Events(Tally):
    org_title: Key
    day: Key
    starts: Array
    ends: Array
    changes: Array


class _Timelines:
    """How many spells of an org title had started, ended, or ended in a change of title by a given day."""

    def __init__(self, counts: _Events) -> None:
        self._keys = pair_key(counts.org_title, counts.day)
        self._running = {name: np.r_[0, np.cumsum(counts.columns[name])] for name in counts.sum_names()}

    def between(self, name: str, org_title: Array, after: Array | int, until: Array | int) -> Array:
        low, high = (np.searchsorted(self._keys, pair_key(org_title, day), "right") for day in (after, until))
        counts: Array = self._running[name][high] - self._running[name][low]
        return counts

    def first_start(self, org_title: Array) -> Array:
        day: Array = self._keys[np.searchsorted(self._keys, pair_key(org_title, -OPEN))] - pair_key(org_title, 0)
        return day

    def holders(self, org_title: Array, day: Array | int) -> Array:
        holding: Array = self.between("starts", org_title, -OPEN, day) - self.between("ends", org_title, -OPEN, day)
        return holding


def find_renames(
    engine: Engine, rules: Rules, switches: Switches, first_day: Array, shown: Sequence[str]
) -> tuple[list[Rename], list[Rename]]:
    """The renames, and the other switches that ended a title, which the user may know to be renames.

    `switches` counts people by (old, new, day), and `first_day` is each organization's first in the data.
    """
    organization, title = rules.raw_jobs.per_org_title()
    switches = _unlike_promotions(switches, lambda org_title: shown[title[org_title]])
    if not len(switches.old):
        return [], []
    old, new, day, people = switches.old, switches.new, switches.day, switches.people
    watched = np.isin(title, title[old[people >= PEOPLE_TO_APPLY_ELSEWHERE]])
    watched[old] = watched[new] = True
    totals = engine.tally(
        "Looking for renamed titles", partial(_count_timelines, rules=rules, watched=watched), [_Events]
    )
    timelines = _Timelines(totals.whole(_Events))

    is_rename, ends_title = _are_renames(timelines, old, new, day, people, first_day[organization[old]])
    for i in np.flatnonzero(ends_title & ~is_rename):
        is_rename[i] = _mends_spelling(shown[title[old[i]]], shown[title[new[i]]])
    # A title that only one class ever held, from a known start, has simply been outgrown.
    began = timelines.first_start(old)
    is_known = (began != rules.unknown_start[organization[old]]) & (
        (rules.layout != "snapshots") | (began > first_day[organization[old]])
    )
    is_rename &= (
        ~is_known
        | (timelines.between("starts", old, began, OPEN) > 0)
        | (timelines.between("starts", new, day, OPEN) > 0)
    )

    def largest_of_each(chosen: Array) -> dict[int, Rename]:
        rows = np.flatnonzero(chosen)[np.argsort(people[chosen], kind="stable")]
        return {
            int(old[i]): Rename(*map(int, (organization[old[i]], title[old[i]], title[new[i]], day[i], people[i])))
            for i in rows
        }

    found = largest_of_each(is_rename)
    for rename in sorted((r for r in found.values() if r.people >= PEOPLE_TO_APPLY_ELSEWHERE), key=lambda r: -r.people):
        assert rename.day is not None
        others = np.flatnonzero(title == rename.old)
        ends_there = timelines.holders(others, rename.day + ROLL_OUT_DAYS) == 0
        ends_there &= timelines.between("starts", others, rename.day + 366, OPEN) == 0
        for org_title in others[ends_there]:
            found.setdefault(int(org_title), Rename(int(organization[org_title]), rename.old, rename.new, rename.day))
    return list(found.values()), [
        switch for org_title, switch in largest_of_each(ends_title).items() if org_title not in found
    ]


def _mends_spelling(old: str, new: str) -> bool:
    """One slip apart, as "Assoicate Professor" is from "Associate Professor", and not in a numeral."""
    from rapidfuzz.distance import OSA

    words = [title_words(title) for title in (old, new)]
    same_marks = [word for word in words[0] if len(word) < 5] == [word for word in words[1] if len(word) < 5]
    return same_marks and OSA.distance(*map(" ".join, words)) == 1


def _are_renames(
    timelines: _Timelines, old: Array, new: Array, day: Array, people: Array, first_day: Array
) -> tuple[Array, Array]:
    """Whether each switch is a rename, and whether it ended the old title."""
    went_together = people >= 0.75 * timelines.between("changes", old, day - 1, day)
    keepers = timelines.holders(old, day)
    late_starters = timelines.between("starts", old, day + 366, OPEN)
    old_title_dies = (
        (keepers <= people)
        & (np.minimum(keepers, timelines.holders(old, day + ROLL_OUT_DAYS)) <= 0.1 * people)
        & (late_starters <= 0.02 * people)
    )
    # Those who hold the new title when the data begins may have held it for years.
    long_before = np.maximum(day - NEW_TITLE_DAYS, np.minimum(first_day, day - 1))
    new_title_is_born = timelines.between("starts", new, -OPEN, long_before) <= 0.1 * people
    # One department may keep the old name, while a title that nobody held takes over the holders and the intake.
    takes_over = (
        (people >= PEOPLE_TO_APPLY_ELSEWHERE)
        & (keepers <= people / 3)
        & (timelines.between("starts", new, -OPEN, np.maximum(day - 366, long_before)) == 0)
        & (timelines.between("starts", new, day + 366, OPEN) >= np.maximum(Switches.at_least, 1.5 * late_starters))
    )
    return went_together & ((old_title_dies & new_title_is_born) | takes_over), went_together & old_title_dies


def _unlike_promotions(switches: Switches, title_of: Callable[[int], str]) -> Switches:
    """Drop the switches in which only a level suffix or a word such as "senior" changes."""
    stems = {
        org_title: [word for word in without_level_suffix(title_words(title_of(org_title))) if word not in STAGE_WORDS]
        for org_title in np.union1d(switches.old, switches.new).tolist()
    }
    pairs = zip(switches.old.tolist(), switches.new.tolist(), strict=True)
    return switches.take(np.array([stems[old] != stems[new] for old, new in pairs], bool))


def _count_timelines(cells: pa.RecordBatch, rules: Rules, watched: Array) -> list[Tally]:
    starts = person_starts(cells["person"])
    held_one = np.logical_or.reduceat(watched[rules.raw_jobs.org_title][codes(cells, "raw_job")], starts)
    spells = read_batch(cells.filter(np.repeat(held_one, np.diff(starts, append=len(cells)))), rules).spells
    organization = rules.raw_jobs.organization[spells.raw_job]
    changed = spells.moved & (organization == following(organization))
    started = watched[spells.org_title]
    ended = started & ~spells.ongoing
    events = concatenate(
        [
            {"org_title": spells.org_title[which], "day": day[which], "kind": np.full(which.sum(), kind)}
            for kind, (which, day) in enumerate(
                [(started, spells.start), (ended, spells.end), (started & changed, following(spells.start))]
            )
        ]
    )
    kind = events.pop("kind")
    return [_Events(**events, starts=kind == 0, ends=kind == 1, changes=kind == 2).added_up()]


def apply_renames(organization: Array, title: Array, renames: Sequence[Rename]) -> Array:
    """Each raw job's present title. Chains are followed, and a chain that comes round keeps its latest name."""
    new_title: dict[tuple[int, int], int] = {}

    def present(place: int, name: int) -> int:
        while (place, name) in new_title:
            name = new_title[place, name]
        return name

    for rename in sorted(renames, key=lambda rename: -(rename.day or OPEN)):
        if present(rename.organization, rename.new) != rename.old:
            new_title.setdefault((rename.organization, rename.old), rename.new)
    title = title.copy()
    renamed = pair_key(*np.array(list(new_title), np.int64).reshape(-1, 2).T)
    for raw_job in np.flatnonzero(np.isin(pair_key(organization, title), renamed)):
        title[raw_job] = present(int(organization[raw_job]), int(title[raw_job]))
    return title
