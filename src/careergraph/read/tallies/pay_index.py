"""Putting pay from different years on one scale, so that inflation is no promotion."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from careergraph.read.histories.infer.counts import LOG_UNITS, YearlyPay
from careergraph.read.inputs.dates import Days, year_of
from careergraph.read.tallies.schema import BINS_PER_LOG
from careergraph.support.arrays import Counts, Floats, add_up, weighted_quantile

_SPELLS_PER_YEAR = 5
_MOST_UNLINKED_GROWTH = 0.15


@dataclass(frozen=True)
class PayIndex:
    """What to add to the log of each year's pay to put it in the last year's money."""

    years: Counts
    uplift: Floats

    def uplift_on(self, day: Days) -> Floats:
        if not len(self.years):
            return np.zeros(len(day))
        every_year = np.arange(self.years[0], self.years[-1] + 1)
        uplift: Floats = np.interp(every_year, self.years, self.uplift).take(year_of(day) - self.years[0], mode="clip")
        return uplift

    def bins(self, pay: Floats, day: Days) -> Counts:
        return np.rint((np.log(pay) + self.uplift_on(day)) * BINS_PER_LOG).astype(np.int32)


def fit_pay_index(cells: YearlyPay) -> PayIndex:
    """Fits a chained index, in which each year's growth is the weighted median growth of pay within titles.

    A title with mean log pay p0 and p1 over n0 and n1 spells, in the years t0 and t1, gives

        growth = (p1 - p0) / (t1 - t0),    weight = 1 / (1 / n0 + 1 / n1),

    which is inverse to the variance of p1 - p0. A year's median alone would also move with who happens to be observed
    in that year, so it serves only where no title links two years. `cells` is in order of title and year.
    """
    if cells.spells[cells.spells >= _SPELLS_PER_YEAR].sum() >= 0.5 * cells.spells.sum():
        cells = cells.take(cells.spells >= _SPELLS_PER_YEAR)  # so that no one person's pay moves the index
    log_pay = cells.log_pay / cells.spells / LOG_UNITS
    spells = cells.spells
    year = cells.year
    totals = add_up({"year": year}, spells=spells)
    years = totals["year"][totals["spells"] >= _SPELLS_PER_YEAR]
    if not len(years):
        return PayIndex(totals["year"][-1:], np.zeros(min(len(year), 1)))
    link = np.flatnonzero(np.diff(cells.title) == 0)
    before, after = year[link], year[link + 1]
    yearly_growth = (log_pay[link + 1] - log_pay[link]) / (after - before)
    weight = 1 / (1 / spells[link] + 1 / spells[link + 1])
    rises = []
    for first, second in pairwise(years):
        spans = (before < second) & (after > first)
        growth = weighted_quantile(yearly_growth[spans], weight[spans]) if weight[spans].sum() >= 2 else np.nan
        if np.isnan(growth):
            medians = [weighted_quantile(log_pay[year == own], spells[year == own]) for own in (first, second)]
            growth = np.clip((medians[1] - medians[0]) / (second - first), 0, _MOST_UNLINKED_GROWTH)
        rises.append(growth * (second - first))
    index = np.cumsum([0.0, *rises])
    return PayIndex(years, index[-1] - index)
