"""Telling a crowd that was given a new title from a crowd that was promoted.

Each mass switch gets one judgement: the log-odds that it was no move, as a sum over its evidence. Below zero it is a
move. Otherwise it is a *rename* if one title simply became another, and a *reclassification* if not.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from careergraph.read.engines.protocol import Engine
from careergraph.read.header.records import Switch
from careergraph.read.histories.infer.first_pass import FirstPass
from careergraph.read.histories.infer.switch_evidence import (
    ROLL_OUT_DAYS,
    YEAR_DAYS,
    Timelines,
    gather_evidence,
    large_switches,
    switches_on,
)
from careergraph.read.histories.infer.switch_odds import SURE, are_mapped, one_became_the_other, terms_of_no_move
from careergraph.read.histories.names import Names
from careergraph.read.histories.rules import RawJobs, Rules, switch_key
from careergraph.read.inputs.dates import OPEN, day_number
from careergraph.support.arrays import Ids, group_ids, pair_key, position_in
from careergraph.words.titles.likeness import is_another_step, spelling_likeness
from careergraph.words.titles.spelling import title_key

PEOPLE_TO_APPLY_ELSEWHERE = 20


@dataclass(frozen=True)
class Rename:
    """One title's becoming another, in one organization. A reclassification is described in the same way."""

    organization: int
    old: int
    new: int
    day: int | None = None
    people: int = 0  # 0 where it follows another organization, or comes from --aliases
    is_doubtful: bool = False


def judge_switches(engine: Engine, rules: Rules, first: FirstPass) -> tuple[list[Rename], list[Rename]]:
    """Returns the renames and the reclassifications among the mass switches that the first pass counted."""
    switches, shown = large_switches(first.switches, first.holders, rules.raw_jobs), first.names.titles.shown
    if not len(switches):
        return [], []
    organization, title = rules.raw_jobs.per_org_title()
    same_switch = group_ids(title[switches.old], title[switches.new], switches.day)[0]
    may_spread = (switches.people >= PEOPLE_TO_APPLY_ELSEWHERE) | (np.bincount(same_switch)[same_switch] > 1)
    watched = np.isin(title, title[switches.old[may_spread]])
    watched[switches.old] = watched[switches.new] = True
    seen, timelines = gather_evidence(engine, rules, switches, watched, first.entries.first_days(rules.organizations))
    wordings = [(shown[old], shown[new]) for old, new in zip(title[seen.old], title[seen.new], strict=True)]
    is_step = np.array([is_another_step(*pair) for pair in wordings])
    likeness = np.array([spelling_likeness(*pair) for pair in wordings])
    log_odds = np.sum(
        list(terms_of_no_move(seen, is_step, likeness, organization[seen.old], rules.window.as_of).values()), axis=0
    )
    is_rename = (log_odds >= SURE) & ~is_step & one_became_the_other(seen, likeness)

    def described(row: int) -> Rename:
        ids = (organization[seen.old[row]], title[seen.old[row]], title[seen.new[row]], seen.day[row], seen.people[row])
        employer, old, new, day, people = map(int, ids)
        return Rename(employer, old, new, day, people, is_doubtful=bool(log_odds[row] < SURE))

    largest_last = np.argsort(seen.people, kind="stable")
    renames = {int(seen.old[row]): described(row) for row in largest_last[is_rename[largest_last]]}
    reclassified = [described(row) for row in np.flatnonzero(log_odds > 0).tolist()]
    became: dict[tuple[int, int], set[int]] = {}
    for each in reclassified:
        became.setdefault((each.organization, each.old), set()).add(each.new)
    for org_title, each in _applied_elsewhere(list(renames.values()), timelines, organization, title).items():
        if became.get((each.organization, each.old), {each.new}) == {each.new}:
            renames.setdefault(org_title, each)
    reclassified += _shared_by_organizations(reclassified, timelines, organization, title)
    reclassified += _mapped_with(reclassified, engine, rules, first)
    merged = {(each.organization, frozenset((each.old, each.new))) for each in renames.values()}
    apart = [each for each in reclassified if (each.organization, frozenset((each.old, each.new))) not in merged]
    return list(renames.values()), apart


