"""What is expected of a job before its own people are counted: the common curves, and its two ratios to them."""

import zlib
from collections.abc import Iterable, Sequence

import numpy as np
import scipy.sparse as sp

from careergraph.methods.estimates.hazards import Prior, Shrinkage, completed, fit_hazards
from careergraph.methods.estimates.life_table import LifeTable
from careergraph.methods.estimates.periods import sum_rows
from careergraph.methods.estimates.priors import FOLDS, common_curve, predicted_ratios
from careergraph.methods.estimates.shrinkage import Spreads, level_strength, usual_spreads
from careergraph.methods.ladders.cues import shared_words
from careergraph.model.figures.evidence import JobEvidence
from careergraph.model.fitted import CommonCurves
from careergraph.model.record import Dataset
from careergraph.model.schema import JobTable, Turnover
from careergraph.support.arrays import Array, ratio
from careergraph.words.titles.spelling import title_words
from careergraph.words.titles.vectors import read_wording, word_vectors

_MOST_JOBS_TO_LEARN_FROM = 20_000
_EVENTS_FOR_A_REGRESSION = 10  # times --min-people. With fewer, one person could bend it
_STRENGTH_WITHOUT_ONE = 0.5
# A rough first fit, whose only use is to place the people of unknown start.
_ROUGH_PASSES, _ROUGH_ROUNDS, _ROUGH_STRENGTH, _ROUGH_SPREADS = 2, 12, 2.0, Spreads(0.1, 0.2, 0.05)


def fit_priors(
    dataset: Dataset, jobs: JobTable, evidence: JobEvidence, turnover: Turnover, titles: Sequence[str]
) -> tuple[CommonCurves, Array, Array]:
    """Also gives each job's ratio for leaving and for moving."""
    floor = dataset.settings.min_people
    events, at_risk = _with_unknown_starts(evidence, floor)
    features, fold = _features(jobs, turnover, titles, floor), _folds(list(map(title_words, titles)))[jobs.title_id]
    largest = np.sort(np.argsort(-jobs.people[evidence.jobs], kind="stable")[:_MOST_JOBS_TO_LEARN_FROM])

    def ratios_and_strength(seen: Array, curve: Array) -> tuple[Array, float]:
        total, expected = seen.sum(axis=1), at_risk @ curve
        if total.sum() < _EVENTS_FOR_A_REGRESSION * floor:
            return np.ones(len(jobs)), _STRENGTH_WITHOUT_ONE
        ratios = predicted_ratios(features, evidence.jobs[largest], total[largest], expected[largest], fold)
        ratios = np.exp(np.rint(np.log(ratios) * 20) / 20)
        return ratios, level_strength(total, expected * ratios[evidence.jobs])

    def at_own_level(seen: Array, curve: Array) -> Array:
        return np.outer(ratio(seen.sum(axis=1), at_risk @ curve, 0), curve)

    left, moved = _leavers_and_movers(evidence.table, events)
    leaving = common_curve(left, at_risk, floor) * dataset.coverage.ongoing_tenure_known
    moving = common_curve(moved, at_risk, floor)
    leaving_ratios, leaving_strength = ratios_and_strength(left, leaving)
    moving_ratios, moving_strength = ratios_and_strength(moved, moving)
    spreads = usual_spreads(
        np.vstack([at_own_level(left, leaving), at_own_level(moved, moving)]),
        np.vstack([left, moved]),
        np.vstack([at_risk, at_risk]),
    )
    common = CommonCurves(
        leaving=_to_digits(leaving, 2),
        moving=_to_digits(moving, 2),
        leaving_strength=leaving_strength,
        moving_strength=moving_strength,
        spreads=Spreads(*_to_digits(spreads, 1)),
        has_waits=bool(moved.sum() >= floor),
    )
    return common, leaving_ratios, moving_ratios


def _to_digits(values: Iterable[float], digits: int) -> tuple[float, ...]:
    return tuple(float(f"{value:.{digits}g}") for value in values)


def _leavers_and_movers(table: LifeTable, events: Array) -> tuple[Array, Array]:
    """Each is (jobs, periods)."""
    return events[table.is_leaving], sum_rows(events * ~table.is_leaving[:, None], table.job, len(table.at_risk))


def _with_unknown_starts(evidence: JobEvidence, floor: int) -> tuple[Array, Array]:
    """The events and the people at risk."""
    table = evidence.table
    events, at_risk = table.events, table.at_risk
    shrinkage = Shrinkage(floor, _ROUGH_STRENGTH, _ROUGH_STRENGTH, _ROUGH_SPREADS)
    for _ in range(_ROUGH_PASSES if len(table.unknown) else 0):
        leaving, moving = (
            np.tile(common_curve(seen, at_risk, floor), (len(at_risk), 1))
            for seen in _leavers_and_movers(table, events)
        )
        prior = Prior(leaving, moving, evidence.share_of_moves, evidence.people_per_event)
        events, at_risk = completed(table, fit_hazards(table, prior, shrinkage, _ROUGH_ROUNDS)[0])
    return events, at_risk


def _folds(words: Sequence[Sequence[str]]) -> Array:
    """By the title's own letters, so that no other title changes its fold."""
    return np.array([zlib.crc32(" ".join(own).encode()) % FOLDS for own in words])


def _features(jobs: JobTable, turnover: Turnover, titles: Sequence[str], floor: int) -> sp.csr_matrix:
    """Each number is scaled to about -1 to 1, as the ridge treats all alike. None rests on a small count."""
    wording, words = read_wording(titles), list(map(title_words, titles))
    # The regression would magnify the last digits of a level, which vary with how its loops were compiled.
    level = np.where(jobs.movers >= floor, jobs.rank.round(4), np.nan)
    entered = turnover.hired + turnover.rehired + turnover.moved_in
    numbers = {
        "a constant, large so that it is hardly shrunk": np.full(len(jobs), 5.0),
        "level": np.nan_to_num(np.clip(level - np.median(np.nan_to_num(level)), -3, 3)) / 2,
        "size": np.log(np.maximum(jobs.people, floor) / 20) / 2,
        "seniority": wording.seniority[jobs.title_id],
        "hired from outside": np.where(
            entered >= floor, np.rint(4 * ratio(turnover.hired + turnover.rehired, entered, 0)) / 2 - 1, 0
        ),
    }
    by_words = [shared_words(wording.words)[jobs.title_id], word_vectors(words)[jobs.title_id]]
    return sp.hstack([np.column_stack(list(numbers.values())), *by_words], "csr")
