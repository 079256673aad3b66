"""Putting pay from different years on one scale, so that inflation is no promotion."""

from dataclasses import dataclass

import numpy as np

from careergraph.arrays import Array, Columns, add_up, group_ids, quantile_by
from careergraph.histories.dates import year_of
from careergraph.histories.spells import Batch

BINS_PER_LOG = 200  # pay is tallied in bins half a percent wide
_LOG_UNITS = 10_000


@dataclass(frozen=True)
class PayIndex:
    """What to add to the log of each year's pay to put it in the last year's money."""

    years: Array
    uplift: Array

    def bins(self, pay: Array, day: Array) -> Array:
        uplift = np.interp(year_of(day), self.years, self.uplift) if len(self.years) else 0
        bins: Array = np.rint((np.log(pay) + uplift) * BINS_PER_LOG).astype(np.int32)
        return bins


def count_pay_by_year(batch: Batch, title: Array) -> Columns:
    pay, day = batch.pay()
    paid = ~np.isnan(pay)
    log_pay = np.rint(np.log(pay[paid]) * _LOG_UNITS).astype(np.int64)
    return add_up({"title": title[paid], "year": year_of(day[paid])}, spells=paid[paid], log_pay=log_pay)


def fit_pay_index(cells: Columns) -> PayIndex:
    """Median polish of log pay into title and year effects, starting from each year's median.

    A year's median alone would also move with who happens to be observed in that year.
    """
    if not len(cells["year"]):
        return PayIndex(np.zeros(0), np.zeros(0))
    log_pay, spells = cells["log_pay"] / cells["spells"] / _LOG_UNITS, cells["spells"]
    (year, years), (title, titles) = group_ids(cells["year"]), group_ids(cells["title"])
    # A title seen in one year only fits any index, and would hold the polish where it started.
    linking = spells * (np.bincount(title)[title] > 1)
    by_year = quantile_by(year, log_pay, spells, len(years))
    for _ in range(8):
        by_title = quantile_by(title, log_pay - by_year[year], spells, len(titles))
        polished = quantile_by(year, log_pay - by_title[title], linking, len(years))
        by_year = np.where(np.isnan(polished), by_year, polished)
    return PayIndex(cells["year"][years], by_year[-1] - by_year)
