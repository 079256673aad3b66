"""Yearly rates, rate ratios between groups, and which of many segments stand apart."""

from typing import Any, NamedTuple

import numpy as np

from careergraph.methods.estimates.shrinkage import level_ratio
from careergraph.support.arrays import Array, Floats, Ids, Mask, ratio, sum_by


def shrunk_rates(events: Array, years: Array, kind: Ids, floor: int) -> tuple[Floats, Floats]:
    """Each segment's rate, shrunk towards that of its kind, and its relative variance.

    A count below the floor does not enter as itself.
    """
    of_kind, years_of_kind = (sum_by(kind, 1.0 * column, 0)[kind] for column in (events, years))
    usual = np.where(of_kind >= floor, of_kind, floor / 2) / np.maximum(years_of_kind, 1e-9)
    # A kind with few events and little time is no faster than all are.
    overall = max(events.sum(), floor / 2) / max(years.sum(), 1e-9)
    usual = np.where(of_kind >= floor, usual, np.minimum(usual, overall))
    expected = usual * years
    weight = 1 / (expected + 10) ** 2
    spread = (((events - expected) ** 2 - expected) @ weight + 0.5) / (expected**2 @ weight + 1)
    strength = float(f"{1 / np.clip(spread, 0.2, 3):.1g}")
    level = level_ratio(events, expected, events < floor, strength, floor)
    return usual * level, 1 / (np.where(events < floor, level * expected / 2, events) + strength)


def discoveries(p_values: Floats, false_share: float) -> Mask:
    """Which p-values stand out once their number is allowed for, by Benjamini and Hochberg's procedure."""
    ordered = np.sort(p_values)
    passing = ordered[ordered <= false_share * np.arange(1, len(ordered) + 1) / max(len(ordered), 1)]
    found: Mask = p_values <= passing.max(initial=-1)
    return found


def p_value_of_as_many(events: Array, expected: Array) -> Floats:
    """P(X >= events), where X is Poisson with the expected mean."""
    from scipy.special import gammainc

    return np.where(events > 0, gammainc(np.maximum(events, 1), np.maximum(expected, 1e-9)), 1)


def p_value_of_as_few(events: Array, expected: Array) -> Floats:
    """P(X <= events), where X is Poisson with the expected mean."""
    return 1 - p_value_of_as_many(events + 1, expected)


class Strata(NamedTuple):
    """Per stratum, one group's events and time at risk, and the reference's."""

    events: Array
    time: Array
    reference_events: Array
    reference_time: Array


class RatioTerms(NamedTuple):
    """Per segment, sums over its strata from which a rate ratio follows. Those of segments add up to a wider one's.

    With a stratum's events a and b, times at risk s and t, and T = s + t, where b and t are the reference's:

        above = sum(a t / T)    below = sum(b s / T)    information = sum((a + b) s t / T^2)
    """

    above: Floats
    below: Floats
    information: Floats
    seen: Floats  # the sum of a, in the strata that both groups share
    events: Floats  # and of a + b

    @staticmethod
    def of(strata: Strata, segment: Ids, segments: int) -> "RatioTerms":
        events, time, reference_events, reference_time = strata
        total, both = np.maximum(time + reference_time, 1e-9), events + reference_events
        is_shared = (time > 0) & (reference_time > 0)
        terms = RatioTerms(
            above=events * reference_time / total,
            below=reference_events * time / total,
            information=both * time * reference_time / total**2,
            seen=events * is_shared,
            events=both * is_shared,
        )
        return terms.summed(segment, segments)

    def summed(self, segment: Ids, segments: int) -> "RatioTerms":
        return RatioTerms(*(sum_by(segment, 1.0 * term, segments) for term in self))

    def log_ratio(self) -> tuple[Floats, Floats]:
        """Mantel and Haenszel's estimate, above / below, in logs, with its variance by Greenland and Robins.

        Where one group had no events, it is given half of one.
        """
        expected = self.seen - (self.above - self.below)
        part = ratio(expected, self.events)
        above = np.where(self.above > 0, self.above, (1 - part) / 2)
        below = np.where(self.below > 0, self.below, part / 2)
        is_known = self.information > 0
        above, below = np.where(is_known, above, np.nan), np.where(is_known, below, np.nan)
        return np.log(above / below), self.information / (above * below)

    def chi_squared(self) -> Floats:
        """For a ratio of 1. The binomial deviance holds for few events. It is scaled to the strata's variance."""
        from scipy.special import rel_entr

        expected = np.clip(self.seen - (self.above - self.below), 1e-9, None)
        others, others_expected = np.maximum(self.events - self.seen, 0), np.maximum(self.events - expected, 1e-9)
        deviance = 2 * (rel_entr(self.seen, expected) + rel_entr(others, others_expected))
        scaled: Floats = np.maximum(deviance, 0) * ratio(expected * others_expected, self.events * self.information, 0)
        return scaled


def p_value_of_gap(gap: Any, variance: Any) -> Any:
    """The two-sided p-value of a normal estimate, against a true gap of 0."""
    from scipy.special import ndtr

    return 2 * ndtr(-np.abs(gap) / np.sqrt(variance))


class Moments(NamedTuple):
    """Per stratum, of one group: sums of the weights times 1, x and x squared, and the same for the squared weights."""

    people: Array
    weighted: tuple[Array, Array, Array]
    squared: tuple[Array, Array, Array]


def gap_within_strata(ours: Moments, theirs: Moments, segment: Ids, segments: int) -> tuple[Floats, Floats]:
    """Per segment, the coefficient of the group in a regression with an effect for each stratum, and its HC1
    variance.

    With a stratum's weights w1 and w0 for the two groups, and p = w1 / (w1 + w0):

        gap      = sum(p w0 (mean1 - mean0)) / I        I = sum(p w0)
        variance = sum over people of (weight * residual * (is_ours - p))^2 / I^2  *  n / (n - strata - 1)
    """
    (w1, x1, _), (w0, x0, _) = ours.weighted, theirs.weighted
    is_shared = (ours.people > 0) & (theirs.people > 0)
    part = ratio(w1, w1 + w0, 0)
    information = sum_by(segment, part * w0, segments)
    gap = ratio(sum_by(segment, part * w0 * (ratio(x1, w1, 0) - ratio(x0, w0, 0)), segments), information)
    base, scatter = ratio(x1 + x0 - gap[segment] * w1, w1 + w0, 0), np.zeros(len(segment))
    for (count, first, second), fitted, lever in (
        (ours.squared, base + gap[segment], 1 - part),
        (theirs.squared, base, part),
    ):
        scatter += lever**2 * (second - 2 * fitted * first + fitted**2 * count)
    people, strata = (sum_by(segment, own * is_shared, segments) for own in (ours.people + theirs.people, 1))
    variance = ratio(sum_by(segment, np.nan_to_num(scatter) * is_shared, segments), information**2)
    return gap, variance * ratio(people, np.maximum(people - strata - 1, 0))
