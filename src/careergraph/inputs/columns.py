"""Which column plays which role."""

import re
from collections.abc import Mapping, Sequence

from careergraph.errors import InputError, name_column, quoted, under
from careergraph.inputs.roles import HIRE_HEADERS, ROLES


def header_key(header: str) -> str:
    """A header without case, punctuation or a bracketed hint, as in "Start date (YYYY-MM-DD)"."""
    return re.sub(r"[\W_]+", "", re.sub(r"(?<=\S)\s*\(.*\)", "", header.replace("#", "number")).casefold())


def find_header(headers: Sequence[str], wanted: str, option: str) -> int:
    for spelling in (str, header_key):
        matches = [i for i, header in enumerate(headers) if spelling(header) == spelling(wanted)]
        if len(matches) > 1:
            raise InputError(under(option), f"two columns are headed {wanted!r}. Rename one of them.")
        if matches:
            return matches[0]
    raise InputError(under(option), f"there is no column {wanted!r}. The columns are {quoted(headers, 40)}.")


def header_score(cells: Sequence[str], named: Mapping[str, str | None]) -> int:
    """How many roles a row of cells names, which tells the header from a title above it."""
    keys = {header_key(cell) for cell in cells if len(cell) < 200}
    known = {name for name, role in ROLES.items() if any(tier & keys for tier in role.tiers)}
    return len(known | {role for role, header in named.items() if header and header_key(header) in keys})


def assign_roles(headers: Sequence[str], named: Mapping[str, str | None]) -> dict[str, int]:
    """The position of each role's column. `named` overrides recognition, and an empty name switches a role off."""
    if unknown := [role for role in named if role not in ROLES]:
        raise InputError(under("column"), f"there is no role {quoted(unknown)}. The roles are {', '.join(ROLES)}.")
    roles = {role: find_header(headers, name, "column") for role, name in named.items() if name}
    keys = [header_key(header) for header in headers]

    def recognise(role: str, tiers: Sequence[set[str]]) -> None:
        for tier in tiers if role not in named else ():
            found = [i for i, key in enumerate(keys) if key in tier and i not in roles.values()]
            if len(found) > 1:
                raise InputError(
                    f"The columns {quoted(headers[i] for i in found)} could each be the {role}.",
                    name_column("Choose one with {}.", role),
                )
            if found:
                roles[role] = found[0]
                return

    for name, role in ROLES.items():
        recognise(name, role.tiers)
    if "start" not in roles and "date" not in roles:
        recognise("start", [HIRE_HEADERS])
    if "date" not in named and "date" in roles and keys[roles["date"]] == "year" and "month" in keys:
        raise InputError("The year and the month are in two columns. Join them into one, as in 2020-03.")
    if "title" not in roles:
        raise InputError(
            "No column looks like the job title.",
            name_column("Name it with {}.", "title"),
            f"The columns are {quoted(headers, 40)}.",
        )
    if "start" not in roles and "date" not in roles:
        raise InputError(
            "No column looks like a job's date.",
            name_column("Name it with {}.", "start"),
            name_column("For effective dates and rosters, use {}.", "date"),
            f"The columns are {quoted(headers, 40)}.",
        )
    return roles
