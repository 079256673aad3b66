"""Which of many overlapping effects to tell. Take the strongest, allow for it, and look again.

A gap at one grade is then told as that, and not also as a small gap overall. An effect t of size r bends another, c,
by r times the part of c's evidence that lies in t's jobs, times how far c's two sides differ in holding t's people.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from careergraph.methods.estimates.rates import p_value_of_gap
from careergraph.model.figures.effects import LEAST_GAP, Effects
from careergraph.model.figures.gaps import Contrast
from careergraph.model.figures.scope import Scope, segment_of_jobs
from careergraph.support.arrays import Floats, Mask, ratio, sum_by

_MOST = 12


class Candidate(NamedTuple):
    """One sure effect."""

    effect: Effects  # of one row
    contrast: Contrast
    evidence: Floats  # per job, what it has of the effect's


def candidates_among(scope: Scope, effects: Effects, is_wanted: Mask, contrast: Contrast) -> list[Candidate]:
    """Of one contrast's effects, which must include its jobs'."""
    jobs = effects.take(effects.scope == "job")
    # A job with no row of its own still has a little, so that every segment has some.
    of_jobs = sum_by(jobs.segment, 1.0 * jobs.information, len(scope.jobs)) + 1e-6 * scope.jobs.people
    candidates = []
    for row in np.flatnonzero(is_wanted):
        effect, kind = effects.take(np.array([row])), effects.scope[row]
        evidence = of_jobs * (segment_of_jobs(scope, "job" if kind == "step" else kind) == effects.segment[row])
        if kind == "step":
            evidence = np.minimum(evidence, effects.information[row])
        candidates.append(Candidate(effect, contrast, evidence))
    return candidates


def strongest_first(candidates: Sequence[Candidate], outcome: str, size_of_group: Floats) -> list[Candidate]:
    """Those that are still sure, and go the same way, once the stronger ones are allowed for."""
    if not candidates:
        return []
    effects = Effects.concatenated(each.effect for each in candidates)
    # The p-values allow for more than the variances do, and the smallest cannot be told apart.
    deviates = np.where(effects.p_value > 1e-300, -ndtri(np.maximum(effects.p_value, 1e-300) / 2), np.inf)
    deviates = np.where(np.isinf(deviates), np.abs(effects.log_ratio) / np.sqrt(effects.variance), deviates)
    left_over, told = effects.log_ratio.copy(), list[Candidate]()
    while len(told) < _MOST:
        deviate = deviates * np.clip(left_over / effects.log_ratio, 0, 1)
        is_sure = (p_value_of_gap(deviate, 1) <= effects.risk * (1 + 1e-6)) & (np.abs(left_over) >= LEAST_GAP[outcome])
        if not is_sure.any():
            break
        best = int(np.where(is_sure, deviate**2 / 2 + np.log(effects.risk), -np.inf).argmax())
        told.append(candidates[best])
        left_over = left_over - left_over[best] * np.array(
            [_overlap(each, told[-1], size_of_group) for each in candidates]
        )
    return told


def _overlap(one: Candidate, taken: Candidate, size_of_group: Floats) -> float:
    def part_taken(groups: Sequence[int]) -> float:
        sizes = size_of_group[list(groups)]
        return float(ratio(sizes @ np.isin(groups, taken.contrast.ours), sizes.sum(), 0))

    is_a_step = taken.effect.scope[0] == "step"  # which has only a part of its job's evidence
    shared = np.minimum(one.evidence, taken.evidence) if is_a_step else one.evidence * (taken.evidence > 0)
    in_its_jobs = shared.sum() / one.evidence.sum()
    return float(in_its_jobs * (part_taken(one.contrast.ours) - part_taken(one.contrast.theirs)))
