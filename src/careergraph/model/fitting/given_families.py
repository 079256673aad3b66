"""A file of titles and families, such as the workbook that `families` writes."""

from typing import Any

import numpy as np
import pyarrow as pa

from careergraph.errors import InputError
from careergraph.messages import under
from careergraph.model.schema import NAMED_BY_THE_USER
from careergraph.read.inputs.amounts import read_amounts
from careergraph.read.inputs.lists import read_list
from careergraph.read.inputs.roles import ROLES, Role
from careergraph.read.tallies.schema import GivenFamilies, Tallies
from careergraph.support.arrays import Counts, offsets
from careergraph.words.titles.spelling import name_key, title_key

_COLUMNS = {
    "title": ROLES["title"],
    "family": ROLES["family"],
    "organization": ROLES["organization"],
    "band": Role("band"),
}

FamilyFile = dict[str, list[str]]


def read_families(source: Any) -> FamilyFile:
    """Each band is then digits, or blank."""
    known = read_list(source, _COLUMNS, required=("title", "family"), option="families")[0]
    texts = known.get("band", [""] * len(known["title"]))
    bands = read_amounts(pa.chunked_array([texts], pa.string()), "band", marks_are_decimal=True).tolist()
    if bad := [text for text, band in zip(texts, bands, strict=True) if title_key(text) and band not in range(1, 100)]:
        raise InputError(under("families"), f"a band is a whole number from 1 to 99, not {bad[0]!r}.")
    return known | {"band": ["" if np.isnan(band) else str(int(band)) for band in bands]}


def with_family_file(tallies: Tallies, rows: FamilyFile) -> GivenFamilies:
    """It overrides the export's own column. A row that names an organization overrides one that does not."""
    given = tallies.families
    org_titles = tallies.org_titles
    blank = [""] * len(rows["title"])
    known = zip(tallies.organizations.id.tolist(), tallies.organizations.spellings.to_pylist(), strict=True)
    employer = {name_key(spelling): own_id for own_id, spellings in known for spelling in spellings}
    titles = tallies.resolved_titles(rows["title"])
    names, family, band = list(given.names), given.family.copy(), given.band.copy()
    number = {name_key(name): i for i, name in enumerate(names)}
    by_title = np.argsort(org_titles.title_id, kind="stable")
    bounds = offsets(org_titles.title_id[by_title], org_titles.title_id.max() + 1)
    listed = zip(rows.get("organization", blank), titles.tolist(), rows["family"], rows["band"], strict=True)
    matched, named_by = 0, dict(given.named_by)
    for organization, title, name, own_band in sorted(listed, key=lambda row: bool(row[0])):
        if title < 0 or not name_key(name):
            continue
        own = by_title[bounds[title] : bounds[title + 1]]
        if organization:
            own = own[org_titles.organization_id[own] == employer.get(name_key(organization), -1)]
        if name_key(name) not in number:
            number[name_key(name)] = len(names)
            names.append(name)
        family[own], matched = number[name_key(name)], matched + len(own)
        named_by[names[number[name_key(name)]]] = NAMED_BY_THE_USER
        band[own] = int(own_band) if own_band and (organization or len(tallies.organizations) == 1) else band[own]
    if not matched:
        raise InputError(under("families"), "none of its titles is in the histories. Check the titles.")
    return GivenFamilies(names, family, band, named_by)


def bands_of_titles(tallies: Tallies, rows: FamilyFile | None) -> Counts:
    """Each title's band in all the data, from the rows that name no organization, or 0."""
    band = np.zeros(len(tallies.titles), np.int8)
    if rows is not None:
        organizations = rows.get("organization", [""] * len(rows["title"]))
        for organization, title, own in zip(
            organizations, tallies.resolved_titles(rows["title"]), rows["band"], strict=True
        ):
            if own and title >= 0 and not organization:
                band[title] = int(own)
    return band
