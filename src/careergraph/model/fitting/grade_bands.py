"""Making an employer's own grades its bands. A title stands in the band of its commonest grade."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from careergraph.model.figures.pay_and_grades import scale_of
from careergraph.model.record import Dataset
from careergraph.model.schema import ALL_ORGANIZATIONS, BandGrades, JobTable, Membership, OrgMembership, OrgTitleTable
from careergraph.support.arrays import Counts, Floats, Ids, heaviest_by, ratio, run_starts

MOST_BANDS = 20  # a chart holds no more, so beyond this neighbouring grades share a band
_LEAST_BANDS_IN_A_SCALE = 3  # on average, once they are shared. With fewer, bands would tell scales apart and no more
_ALIKE_ON_A_COMMON_SCALE = 0.8  # of the people in titles that a larger employer has too
_OF_TITLES = ("organization_id", "title_id", "people", "level", "grade", "grade_rank", "graded")


@dataclass(frozen=True)
class _Banding:
    """Each title's band, or 0 if it has no grade. `names` and `people` are those of the bands, from the first."""

    band: Counts
    names: list[str]
    people: Counts

    def rows(self, organization: int) -> BandGrades:
        return BandGrades(
            organization_id=np.full(len(self.names), organization, np.int32),
            band=np.arange(1, len(self.names) + 1, dtype=np.int8),
            name=np.array(self.names, object),
            people=self.people,
        )


def with_grade_bands(dataset: Dataset, given: Counts, title_band: Counts) -> Dataset:
    """Puts grades in the place of the bands from levels, wherever they can be.

    `given` has the user's own band for each org title, and `title_band` for each title in all the data, or 0.
    All the data has grades for bands only if its employers grade alike. Otherwise each has its own.
    """
    if not dataset.coverage.has_grades:
        return dataset
    titles, own = dataset.read(OrgTitleTable, *_OF_TITLES), dataset.read(OrgMembership)
    of_jobs, band = dataset.read(Membership), own.band.copy()
    floor = dataset.floor.people
    given_in_common = np.where(given > 0, given, title_band[titles.title_id])
    if _grade_alike(titles) and (common := _banding(titles, given_in_common, floor)):
        band, job_titles = common.band, dataset.read(JobTable, "title_id").title_id
        main = heaviest_by(titles.title_id, titles.graded, titles.title_id.max() + 1)
        of_jobs, names = of_jobs.replace(band=band[main[job_titles]]), [common.rows(ALL_ORGANIZATIONS)]
    else:
        names = []
        for organization, rows in _graded_employers(titles):
            if banding := _banding(titles.take(rows), given[rows], floor):
                band[rows] = banding.band
                names.append(banding.rows(organization))
    if not names:
        return dataset
    named = BandGrades.concatenated(names)
    return dataset.having(of_jobs, own.replace(band=band), named.replace(name=pa.array(named.name, pa.string())))


def _graded_employers(titles: OrgTitleTable) -> Iterator[tuple[int, slice]]:
    """The organizations in which anybody has a grade, each with its rows."""
    bounds = np.r_[run_starts(titles.organization_id), len(titles)]
    for at in np.flatnonzero(np.add.reduceat(titles.graded, bounds[:-1])):
        yield int(titles.organization_id[bounds[at]]), slice(bounds[at], bounds[at + 1])


def _grade_alike(titles: OrgTitleTable) -> bool:
    """Whether there is one employer, or all have grades and give the same ones to the titles that they share."""
    if titles.organization_id[0] == titles.organization_id[-1]:
        return True
    main = heaviest_by(titles.title_id, titles.graded, titles.title_id.max() + 1)[titles.title_id]
    people = titles.people * ((main != np.arange(len(titles))) & (titles.graded[main] > 0))
    alike = people[titles.grade_rank == titles.grade_rank[main]].sum()
    return bool(alike > _ALIKE_ON_A_COMMON_SCALE * people.sum())


def _banding(titles: OrgTitleTable, given: Counts, floor: int) -> _Banding | None:
    """The bands of titles that are graded on the same scales.

    There are none if the grades make no ladder, or if most people's titles have no grade or were given another band.
    """
    has_grade = ~np.isnan(titles.grade_rank)
    graded = titles.take(has_grade)
    ranks, grade = np.unique(graded.grade_rank, return_inverse=True)
    if len(ranks) < 2 or (run := _runs_of_grades(scale_of(ranks))) is None:
        return None
    weight = graded.people * ~np.isnan(graded.level)
    level = ratio(np.bincount(run[grade], weight * np.nan_to_num(graded.level)), np.bincount(run[grade], weight))
    order = _interleaved(scale_of(ranks)[run_starts(run)], level)
    band = np.zeros(len(titles), np.int8)
    band[has_grade] = np.argsort(order)[run[grade]] + 1
    stands = has_grade & ((given == 0) | (given == band))
    if titles.people[stands].sum() <= titles.people.sum() / 2:
        return None
    names, people = zip(*(_named(graded.take(run[grade] == each), floor) for each in order), strict=True)
    return _Banding(np.where(given > 0, given, band).astype(np.int8), list(names), np.array(people, np.int32))


def _runs_of_grades(scale: Ids) -> Ids | None:
    """Numbers the grades, which are in order within their scales, so that those with one number share a band."""
    starts = run_starts(scale)
    if len(scale) > MOST_BANDS and len(starts) * _LEAST_BANDS_IN_A_SCALE > MOST_BANDS:
        return None
    place = np.arange(len(scale)) - np.repeat(starts, np.diff(starts, append=len(scale)))
    width = next(width for width in range(1, len(scale)) if np.count_nonzero(place % width == 0) <= MOST_BANDS)
    return np.asarray(np.cumsum(place % width == 0) - 1)


def _interleaved(scale: Ids, level: Floats) -> Ids:
    """Orders the grades of all scales by their levels, without changing the order within any scale."""
    height = np.zeros(len(level))
    for own in np.split(np.arange(len(scale)), run_starts(scale)[1:]):
        if len(known := own[~np.isnan(level[own])]):
            height[own] = np.interp(own, known, np.sort(level[known]))
    return np.argsort(height, kind="stable")


def _named(titles: OrgTitleTable, floor: int) -> tuple[str, int]:
    """The name of the band that these titles make, and the fewest people who have a grade that it names.

    One person may have held several titles, so a grade's people are those of its largest.
    """
    _, grade = np.unique(titles.grade_rank, return_inverse=True)
    largest = heaviest_by(grade, titles.graded, grade.max() + 1)
    common = largest[titles.graded[largest] >= floor]
    ends = (common if len(common) else largest)[[0, -1]]
    names = [_without_step(titles.grade[end], set(titles.grade[grade == grade[end]])) for end in ends]
    name = " to ".join(dict.fromkeys(names))
    is_bare = len(names[0]) == 1 or names[0][0].isdigit()
    return f"grade {name}" if is_bare else name, int(titles.graded[ends].min())


def _without_step(name: str, spellings: set[str]) -> str:
    """G5-1 and G5-2 are steps of G5. A grade that is written in only one way keeps all of its name."""
    numbered = re.match(r"\D*\d+", name)
    return numbered[0] if numbered and len(spellings) > 1 else name
