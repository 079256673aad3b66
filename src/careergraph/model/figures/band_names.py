"""What a scope's bands are called, and which of them others may see."""

import numpy as np

from careergraph.model.figures.scope import Scope
from careergraph.model.record import Record
from careergraph.model.schema import ALL_ORGANIZATIONS, BandGrades
from careergraph.read.tallies.schema import Described
from careergraph.support.arrays import Array, Counts, Ids, Mask, look_up, pair_key, position_in


def band_name(scope: Scope, band: int) -> str:
    """The grade as the data names it, such as "G2", where the band is one. Otherwise "band 3"."""
    record = scope.record
    (name,), (people,) = _look_up(record, organization_of(scope), np.array([band]))
    is_shown = name is not None and (scope.has_detail or people >= record.floor.people)
    return str(name) if is_shown else f"band {band}"


def organization_of(scope: Scope) -> int:
    """The organization whose bands a scope has."""
    return ALL_ORGANIZATIONS if scope.organization is None else scope.organization


def grade_names(record: Record, organization: Ids | int, band: Counts) -> Array:
    """For each band of an organization, the name of its grade, or None."""
    return _look_up(record, organization, band)[0]


def has_grades_for_bands(record: Record, organization: Ids | int) -> Mask:
    """Whether each organization's bands are its grades."""
    graded = record.derived(_band_grades).organization_id
    return np.isin(organization, graded) | (ALL_ORGANIZATIONS in graded)


def band_may_be_shared(record: Record, organization: Ids | int, titles: Described) -> Mask:
    """Whether enough people stand behind each title's band: those with its grade, or else those who moved."""
    is_a_grade = has_grades_for_bands(record, organization) & (titles.graded > 0)
    return np.where(is_a_grade, titles.graded, titles.movers) >= record.floor.people


def _look_up(record: Record, organization: Ids | int, band: Counts) -> tuple[Array, Counts]:
    """Each band's name and people. Where all the data has grades for bands, every organization has the same."""
    rows = record.derived(_band_grades)
    if ALL_ORGANIZATIONS in rows.organization_id:
        organization = ALL_ORGANIZATIONS
    wanted = pair_key(np.broadcast_to(organization, len(band)) + 1, band)
    row = position_in(pair_key(rows.organization_id + 1, rows.band), wanted)
    return look_up(rows.name, row, None), look_up(rows.people, row, 0)


def _band_grades(record: Record) -> BandGrades:
    if record.has(BandGrades):
        return record.read(BandGrades)
    none = np.zeros(0, np.int32)
    return BandGrades(organization_id=none, band=none, name=np.zeros(0, object), people=none)
