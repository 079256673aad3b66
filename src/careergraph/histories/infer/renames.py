"""Telling a crowd that was given a new title from a crowd that was promoted.

Each mass switch gets one judgement: the log-odds that it was no move, as a sum over its evidence. Below zero it is a
move. Otherwise it is a *rename* if one title simply became another, and a *reclassification* if not.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from careergraph.engines.protocol import Engine
from careergraph.histories.infer.counts import Switches
from careergraph.histories.infer.switch_evidence import ROLL_OUT_DAYS, Evidence, Timelines, gather_evidence
from careergraph.histories.rules import Rules
from careergraph.support.arrays import Array, group_ids, ratio, sum_by
from careergraph.titles.likeness import is_another_step, spelling_likeness

PEOPLE_TO_APPLY_ELSEWHERE = 20
_PRIOR = -1.5
_SURE = 2.0
_SAME_WORDING = 0.85


@dataclass(frozen=True)
class Rename:
    """A reclassification is described in the same way."""

    organization: int
    old: int
    new: int
    day: int | None = None
    people: int = 0  # 0 where it follows another organization, or comes from --aliases
    is_doubtful: bool = False


def find_renames(
    engine: Engine, rules: Rules, switches: Switches, first_day: Array, shown: Sequence[str]
) -> tuple[list[Rename], list[Rename]]:
    """The renames and the reclassifications. `first_day` is each organization's first in the data."""
    if not len(switches):
        return [], []
    organization, title = rules.raw_jobs.per_org_title()
    same_switch = group_ids(title[switches.old], title[switches.new], switches.day)[0]
    may_spread = (switches.people >= PEOPLE_TO_APPLY_ELSEWHERE) | (np.bincount(same_switch)[same_switch] > 1)
    watched = np.isin(title, title[switches.old[may_spread]])
    watched[switches.old] = watched[switches.new] = True
    seen, timelines = gather_evidence(engine, rules, switches, watched, first_day)
    wordings = [(shown[old], shown[new]) for old, new in zip(title[seen.old], title[seen.new], strict=True)]
    is_step = np.array([is_another_step(*pair) for pair in wordings])
    likeness = np.array([spelling_likeness(*pair) for pair in wordings])
    odds = log_odds_of_no_move(seen, is_step, likeness, organization[seen.old], rules.window.as_of)
    is_rename = (odds >= _SURE) & ~is_step & _one_became_the_other(seen, likeness)

    def described(row: int) -> Rename:
        ids = (organization[seen.old[row]], title[seen.old[row]], title[seen.new[row]], seen.day[row], seen.people[row])
        place, old, new, day, people = map(int, ids)
        return Rename(place, old, new, day, people, is_doubtful=bool(odds[row] < _SURE))

    largest_last = np.argsort(seen.people, kind="stable")
    renames = {int(seen.old[row]): described(row) for row in largest_last[is_rename[largest_last]]}
    reclassified = [described(row) for row in np.flatnonzero(odds > 0).tolist()]
    became: dict[tuple[int, int], set[int]] = {}
    for each in reclassified:
        became.setdefault((each.organization, each.old), set()).add(each.new)
    for org_title, each in _applied_elsewhere(list(renames.values()), timelines, organization, title).items():
        if became.get((each.organization, each.old), {each.new}) == {each.new}:
            renames.setdefault(org_title, each)
    reclassified += _shared_by_organizations(reclassified, timelines, organization, title)
    merged = {(each.organization, frozenset((each.old, each.new))) for each in renames.values()}
    apart = [each for each in reclassified if (each.organization, frozenset((each.old, each.new))) not in merged]
    return list(renames.values()), apart


