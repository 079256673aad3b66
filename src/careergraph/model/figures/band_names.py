"""What a scope's bands are called."""

from careergraph.model.figures.scope import Scope
from careergraph.model.schema import ALL_ORGANIZATIONS, BandGrades


def band_name(scope: Scope, band: int) -> str:
    """The grade as the data names it, such as "G2", where the band is one. Otherwise "band 3"."""
    return scope.derived(grades_of_bands).get(band, f"band {band}")


def grades_of_bands(scope: Scope) -> dict[int, str]:
    """By band, the name of its grade. Others see no name that fewer people have than the floor."""
    record = scope.record
    if not record.has(BandGrades):
        return {}
    organization = ALL_ORGANIZATIONS if scope.organization is None else scope.organization
    rows = record.read(BandGrades, organization_id=organization)
    if not scope.has_detail:
        rows = rows.take(rows.people >= record.floor.people)
    return dict(zip(rows.band.tolist(), rows.name, strict=True))
