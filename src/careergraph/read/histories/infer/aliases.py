"""The user's own word on names: renames, spellings of organizations, vetoes, and titles that are no job."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from careergraph.errors import InputError
from careergraph.messages import under
from careergraph.read.histories.infer.renames import Rename
from careergraph.read.histories.names import Names
from careergraph.read.inputs.lists import read_list
from careergraph.read.inputs.roles import ROLES, Role
from careergraph.words.titles.spelling import name_key, title_key

TITLE, ORGANIZATION, NO_JOB = "title", "organization", "no job"


class Alias(NamedTuple):
    old: str
    new: str  # blank for a veto
    organization: str = ""  # blank for all
    kind: str = ""  # TITLE, ORGANIZATION or NO_JOB, once it is settled


_COLUMNS = {
    "from": Role("from old alias fromtitle oldtitle oldname formertitle"),
    "to": Role("to new title totitle newtitle newname canonical"),
    "organization": ROLES["organization"],
    "kind": Role("kind"),
}


def read_aliases(given: Any) -> list[Alias]:
    """Reads a file, a table, or a mapping from old names to new."""
    if given is None or isinstance(given, Mapping):
        return [Alias(old, new or "") for old, new in (given or {}).items()]
    known, _ = read_list(given, _COLUMNS, required=("from", "to"), option="aliases")
    columns = (known.get(role, [""] * len(known["to"])) for role in _COLUMNS)
    return [Alias(*cells) for cells in zip(*columns, strict=True)]


def with_kinds(aliases: Sequence[Alias], names: Names) -> list[Alias]:
    """Settles what each alias is about. A name that is both a title and an organization goes by its new name."""
    titles = set(names.titles.keys) if aliases else set()

    def kind(alias: Alias) -> str:
        if name_key(alias.new) == name_key(NO_JOB):
            return NO_JOB
        if (stated := name_key(alias.kind).replace("isation", "ization")) in (TITLE, ORGANIZATION):
            return stated
        was_one, is_one = (bool(name) and names.organization_named(name) is not None for name in alias[:2])
        is_a_title = bool(alias.organization) or (title_key(alias.old) in titles and not is_one)
        return ORGANIZATION if was_one and not is_a_title else TITLE

    return [alias._replace(kind=kind(alias)) for alias in aliases]


def of_kind(kind: str, aliases: Sequence[Alias]) -> list[Alias]:
    return [alias for alias in aliases if alias.kind == kind]


def with_no_jobs(names: Names, aliases: Sequence[Alias]) -> tuple[Names, list[str]]:
    """Marks the raw jobs that the aliases say are no job. Also returns those aliases that match nothing."""
    title_id = {key: i for i, key in enumerate(names.titles.keys)} if aliases else {}
    found, unmatched = [names.no_jobs], []
    for alias in aliases:
        own = np.flatnonzero(names.titles.id == title_id.get(title_key(alias.old), -2))
        if alias.organization:
            own = own[names.organizations.id[own] == names.organization_named(alias.organization)]
        found.append(own)
        if not len(own):
            unmatched.append(alias.old)
    return replace(names, no_jobs=np.concatenate(found)), unmatched


def with_alias_titles(names: Names, aliases: Sequence[Alias]) -> Names:
    """Give an id to each new name that the data itself never uses."""
    known = set(names.titles.keys)
    extra = {key: alias.new.strip() for alias in aliases if (key := title_key(alias.new)) and key not in known}
    titles = replace(names.titles, keys=[*names.titles.keys, *extra], shown=[*names.titles.shown, *extra.values()])
    return replace(names, titles=titles)


def apply_aliases(found: Sequence[Rename], aliases: Sequence[Alias], names: Names) -> tuple[list[Rename], list[str]]:
    """Returns the renames in force, and the aliases that match nothing. An alias overrides what was found."""
    if not aliases:
        return list(found), []
    title_id = {key: i for i, key in enumerate(names.titles.keys)}
    employers: dict[int, set[int]] = {}
    named = np.isin(names.titles.id, [title_id.get(title_key(alias.old), -2) for alias in aliases])
    for title, employer in zip(names.titles.id[named].tolist(), names.organizations.id[named].tolist(), strict=True):
        employers.setdefault(title, set()).add(employer)
    renames = {(rename.organization, rename.old): rename for rename in found}
    said: dict[tuple[str, str], str] = {}
    unmatched = []
    for old, new, organization, _ in sorted(aliases, key=lambda alias: bool(alias.organization)):
        if said.setdefault((title_key(old), name_key(organization)), title_key(new)) != title_key(new):
            raise InputError(under("aliases"), f"{old!r} has two different new names. Keep one.")
        old_id, new_id = title_id.get(title_key(old), -2), title_id.get(title_key(new))
        matching = [
            employer
            for employer in sorted(employers.get(old_id, ()))
            if not organization or employer == names.organization_named(organization)
        ]
        if not matching:
            unmatched.append(old)
        for employer in matching:
            renames.pop((employer, old_id), None)
            if new_id is not None and new_id != old_id:
                renames[employer, old_id] = Rename(employer, old_id, new_id)
    return list(renames.values()), unmatched


def without_aliased(switches: Sequence[Rename], aliases: Sequence[Alias], names: Names) -> list[Rename]:
    """The user's word on a title also settles its reclassifications: with a veto, they are moves."""
    anywhere = {title_key(alias.old) for alias in aliases if not alias.organization}
    said = {(title_key(each.old), names.organization_named(each.organization)) for each in aliases if each.organization}
    return [
        switch
        for switch in switches
        if (key := names.titles.keys[switch.old]) not in anywhere and (key, switch.organization) not in said
    ]


def titles_named(aliases: Sequence[Alias], names: Names) -> set[int]:
    """Returns the titles that aliases lead to or veto."""
    keys = {title_key(alias.new or alias.old) for alias in aliases}
    return {title for title, key in enumerate(names.titles.keys) if key in keys} if keys else set()