def log_odds_of_no_move(seen: Evidence, is_step: Array, likeness: Array, organization: Array, as_of: int) -> Array:
    people = seen.people
    together = people / (seen.changers + seen.keepers)
    old_dies = (seen.keepers <= 0.25 * seen.changers) & _takes_over_the_intake(seen)
    new_is_born = _is_born(seen)
    birth = np.minimum(1.5 + 1.5 * np.log10(people / 5), 3.5) * np.where(seen.new_holders_long_before, 0.6, 1)
    joins_a_larger_title = seen.new_holders_long_before + seen.new_holders_lately > people
    is_the_usual_step = ~old_dies & (seen.same_switch_otherwise > 0.5 * seen.changes_otherwise)
    expected_otherwise = people / seen.changers * seen.changes_otherwise
    share_raised = ratio(seen.raised, np.where(seen.paid >= 3, seen.paid, 0), 0.55)
    that_day = group_ids(organization, seen.day)[0]
    titles_ended_that_day = sum_by(that_day, old_dies, 0)[that_day]
    # Near the end of the data, a title that still takes people on cannot be told from a dead one.
    death = np.where(old_dies, np.where(seen.day + 366 < as_of, 1.5, 0.5), -1.0)
    titles = 4 * (together - 0.5) + death + np.where(new_is_born, birth, -1.0 * joins_a_larger_title)
    no_raise = np.interp(share_raised, [0.25, 0.55], [1, 0]) * np.interp(seen.paid, [5, 50], [2.5, 4])
    terms = [
        np.maximum(titles, -2),  # one department's holders can be reclassified while both titles live on
        # A real step is taken year after year. A switch that this title's holders never make otherwise is not one.
        -2.5 * np.clip(4 * seen.same_switch_otherwise / people, is_the_usual_step, 1),
        np.clip(np.log((expected_otherwise + 2) / (seen.same_switch_otherwise + 2)), 0, 2.5) * ~new_is_born,
        0.5 * (titles_ended_that_day >= 3),
        no_raise - np.interp(share_raised, [0.55, 0.8], [0, 1.5]),  # a new title may also come with a general raise
        np.where(is_step, -4.0, np.interp(likeness, [0.6, 0.9], [0, 3])),
        -6.0 * (seen.is_one_cohort & (is_step | (likeness < _SAME_WORDING))),  # a class of recruits outgrows its title
    ]
    odds: Array = _PRIOR + np.sum(terms, axis=0)
    return odds


def _is_born(seen: Evidence) -> Array:
    """A few may be given a new title some months before the rest."""
    is_born: Array = seen.new_holders_long_before + seen.new_holders_lately / 4 <= 0.15 * seen.people
    return is_born


def _takes_over_the_intake(seen: Evidence) -> Array:
    takes_over: Array = seen.old_intake_after <= np.maximum(seen.new_intake_after / 5, 0.02 * seen.people)
    return takes_over


def _one_became_the_other(seen: Evidence, likeness: Array) -> Array:
    """The old title was not split and does not live on, and the new one was not a larger job already."""
    is_whole = (seen.people >= 0.75 * seen.changers) & (seen.keepers <= seen.people / 3)
    is_the_smaller = seen.new_holders_long_before + seen.new_holders_lately <= 0.75 * seen.people
    became: Array = is_whole & _takes_over_the_intake(seen) & (is_the_smaller | (likeness >= _SAME_WORDING))
    return became


def _applied_elsewhere(
    renames: Iterable[Rename], timelines: Timelines, organization: Array, title: Array
) -> dict[int, Rename]:
    """A large rename also holds in each organization where the old title ends then."""
    applied: dict[int, Rename] = {}
    for rename in sorted(renames, key=lambda rename: -rename.people):
        if rename.day is not None and rename.people >= PEOPLE_TO_APPLY_ELSEWHERE:
            others = np.flatnonzero(title == rename.old)
            ends_there = timelines.holders(others, rename.day + ROLL_OUT_DAYS) == 0
            ends_there &= timelines.between("starts", others, rename.day + 366) == 0
            for org_title in others[ends_there].tolist():
                applied.setdefault(org_title, Rename(int(organization[org_title]), rename.old, rename.new, rename.day))
    return applied


def _shared_by_organizations(
    switches: Sequence[Rename], timelines: Timelines, organization: Array, title: Array
) -> list[Rename]:
    """What was no move in two organizations on one day is none in the rest, however few made it there."""
    judged_in: dict[tuple[int, int, int], list[int]] = {}
    for switch in switches:
        judged_in.setdefault((switch.old, switch.new, switch.day or 0), []).append(switch.organization)
    shared = []
    for (old, new, day), places in judged_in.items():
        if len(places) > 1:
            others = np.flatnonzero(title == old)
            changed_in = organization[others[timelines.between("changes", others, day - 1, day) > 0]]
            rest = np.setdiff1d(np.intersect1d(changed_in, organization[title == new]), places)
            shared += [Rename(place, old, new, day) for place in rest.tolist()]
    return shared