def _mapped_with(judged: Sequence[Rename], engine: Engine, rules: Rules, first: FirstPass) -> list[Rename]:
    """Returns the other titles that were mapped to new ones on the day of a switch that was no move, however small."""
    days = np.array([(each.organization, each.day) for each in judged if each.people], np.int64)
    if not len(days) or not (rules.cells.grades or len(first.yearly_pay)):
        return []
    switches = switches_on(engine, rules, pair_key(*days.T))
    organization, title = rules.raw_jobs.per_org_title()
    watched = np.isin(np.arange(len(title)), switches.old)
    seen, _ = gather_evidence(engine, rules, switches, watched, first.entries.first_days(rules.organizations))
    seen = seen.take(are_mapped(seen, organization[seen.old]))
    known = {(each.organization, each.old, each.new, each.day) for each in judged}
    rows = np.column_stack([organization[seen.old], title[seen.old], title[seen.new], seen.day, seen.people]).tolist()
    return [Rename(*row) for row in rows if tuple(row[:4]) not in known]


def _applied_elsewhere(
    renames: Iterable[Rename], timelines: Timelines, organization: Ids, title: Ids
) -> dict[int, Rename]:
    """A large rename also holds in each organization where the old title ends then."""
    applied: dict[int, Rename] = {}
    for rename in sorted(renames, key=lambda rename: -rename.people):
        if rename.day is not None and rename.people >= PEOPLE_TO_APPLY_ELSEWHERE:
            others = np.flatnonzero(title == rename.old)
            ends_there = timelines.holders(others, rename.day + ROLL_OUT_DAYS) == 0
            ends_there &= timelines.between("starts", others, rename.day + YEAR_DAYS) == 0
            for org_title in others[ends_there].tolist():
                applied.setdefault(org_title, Rename(int(organization[org_title]), rename.old, rename.new, rename.day))
    return applied


def _shared_by_organizations(
    switches: Sequence[Rename], timelines: Timelines, organization: Ids, title: Ids
) -> list[Rename]:
    """What was no move in two organizations on one day is none in the rest, however few made it there."""
    judged_in: dict[tuple[int, int, int], list[int]] = {}
    for switch in switches:
        judged_in.setdefault((switch.old, switch.new, switch.day or 0), []).append(switch.organization)
    shared = []
    for (old, new, day), employers in judged_in.items():
        if len(employers) > 1:
            others = np.flatnonzero(title == old)
            changed_in = organization[others[timelines.between("changes", others, day - 1, day) > 0]]
            rest = np.setdiff1d(np.intersect1d(changed_in, organization[title == new]), employers)
            shared += [Rename(employer, old, new, day) for employer in rest.tolist()]
    return shared


def with_renames(raw_jobs: RawJobs, renames: Sequence[Rename], reclassifications: Sequence[Rename]) -> RawJobs:
    """Puts renames and reclassifications into force."""
    if reclassifications:
        written = pair_key(*raw_jobs.per_org_title())
        employer, old, new, day = np.array([(r.organization, r.old, r.new, r.day) for r in reclassifications]).T
        switches = switch_key(
            position_in(written, pair_key(employer, old)), position_in(written, pair_key(employer, new)), day
        )
        raw_jobs = replace(raw_jobs, reclassifications=np.sort(switches))
    if renames:
        raw_jobs = raw_jobs.retitled(_present_titles(raw_jobs.organization, raw_jobs.title, renames))
    return raw_jobs


def _present_titles(organization: Ids, title: Ids, renames: Sequence[Rename]) -> Ids:
    """Returns each raw job's present title. Chains are followed, and one that comes round keeps its latest name."""
    new_title: dict[tuple[int, int], int] = {}

    def present(employer: int, name: int) -> int:
        while (employer, name) in new_title:
            name = new_title[employer, name]
        return name

    for rename in sorted(renames, key=lambda rename: -(rename.day or OPEN)):
        if present(rename.organization, rename.new) != rename.old:
            new_title.setdefault((rename.organization, rename.old), rename.new)
    title = title.copy()
    renamed = pair_key(*np.array(list(new_title), np.int64).reshape(-1, 2).T)
    for raw_job in np.flatnonzero(np.isin(pair_key(organization, title), renamed)):
        title[raw_job] = present(int(organization[raw_job]), int(title[raw_job]))
    return title


def named_in(described: Sequence[Switch], names: Names) -> list[Rename]:
    """Returns those of a model's switches whose titles are in this table."""
    title_id = {key: i for i, key in enumerate(names.titles.keys)}
    found = []
    for each in described:
        employer = 0 if len(names.organizations.keys) == 1 else names.organization_named(each.organization)
        old, new = title_id.get(title_key(each.old)), title_id.get(title_key(each.new))
        if employer is not None and old is not None and new is not None and each.date:
            found.append(Rename(employer, old, new, day_number(date.fromisoformat(each.date)), each.people or 0))
    return found
